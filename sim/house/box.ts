import { clamp, cos, distanceToSegment, norm, type Point, type Rect, sin, type Vector } from "../math.js";

const sideOf = (point: Point, from: Point, to: Point): number =>
  (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);

const crosses = (a: Point, b: Point, c: Point, d: Point): boolean =>
  sideOf(a, c, d) * sideOf(b, c, d) < 0 && sideOf(c, a, b) * sideOf(d, a, b) < 0;

/** An upright box, turned about the vertical axis: a wall, a piece of furniture or the space that an object fills. */
export class Box {
  readonly x: number;
  readonly z: number;
  readonly bottom: number;
  readonly top: number;
  readonly halfWidth: number;
  readonly halfDepth: number;
  readonly minX: number;
  readonly minZ: number;
  readonly maxX: number;
  readonly maxZ: number;
  readonly sin: number;
  readonly cos: number;

  /** `position` is the centre of its underside. */
  constructor(
    position: Vector,
    size: Vector,
    readonly yaw = 0,
  ) {
    this.x = position[0];
    this.z = position[2];
    this.bottom = position[1];
    this.top = position[1] + size[1];
    this.halfWidth = size[0] / 2;
    this.halfDepth = size[2] / 2;
    this.sin = sin(yaw);
    this.cos = cos(yaw);
    const spanX = Math.abs(this.cos) * this.halfWidth + Math.abs(this.sin) * this.halfDepth;
    const spanZ = Math.abs(this.sin) * this.halfWidth + Math.abs(this.cos) * this.halfDepth;
    this.minX = this.x - spanX;
    this.maxX = this.x + spanX;
    this.minZ = this.z - spanZ;
    this.maxZ = this.z + spanZ;
  }

  static over([minX, minZ, maxX, maxZ]: Rect, height: number): Box {
    return new Box([(minX + maxX) / 2, 0, (minZ + maxZ) / 2], [maxX - minX, height, maxZ - minZ]);
  }

  /** How far a point is to the right of the centre, in the box's own frame. */
  across(x: number, z: number): number {
    return (x - this.x) * this.cos - (z - this.z) * this.sin;
  }

  /** How far a point is in front of the centre, in the box's own frame. */
  ahead(x: number, z: number): number {
    return (x - this.x) * this.sin + (z - this.z) * this.cos;
  }

  pointAt(across: number, ahead: number): Point {
    return [this.x + across * this.cos + ahead * this.sin, this.z - across * this.sin + ahead * this.cos];
  }

  corners(): Point[] {
    const { halfWidth: w, halfDepth: d } = this;
    return [this.pointAt(-w, -d), this.pointAt(w, -d), this.pointAt(w, d), this.pointAt(-w, d)];
  }

  /** The point of its footprint, shrunk by `inset`, that is nearest to (x, z). */
  nearestPoint(x: number, z: number, inset = 0): Point {
    const w = Math.max(0, this.halfWidth - inset);
    const d = Math.max(0, this.halfDepth - inset);
    return this.pointAt(clamp(this.across(x, z), -w, w), clamp(this.ahead(x, z), -d, d));
  }

  /** The distance from a point to the box's footprint, or 0 if the point is inside. */
  distanceTo(x: number, z: number): number {
    return norm(
      Math.max(0, Math.abs(this.across(x, z)) - this.halfWidth),
      Math.max(0, Math.abs(this.ahead(x, z)) - this.halfDepth),
    );
  }

  /** Whether a line on the floor comes within `gap` of the box's footprint. */
  isNearSegment(from: Point, to: Point, gap: number): boolean {
    if (Math.min(from[0], to[0]) > this.maxX + gap || Math.max(from[0], to[0]) < this.minX - gap) return false;
    if (Math.min(from[1], to[1]) > this.maxZ + gap || Math.max(from[1], to[1]) < this.minZ - gap) return false;
    if (this.distanceTo(from[0], from[1]) <= gap || this.distanceTo(to[0], to[1]) <= gap) return true;
    const corners = this.corners();
    if (corners.some(([x, z]) => distanceToSegment(x, z, from, to) <= gap)) return true;
    // With both ends outside, the line can enter the footprint only by crossing one of its diagonals.
    return crosses(from, to, corners[0]!, corners[2]!) || crosses(from, to, corners[1]!, corners[3]!);
  }

  /** Whether the boxes share any volume. A positive `gap` counts footprints that are that near as overlapping. */
  overlaps(other: Box, gap = 0): boolean {
    const touching = 1e-4;
    if (this.bottom >= other.top - touching || other.bottom >= this.top - touching) return false;
    if (this.minX > other.maxX + gap || other.minX > this.maxX + gap) return false;
    if (this.minZ > other.maxZ + gap || other.minZ > this.maxZ + gap) return false;
    return !this.separates(other, gap - touching) && !other.separates(this, gap - touching);
  }

  /** A lower bound on the gap between two footprints, exact where a side faces the other box. Negative if they overlap. */
  gapTo(other: Box): number {
    const aligned = Math.abs(this.cos * other.cos + this.sin * other.sin);
    const skewed = Math.abs(this.cos * other.sin - this.sin * other.cos);
    return Math.max(this.gapAlongSides(other, aligned, skewed), other.gapAlongSides(this, aligned, skewed));
  }

  private gapAlongSides(other: Box, aligned: number, skewed: number): number {
    return Math.max(
      Math.abs(this.across(other.x, other.z)) - this.halfWidth - aligned * other.halfWidth - skewed * other.halfDepth,
      Math.abs(this.ahead(other.x, other.z)) - this.halfDepth - skewed * other.halfWidth - aligned * other.halfDepth,
    );
  }

  private separates(other: Box, gap: number): boolean {
    const aligned = Math.abs(this.cos * other.cos + this.sin * other.sin);
    const skewed = Math.abs(this.cos * other.sin - this.sin * other.cos);
    const across = this.halfWidth + aligned * other.halfWidth + skewed * other.halfDepth + gap;
    const ahead = this.halfDepth + skewed * other.halfWidth + aligned * other.halfDepth + gap;
    return Math.abs(this.across(other.x, other.z)) >= across || Math.abs(this.ahead(other.x, other.z)) >= ahead;
  }
}
