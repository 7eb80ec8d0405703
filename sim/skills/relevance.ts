// Finds the known things that are worth listing options for. Pairing every object with every place would give thousands.
import type { GoalBrief, Selection } from "../goal/brief.js";
import { norm, type Vector } from "../math.js";
import type { AgentView, Briefing, KnownFurniture, Observation, Sighting } from "../observation.js";

/** Everything that the goal mentions, whether as an object or as a target. */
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
  const near: Sighting[] = [];
  for (const sighting of objects) {
    const { position, room, missing, heldBy } = sighting;
    if (heldBy ? heldBy === self.name : !missing && room === self.room && awayFrom(self, position) <= distance) {
      near.push(sighting);
    }
  }
  return near;
}

const awayFrom = ({ position }: AgentView, point: Vector): number =>
  norm(point[0] - position[0], point[2] - position[1]);

/** Caches a value computed from the furniture that an agent knows, until it finds another piece. It must not depend on states. */
export function onceForFurniture<Value>(
  work: (observation: Observation) => Value,
): (observation: Observation) => Value {
  const kept = new WeakMap<Briefing, { count: number; value: Value }>();
  return (observation) => {
    const { briefing, furniture } = observation;
    const last = kept.get(briefing);
    if (last?.count === furniture.length) return last.value;
    const value = work(observation);
    kept.set(briefing, { count: furniture.length, value });
    return value;
  };
}

const circlesByRoom = onceForFurniture(({ furniture }) => {
  const rooms = new Map<string, { index: number; x: number; z: number; radius: number }[]>();
  furniture.forEach(({ room, position, size }, index) => {
    if (!rooms.has(room)) rooms.set(room, []);
    rooms.get(room)!.push({ index, x: position[0], z: position[2], radius: norm(size[0], size[2]) / 2 });
  });
  return rooms;
});

/** The known furniture within a distance of the agent. It measures to each piece's bounding circle, so it may include extra. */
export function furnitureWithin(observation: Observation, distance: number): KnownFurniture[] {
  const { position, room } = observation.self;
  const near: KnownFurniture[] = [];
  for (const { index, x, z, radius } of circlesByRoom(observation).get(room) ?? []) {
    if (norm(x - position[0], z - position[1]) <= distance + radius) near.push(observation.furniture[index]!);
  }
  return near;
}
