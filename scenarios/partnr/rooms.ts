import type { Random } from "../../sim/random.js";
import type { House, Room } from "../../sim/scenario/schema.js";
import type { RoomType } from "../catalogue/furniture.js";

const TYPES: readonly (readonly [RegExp, RoomType])[] = [
  [/kitchen/i, "kitchen"],
  [/dining/i, "dining_room"],
  [/bed/i, "bedroom"],
  [/bath|toilet|laundry|utility/i, "bathroom"],
  [/office|study|library|meeting/i, "office"],
  [/hall|entry|foyer|corridor/i, "hallway"],
  [/living|lounge|family|^tv|^rec/i, "living_room"],
];

/** Cohabit's nearest type to a room such as `bedroom.001` or `living_room_0`. A garage, say, has none. */
export function roomTypeOf(id: string): RoomType | undefined {
  return TYPES.find(([pattern]) => pattern.test(id))?.[1];
}

/** How many of the rooms would find none of their type left among these. */
export function roomsLacking(ids: readonly string[], types: readonly RoomType[]): number {
  const wanted = ids.flatMap((id) => roomTypeOf(id) ?? []);
  const count = (list: readonly RoomType[], type: RoomType): number => list.filter((each) => each === type).length;
  return [...new Set(wanted)].reduce((sum, type) => sum + Math.max(0, count(wanted, type) - count(types, type)), 0);
}

/** A different room for each id, of its type while there are any and `byType` is set. The house must have enough. */
export function chooseRooms(ids: readonly string[], house: House, byType: boolean, random: Random): Map<string, Room> {
  const left = random.shuffled(house.rooms);
  const chosen = new Map<string, Room>();
  for (const id of byType ? ids : []) {
    const index = left.findIndex(({ type }) => type === roomTypeOf(id));
    if (index >= 0) chosen.set(id, left.splice(index, 1)[0]!);
  }
  for (const id of ids) if (!chosen.has(id)) chosen.set(id, left.pop()!);
  return chosen;
}
