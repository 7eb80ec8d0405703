import { floorAreas, wallsOf } from "../../sim/house/walls.js";
import { type Point, type Rect, rectCentre, round } from "../../sim/math.js";
import { MeshBuilder, SIDES } from "../../sim/models/mesh-builder.js";
import { DOOR_POST } from "../../sim/models/rooms.js";
import type { House } from "../../sim/scenario/schema.js";

/** Walls are cut off at this height, so that they hide little. */
export const CUTAWAY = 1;
const MAX_WALL_GAP = 0.45;
const CAP = "#566076";
const WALL_BANDS = [
  { colour: "#8d8579", from: -0.25, to: 0 },
  { colour: "#fffaf0", from: 0, to: CUTAWAY - 0.07 },
  { colour: CAP, from: CUTAWAY - 0.07, to: CUTAWAY },
];

export function sharedArea(a: Rect, b: Rect): number {
  const shared = (axis: 0 | 1): number =>
    Math.max(0, Math.min(a[axis + 2]!, b[axis + 2]!) - Math.max(a[axis], b[axis]));
  return shared(0) * shared(1);
}

/** The simulator's walls, with the cracks between back-to-back ones filled, so that a thick wall looks like one. */
export function shownWalls(house: House): Rect[] {
  const walls = wallsOf(house);
  const taken = [...floorAreas(house), ...walls];
  const isEmpty = (gap: Rect): boolean => taken.every((area) => round(sharedArea(area, gap)) === 0);
  for (const a of [...walls]) {
    for (const b of [...walls]) {
      const gaps: Rect[] = [
        [a[2], Math.max(a[1], b[1]), b[0], Math.min(a[3], b[3])],
        [Math.max(a[0], b[0]), a[3], Math.min(a[2], b[2]), b[1]],
      ];
      gaps.forEach((gap, axis) => {
        const sides = [gap[2] - gap[0], gap[3] - gap[1]];
        if (Math.min(...sides) <= 0 || sides[axis]! > MAX_WALL_GAP || !isEmpty(gap)) return;
        walls.push(gap);
        taken.push(gap);
      });
    }
  }
  return walls;
}

export function slab(builder: MeshBuilder, colour: string, area: Rect, bottom: number, height: number): void {
  const [x, z] = rectCentre(area);
  builder.box(colour, [area[2] - area[0], height, area[3] - area[1]], [x, bottom, z]);
}

/** The union of rectangles, as cells and outer edges. Inner faces are left out, as they would show as hairlines. */
export function outlineOf(areas: readonly Rect[]): { cells: Rect[]; edges: [Point, Point][] } {
  const rects = areas.map((area) => area.map((value) => round(value)));
  const [xs, zs] = [0, 1].map((axis) =>
    [...new Set(rects.flatMap((rect) => [rect[axis]!, rect[axis + 2]!]))].sort((a, b) => a - b),
  ) as [number[], number[]];
  const filled = new Set<number>();
  for (const [minX, minZ, maxX, maxZ] of rects) {
    for (let column = xs.indexOf(minX!); xs[column]! < maxX!; column++) {
      for (let row = zs.indexOf(minZ!); zs[row]! < maxZ!; row++) filled.add(row * xs.length + column);
    }
  }
  const [cells, edges]: [Rect[], [Point, Point][]] = [[], []];
  for (const cell of filled) {
    const [row, column] = [Math.floor(cell / xs.length), cell % xs.length];
    const [minX, minZ, maxX, maxZ] = [xs[column]!, zs[row]!, xs[column + 1]!, zs[row + 1]!];
    const corners: Point[] = [
      [minX, minZ],
      [minX, maxZ],
      [maxX, maxZ],
      [maxX, minZ],
    ];
    cells.push([minX, minZ, maxX, maxZ]);
    [-1, xs.length, 1, -xs.length].forEach((step, side) => {
      if (!filled.has(cell + step)) edges.push([corners[side]!, corners[(side + 1) % 4]!]);
    });
  }
  return { cells, edges };
}

/** The walls, their footing and the posts of each doorway. */
export function buildWalls({ doorways }: House, walls: readonly Rect[]): MeshBuilder {
  const builder = new MeshBuilder();
  const { cells, edges } = outlineOf(walls);
  for (const { colour, from, to } of WALL_BANDS) {
    builder.faces(
      colour,
      edges.map(([[ax, az], [bx, bz]]) => [
        [ax, from, az],
        [bx, from, bz],
        [bx, to, bz],
        [ax, to, az],
      ]),
    );
  }
  builder.faces(
    CAP,
    cells.map(([minX, minZ, maxX, maxZ]) => [
      [minX, CUTAWAY, minZ],
      [minX, CUTAWAY, maxZ],
      [maxX, CUTAWAY, maxZ],
      [maxX, CUTAWAY, minZ],
    ]),
  );
  for (const { area } of doorways) {
    const [x, z] = rectCentre(area);
    const [width, depth] = [area[2] - area[0], area[3] - area[1]];
    const [span, thickness] = [Math.max(width, depth), Math.min(width, depth)];
    builder.turned([0, width > depth ? 0 : 90, 0], [x, 0, z], () => {
      for (const side of SIDES)
        builder.box(DOOR_POST, [0.09, CUTAWAY + 0.03, thickness + 0.07], [side * (span / 2 + 0.03), 0, 0]);
    });
  }
  return builder;
}
