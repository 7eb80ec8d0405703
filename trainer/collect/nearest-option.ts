// Maps a command that was not among the options, as people and scripted agents give, to the nearest option. A network can only learn
// options.
import { deliveryIn } from "../../agents/goals/delivery/kind.js";
import type { Decision } from "../../agents/policy.js";
import { understand } from "../../agents/talk/understand.js";
import { distanceBetween } from "../../sim/math.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";

function kindsIn(command: string): string[] {
  const parsed = parseCommand(command);
  return parsed?.skill === "Talk" ? understand(parsed.text).map(({ kind }) => kind) : [];
}

/** The index of the option that does the same job as the command, or -1. */
export function nearestOption({ options, situation, observation }: Decision, command: string): number {
  if (options.includes(command)) return options.indexOf(command);
  const parsed = parseCommand(command);
  if (parsed?.skill === "Talk") {
    const said = kindsIn(command);
    return options.findIndex((option) => kindsIn(option).some((kind) => said.includes(kind)));
  }
  const dropOff = deliveryIn(situation)?.destination;
  if (parsed?.skill !== "WalkTo" || !dropOff) return -1;
  const [x = NaN, z = NaN] = splitArguments(parsed.text).map(Number);
  const isThere = distanceBetween([x, z], dropOff.position) <= observation.briefing.goal!.dropOff!.radius;
  return isThere ? options.indexOf(dropOff.command) : -1;
}
