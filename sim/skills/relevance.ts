// Which of the things that an agent knows are worth offering commands for. Every pairing would run to thousands.
import type { GoalBrief, Selection } from "../goal/brief.js";
import { distanceBetween, floorPoint, norm } from "../math.js";
import type { KnownFurniture, Observation, Sighting } from "../observation.js";

/** What the goal's words mention, with the parts that they play mixed up. */
interface Mentions {
  readonly classes: ReadonlySet<string>;
  readonly names: ReadonlySet<string>;
  /** Classes and names of what something is to be next to. */
  readonly references: ReadonlySet<string>;
  readonly predicates: ReadonlySet<string>;
}

const known = new WeakMap<GoalBrief, Mentions>();

export function mentionsOf({ briefing }: Observation): Mentions {
  const goal = briefing.goal!;
  let mentions = known.get(goal);
  if (!mentions) {
    const selectionsIn = (propositions: GoalBrief["propositions"]): Selection[] =>
      propositions.flatMap((each) => [
        each,
        { classes: each.targetClasses, names: each.targets },
        ...(each.groups ?? []),
      ]);
    const all = selectionsIn(goal.propositions);
    const spatial = selectionsIn(
      goal.propositions.filter(({ predicate, groups }) => groups || predicate === "is_next_to"),
    );
    mentions = {
      classes: new Set(all.flatMap(({ classes }) => classes)),
      names: new Set(all.flatMap(({ names }) => names)),
      references: new Set(spatial.flatMap(({ classes, names }) => [...classes, ...names])),
      predicates: new Set(goal.propositions.map(({ predicate }) => predicate)),
    };
    known.set(goal, mentions);
  }
  return mentions;
}

export function isMentioned({ classes, names }: Mentions, sighting: Sighting): boolean {
  return classes.has(sighting.class) || names.has(sighting.name);
}

export function objectsWithin({ objects, self }: Observation, distance: number): Sighting[] {
  return objects.filter(
    ({ position, room, missing, heldBy }) =>
      heldBy === self.name ||
      (!missing && !heldBy && room === self.room && distanceBetween(floorPoint(position), self.position) <= distance),
  );
}

/** Judged by the circle around each piece, so it errs towards offering. */
export function furnitureWithin({ furniture, self }: Observation, distance: number): KnownFurniture[] {
  return furniture.filter(
    ({ room, position, size }) =>
      room === self.room &&
      distanceBetween(floorPoint(position), self.position) <= distance + norm(size[0], size[2]) / 2,
  );
}
