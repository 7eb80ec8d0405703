import { boundingRect, clamp, distanceBetween, type Point, type Rect } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS } from "../scenario/schema.js";
import type { Box } from "./box.js";

const CELL = 0.5;
/** `near` finds every box within this distance of a point. */
const NEAR = 0.4;
const TOLERANCE = 1e-6;

function isBeyond(from: number, to: number, half: number): boolean {
  const clear = half + AGENT_RADIUS - TOLERANCE;
  return (from >= clear && to >= clear) || (from <= -clear && to <= -clear);
}

/** Whether a body touches a box's axis-aligned bounds. This cheap test rules out most boxes. */
function isAgainstBounds({ minX, maxX, minZ, maxZ }: Box, x: number, z: number): boolean {
  return x > minX - AGENT_RADIUS && x < maxX + AGENT_RADIUS && z > minZ - AGENT_RADIUS && z < maxZ + AGENT_RADIUS;
}

/** The walls and solid furniture of a house, on a grid, for finding what a body at some point touches. */
export class Solids {
  private readonly columns: number;
  private readonly rows: number;
  private readonly cells: (readonly Box[])[];

  static of(boxes: readonly Box[]): Solids {
    const solids = new Solids(boxes, boundingRect(boxes.map(({ minX, minZ, maxX, maxZ }) => [minX, minZ, maxX, maxZ])));
    for (const box of boxes) solids.insert(box);
    return solids;
  }

  private constructor(
    readonly boxes: readonly Box[],
    private readonly bounds: Rect,
    cells?: (readonly Box[])[],
  ) {
    this.columns = Math.ceil((bounds[2] - bounds[0]) / CELL);
    this.rows = Math.ceil((bounds[3] - bounds[1]) / CELL);
    this.cells = cells ?? Array.from({ length: this.columns * this.rows }, () => []);
  }

  /** These solids and some more. The copy shares every cell that the new boxes do not touch, so it is cheap. */
  with(boxes: readonly Box[]): Solids {
    if (boxes.length === 0) return this;
    const solids = new Solids([...this.boxes, ...boxes], this.bounds, this.cells.slice());
    for (const box of boxes) solids.insert(box);
    return solids;
  }

  private insert(box: Box): void {
    if (box.bottom >= AGENT_HEIGHT) return;
    const { cells, columns } = this;
    const [first, last] = [this.column(box.minX - NEAR), this.column(box.maxX + NEAR)];
    for (let row = this.row(box.minZ - NEAR), end = this.row(box.maxZ + NEAR); row <= end; row++) {
      for (let at = row * columns + first; at <= row * columns + last; at++) cells[at] = [...cells[at]!, box];
    }
  }

  private column(x: number): number {
    return clamp(((x - this.bounds[0]) / CELL) | 0, 0, this.columns - 1);
  }

  private row(z: number): number {
    return clamp(((z - this.bounds[1]) / CELL) | 0, 0, this.rows - 1);
  }

  /** The boxes that an agent at this point could touch. The list may include others. */
  near(x: number, z: number): readonly Box[] {
    return this.cells[this.row(z) * this.columns + this.column(x)]!;
  }

  /** Whether a box shares any volume with a wall or solid furniture. */
  overlap(box: Box): boolean {
    const isSmall = box.maxX - box.minX < 2 * NEAR && box.maxZ - box.minZ < 2 * NEAR && box.top < AGENT_HEIGHT;
    return (isSmall ? this.near(box.x, box.z) : this.boxes).some((solid) => solid.overlaps(box));
  }

  /** Whether an agent's body here would touch nothing. */
  hasRoomAt(x: number, z: number): boolean {
    const boxes = this.near(x, z);
    for (let i = 0; i < boxes.length; i++) {
      const box = boxes[i]!;
      if (isAgainstBounds(box, x, z) && box.distanceTo(x, z) < AGENT_RADIUS - TOLERANCE) return false;
    }
    return true;
  }

  /** Whether a body can move from (x, z) by (dx, dz), at most 0.4 m, touching nothing. It may say no when there is room. */
  hasRoomAlong(x: number, z: number, dx: number, dz: number): boolean {
    for (const box of this.near(x + dx / 2, z + dz / 2)) {
      // The way is clear of a box if both of its ends are beyond the same face.
      const isClear =
        isBeyond(box.across(x, z), box.across(x + dx, z + dz), box.halfWidth) ||
        isBeyond(box.ahead(x, z), box.ahead(x + dx, z + dz), box.halfDepth);
      if (!isClear) return false;
    }
    return true;
  }

  /** Moves a body that has stepped into boxes back out, so that it slides along them. Undefined if it is wedged. */
  slideOut(x: number, z: number): Point | undefined {
    let point: Point = [x, z];
    for (let pass = 0; !this.hasRoomAt(point[0], point[1]); pass++) {
      if (pass === 3) return undefined;
      for (const box of this.near(x, z)) {
        if (!isAgainstBounds(box, point[0], point[1])) continue;
        const touch = box.nearestPoint(point[0], point[1]);
        const gap = distanceBetween(point, touch);
        if (gap >= AGENT_RADIUS) continue;
        if (gap < TOLERANCE) return undefined;
        const scale = AGENT_RADIUS / gap;
        point = [touch[0] + (point[0] - touch[0]) * scale, touch[1] + (point[1] - touch[1]) * scale];
      }
    }
    return point;
  }
}
