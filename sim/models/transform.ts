import { cos, type Quaternion, sin, type Vector } from "../math.js";

/** A rotation, a uniform scale and a translation, as the three rows of a 3 × 4 matrix. */
export type Transform = readonly number[];

export const ORIGIN: Vector = [0, 0, 0];

/** Scales, then rotates, then moves to `at`. */
export function placedAt(at: Vector, [x, y, z, w]: Quaternion = [0, 0, 0, 1], scale = 1): Transform {
  // A replay's rounded quaternions are not quite of length 1.
  const two = (2 * scale) / (x * x + y * y + z * z + w * w);
  // biome-ignore format: a matrix
  return [
    scale - two * (y * y + z * z), two * (x * y - z * w), two * (x * z + y * w), at[0],
    two * (x * y + z * w), scale - two * (x * x + z * z), two * (y * z - x * w), at[1],
    two * (x * z - y * w), two * (y * z + x * w), scale - two * (x * x + y * y), at[2],
  ];
}

/** Rotates by these degrees about z, then x, then y, and moves to `at`. */
export function turnedAt(at: Vector, [x, y, z]: Vector): Transform {
  const [sx, cx, sy, cy, sz, cz] = [sin(x), cos(x), sin(y), cos(y), sin(z), cos(z)];
  // biome-ignore format: a matrix
  return [
    cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx, at[0],
    cx * sz, cx * cz, -sx, at[1],
    cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx, at[2],
  ];
}

/** The transform that applies `inner` and then `outer`. */
export function composed(outer: Transform, inner: Transform): Transform {
  const product: number[] = [];
  for (let row = 0; row < 12; row += 4) {
    for (let column = 0; column < 4; column++) {
      const sum = outer[row]! * inner[column]! + outer[row + 1]! * inner[4 + column]!;
      product.push(sum + outer[row + 2]! * inner[8 + column]! + (column === 3 ? outer[row + 3]! : 0));
    }
  }
  return product;
}

export function transformed(by: Transform, { 0: x, 1: y, 2: z }: Vector): Vector {
  return [
    by[0]! * x + by[1]! * y + by[2]! * z + by[3]!,
    by[4]! * x + by[5]! * y + by[6]! * z + by[7]!,
    by[8]! * x + by[9]! * y + by[10]! * z + by[11]!,
  ];
}

export function scaleOf(by: Transform): number {
  return Math.sqrt(by[0]! * by[0]! + by[4]! * by[4]! + by[8]! * by[8]!);
}
