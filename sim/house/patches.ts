// Cuts a house's floor into patches: the units in which an agent without the floor plan learns it.
import { distanceToRect, growRect, minBy, type Point, type Rect, rectCentre, round } from "../math.js";
import type { Layout } from "./layout.js";

/** Patches are cut along a grid of this many metres. It is fixed to the origin, so the cuts say nothing of the house. */
export const PATCH_SIZE = 0.5;
/** The thickness given to a wall on an agent's map. Only a wall's face can be seen. */
const WALL_FACE = 0.02;
const TOUCHING = 5e-4;

/** The part of one room's floor that lies in one cell of the grid. */
export interface Patch {
  readonly area: Rect;
  readonly centre: Point;
  readonly room: number;
  readonly column: number;
  readonly row: number;
  /** The faces of the walls along its edges. */
  readonly walls: readonly Rect[];
  /** The patches and the doorways that it touches, by index. */
  readonly neighbours: number[];
  readonly doorways: number[];
}

export interface PatchedDoorway {
  readonly area: Rect;
  readonly jambs: readonly Rect[];
  /** For each of its two rooms, the patches of that room that it touches. */
  readonly sides: readonly (readonly number[])[];
}

export interface PatchedFloor {
  readonly patches: readonly Patch[];
  /** Each room's patches, row by row. */
  readonly byRoom: readonly (readonly number[])[];
  readonly doorways: readonly PatchedDoorway[];
}

const snapped = (rect: Rect): Rect => [round(rect[0]), round(rect[1]), round(rect[2]), round(rect[3])];

/** Whether two rectangles overlap or share some length of an edge. Meeting at a corner is not enough. */
function touch(a: Rect, b: Rect): boolean {
  const alongX = Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
  const alongZ = Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
  return Math.min(alongX, alongZ) > -TOUCHING && Math.max(alongX, alongZ) > TOUCHING;
}

/** The faces of the walls round an area: the stretches of its edges beyond which there is no floor. */
function wallsAround(area: Rect, floor: readonly Rect[]): Rect[] {
  const near = floor.filter((other) => touch(area, other));
  return [0, 1, 2, 3].flatMap((edge) => {
    const [across, along, outwards] = [edge % 2, 1 - (edge % 2), edge < 2 ? -1 : 1];
    const beyond = area[edge]! + outwards * TOUCHING;
    const openings = near.filter((other) => other[across]! < beyond && beyond < other[across + 2]!);
    const ends = [...openings.map((other) => [other[along]!, other[along + 2]!]), [area[along + 2]!, Infinity]];
    const [low, high] = [area[edge]!, round(area[edge]! + outwards * WALL_FACE)].sort((a, b) => a - b);
    const walls: Rect[] = [];
    let from = area[along]!;
    for (const [start, end] of ends.sort((a, b) => a[0]! - b[0]!)) {
      if (start! > from) walls.push(across === 0 ? [low!, from, high!, start!] : [from, low!, start!, high!]);
      from = Math.max(from, end!);
    }
    return walls;
  });
}

/** The column and row of each cell of the grid that an area covers some of. */
function cellsOf([minX, minZ, maxX, maxZ]: Rect): [column: number, row: number][] {
  const cells: [number, number][] = [];
  for (let row = Math.floor(minZ / PATCH_SIZE); row * PATCH_SIZE < maxZ; row++) {
    for (let column = Math.floor(minX / PATCH_SIZE); column * PATCH_SIZE < maxX; column++) cells.push([column, row]);
  }
  return cells;
}

function cutRoom(areas: readonly Rect[], room: number, floor: readonly Rect[]): Patch[] {
  const patches = areas.map(snapped).flatMap((whole) =>
    cellsOf(whole).map(([column, row]): Patch => {
      const area: Rect = [
        Math.max(whole[0], column * PATCH_SIZE) + 0,
        Math.max(whole[1], row * PATCH_SIZE) + 0,
        Math.min(whole[2], (column + 1) * PATCH_SIZE),
        Math.min(whole[3], (row + 1) * PATCH_SIZE),
      ];
      const walls = wallsAround(area, floor);
      return { area, centre: rectCentre(area), room, column, row, walls, neighbours: [], doorways: [] };
    }),
  );
  return patches.sort((a, b) => a.row - b.row || a.column - b.column);
}

function cutFloor({ house, plan, floor: exactFloor }: Layout): PatchedFloor {
  const floor = exactFloor.map(snapped);
  const patches = house.rooms.flatMap(({ areas }, room) => cutRoom(areas, room, floor));
  const byRoom = house.rooms.map((): number[] => []);
  const byCell = new Map<string, number[]>();
  patches.forEach(({ room, column, row }, index) => {
    byRoom[room]!.push(index);
    byCell.set(`${column} ${row}`, [...(byCell.get(`${column} ${row}`) ?? []), index]);
  });
  const touching = (area: Rect): number[] =>
    cellsOf(growRect(area, TOUCHING))
      .flatMap(([column, row]) => byCell.get(`${column} ${row}`) ?? [])
      .filter((index) => touch(area, patches[index]!.area));
  for (const [index, { area, neighbours }] of patches.entries()) {
    neighbours.push(...touching(area).filter((other) => other !== index));
  }
  const doorways = house.doorways.map((doorway, index): PatchedDoorway => {
    const area = snapped(doorway.area);
    const near = touching(area);
    for (const patch of near) patches[patch]!.doorways.push(index);
    const sides = doorway.rooms.map((name) => near.filter((patch) => patches[patch]!.room === plan.indexOf(name)));
    return { area, jambs: wallsAround(area, floor), sides };
  });
  return { patches, byRoom, doorways };
}

const cache = new WeakMap<Layout, PatchedFloor>();

export function patchesOf(layout: Layout): PatchedFloor {
  if (!cache.has(layout)) cache.set(layout, cutFloor(layout));
  return cache.get(layout)!;
}

/** The patch of a room that is nearest to a point. */
export function patchAt(layout: Layout, room: number, x: number, z: number): number {
  const { patches, byRoom } = patchesOf(layout);
  return minBy(byRoom[room]!, (patch) => distanceToRect(x, z, patches[patch]!.area))!;
}

function mergeAlong(rects: readonly Rect[], along: 0 | 1): Rect[] {
  const across = 1 - along;
  const bySpan = (a: Rect, b: Rect): number => a[across]! - b[across]! || a[across + 2]! - b[across + 2]!;
  const merged: [number, number, number, number][] = [];
  for (const rect of rects.toSorted((a, b) => bySpan(a, b) || a[along] - b[along])) {
    const last = merged.at(-1);
    const isJoined = last && bySpan(last, rect) === 0 && rect[along] <= last[along + 2]!;
    if (isJoined) last[along + 2] = Math.max(last[along + 2]!, rect[along + 2]!);
    else merged.push([...rect]);
  }
  return merged;
}

/** The same floor in fewer rectangles, in an order that does not depend on the order given. */
export function mergeRects(rects: readonly Rect[]): Rect[] {
  return mergeAlong(mergeAlong(rects, 0), 1);
}
