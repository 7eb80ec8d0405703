import type { ItemState } from "../../catalogue/items.js";
import { drawAmount, type GoalDraft, newObjectSet, type ObjectSet, totalWanted } from "../draft.js";
import type { FurnitureSite } from "../home.js";
import type { ChoreTheme } from "../themes.js";

/** Adds to a draft and returns the propositions it added. If the theme does not suit, it changes nothing. */
export type Chore = (draft: GoalDraft, theme: ChoreTheme) => number[] | undefined;

/** No chore moves more objects than this. */
const MAX_MOVED = 4;

/** Draws up to `count` classes of item from the theme, each with a random number of objects. */
export function drawObjectSets(draft: GoalDraft, theme: ChoreTheme, count: number, state?: ItemState): ObjectSet[] {
  const objectSets = draft
    .unusedKinds(theme, state)
    .slice(0, count)
    .map((kind) => newObjectSet(kind, drawAmount(kind, draft.random)));
  while (totalWanted(objectSets) > MAX_MOVED) objectSets.pop();
  return objectSets;
}

/** Exactly `count` objects, each the only one of its class. */
export function drawSingles(draft: GoalDraft, theme: ChoreTheme, count: number): ObjectSet[] | undefined {
  const kinds = draft.unusedKinds(theme).slice(0, count);
  return kinds.length === count ? kinds.map((kind) => newObjectSet(kind, [1, 1])) : undefined;
}

export const about = ({ names, wanted }: ObjectSet): { objects: readonly string[]; number: number } => ({
  objects: names,
  number: wanted,
});

/** Asks for each set of objects to be put in one of the places, and reserves `room` in every one of them. */
export function askToPlace(
  draft: GoalDraft,
  objectSets: readonly ObjectSet[],
  places: readonly FurnitureSite[],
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

export function askForFloor(draft: GoalDraft, objectSet: ObjectSet): number {
  objectSet.barredFromFloor = true;
  return draft.ask({ predicate: "is_on_floor", ...about(objectSet) });
}

function askForRoom(draft: GoalDraft, objectSet: ObjectSet, rooms: readonly string[]): number {
  for (const room of rooms) objectSet.barred.add(room);
  return draft.ask({ predicate: "is_in_room", ...about(objectSet), targets: rooms });
}

/** One room that suits the theme, or sometimes all the rooms of its type. */
function drawRooms({ home, random }: GoalDraft, theme: ChoreTheme): string[] | undefined {
  const rooms = home.house.rooms.filter(({ type }) => theme.rooms.some((wanted) => wanted === type));
  if (rooms.length === 0) return undefined;
  const room = random.pick(rooms);
  return (random.chance(0.5) ? [room] : rooms.filter(({ type }) => type === room.type)).map(({ name }) => name);
}

const drawLoad = (draft: GoalDraft, theme: ChoreTheme): ObjectSet[] =>
  drawObjectSets(draft, theme, draft.random.pick([1, 2, 2, 2, 3, 3]));

const toFurniture =
  (relation: FurnitureSite["relation"]): Chore =>
  (draft, theme) => {
    const objectSets = drawLoad(draft, theme);
    const room = totalWanted(objectSets);
    const places = room > 0 && draft.findDestination(theme, { relation, room });
    if (!places) return undefined;
    draft.objectSets.push(...objectSets);
    return askToPlace(draft, objectSets, places, room);
  };

export const putOn = toFurniture("on");
export const putAway = toFurniture("inside");

export const takeToRoom: Chore = (draft, theme) => {
  const objectSets = drawLoad(draft, theme);
  const rooms = drawRooms(draft, theme);
  if (objectSets.length === 0 || !rooms) return undefined;
  draft.objectSets.push(...objectSets);
  return objectSets.map((objectSet) => askForRoom(draft, objectSet, rooms));
};

export const putOnFloor: Chore = (draft, theme) => {
  const [objectSet] = drawObjectSets(draft, theme, 1);
  const rooms = drawRooms(draft, theme);
  // Skip classes with spare objects: one could be on the floor and a different one in the room.
  if (!theme.floor || !objectSet || objectSet.wanted < objectSet.names.length || !rooms) return undefined;
  draft.objectSets.push(objectSet);
  return [askForFloor(draft, objectSet), askForRoom(draft, objectSet, rooms)];
};

/** A chore that takes objects to one place, and from there to another. */
export const moveTwice: Chore = (draft, theme) => {
  const room = draft.random.pick([1, 2, 2]);
  const objectSets = drawSingles(draft, theme, room);
  const relation = theme.inside && draft.random.chance(0.3) ? "inside" : "on";
  const end = draft.findDestination(theme, { relation, room });
  if (!objectSets || !end) return undefined;
  const stop = draft.findDestination(
    {
      ...theme,
      rooms: [...theme.rooms, "living_room", "dining_room"],
      on: [...theme.on, "dining_table", "coffee_table"],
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
