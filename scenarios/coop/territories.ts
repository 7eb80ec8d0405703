// The ways to divide a house between two agents.
import type { Home } from "../household/home.js";
import { connectedTo, placesDeepIn } from "./places.js";

/** Each side has at least this many surfaces that only it can reach, so that a secret has many possible answers. With two shared rooms it may have one fewer. */
const MIN_SURFACES = 4;
const MAX_SHARED_ROOMS = 2;

export interface Division {
  /** The rooms that only the first agent may enter, and those that only the second may. */
  readonly sides: readonly [readonly string[], readonly string[]];
  readonly shared: readonly string[];
}

function subsetsOf(rooms: readonly string[]): string[][] {
  return rooms.reduce<string[][]>((subsets, room) => subsets.flatMap((subset) => [subset, [...subset, room]]), [[]]);
}

function findDivisions(home: Home, sharedCount: number): Division[] {
  const rooms = home.house.rooms.map(({ name }) => name);
  const isConnected = (part: readonly string[]): boolean =>
    part.length === 0 || connectedTo(home, part[0]!, part).length === part.length;
  return subsetsOf(rooms)
    .filter((shared) => shared.length === sharedCount && isConnected(shared))
    .flatMap((shared) => {
      const [first, ...rest] = rooms.filter((room) => !shared.includes(room));
      return subsetsOf(rest).flatMap((others) => {
        const sides = [[first!, ...others], rest.filter((room) => !others.includes(room))] as const;
        if (!sides.every((side) => side.length > 0 && isConnected([...side, ...shared]))) return [];
        const hasSurfaces = (side: readonly string[]): boolean =>
          placesDeepIn(home, side).filter(({ relation }) => relation === "on").length >=
          MIN_SURFACES - Number(sharedCount === MAX_SHARED_ROOMS);
        return sides.every(hasSurfaces) ? { sides, shared } : [];
      });
    });
}

const known = new WeakMap<Home, Division[][]>();

/** The divisions with this many shared rooms. Each territory is connected. There may be none. */
export function divisionsOf(home: Home, sharedCount: 0 | 1 | typeof MAX_SHARED_ROOMS): readonly Division[] {
  if (!known.has(home)) known.set(home, []);
  const lists = known.get(home)!;
  lists[sharedCount] ??= findDivisions(home, sharedCount);
  return lists[sharedCount];
}
