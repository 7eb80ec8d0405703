// Maps a command that was not among the options, as people and scripted agents give, to the nearest option. A network can only learn
// options.
import { handoverOptions } from "../../agents/cooperation/options.js";
import { roomOf } from "../../agents/cooperation/reach.js";
import { factReader } from "../../agents/facts/facts.js";
import { deliveryIn } from "../../agents/goals/delivery/kind.js";
import { listenerOf } from "../../agents/hearsay.js";
import type { Decision } from "../../agents/policy.js";
import type { Situation } from "../../agents/situation.js";
import { type Statement, subjectsOf } from "../../agents/talk/statements.js";
import { understand } from "../../agents/talk/understand.js";
import { distanceBetween } from "../../sim/math.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";

/** The statements in a Talk command. Those of a cooperative task can be read only against what the speaker knows. */
function statementsIn(command: string, { observation, memory, access }: Situation): readonly Statement[] {
  const parsed = parseCommand(command);
  if (parsed?.skill !== "Talk") return [];
  return understand(parsed.text, access && listenerOf(memory, observation, observation.self.name));
}

/** Statements with the same key do the same job. Where claims are offered on many subjects, the subject matters. */
function keyOf(statement: Statement, { access, harness }: Situation): string {
  if (statement.kind === "request" && access) return `request ${statement.skill}`;
  return statement.kind === "claim" && harness.tools.claimAhead ? `claim ${subjectsOf(statement)[0]}` : statement.kind;
}

function nearestMessage({ options, situation }: Decision, command: string): number {
  const keysIn = (text: string): string[] => statementsIn(text, situation).map((each) => keyOf(each, situation));
  const said = keysIn(command);
  return options.findIndex((option) => keysIn(option).some((key) => said.includes(key)));
}

function nearestWalk({ options, situation, observation }: Decision, target: string): number {
  // Walking to where a partner can take what the agent holds is the start of a handover.
  const handovers = situation.access ? handoverOptions(situation) : [];
  for (const held of observation.self.hands) {
    const handover = `Rearrange[${held}, on, ${FLOOR_PREFIX}${target}]`;
    if (handovers.includes(handover)) return options.indexOf(handover);
  }
  if (options.includes(`Navigate[${target}]`)) return options.indexOf(`Navigate[${target}]`);
  // Most furniture is offered only from within its room.
  return options.indexOf(`Navigate[${roomOf(situation, target)}]`);
}

/** Another placement of the same object that serves the goal as well, or else the first step of the placement. */
function nearestPlacement({ options, situation, observation }: Decision, command: string, object: string): number {
  const fitsGoal = (option: string): unknown => factReader(situation, option)("fitsGoal");
  if (fitsGoal(command))
    return options.findIndex((option) => option.startsWith(`Rearrange[${object},`) && fitsGoal(option));
  const site = splitArguments(parseCommand(command)!.text)[2];
  const steps = observation.self.hands.includes(object)
    ? [
        `Place[${object}, on, ${site}]`,
        `Navigate[${site}]`,
        `Place[${object}, on, ${FLOOR_PREFIX}${observation.self.room}]`,
      ]
    : [`Pick[${object}]`, `Navigate[${object}]`];
  return options.indexOf(steps.find((step) => options.includes(step)) ?? "");
}

function nearestDelivery({ options, situation, observation }: Decision, [x, z]: readonly string[]): number {
  const dropOff = deliveryIn(situation)?.destination;
  if (!dropOff) return -1;
  const isThere =
    distanceBetween([Number(x), Number(z)], dropOff.position) <= observation.briefing.goal!.dropOff!.radius;
  return isThere ? options.indexOf(dropOff.command) : -1;
}

/** The index of the option that does the same job as the command, or -1. */
export function nearestOption(decision: Decision, command: string): number {
  const { options } = decision;
  const { skill, text = "" } = parseCommand(command) ?? {};
  if (skill === "Navigate") return nearestWalk(decision, text);
  if (options.includes(command)) return options.indexOf(command);
  const args = splitArguments(skill === "Talk" ? "" : text);
  if (skill === "Talk") return nearestMessage(decision, command);
  if (skill === "Rearrange") return nearestPlacement(decision, command, args[0] ?? "");
  return skill === "WalkTo" ? nearestDelivery(decision, args) : -1;
}
