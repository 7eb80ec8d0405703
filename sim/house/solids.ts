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
  /** Neighbouring rays tend to hit the same box, so it is tried first. It changes no answer. */
  private lastBlocker: Box;

  constructor(readonly boxes: readonly Box[]) {
    this.bounds = boundingRect(boxes.map(({ minX, minZ, maxX, maxZ }) => [minX, minZ, maxX, maxZ]));
    this.columns = Math.ceil((this.bounds[2] - this.bounds[0]) / CELL);
    this.rows = Math.ceil((this.bounds[3] - this.bounds[1]) / CELL);
    this.cells = Array.from({ length: this.columns * this.rows }, () => []);
    this.lastBlocker = boxes[0]!;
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
    for (const box of this.near(x, z)) if (box.distanceTo(x, z) < AGENT_RADIUS - TOLERANCE) return false;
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
    const margin = AGENT_RADIUS - TOLERANCE;
    const minX = Math.min(from[0], to[0]) - AGENT_RADIUS;
    const maxX = Math.max(from[0], to[0]) + AGENT_RADIUS;
    const minZ = Math.min(from[1], to[1]) - AGENT_RADIUS;
    const maxZ = Math.max(from[1], to[1]) + AGENT_RADIUS;
    for (const box of this.boxes) {
      if (box.minX > maxX || box.maxX < minX || box.minZ > maxZ || box.maxZ < minZ) continue;
      const y = (box.bottom + box.top) / 2;
      if (box.bottom < AGENT_HEIGHT && box.cuts(from[0], y, from[1], to[0], y, to[1], margin)) return false;
    }
    return true;
  }

  /** Whether nothing stands between the eyes of an agent at (eyeX, eyeZ) and a point. */
  inLineOfSight(eyeX: number, eyeZ: number, x: number, y: number, z: number): boolean {
    if (this.lastBlocker.cuts(eyeX, EYE_HEIGHT, eyeZ, x, y, z, 0)) return false;
    const minX = Math.min(eyeX, x);
    const maxX = Math.max(eyeX, x);
    const minZ = Math.min(eyeZ, z);
    const maxZ = Math.max(eyeZ, z);
    for (const box of this.boxes) {
      if (box.minX > maxX || box.maxX < minX || box.minZ > maxZ || box.maxZ < minZ) continue;
      if (box.cuts(eyeX, EYE_HEIGHT, eyeZ, x, y, z, 0)) {
        this.lastBlocker = box;
        return false;
      }
    }
    return true;
  }
}
