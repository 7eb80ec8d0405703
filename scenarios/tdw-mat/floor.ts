// Converts a map of regions to rooms and doorways. Each cell of the map is cut into three strips each way, so that a
// wall keeps only its middle strip and a doorway can take the middle strip of the cells in a gap.
import { minBy, type Point, type Rect, rectArea, round } from "../../sim/math.js";
import { type Block, type Border, type Cell, cellsOf, DIRECTIONS, Grid, neighbours, step, WALL } from "./grid.js";
import type { CellMap } from "./source.js";

const CELL = 0.49;
/** The map marks a whole cell as wall, which is thicker than the real one by about this much on each side. */
const THINNING = 0.19;
const STRIP_OFFSETS = [0, THINNING, CELL - THINNING];
const NO_REGION = -2;
const DOORWAY = -3;

export interface FloorMap {
  regions: CellMap;
  /** The centre of cell (0, 0), left-handed. */
  origin: Point;
  /** Region 0 shares its number with floor that is in no region; this left-handed point tells them apart. */
  inRegionZero: Point;
  corridors: readonly number[];
}

/** A house's floor in right-handed coordinates, with its rooms listed by region number. */
export interface Floor {
  rooms: { region: number; areas: Rect[] }[];
  doorways: { regions: readonly [number, number]; area: Rect }[];
  /** The area of floor that is not connected to the rest, in square metres. */
  droppedArea: number;
}

/** Turns all but the largest connected patch of floor into wall, and returns the number of cells changed. */
function dropScraps(grid: Grid): number {
  const patches = grid.patches((value) => value !== WALL);
  const largest = minBy(patches, (patch) => -patch.length);
  const scraps = patches.filter((patch) => patch !== largest).flat();
  grid.fill(scraps, WALL);
  return scraps.length;
}

/** Floor in no region joins the room that it shares the longest border with; a corridor wins a tie. */
function claimUnnumberedFloor(grid: Grid, seed: Cell, corridors: readonly number[]): void {
  const strays = grid
    .patches((value) => value === 0)
    .filter((patch) => !patch.some(([i, j]) => i === seed[0] && j === seed[1]));
  for (const patch of strays) {
    grid.fill(patch, NO_REGION);
    const around = patch.flatMap(neighbours).map((cell) => grid.at(cell));
    const claim = (room: number): number =>
      around.filter((other) => other === room).length + (corridors.includes(room) ? 0.5 : 0);
    const rooms = around.filter((room) => room >= 0);
    grid.fill(patch, minBy(rooms, (room) => -claim(room)) ?? 0);
  }
}

/** Gives each wall cell's outer strips to the room beside them. */
function thinWalls(cells: Grid): Grid {
  return new Grid(3 * cells.columns, 3 * cells.rows, ([u, v]) => {
    const [i, j] = [Math.floor(u / 3), Math.floor(v / 3)];
    const [di, dj] = [(u % 3) - 1, (v % 3) - 1];
    const touching: Cell[] = [
      [i, j],
      [i + di, j],
      [i, j + dj],
      [i + di, j + dj],
    ];
    return touching.map((cell) => cells.at(cell)).find((room) => room !== WALL) ?? WALL;
  });
}

/** Where one side of a border is a gap in a wall, moves the border into the wall's own line. */
function alignWithWall(cells: Grid, strips: Grid, { rooms, sides, along }: Border): void {
  const side = sides.findIndex(
    (run) => cells.at(step(run[0]!, along, -1)) === WALL && cells.at(step(run.at(-1)!, along, 1)) === WALL,
  );
  if (side < 0) return;
  const middle = ([i, j]: Cell): Cell => [3 * i + 1, 3 * j + 1];
  const across: Cell = [along[1], along[0]];
  const outer = (cell: Cell): Cell => step(middle(cell), across, side === 0 ? 1 : -1);
  const first = step(outer(sides[side]![0]!), along, -2);
  const last = step(outer(sides[side]!.at(-1)!), along, 2);
  strips.fill(cellsOf([first[0], first[1], last[0] + 1, last[1] + 1]), rooms[1 - side]!);
}

export function floorOf({ regions, origin, inRegionZero, corridors }: FloorMap): Floor {
  // A rim of wall goes round the map, since some floor runs to its very edge.
  const cells = new Grid(regions.length + 2, regions[0]!.length + 2, ([i, j]) => regions[i - 1]?.[j - 1] ?? WALL);
  const cellAt = (axis: 0 | 1): number => Math.round((inRegionZero[axis] - origin[axis]) / CELL) + 1;
  const edge = (strip: number, axis: 0 | 1): number =>
    origin[axis] + (Math.floor(strip / 3) - 1.5) * CELL + STRIP_OFFSETS[strip % 3]!;
  const rectOf = ([left, near, right, far]: Block): Rect => [
    round(edge(left, 0)),
    round(-edge(far, 1)),
    round(edge(right, 0)),
    round(-edge(near, 1)),
  ];

  const dropped = dropScraps(cells);
  claimUnnumberedFloor(cells, [cellAt(0), cellAt(1)], corridors);
  const strips = thinWalls(cells);
  for (const along of DIRECTIONS) for (const border of cells.borders(along)) alignWithWall(cells, strips, border);

  const doorways: Floor["doorways"] = [];
  for (const along of DIRECTIONS) {
    for (const { rooms, sides } of strips.borders(along)) {
      const isMiddleStrip = (run: Cell[]): boolean => run[0]![along[0]]! % 3 === 1;
      const run = sides.find(isMiddleStrip) ?? sides[0];
      const [first, last] = [run[0]!, run.at(-1)!];
      doorways.push({ regions: rooms, area: rectOf([first[0], first[1], last[0] + 1, last[1] + 1]) });
      strips.fill(run, DOORWAY);
    }
  }

  const present = new Set([...strips.cells()].map((cell) => strips.at(cell)).filter((room) => room >= 0));
  const rooms = [...present]
    .sort((a, b) => a - b)
    .map((region) => ({ region, areas: strips.blocks(region, (block) => rectArea(rectOf(block))).map(rectOf) }));
  return { rooms, doorways, droppedArea: round(dropped * CELL * CELL, 100) };
}
