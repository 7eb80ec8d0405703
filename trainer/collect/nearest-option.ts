// Maps a command that was not among the options, as people and scripted agents give, to the nearest option. A network can only learn
// options.
import { deliveryIn } from "../../agents/goals/delivery/kind.js";
import { listenerOf } from "../../agents/hearsay.js";
import type { Decision } from "../../agents/policy.js";
import type { Situation } from "../../agents/situation.js";
import { understand } from "../../agents/talk/understand.js";
import { distanceBetween } from "../../sim/math.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";

/** The kinds of statement in a Talk command. Those of a cooperative task can be read only against what the speaker knows. */
function kindsIn(command: string, { observation, memory, access }: Situation): string[] {
  const parsed = parseCommand(command);
  if (parsed?.skill !== "Talk") return [];
  if (!access) return understand(parsed.text).map(({ kind }) => kind);
  return understand(parsed.text, listenerOf(memory, observation, observation.self.name)).map((statement) =>
    statement.kind === "request" ? `request ${statement.skill}` : statement.kind,
  );
}

/** The index of the option that does the same job as the command, or -1. */
export function nearestOption({ options, situation, observation }: Decision, command: string): number {
  if (options.includes(command)) return options.indexOf(command);
  const parsed = parseCommand(command);
  if (parsed?.skill === "Talk") {
    const said = kindsIn(command, situation);
    return options.findIndex((option) => kindsIn(option, situation).some((kind) => said.includes(kind)));
  }
  // Walking to a border with an object in hand is the start of a handover.
  if (parsed?.skill === "Navigate" && situation.access?.isInTerritory(parsed.text) === false) {
    const handovers = observation.self.hands.map((held) => `Rearrange[${held}, on, ${FLOOR_PREFIX}${parsed.text}]`);
    return options.findIndex((option) => handovers.includes(option));
  }
  const dropOff = deliveryIn(situation)?.destination;
  if (parsed?.skill !== "WalkTo" || !dropOff) return -1;
  const [x = NaN, z = NaN] = splitArguments(parsed.text).map(Number);
  const isThere = distanceBetween([x, z], dropOff.position) <= observation.briefing.goal!.dropOff!.radius;
  return isThere ? options.indexOf(dropOff.command) : -1;
}
