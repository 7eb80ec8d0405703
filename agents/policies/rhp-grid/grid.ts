// The occupancy grid that TDW-MAT's baseline builds from its depth pictures. Every figure is that benchmark's.
import { axesOf, type Picture } from "../../../sim/camera/picture.js";
import { boundingRect, clamp, isInRect, type Point, type Rect } from "../../../sim/math.js";

export const CELL = 0.125;
/** Pixels that are deeper than this many metres are not mapped. */
const MAPPING_RANGE = 5;
/** A pixel's height in metres says what it shows. Heights between the bands say nothing. */
const FLOOR_BELOW = 0.05;
const OBSTACLE_ABOVE = 0.1;
const OBSTACLE_BELOW = 1.5;
const WALL_ABOVE = 2;

/** The flags of a cell. */
export const SEEN = 1;
/** An obstacle stood here when the cell was last seen. */
const OCCUPIED = 2;
/** An obstacle has stood here since `forgetMovedObstacles`. Routes go by this flag. */
export const AVOIDED = 4;
export const WALL = 8;
/** Set only while one picture is read. */
const FLOOR = 16;

/** Plain data, so that it can be kept in a policy's state. Cells go row by row, with x along a row. */
export interface Grid {
  /** The centre of the first cell. */
  readonly origin: Point;
  readonly columns: number;
  readonly rows: number;
  readonly cells: Uint8Array;
}

export function emptyGrid([minX, minZ, maxX, maxZ]: Rect): Grid {
  const origin: Point = [Math.floor(minX / CELL) * CELL, Math.floor(minZ / CELL) * CELL];
  const columns = Math.ceil((maxX - origin[0]) / CELL) + 1;
  const rows = Math.ceil((maxZ - origin[1]) / CELL) + 1;
  return { origin, columns, rows, cells: new Uint8Array(columns * rows) };
}

/** The index of the cell that is nearest to a point. */
export function cellAt({ origin, columns, rows }: Grid, x: number, z: number): number {
  const column = clamp(Math.floor((x - origin[0]) / CELL + 0.5), 0, columns - 1);
  return clamp(Math.floor((z - origin[1]) / CELL + 0.5), 0, rows - 1) * columns + column;
}

export function centreOf({ origin, columns }: Grid, cell: number): Point {
  return [origin[0] + (cell % columns) * CELL, origin[1] + Math.floor(cell / columns) * CELL];
}

/** The grid itself if it covers an area, and otherwise a larger copy that does. */
export function covering(grid: Grid, area: Rect): Grid {
  const { origin, columns, rows, cells } = grid;
  const own: Rect = [...origin, ...centreOf(grid, cells.length - 1)];
  if (isInRect(area[0], area[1], own) && isInRect(area[2], area[3], own)) return grid;
  const larger = emptyGrid(boundingRect([own, area]));
  const first = cellAt(larger, ...origin);
  for (let row = 0; row < rows; row++) {
    larger.cells.set(cells.subarray(row * columns, (row + 1) * columns), first + row * larger.columns);
  }
  return larger;
}

export const isOccupied = ({ cells }: Grid, cell: number): boolean => (cells[cell]! & OCCUPIED) !== 0;

function flagsAtHeight(y: number): number {
  if (y < FLOOR_BELOW) return SEEN | FLOOR;
  if (y <= OBSTACLE_ABOVE) return SEEN;
  if (y < OBSTACLE_BELOW) return SEEN | OCCUPIED | AVOIDED;
  return y > WALL_ABOVE ? WALL : 0;
}

/** For each segment, the flags that its pixels may set. */
function masksOf({ things }: Picture, carried: readonly string[]): Uint8Array {
  const masks = new Uint8Array(things.length + 1);
  for (const { segment, kind, name } of things) {
    if (kind === "object" && carried.includes(name)) continue;
    // TDW-MAT's houses have no roof. Here a ceiling or a lintel would look like a wall on the floor below it.
    masks[segment] = kind === "ceiling" || kind === "doorway" ? ~WALL : ~0;
  }
  return masks;
}

/** The flags that a picture gives each cell. This loop is most of the agent's cost, so it works in cells and calls little. */
function flagsShown({ origin, columns, rows }: Grid, picture: Picture, masks: Uint8Array): Uint8Array {
  const { width, height, depth, segments, pose } = picture;
  const { fx, fy, cx, cy } = picture.intrinsics;
  const { right, down, forward } = axesOf(pose);
  const eyeX = (pose.position[0] - origin[0]) / CELL + 0.5;
  const eyeY = pose.position[1];
  const eyeZ = (pose.position[2] - origin[1]) / CELL + 0.5;
  const stepX = right[0] / fx / CELL;
  const stepZ = right[2] / fx / CELL;
  const shown = new Uint8Array(columns * rows);
  for (let row = 0, pixel = 0; row < height; row++) {
    const below = (row + 0.5 - cy) / fy;
    // The camera never rolls, so all the rays of one row rise alike.
    const rise = forward[1] + below * down[1];
    let rayX = (forward[0] + below * down[0]) / CELL + (0.5 - cx) * stepX;
    let rayZ = (forward[2] + below * down[2]) / CELL + (0.5 - cx) * stepZ;
    for (const end = pixel + width; pixel < end; pixel++, rayX += stepX, rayZ += stepZ) {
      const metres = depth[pixel]!;
      const flags = metres < MAPPING_RANGE ? flagsAtHeight(eyeY + metres * rise) & masks[segments[pixel]!]! : 0;
      const i = (eyeX + metres * rayX) | 0;
      const j = (eyeZ + metres * rayZ) | 0;
      if (flags !== 0 && i >= 0 && i < columns && j >= 0 && j < rows) shown[j * columns + i]! |= flags;
    }
  }
  return shown;
}

/** Adds what a picture shows, apart from the objects that the agent carries. */
export function addPicture(grid: Grid, picture: Picture, carried: readonly string[]): void {
  const shown = flagsShown(grid, picture, masksOf(picture, carried));
  const { cells } = grid;
  for (let cell = 0; cell < cells.length; cell++) {
    const flags = shown[cell]!;
    cells[cell] = (flags & FLOOR ? cells[cell]! & ~OCCUPIED : cells[cell]!) | (flags & ~FLOOR);
  }
}

/** Lets routes cross the cells in which an obstacle was seen, and later bare floor. */
export function forgetMovedObstacles({ cells }: Grid): void {
  for (let cell = 0; cell < cells.length; cell++) if (!(cells[cell]! & OCCUPIED)) cells[cell]! &= ~AVOIDED;
}
