// Records in memory the housework that the agent has done.

import { floorPoint } from "../../../sim/math.js";
import type { Observation } from "../../../sim/observation.js";
import { parseCommand, splitArguments } from "../../../sim/skills/command.js";
import { FLOOR_PREFIX } from "../../../sim/skills/destination.js";
import { SKILLS } from "../../../sim/skills/registry.js";
import { type CompletedAction, type Memory, noteAction } from "../../memory.js";
import type { Placement } from "../../talk/statements.js";

/** The placement that the arguments of Place or Rearrange describe. */
export function placementIn(args: readonly string[]): Placement {
  const relation = args[1] === "within" ? "within" : "on";
  const site = args[2] ?? "";
  return args[3] === "next_to" ? { relation, site, reference: args[4] } : { relation, site };
}

/** Records a command of the agent's own that succeeded, and queues what it did to be told to partners. */
export function noteSuccess(memory: Memory, { tick, self, objects, briefing }: Observation, command: string): void {
  const { skill, text } = parseCommand(command)!;
  const { kind, takesPoint, effect } = SKILLS.get(skill) ?? {};
  if (kind === "talk") return;
  const args = splitArguments(text);
  const subjects = args.slice(0, 1);
  const actions: CompletedAction[] = [];
  if ((kind === "move" || kind === "search") && args.length > 0 && !takesPoint) {
    // Navigating to a room does not count as a visit, because the agent has not searched it.
    if (kind === "search" || args[0] !== self.room) memory.visits.set(args[0]!, tick);
    memory.revision++;
  } else if (kind === "place") {
    const placement = placementIn(args);
    // A partner that is to take the object on from a floor needs the point, or it would have to search the room.
    const left =
      briefing.cooperation && placement.site.startsWith(FLOOR_PREFIX) && objects.find(({ name }) => name === args[0]);
    actions.push({ kind: "done", subjects, placement, ...(left && { position: floorPoint(left.position) }) });
  } else if (kind === "drop" && briefing.goal) {
    const { room, delivered } = objects.find(({ name }) => name === args[0])!;
    if (!delivered) actions.push({ kind: "done", subjects, placement: { relation: "on", site: FLOOR_PREFIX + room } });
  } else if (kind === "carry" && briefing.goal) {
    const { room } = objects.find(({ name }) => name === args[0])!;
    const beside = args[1] === room ? {} : { reference: args[1] };
    noteAction(
      memory,
      { kind: "done", subjects, placement: { relation: "on", site: FLOOR_PREFIX + room, ...beside } },
      tick,
    );
  } else if (skill === "Pour") {
    const emptied = objects.find(({ heldBy, states }) => heldBy === self.name && states?.is_filled === false);
    if (emptied) actions.push({ kind: "done", subjects: [emptied.name], skill });
    if (objects.some(({ name }) => name === args[0])) actions.push({ kind: "done", subjects, skill: "Fill" });
  } else if (effect?.predicate) actions.push({ kind: "done", subjects, skill });
  for (const action of actions) noteAction(memory, action, tick);
  memory.untold.push(...actions);
}

/** Records the agent's own deliveries as objects put on the drop-off, so that it tells partners who wait for them. */
export function noteDeliveries(memory: Memory, { tick, self, objects, furniture, result }: Observation): void {
  const site = furniture.find(({ isDropOff }) => isDropOff)?.name;
  for (const { name, delivered, heldBy } of objects) {
    const isOwn = heldBy === self.name || result?.command === "Deliver[]";
    if (!site || !delivered || !isOwn || memory.whereabouts.get(name)?.placement.site === site) continue;
    const action: CompletedAction = { kind: "done", subjects: [name], placement: { relation: "on", site } };
    noteAction(memory, action, tick);
    memory.untold.push(action);
  }
}
