// Math.sin, Math.atan2 and Math.hypot may differ between JavaScript engines, which would change hashes. The versions here use
// only + − × ÷ and sqrt, which give the same result everywhere.

/** A place on the floor, [x, z], in metres. */
export type Point = readonly [x: number, z: number];
/** Metres, right-handed, y up. */
export type Vector = readonly [x: number, y: number, z: number];
export type Quaternion = readonly [x: number, y: number, z: number, w: number];
export type Rect = readonly [minX: number, minZ: number, maxX: number, maxZ: number];

/** Where a load is on the floor plan: its centre, and its yaw in degrees, as in a scenario. */
export interface LoadPose {
  readonly x: number;
  readonly z: number;
  readonly yaw: number;
}

const RADIANS = Math.PI / 180;

/** The same angle, from −180 up to 180 degrees. */
export function wrapAngle(degrees: number): number {
  return degrees - 360 * Math.floor((degrees + 180) / 360);
}

export function sin(degrees: number): number {
  const wrapped = wrapAngle(degrees);
  const folded = wrapped > 90 ? 180 - wrapped : wrapped < -90 ? -180 - wrapped : wrapped;
  if (folded === 90 || folded === -90) return folded / 90;
  const x = folded * RADIANS;
  const square = x * x;
  const tail = 1 / 362880 - square * (1 / 39916800 - square * (1 / 6227020800 - square / 1307674368000));
  return x * (1 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040 - square * tail))));
}

export function cos(degrees: number): number {
  return sin(degrees + 90);
}

/** The heading of a direction: 0 faces +z and 90 faces +x. */
export function headingOf(dx: number, dz: number): number {
  const length = norm(dx, dz);
  if (length === 0) return 0;
  // Halving the angle twice brings it under 23°, where the series converges quickly.
  const half = dx / (length + Math.abs(dz));
  const quarter = half / (1 + Math.sqrt(1 + half * half));
  const square = quarter * quarter;
  const tail = 1 / 11 - square * (1 / 13 - square * (1 / 15 - square * (1 / 17 - square * (1 / 19 - square / 21))));
  const series = 1 - square * (1 / 3 - square * (1 / 5 - square * (1 / 7 - square * (1 / 9 - square * tail))));
  const angle = (4 * quarter * series) / RADIANS;
  return dz >= 0 ? angle : wrapAngle(180 - angle);
}

/** e to the power x, for x ≤ 0. It sums the series for x / 1024, and squares the result ten times. */
export function exp(x: number): number {
  if (x < -700) return 0;
  let power = 1;
  for (let term = 16; term > 0; term--) power = 1 + (power * x) / 1024 / term;
  for (let squarings = 0; squarings < 10; squarings++) power *= power;
  return power;
}

export function norm(dx: number, dz: number): number {
  return Math.sqrt(dx * dx + dz * dz);
}

export function distanceBetween(a: Point, b: Point): number {
  return norm(a[0] - b[0], a[1] - b[1]);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/** Rounds to a number of steps per unit (1000 gives millimetres), never to −0, which JSON cannot hold. */
export function round(value: number, steps = 1000): number {
  return Math.round(value * steps) / steps + 0;
}

export function floorPoint(position: Vector): Point {
  return [position[0], position[2]];
}

export function yawRotation(degrees: number): Quaternion {
  return [0, sin(degrees / 2), 0, cos(degrees / 2)];
}

/** Half the width, height and depth of the axis-aligned box around a rotated one. */
export function halfExtents(size: Vector, [x, y, z, w]: Quaternion): Vector {
  const along = (a: number, b: number, c: number): number =>
    (Math.abs(a) * size[0] + Math.abs(b) * size[1] + Math.abs(c) * size[2]) / 2;
  return [
    along(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
    along(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
    along(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)),
  ];
}

export function isInRect(x: number, z: number, rect: Rect): boolean {
  return x >= rect[0] && x <= rect[2] && z >= rect[1] && z <= rect[3];
}

export function distanceToRect(x: number, z: number, rect: Rect): number {
  return norm(x - clamp(x, rect[0], rect[2]), z - clamp(z, rect[1], rect[3]));
}

export function rectCentre(rect: Rect): Point {
  return [(rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2];
}

export function rectArea(rect: Rect): number {
  return (rect[2] - rect[0]) * (rect[3] - rect[1]);
}

export function growRect(rect: Rect, margin: number): Rect {
  return [rect[0] - margin, rect[1] - margin, rect[2] + margin, rect[3] + margin];
}

export function boundingRect(rects: readonly Rect[]): Rect {
  return rects.reduce((a, b) => [
    Math.min(a[0], b[0]),
    Math.min(a[1], b[1]),
    Math.max(a[2], b[2]),
    Math.max(a[3], b[3]),
  ]);
}

export function distanceToSegment(x: number, z: number, from: Point, to: Point): number {
  const dx = to[0] - from[0];
  const dz = to[1] - from[1];
  const along = clamp(((x - from[0]) * dx + (z - from[1]) * dz) / (dx * dx + dz * dz || 1), 0, 1);
  return norm(from[0] + along * dx - x, from[1] + along * dz - z);
}

/** The item with the lowest finite cost. In a tie, the first. */
export function minBy<Item>(items: Iterable<Item>, cost: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  let lowest = Infinity;
  for (const item of items) {
    const value = cost(item);
    if (value < lowest) {
      best = item;
      lowest = value;
    }
  }
  return best;
}
