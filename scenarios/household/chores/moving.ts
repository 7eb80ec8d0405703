import type { ItemState } from "../../catalogue/items.js";
import { type Draft, drawAmount, type Lot, newLot, totalWanted } from "../draft.js";
import type { Errand } from "../errands.js";
import type { Place } from "../home.js";

/** Adds to a draft and returns the propositions it added. If the errand does not suit, it changes nothing. */
export type Chore = (draft: Draft, errand: Errand) => number[] | undefined;

/** No chore moves more objects than this. */
const MOST_MOVED = 4;

/** Up to `count` classes for the errand, in any amounts. */
export function drawLots(draft: Draft, errand: Errand, count: number, state?: ItemState): Lot[] {
  const lots = draft
    .unusedKinds(errand, state)
    .slice(0, count)
    .map((kind) => newLot(kind, drawAmount(kind, draft.random)));
  while (totalWanted(lots) > MOST_MOVED) lots.pop();
  return lots;
}

/** Exactly `count` objects, each the only one of its class. */
export function drawSingles(draft: Draft, errand: Errand, count: number): Lot[] | undefined {
  const kinds = draft.unusedKinds(errand).slice(0, count);
  return kinds.length === count ? kinds.map((kind) => newLot(kind, [1, 1])) : undefined;
}

export const about = ({ names, wanted }: Lot): { objects: readonly string[]; number: number } => ({
  objects: names,
  number: wanted,
});

/** Asks for each lot to be put in one of the places, and reserves `room` in every one of them. */
export function askToPlace(
  draft: Draft,
  lots: readonly Lot[],
  places: readonly Place[],
  room: number,
  same = false,
): number[] {
  draft.reserve(places, room);
  const predicate = places[0]!.relation === "on" ? "is_on_top" : "is_inside";
  const targets = places.map(({ piece }) => piece.name);
  return lots.map((lot) => {
    for (const place of places) lot.barred.add(place);
    return draft.ask({ predicate, ...about(lot), targets, same });
  });
}

export function askForFloor(draft: Draft, lot: Lot): number {
  lot.barredFromFloor = true;
  return draft.ask({ predicate: "is_on_floor", ...about(lot) });
}

function askForRoom(draft: Draft, lot: Lot, rooms: readonly string[]): number {
  for (const room of rooms) lot.barred.add(room);
  return draft.ask({ predicate: "is_in_room", ...about(lot), targets: rooms });
}

/** One room that suits the errand, or sometimes all the rooms of its type. */
function drawRooms({ home, random }: Draft, errand: Errand): string[] | undefined {
  const rooms = home.house.rooms.filter(({ type }) => errand.rooms.some((wanted) => wanted === type));
  if (rooms.length === 0) return undefined;
  const room = random.pick(rooms);
  return (random.chance(0.5) ? [room] : rooms.filter(({ type }) => type === room.type)).map(({ name }) => name);
}

const drawLoad = (draft: Draft, errand: Errand): Lot[] =>
  drawLots(draft, errand, draft.random.pick([1, 2, 2, 2, 3, 3]));

const toFurniture =
  (relation: Place["relation"]): Chore =>
  (draft, errand) => {
    const lots = drawLoad(draft, errand);
    const room = totalWanted(lots);
    const places = room > 0 && draft.findDestination(errand, { relation, room });
    if (!places) return undefined;
    draft.lots.push(...lots);
    return askToPlace(draft, lots, places, room);
  };

export const putOn = toFurniture("on");
export const putAway = toFurniture("inside");

export const takeToRoom: Chore = (draft, errand) => {
  const lots = drawLoad(draft, errand);
  const rooms = drawRooms(draft, errand);
  if (lots.length === 0 || !rooms) return undefined;
  draft.lots.push(...lots);
  return lots.map((lot) => askForRoom(draft, lot, rooms));
};

export const putOnFloor: Chore = (draft, errand) => {
  const [lot] = drawLots(draft, errand, 1);
  const rooms = drawRooms(draft, errand);
  // With spare objects, one could be on the floor and another in the room.
  if (!errand.floor || !lot || lot.wanted < lot.names.length || !rooms) return undefined;
  draft.lots.push(lot);
  return [askForFloor(draft, lot), askForRoom(draft, lot, rooms)];
};

/** To one place for a while, and from there to another. */
export const moveTwice: Chore = (draft, errand) => {
  const room = draft.random.pick([1, 2, 2]);
  const lots = drawSingles(draft, errand, room);
  const relation = errand.inside && draft.random.chance(0.3) ? "inside" : "on";
  const end = draft.findDestination(errand, { relation, room });
  if (!lots || !end) return undefined;
  const stop = draft.findDestination(
    {
      ...errand,
      rooms: [...errand.rooms, "living_room", "dining_room"],
      on: [...errand.on, "dining_table", "coffee_table"],
    },
    { relation: "on", room, suits: (places) => !places.some((place) => end.includes(place)) },
  );
  if (!stop) return undefined;
  draft.lots.push(...lots);
  const first = askToPlace(draft, lots, stop, room);
  const second = askToPlace(draft, lots, end, room);
  draft.letPass(first);
  draft.order(first, second);
  for (const [i, index] of second.entries()) draft.depend([index], "after_unsatisfied", [first[i]!]);
  return [...first, ...second];
};
