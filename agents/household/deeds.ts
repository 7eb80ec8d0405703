// Remembering what has been done about the house, by the agent or, on their word, by its partners.
import type { Observation } from "../../sim/observation.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import type { Memory } from "../memory.js";
import type { Placement, Statement } from "../talk/statements.js";
import { CHANGES, isChange } from "./agenda.js";

export type Deed = Extract<Statement, { kind: "done" }>;

/** From the arguments of Place or Rearrange. */
export function placementIn([, relation, site = "", spatial, reference]: readonly string[]): Placement {
  const placement = { relation: relation === "within" ? "within" : "on", site } as const;
  return spatial === "next_to" ? { ...placement, reference } : placement;
}

export function noteDeed(memory: Memory, { subjects, placement, skill }: Deed, tick: number): void {
  for (const name of subjects) {
    if (placement) {
      memory.whereabouts.set(name, { ...memory.whereabouts.get(name), tick, placement });
      memory.reports.delete(name);
      memory.taken.delete(name);
      memory.told.add(name);
    } else if (skill && isChange(skill)) {
      const { state, value } = CHANGES[skill];
      memory.changes.set(name, { tick, states: { ...memory.changes.get(name)?.states, [state]: value } });
    }
  }
  memory.revision++;
}

/** Takes in a command of the agent's own that has ended well. */
export function noteSuccess(memory: Memory, { tick, self, objects }: Observation, command: string): void {
  const { skill, text } = parseCommand(command)!;
  if (skill === "Talk") return;
  const args = splitArguments(text);
  const subjects = args.slice(0, 1);
  const deeds: Deed[] = [];
  if (skill === "Navigate" || skill === "Explore") {
    // Walking into a room is not looking round it.
    if (skill === "Explore" || args[0] !== self.room) memory.visits.set(args[0]!, tick);
    memory.revision++;
  } else if (skill === "Place" || skill === "Rearrange") {
    deeds.push({ kind: "done", subjects, placement: placementIn(args) });
  } else if (skill === "Pour") {
    const emptied = objects.find(({ heldBy, states }) => heldBy === self.name && states?.is_filled === false);
    if (emptied) deeds.push({ kind: "done", subjects: [emptied.name], skill });
    if (objects.some(({ name }) => name === args[0])) deeds.push({ kind: "done", subjects, skill: "Fill" });
  } else if (isChange(skill)) deeds.push({ kind: "done", subjects, skill });
  for (const deed of deeds) noteDeed(memory, deed, tick);
  memory.untold.push(...deeds);
}
