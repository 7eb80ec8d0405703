import type { Point } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, EYE_HEIGHT } from "../scenario/schema.js";
import type { Box } from "./box.js";

/** Just under the body's radius, so that an agent that touches a box can still walk along it. */
const WALK_MARGIN = AGENT_RADIUS - 1e-6;
export const NO_BLOCKER = -1;

const SLAB = 0.25;

/** Cuts one axis into slabs, and gives the boxes that may overlap a range of it as bit masks of 32 boxes each. */
class SlabIndex {
  readonly words: number;
  private readonly origin: number;
  private readonly lastSlab: number;
  /** A row of bits for each slab: the boxes that start in it or before, and those that end in it or after. */
  private readonly started: Int32Array;
  private readonly unended: Int32Array;

  constructor(spans: readonly (readonly [low: number, high: number])[]) {
    this.words = Math.ceil(spans.length / 32);
    this.origin = Math.min(...spans.map((span) => span[0]));
    this.lastSlab = Math.floor((Math.max(...spans.map((span) => span[1])) - this.origin) / SLAB);
    this.started = new Int32Array((this.lastSlab + 1) * this.words);
    this.unended = new Int32Array(this.started.length);
    spans.forEach(([low, high], box) => {
      const [word, bit] = [box >> 5, 1 << (box & 31)];
      for (let row = this.rowAt(low); row < this.started.length; row += this.words) this.started[row + word]! |= bit;
      for (let row = this.rowAt(high); row >= 0; row -= this.words) this.unended[row + word]! |= bit;
    });
  }

  rowAt(coordinate: number): number {
    return (Math.min(Math.max(0, (coordinate - this.origin) / SLAB), this.lastSlab) | 0) * this.words;
  }

  overlapping(lowRow: number, highRow: number, word: number): number {
    return this.unended[lowRow + word]! & this.started[highRow + word]!;
  }
}

/**
 * Casts rays against the walls and solid furniture of a house. An episode casts thousands, mostly while no Rapier world
 * exists, so the boxes are kept here in flat arrays.
 */
export class Rays {
  private readonly alongX: SlabIndex;
  private readonly alongZ: SlabIndex;
  /** For each box: x, z, sine and cosine of its yaw, half its width and depth, bottom, top. */
  private readonly shapes: Float64Array;
  /** The ray being cast, from a to b. It is kept in fields because V8 allocates floats that are passed as arguments. */
  private ax = Number.NaN;
  private az = Number.NaN;
  private bx = Number.NaN;
  private by = Number.NaN;
  private bz = Number.NaN;
  /** 0 for a sight line, from the eyes to height `by`. For a walk, the radius of the body, which is swept at full height. */
  private margin = Number.NaN;

  constructor(boxes: readonly Box[]) {
    this.alongX = new SlabIndex(boxes.map(({ minX, maxX }) => [minX, maxX]));
    this.alongZ = new SlabIndex(boxes.map(({ minZ, maxZ }) => [minZ, maxZ]));
    this.shapes = Float64Array.from(
      boxes.flatMap((box) => [box.x, box.z, box.sin, box.cos, box.halfWidth, box.halfDepth, box.bottom, box.top]),
    );
  }

  /** Whether a body can go straight from one point to another. Near a box's corner it may say no when there is room. */
  canWalkStraight(from: Point, to: Point): boolean {
    this.aim(from[0], from[1], to[0], 0, to[1], WALK_MARGIN);
    return this.firstHit() === NO_BLOCKER;
  }

  /** Whether nothing stands between the eyes of an agent at (eyeX, eyeZ) and a point. */
  inLineOfSight(eyeX: number, eyeZ: number, x: number, y: number, z: number): boolean {
    this.aim(eyeX, eyeZ, x, y, z, 0);
    return this.firstHit() === NO_BLOCKER;
  }

  /**
   * The index of a box that hides the point whose x, y and z start at `points[at]`, or NO_BLOCKER. `lastBlocker`, the box that
   * last hid the point, is tested first for speed. It does not affect whether a blocker is found.
   */
  blocker(
    eye: { readonly x: number; readonly z: number },
    points: Float64Array,
    at: number,
    lastBlocker: number,
  ): number {
    this.aim(eye.x, eye.z, points[at]!, points[at + 1]!, points[at + 2]!, 0);
    return lastBlocker !== NO_BLOCKER && this.hits(lastBlocker) ? lastBlocker : this.firstHit();
  }

  private aim(ax: number, az: number, bx: number, by: number, bz: number, margin: number): void {
    this.ax = ax;
    this.az = az;
    this.bx = bx;
    this.by = by;
    this.bz = bz;
    this.margin = margin;
  }

  private firstHit(): number {
    const { alongX, alongZ, ax, az, bx, bz, margin } = this;
    const left = alongX.rowAt(Math.min(ax, bx) - margin);
    const right = alongX.rowAt(Math.max(ax, bx) + margin);
    const near = alongZ.rowAt(Math.min(az, bz) - margin);
    const far = alongZ.rowAt(Math.max(az, bz) + margin);
    for (let word = 0; word < alongX.words; word++) {
      let candidates = alongX.overlapping(left, right, word) & alongZ.overlapping(near, far, word);
      for (; candidates !== 0; candidates &= candidates - 1) {
        const box = 32 * word + 31 - Math.clz32(candidates & -candidates);
        if (this.hits(box)) return box;
      }
    }
    return NO_BLOCKER;
  }

  private hits(box: number): boolean {
    const { shapes, ax, az, bx, by, bz, margin } = this;
    const at = box * 8;
    const x = ax - shapes[at]!;
    const z = az - shapes[at + 1]!;
    const sin = shapes[at + 2]!;
    const cos = shapes[at + 3]!;
    const across = (bx - ax) * cos - (bz - az) * sin;
    const ahead = (bx - ax) * sin + (bz - az) * cos;
    const halfWidth = shapes[at + 4]! + margin;
    const halfDepth = shapes[at + 5]! + margin;
    // Most boxes lie wholly to one side of the line.
    const aside = Math.abs(x * (bz - az) - z * (bx - ax));
    if (aside > halfWidth * Math.abs(ahead) + halfDepth * Math.abs(across) + 1e-9) return false;
    // Each pair of faces clips the line to an interval, and it passes through the box where the intervals overlap.
    // The tiny term keeps a line that is parallel to a pair from dividing by 0.
    const perAcross = 1 / (across + 1e-30);
    const perAhead = 1 / (ahead + 1e-30);
    const midAcross = (z * sin - x * cos) * perAcross;
    const midAhead = -(x * sin + z * cos) * perAhead;
    const halfAcross = halfWidth * Math.abs(perAcross);
    const halfAhead = halfDepth * Math.abs(perAhead);
    const enter = Math.max(0, Math.max(midAcross - halfAcross, midAhead - halfAhead));
    const leave = Math.min(1, Math.min(midAcross + halfAcross, midAhead + halfAhead));
    if (enter >= leave) return false;
    if (margin > 0) return shapes[at + 6]! < AGENT_HEIGHT;
    const first = EYE_HEIGHT + enter * (by - EYE_HEIGHT);
    const last = EYE_HEIGHT + leave * (by - EYE_HEIGHT);
    return Math.min(first, last) < shapes[at + 7]! && Math.max(first, last) > shapes[at + 6]!;
  }
}
