import { boundingRect, clamp, distanceBetween, type Point, type Rect } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, EYE_HEIGHT } from "../scenario/schema.js";
import type { Box } from "./box.js";

const CELL = 0.5;
/** `near` finds every box within this distance of a point. */
const NEAR = 0.35;
const TOLERANCE = 1e-6;

/** The walls and solid furniture of a house, for the questions asked on every tick: what is in sight, and what is in the way. */
export class Solids {
  private readonly bounds: Rect;
  private readonly columns: number;
  private readonly rows: number;
  private readonly cells: Box[][];
  /** minX, maxX, minZ and maxZ of each box, side by side, since every ray scans them. */
  private readonly extents: Float64Array;

  constructor(readonly boxes: readonly Box[]) {
    this.bounds = boundingRect(boxes.map(({ minX, minZ, maxX, maxZ }) => [minX, minZ, maxX, maxZ]));
    this.columns = Math.ceil((this.bounds[2] - this.bounds[0]) / CELL);
    this.rows = Math.ceil((this.bounds[3] - this.bounds[1]) / CELL);
    this.cells = Array.from({ length: this.columns * this.rows }, () => []);
    this.extents = Float64Array.from(boxes.flatMap(({ minX, maxX, minZ, maxZ }) => [minX, maxX, minZ, maxZ]));
    for (const box of boxes) {
      if (box.bottom >= AGENT_HEIGHT) continue;
      for (let row = this.row(box.minZ - NEAR); row <= this.row(box.maxZ + NEAR); row++) {
        for (let column = this.column(box.minX - NEAR); column <= this.column(box.maxX + NEAR); column++) {
          this.cells[row * this.columns + column]!.push(box);
        }
      }
    }
  }

  private column(x: number): number {
    return clamp(Math.floor((x - this.bounds[0]) / CELL), 0, this.columns - 1);
  }

  private row(z: number): number {
    return clamp(Math.floor((z - this.bounds[1]) / CELL), 0, this.rows - 1);
  }

  /** The boxes that an agent at this point could touch, and some more. */
  near(x: number, z: number): readonly Box[] {
    return this.cells[this.row(z) * this.columns + this.column(x)]!;
  }

  /** Whether an agent's body here would touch nothing. */
  hasRoomAt(x: number, z: number): boolean {
    const boxes = this.near(x, z);
    for (let i = 0; i < boxes.length; i++) if (boxes[i]!.distanceTo(x, z) < AGENT_RADIUS - TOLERANCE) return false;
    return true;
  }

  /** Moves a body that has stepped into boxes back out, so that it slides along them. Undefined if it is wedged. */
  slideOut(x: number, z: number): Point | undefined {
    let point: Point = [x, z];
    for (let pass = 0; pass < 3; pass++) {
      for (const box of this.near(x, z)) {
        const touch = box.nearestPoint(point[0], point[1]);
        const gap = distanceBetween(point, touch);
        if (gap >= AGENT_RADIUS) continue;
        if (gap < TOLERANCE) return undefined;
        const scale = AGENT_RADIUS / gap;
        point = [touch[0] + (point[0] - touch[0]) * scale, touch[1] + (point[1] - touch[1]) * scale];
      }
      if (this.hasRoomAt(point[0], point[1])) return point;
    }
    return undefined;
  }

  /** Whether a body can go straight from one point to another. It errs towards no at corners. */
  canWalkStraight(from: Point, to: Point): boolean {
    return this.firstCut(from[0], 0, from[1], to[0], 0, to[1], AGENT_RADIUS - TOLERANCE) < 0;
  }

  /** Whether nothing stands between the eyes of an agent at (eyeX, eyeZ) and a point. */
  inLineOfSight(eyeX: number, eyeZ: number, x: number, y: number, z: number): boolean {
    return this.firstCut(eyeX, EYE_HEIGHT, eyeZ, x, y, z, 0) < 0;
  }

  /**
   * The index of a box that hides a point, or −1. `suspect` is tried first: what hid the point a moment ago most
   * likely still does. Whether there is a blocker never depends on it.
   */
  blocker(eyeX: number, eyeZ: number, x: number, y: number, z: number, suspect: number): number {
    if (suspect >= 0 && this.boxes[suspect]!.cuts(eyeX, EYE_HEIGHT, eyeZ, x, y, z, 0)) return suspect;
    return this.firstCut(eyeX, EYE_HEIGHT, eyeZ, x, y, z, 0);
  }

  /** With a margin the line is a walk, which every box within a body's height blocks, and the heights are unused. */
  private firstCut(ax: number, ay: number, az: number, bx: number, by: number, bz: number, margin: number): number {
    const { extents, boxes } = this;
    const minX = Math.min(ax, bx) - margin;
    const maxX = Math.max(ax, bx) + margin;
    const minZ = Math.min(az, bz) - margin;
    const maxZ = Math.max(az, bz) + margin;
    for (let i = 0, at = 0; i < boxes.length; i++, at += 4) {
      if (extents[at]! > maxX || extents[at + 1]! < minX || extents[at + 2]! > maxZ || extents[at + 3]! < minZ)
        continue;
      const box = boxes[i]!;
      if (margin === 0 ? box.cuts(ax, ay, az, bx, by, bz, 0) : blocksWalk(box, ax, az, bx, bz, margin)) return i;
    }
    return -1;
  }
}

function blocksWalk(box: Box, ax: number, az: number, bx: number, bz: number, margin: number): boolean {
  const y = (box.bottom + box.top) / 2;
  return box.bottom < AGENT_HEIGHT && box.cuts(ax, y, az, bx, y, bz, margin);
}
