import type { Point } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, EYE_HEIGHT } from "../scenario/schema.js";
import type { Box } from "./box.js";

/** A body that touches a box may still walk along it. */
const WALK_MARGIN = AGENT_RADIUS - 1e-6;
export const NO_BLOCKER = -1;

const SLAB = 0.25;

/** Says, 32 boxes at a time, which ones may overlap a stretch of one axis. */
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
 * Straight lines among the walls and solid furniture of a house. They are asked for thousands of times an episode, and
 * while all lies still there is no Rapier world to cast them in, so the boxes are kept here as flat arrays.
 */
export class Rays {
  private readonly alongX: SlabIndex;
  private readonly alongZ: SlabIndex;
  /** For each box: x, z, sine and cosine of its yaw, half its width and depth, bottom, top. */
  private readonly shapes: Float64Array;
  /** The line being cast. It is kept here because a fraction that is passed to a function is first boxed on the heap. */
  private ax = Number.NaN;
  private az = Number.NaN;
  private bx = Number.NaN;
  private by = Number.NaN;
  private bz = Number.NaN;
  /** With no margin the line runs from the eyes to height `by`. With one it is a walk, as tall as a body. */
  private margin = Number.NaN;

  constructor(boxes: readonly Box[]) {
    this.alongX = new SlabIndex(boxes.map(({ minX, maxX }) => [minX, maxX]));
    this.alongZ = new SlabIndex(boxes.map(({ minZ, maxZ }) => [minZ, maxZ]));
    this.shapes = Float64Array.from(
      boxes.flatMap((box) => [box.x, box.z, box.sin, box.cos, box.halfWidth, box.halfDepth, box.bottom, box.top]),
    );
  }

  /** Whether a body can go straight from one point to another. It errs towards no at corners. */
  canWalkStraight(from: Point, to: Point): boolean {
    this.aim(from[0], from[1], to[0], 0, to[1], WALK_MARGIN);
    return this.firstCut() === NO_BLOCKER;
  }

  /** Whether nothing stands between the eyes of an agent at (eyeX, eyeZ) and a point. */
  inLineOfSight(eyeX: number, eyeZ: number, x: number, y: number, z: number): boolean {
    this.aim(eyeX, eyeZ, x, y, z, 0);
    return this.firstCut() === NO_BLOCKER;
  }

  /**
   * A box that hides the point whose x, y and z start at `points[at]`, or NO_BLOCKER. `suspect` is tried first: what
   * hid the point a moment ago most likely still does. Whether there is a blocker never depends on it.
   */
  blocker(eye: { readonly x: number; readonly z: number }, points: Float64Array, at: number, suspect: number): number {
    this.aim(eye.x, eye.z, points[at]!, points[at + 1]!, points[at + 2]!, 0);
    return suspect !== NO_BLOCKER && this.cuts(suspect) ? suspect : this.firstCut();
  }

  private aim(ax: number, az: number, bx: number, by: number, bz: number, margin: number): void {
    this.ax = ax;
    this.az = az;
    this.bx = bx;
    this.by = by;
    this.bz = bz;
    this.margin = margin;
  }

  private firstCut(): number {
    const { alongX, alongZ, ax, az, bx, bz, margin } = this;
    const left = alongX.rowAt(Math.min(ax, bx) - margin);
    const right = alongX.rowAt(Math.max(ax, bx) + margin);
    const near = alongZ.rowAt(Math.min(az, bz) - margin);
    const far = alongZ.rowAt(Math.max(az, bz) + margin);
    for (let word = 0; word < alongX.words; word++) {
      let candidates = alongX.overlapping(left, right, word) & alongZ.overlapping(near, far, word);
      for (; candidates !== 0; candidates &= candidates - 1) {
        const box = 32 * word + 31 - Math.clz32(candidates & -candidates);
        if (this.cuts(box)) return box;
      }
    }
    return NO_BLOCKER;
  }

  private cuts(box: number): boolean {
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
