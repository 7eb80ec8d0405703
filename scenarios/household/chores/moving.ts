import type { ItemState } from "../../catalogue/items.js";
import { type Draft, drawAmount, newObjectSet, type ObjectSet, totalWanted } from "../draft.js";
import type { Errand } from "../errands.js";
import type { Place } from "../home.js";

/** Adds to a draft and returns the propositions it added. If the errand does not suit, it changes nothing. */
export type Chore = (draft: Draft, errand: Errand) => number[] | undefined;

/** No chore moves more objects than this. */
const MAX_MOVED = 4;

/** Draws up to `count` classes of item from the theme, each with a random number of objects. */
export function drawObjectSets(draft: Draft, errand: Errand, count: number, state?: ItemState): ObjectSet[] {
  const objectSets = draft
    .unusedKinds(errand, state)
    .slice(0, count)
    .map((kind) => newObjectSet(kind, drawAmount(kind, draft.random)));
  while (totalWanted(objectSets) > MAX_MOVED) objectSets.pop();
  return objectSets;
}

/** Exactly `count` objects, each the only one of its class. */
export function drawSingles(draft: Draft, errand: Errand, count: number): ObjectSet[] | undefined {
  const kinds = draft.unusedKinds(errand).slice(0, count);
  return kinds.length === count ? kinds.map((kind) => newObjectSet(kind, [1, 1])) : undefined;
}

export const about = ({ names, wanted }: ObjectSet): { objects: readonly string[]; number: number } => ({
  objects: names,
  number: wanted,
});

/** Asks for each set of objects to be put in one of the places, and reserves `room` in every one of them. */
export function askToPlace(
  draft: Draft,
  objectSets: readonly ObjectSet[],
  places: readonly Place[],
  room: number,
  same = false,
): number[] {
  draft.reserve(places, room);
  const predicate = places[0]!.relation === "on" ? "is_on_top" : "is_inside";
  const targets = places.map(({ piece }) => piece.name);
  return objectSets.map((objectSet) => {
    for (const place of places) objectSet.barred.add(place);
    return draft.ask({ predicate, ...about(objectSet), targets, same });
  });
}

export function askForFloor(draft: Draft, objectSet: ObjectSet): number {
  objectSet.barredFromFloor = true;
  return draft.ask({ predicate: "is_on_floor", ...about(objectSet) });
}

function askForRoom(draft: Draft, objectSet: ObjectSet, rooms: readonly string[]): number {
  for (const room of rooms) objectSet.barred.add(room);
  return draft.ask({ predicate: "is_in_room", ...about(objectSet), targets: rooms });
}

/** One room that suits the errand, or sometimes all the rooms of its type. */
function drawRooms({ home, random }: Draft, errand: Errand): string[] | undefined {
  const rooms = home.house.rooms.filter(({ type }) => errand.rooms.some((wanted) => wanted === type));
  if (rooms.length === 0) return undefined;
  const room = random.pick(rooms);
  return (random.chance(0.5) ? [room] : rooms.filter(({ type }) => type === room.type)).map(({ name }) => name);
}

const drawLoad = (draft: Draft, errand: Errand): ObjectSet[] =>
  drawObjectSets(draft, errand, draft.random.pick([1, 2, 2, 2, 3, 3]));

const toFurniture =
  (relation: Place["relation"]): Chore =>
  (draft, errand) => {
    const objectSets = drawLoad(draft, errand);
    const room = totalWanted(objectSets);
    const places = room > 0 && draft.findDestination(errand, { relation, room });
    if (!places) return undefined;
    draft.objectSets.push(...objectSets);
    return askToPlace(draft, objectSets, places, room);
  };

export const putOn = toFurniture("on");
export const putAway = toFurniture("inside");

export const takeToRoom: Chore = (draft, errand) => {
  const objectSets = drawLoad(draft, errand);
  const rooms = drawRooms(draft, errand);
  if (objectSets.length === 0 || !rooms) return undefined;
  draft.objectSets.push(...objectSets);
  return objectSets.map((objectSet) => askForRoom(draft, objectSet, rooms));
};

export const putOnFloor: Chore = (draft, errand) => {
  const [objectSet] = drawObjectSets(draft, errand, 1);
  const rooms = drawRooms(draft, errand);
  // Skip classes with spare objects: one could be on the floor and a different one in the room.
  if (!errand.floor || !objectSet || objectSet.wanted < objectSet.names.length || !rooms) return undefined;
  draft.objectSets.push(objectSet);
  return [askForFloor(draft, objectSet), askForRoom(draft, objectSet, rooms)];
};

/** A chore that takes objects to one place, and from there to another. */
export const moveTwice: Chore = (draft, errand) => {
  const room = draft.random.pick([1, 2, 2]);
  const objectSets = drawSingles(draft, errand, room);
  const relation = errand.inside && draft.random.chance(0.3) ? "inside" : "on";
  const end = draft.findDestination(errand, { relation, room });
  if (!objectSets || !end) return undefined;
  const stop = draft.findDestination(
    {
      ...errand,
      rooms: [...errand.rooms, "living_room", "dining_room"],
      on: [...errand.on, "dining_table", "coffee_table"],
    },
    { relation: "on", room, suits: (places) => !places.some((place) => end.includes(place)) },
  );
  if (!stop) return undefined;
  draft.objectSets.push(...objectSets);
  const first = askToPlace(draft, objectSets, stop, room);
  const second = askToPlace(draft, objectSets, end, room);
  draft.markTemporary(first);
  draft.order(first, second);
  for (const [i, index] of second.entries()) draft.depend([index], "after_unsatisfied", [first[i]!]);
  return [...first, ...second];
};
