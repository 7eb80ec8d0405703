// The next command for what a partner has asked for, which comes before the planner's own choice of work.
import { parseCommand, splitArguments } from "../../../sim/skills/command.js";
import { FLOOR_PREFIX } from "../../../sim/skills/destination.js";
import type { Errand } from "../../conversation.js";
import type { Belief } from "../../goals/household/beliefs.js";
import { errandsOf } from "../../harness/errands.js";
import { classInName } from "../../talk/statements.js";
import { carryCommand, changeCommand, commandOrWalk, setDownCommand } from "./commands.js";
import type { PlannerContext, Subtask } from "./context.js";
import { bestSearch, missingItems } from "./search.js";
import { helpingSubtasks, readySubtasks } from "./subtasks.js";

/** The belief about any object or furniture. The planner's own beliefs cover only what the goal mentions. */
function beliefIn({ progress: { beliefs }, situation }: PlannerContext, name: string): Belief | undefined {
  const [sighting, piece] = [situation.sightingOf(name), beliefs.piece(name)];
  return (
    beliefs.things.get(name) ?? (sighting && beliefs.fromSighting(sighting)) ?? (piece && beliefs.fromFurniture(piece))
  );
}

function commandFor(context: PlannerContext, { subject, skill, placement, room }: Errand): string | undefined {
  const { situation, observation, progress } = context;
  if (situation.isRoom(subject)) return `Explore[${subject}]`;
  if (situation.access?.doorNamed(subject))
    return context.state.at === subject ? `${skill ?? "Open"}[${subject}]` : `Navigate[${subject}]`;
  const thing = beliefIn(context, subject);
  if (!thing) return situation.memory.reports.get(subject)?.command;
  const { piece } = thing;
  // An agent whose hands are full first finishes with what it holds.
  if (!piece && !context.holds(thing) && !(thing.site && observation.self.hands.includes(null))) return undefined;
  if (skill) return changeCommand(context, thing, skill);
  if (piece) {
    const isShut = piece.opens && !piece.states?.is_open && context.can("Open");
    return isShut ? commandOrWalk(context, subject, `Open[${subject}]`) : `Navigate[${subject}]`;
  }
  const site = placement && progress.beliefs.siteNamed(placement);
  if (site) return carryCommand(context, thing, site, beliefIn(context, placement.reference ?? ""));
  // The goal's own place for the object will do, unless another room was asked for.
  const isElsewhere = (name: string): boolean =>
    room !== undefined && ((progress.beliefs.piece(name)?.room ?? room) !== room || name.startsWith(FLOOR_PREFIX));
  const planned = [...readySubtasks(context), ...helpingSubtasks(context)].find(
    (each) => each.subject === subject && !splitArguments(parseCommand(each.command)!.text).some(isElsewhere),
  );
  return (
    planned?.command ?? (room === undefined ? undefined : carryCommand(context, thing, progress.beliefs.floorOf(room)))
  );
}

/** The search for an errand's subject, if the agent has a hand free and does not know where that is. */
function searchFor(context: PlannerContext, { subject }: Errand): Subtask | undefined {
  const thing = beliefIn(context, subject);
  if (thing?.site || thing?.piece || thing?.heldBy || !context.observation.self.hands.includes(null)) return undefined;
  const missing = missingItems(context).filter(({ kind }) => kind === (thing?.class ?? classInName(subject)));
  return missing.length > 0 ? bestSearch(context, missing) : undefined;
}

export function requestedSubtask(context: PlannerContext): Subtask | undefined {
  const { situation, observation, progress } = context;
  for (const errand of errandsOf(situation)) {
    const { subject, skill } = errand;
    const command = commandFor(context, errand);
    if (command && context.isAllowed(command)) return { subject, command, cost: 0, skill };
    const search = searchFor(context, errand);
    if (search) return search;
  }
  // An errand that was called off may have left the agent holding something that the goal has no use for.
  if (!situation.memory.conversation.hasBeenAsked || situation.access) return undefined;
  const subject = observation.self.hands.find(
    (name) => name !== null && !progress.beliefs.things.has(name) && !situation.sightingOf(name)!.capacity,
  );
  const command = subject && setDownCommand(context, beliefIn(context, subject)!);
  return command ? { subject, command, cost: 0 } : undefined;
}
