// The places in a house that an instruction can name in a few words, and how far they are from a doorway.
import { rectCentre } from "../../sim/math.js";
import type { Doorway } from "../../sim/scenario/schema.js";
import { singularOf } from "../catalogue/words.js";
import type { FurnitureSite, Home, Relation } from "../household/home.js";
import { REACH } from "../household/task.js";

/** Anything this many metres from the middle of a doorway is out of reach of whoever stands in it. */
const BEYOND_REACH = REACH + 0.3;

/** The tops, or the insides, of all furniture of one class in one room. Any of them is "a counter in the kitchen". */
export interface NamedPlace {
  readonly relation: Relation;
  readonly sites: readonly FurnitureSite[];
  readonly words: string;
}

const withArticle = (noun: string): string => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;

export const roomWords = (type: string): string => `the ${singularOf(type)}`;

function findPlaces(home: Home): NamedPlace[] {
  const groups = new Map<string, FurnitureSite[]>();
  for (const site of home.places) {
    const key = `${site.relation} ${site.piece.class} ${site.roomType}`;
    groups.set(key, [...(groups.get(key) ?? []), site]);
  }
  return [...groups.values()].flatMap((sites) => {
    const { relation, piece, roomType } = sites[0]!;
    const alike = home.house.furniture.filter(
      (other) => other.class === piece.class && home.roomTypeOf(other) === roomType,
    );
    // The words must fit no piece that the goal would not accept.
    if (alike.length !== sites.length) return [];
    const noun = singularOf(piece.class);
    return {
      relation,
      sites,
      words: `${sites.length === 1 ? `the ${noun}` : withArticle(noun)} in ${roomWords(roomType)}`,
    };
  });
}

const known = new WeakMap<Home, NamedPlace[]>();

export function namedPlaces(home: Home): readonly NamedPlace[] {
  if (!known.has(home)) known.set(home, findPlaces(home));
  return known.get(home)!;
}

/** The doorways that lead out of a set of rooms. */
export function exitsOf({ house }: Home, rooms: readonly string[]): Doorway[] {
  return house.doorways.filter((doorway) => rooms.includes(doorway.rooms[0]) !== rooms.includes(doorway.rooms[1]));
}

/** Whether a place lies in these rooms, and cannot be reached from outside them. */
export function isDeepIn(
  home: Home,
  rooms: readonly string[],
  exits: readonly Doorway[],
  { piece }: FurnitureSite,
): boolean {
  if (!rooms.includes(piece.room)) return false;
  const box = home.boxOf(piece);
  return exits.every(({ rooms: joined, area }) => {
    const [x, z] = rectCentre(area);
    const halfWidth = Math.max(area[2] - area[0], area[3] - area[1]) / 2;
    return !joined.includes(piece.room) || box.distanceTo(x, z) > BEYOND_REACH + Math.max(0, halfWidth - 0.5);
  });
}

/** The named places that can be used only by someone who enters these rooms. */
export function placesDeepIn(home: Home, rooms: readonly string[]): NamedPlace[] {
  const exits = exitsOf(home, rooms);
  return namedPlaces(home).filter(({ sites }) => sites.every((site) => isDeepIn(home, rooms, exits, site)));
}

/** The rooms among `rooms` that can be walked to from `start` without leaving them, or passing the doorway `barred`. */
export function connectedTo({ house }: Home, start: string, rooms: readonly string[], barred?: Doorway): string[] {
  const reached = new Set([start]);
  for (const room of reached) {
    for (const doorway of house.doorways) {
      if (doorway === barred || !doorway.rooms.includes(room)) continue;
      for (const next of doorway.rooms) if (rooms.includes(next)) reached.add(next);
    }
  }
  return rooms.filter((room) => reached.has(room));
}
