// A command on something that the agent has only heard of. The harness first walks to where it was said to be, so the
// simulator is given only commands that it already has, and answers alike whether or not the thing exists.
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { picksUp } from "../../sim/skills/declaration.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { heardPlaceOf } from "../hearsay.js";
import type { Situation } from "../situation.js";

/** The object or furniture that a command on hearsay is looking for, and when the command was given. */
export interface Sought {
  readonly name: string;
  readonly since: number;
}

/** The steps of a command on hearsay, of which the last is the command itself. Undefined for any other command. */
export function seek(situation: Situation, command: string): { steps: string[]; sought: Sought } | undefined {
  const { memory, observation } = situation;
  if (memory.reports.size + memory.whereabouts.size === 0) return undefined;
  const { skill = "", text = "" } = parseCommand(command) ?? {};
  const declared = SKILLS.get(skill);
  if (!declared?.walks || !(skill === "Navigate" || picksUp(declared))) return undefined;
  const [name = ""] = splitArguments(text);
  const seen = situation.sightingOf(name);
  // On an object that the agent believes it can find, the simulator's own command stands.
  const isHandedOver = situation.access !== undefined && seen?.heldBy && seen.heldBy !== observation.self.name;
  const heard = seen && !seen.missing && !isHandedOver ? undefined : heardPlaceOf(memory, observation, name);
  if (!heard) return undefined;
  const piece = observation.furniture.find((each) => each.name === heard.placement?.site);
  const position = memory.reports.get(name)?.position;
  const isShut = piece?.opens && heard.placement?.relation === "within" && !piece.states?.is_open;
  const walks = [
    ...(piece ? [`Navigate[${piece.name}]`] : position ? [`WalkTo[${position[0]}, ${position[1]}]`] : []),
    ...(isShut ? [`Open[${piece.name}]`] : []),
    ...(heard.room !== undefined && situation.isRoom(heard.room) && !piece ? [`Explore[${heard.room}]`] : []),
  ].filter((step) => situation.can(parseCommand(step)!.skill));
  return walks.length > 0 ? { steps: [...walks, command], sought: { name, since: observation.tick } } : undefined;
}

/** The last step of a command on hearsay, once its subject has been seen. A class is then replaced by the object's name. */
export function onceFound(situation: Situation, { name, since }: Sought, command: string): string | undefined {
  const { named, unnamed } = situation.memory.conversation;
  const actual = unnamed.has(name) ? name : (named.get(name) ?? name);
  const seen = situation.sightingOf(actual);
  const isSeen = seen
    ? !seen.missing && seen.tick >= since
    : situation.observation.furniture.some((each) => each.name === actual);
  const { skill, text } = parseCommand(command)!;
  return isSeen ? `${skill}[${[actual, ...splitArguments(text).slice(1)].join(", ")}]` : undefined;
}
