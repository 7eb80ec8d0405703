// The simple solids that models are made of. Each stands on the origin, and is cut into as few faces as a tolerance allows.
import { clamp, cos, sin, type Vector } from "../math.js";

/** A surface stretched over closed loops of equally many points. A loop runs anticlockwise as seen from the next. */
export interface Surface {
  readonly loops: readonly (readonly Vector[])[];
  /** Whether the faces between the loops stand for a curve. */
  readonly isCurved: boolean;
  /** Whether the first and last loops are left without faces of their own. */
  readonly isOpen?: boolean;
}

/** Gives a solid's surface, true to within about `tolerance`. A tolerance of 0 gives the finest that there is. */
export type Shape = (tolerance: number) => Surface;

/** As shares of a rounded edge's radius: how far a sharp edge and the best flat bevel stray from it, and that bevel's width. */
const SHARP_ERROR = 0.41;
const BEVEL_ERROR = 0.08;
const BEVEL_WIDTH = 0.6;

/** The angles that cut an arc into equal steps, with both its ends. */
const anglesOver = (from: number, degrees: number, steps: number): number[] =>
  Array.from({ length: steps + 1 }, (_, step) => from + (degrees * step) / steps);

/** The even number of sides, from 4 to `most`, that keeps a polygon within `tolerance` of its circle. */
const sidesFor = (radius: number, tolerance: number, most: number): number =>
  tolerance === 0 ? most : clamp(2 * Math.ceil((Math.PI / 2) * Math.sqrt(Math.abs(radius) / (2 * tolerance))), 4, most);

const ellipse = (halfWidth: number, halfDepth: number, y: number, sides: number): Vector[] =>
  anglesOver(0, 360, sides)
    .slice(1)
    .map((angle) => [halfWidth * sin(angle), y, halfDepth * cos(angle)]);

/** The signs of x and z at the four corners of a box, anticlockwise from above. */
const CORNERS = [
  [1, 1],
  [1, -1],
  [-1, -1],
  [-1, 1],
] as const;

export const box =
  ([width, height, depth]: Vector, rounding: number): Shape =>
  (tolerance) => {
    const full = Math.min(rounding, width / 2, height / 2, depth / 2);
    if (full * SHARP_ERROR <= tolerance) {
      const loops = [0, height].map((y) => CORNERS.map(([x, z]): Vector => [(x * width) / 2, y, (z * depth) / 2]));
      return { loops, isCurved: false };
    }
    const [radius, steps] = full * BEVEL_ERROR <= tolerance ? [full * BEVEL_WIDTH, 1] : [full, 2];
    const loopAt = (latitude: number, level: number): Vector[] =>
      CORNERS.flatMap(([x, z], corner) =>
        anglesOver(90 * corner, 90, steps).map(
          (angle): Vector => [
            x * (width / 2 - radius) + radius * cos(latitude) * sin(angle),
            level + radius * sin(latitude),
            z * (depth / 2 - radius) + radius * cos(latitude) * cos(angle),
          ],
        ),
      );
    const lower = anglesOver(-90, 90, steps).map((latitude) => loopAt(latitude, radius));
    const upper = anglesOver(0, 90, steps).map((latitude) => loopAt(latitude, height - radius));
    return { loops: [...lower, ...upper], isCurved: true };
  };

export const cylinder =
  (radius: number, height: number, topRadius: number): Shape =>
  (tolerance) => {
    const widest = Math.max(radius, topRadius);
    const sides = sidesFor(widest, tolerance, widest > 0.06 ? 20 : 8);
    return { loops: [ellipse(radius, radius, 0, sides), ellipse(topRadius, topRadius, height, sides)], isCurved: true };
  };

/** The slice must be of 180° or less, since faces must be convex. */
export const wedge =
  (radius: number, height: number, from: number, degrees: number): Shape =>
  (tolerance) => {
    const angles = anglesOver(from, degrees, Math.ceil((sidesFor(radius, tolerance, 32) * degrees) / 360));
    const loopAt = (y: number): Vector[] => [
      [0, y, 0],
      ...angles.map((angle): Vector => [radius * sin(angle), y, radius * cos(angle)]),
    ];
    return { loops: [loopAt(0), loopAt(height)], isCurved: false };
  };

export const ball =
  ([width, height, depth]: Vector): Shape =>
  (tolerance) => {
    const sides = sidesFor(Math.max(width, depth) / 2, tolerance, 16);
    const bands = 2 * Math.ceil(sidesFor(height / 2, tolerance, 16) / 4);
    const loops = anglesOver(-90, 180, bands).map((latitude) =>
      ellipse((width / 2) * cos(latitude), (depth / 2) * cos(latitude), (height / 2) * (1 + sin(latitude)), sides),
    );
    return { loops, isCurved: true };
  };

export const ring =
  (radius: number, thickness: number, degrees: number): Shape =>
  (tolerance) => {
    const tube = thickness / 2;
    const around = anglesOver(90, 360, sidesFor(tube, tolerance, 6)).slice(1);
    const steps = Math.ceil((sidesFor(radius + tube, tolerance, 20) * degrees) / 360);
    const loops = anglesOver(0, degrees, steps).map((along) =>
      around.map((angle): Vector => {
        const out = radius + tube * sin(angle);
        return [out * cos(along), tube * (1 + cos(angle)), -out * sin(along)];
      }),
    );
    return { loops, isCurved: true, isOpen: degrees === 360 };
  };
