// Where a house can have a door that shuts off some rooms, and where a button can go.
import { Layout } from "../../sim/house/layout.js";
import { distanceBetween, type Point, rectCentre, round } from "../../sim/math.js";
import type { Home } from "../household/home.js";
import { connectedTo, placesDeepIn } from "./places.js";

const MAX_DOOR_WIDTH = 1.25;
const MAX_ROOMS_BEHIND = 2;
/** In metres: between the points of a wall that are tried for a button, and from the wall to the button. */
const BUTTON_PITCH = 0.4;
const OFF_WALL = 0.06;
/** In metres from the wall: where the presser stands, and where a partner can then pass. */
const CLEAR_DEPTHS = [0.3, 0.7, 1.1];
/** A button is at least this many metres from every doorway, so that its presser blocks none and is far from the door. */
const FROM_DOORWAYS = 1.5;

/** A doorway that is the only way into the rooms `behind` it. */
export interface DeadEnd {
  readonly doorway: number;
  readonly behind: readonly string[];
}

const deadEnds = new WeakMap<Home, DeadEnd[]>();

/** The dead ends that have somewhere to put things which cannot be reached from the doorway. */
export function deadEndsOf(home: Home): readonly DeadEnd[] {
  if (!deadEnds.has(home)) {
    const rooms = home.house.rooms.map(({ name }) => name);
    const found = home.house.doorways.flatMap((doorway, index) => {
      const [minX, minZ, maxX, maxZ] = doorway.area;
      if (Math.max(maxX - minX, maxZ - minZ) > MAX_DOOR_WIDTH) return [];
      return doorway.rooms
        .map((room) => ({ doorway: index, behind: connectedTo(home, room, rooms, doorway) }))
        .filter(({ behind }) => behind.length <= MAX_ROOMS_BEHIND && placesDeepIn(home, behind).length > 0);
    });
    deadEnds.set(home, found);
  }
  return deadEnds.get(home)!;
}

type HasHouse = Pick<Home, "house">;

function findButtonSpots(home: HasHouse, room: string): Point[] {
  const layout = Layout.of(home.house);
  const [minX, minZ, maxX, maxZ] = home.house.rooms.find(({ name }) => name === room)!.areas[0]!;
  const along = (from: number, to: number): number[] =>
    Array.from({ length: Math.floor((to - from) / BUTTON_PITCH) - 2 }, (_, step) => from + (step + 1.5) * BUTTON_PITCH);
  const walls: [start: Point, inward: Point][] = [
    ...along(minX, maxX).flatMap((x): [Point, Point][] => [
      [
        [x, minZ],
        [0, 1],
      ],
      [
        [x, maxZ],
        [0, -1],
      ],
    ]),
    ...along(minZ, maxZ).flatMap((z): [Point, Point][] => [
      [
        [minX, z],
        [1, 0],
      ],
      [
        [maxX, z],
        [-1, 0],
      ],
    ]),
  ];
  return walls.flatMap(([[x, z], [dx, dz]]) => {
    const at = (depth: number): Point => [round(x + depth * dx), round(z + depth * dz)];
    const isClear =
      home.house.doorways.every(({ area }) => distanceBetween(rectCentre(area), [x, z]) >= FROM_DOORWAYS) &&
      CLEAR_DEPTHS.every((depth) => layout.canStandAt(at(depth)));
    return isClear ? [at(OFF_WALL)] : [];
  });
}

const spots = new WeakMap<HasHouse, Map<string, Point[]>>();

/** The points on a room's walls that have clear floor in front of them. */
export function buttonSpots(home: HasHouse, room: string): readonly Point[] {
  if (!spots.has(home)) spots.set(home, new Map());
  const byRoom = spots.get(home)!;
  if (!byRoom.has(room)) byRoom.set(room, findButtonSpots(home, room));
  return byRoom.get(room)!;
}
