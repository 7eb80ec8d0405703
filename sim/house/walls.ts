import { growRect, type Rect } from "../math.js";
import type { House } from "../scenario/schema.js";

export const WALL_THICKNESS = 0.2;

export function floorAreas({ rooms, doorways }: Pick<House, "rooms" | "doorways">): Rect[] {
  return [...rooms.flatMap((room) => room.areas), ...doorways.map((doorway) => doorway.area)];
}

/** Edges are snapped, so that a rounding error between two areas does not become a sliver of wall. */
const snap = (value: number): number => Math.round(value * 1e4) / 1e4;

function edges(rects: readonly Rect[], axis: 0 | 1): number[] {
  return [...new Set(rects.flatMap((rect) => [snap(rect[axis]), snap(rect[axis + 2]!)]))].sort((a, b) => a - b);
}

/** The walls of a house: a band around its floor, wherever there is no floor. So no house has a gap to the outside. */
export function wallsOf(house: Pick<House, "rooms" | "doorways">): Rect[] {
  const floor = floorAreas(house);
  const grown = floor.map((area) => growRect(area, WALL_THICKNESS));
  const xs = edges([...floor, ...grown], 0);
  const zs = edges([...floor, ...grown], 1);
  const isWall = new Uint8Array(xs.length * zs.length);
  const paint = (left: number, near: number, right: number, far: number, value: number): void => {
    for (let j = near; j < far; j++) isWall.fill(value, j * xs.length + left, j * xs.length + right);
  };
  const paintArea = ([minX, minZ, maxX, maxZ]: Rect, value: number): void =>
    paint(xs.indexOf(snap(minX)), zs.indexOf(snap(minZ)), xs.indexOf(snap(maxX)), zs.indexOf(snap(maxZ)), value);
  for (const area of grown) paintArea(area, 1);
  for (const area of floor) paintArea(area, 0);

  const walls: Rect[] = [];
  const rowIsWall = (j: number, left: number, right: number): boolean =>
    !isWall.subarray(j * xs.length + left, j * xs.length + right).includes(0);
  for (let near = 0; near < zs.length - 1; near++) {
    for (let left = 0; left < xs.length - 1; left++) {
      if (!isWall[near * xs.length + left]) continue;
      let right = left + 1;
      while (isWall[near * xs.length + right]) right++;
      let far = near + 1;
      while (rowIsWall(far, left, right)) far++;
      paint(left, near, right, far, 0);
      walls.push([xs[left]!, zs[near]!, xs[right]!, zs[far]!]);
    }
  }
  return walls;
}
