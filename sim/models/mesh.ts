import type { Vector } from "../math.js";
import type { Shape } from "./shapes.js";
import { scaleOf, type Transform, transformed } from "./transform.js";

/** One shape of a model, with its colour (0xRRGGBB) and its place. */
export interface Solid {
  readonly shape: Shape;
  readonly colour: number;
  readonly frame: Transform;
}

/** Flat convex faces, whose corners run anticlockwise as seen from outside. */
export interface Mesh {
  /** The x, y and z of each point. */
  readonly points: Float64Array;
  /** Indices of points. Those of face f run from `starts[f]` up to `starts[f + 1]`. */
  readonly corners: Int32Array;
  readonly starts: Int32Array;
  /** For each face, its unit normal and its distance from the origin along that normal. */
  readonly planes: Float64Array;
  readonly colours: Int32Array;
  /** For each face, 1 if it is part of a curved surface. */
  readonly curved: Uint8Array;
}

/** A face with less than about this area is a line or a point, such as the tip of a cone. */
const MIN_AREA = 1e-12;

const isSame = (a: Vector, b: Vector): boolean => a[0] === b[0] && a[1] === b[1] && a[2] === b[2];

export function meshOf(solids: readonly Solid[], tolerance: number): Mesh {
  const points: number[] = [];
  const corners: number[] = [];
  const planes: number[] = [];
  const colours: number[] = [];
  const curved: number[] = [];
  const starts = [0];

  function addFace(loop: readonly number[], colour: number, isCurved: boolean): void {
    const face = loop.filter((point, at) => point !== loop[(at + 1) % loop.length]);
    // Newell's sum gives a polygon's normal, with twice its area for a length.
    let [x, y, z] = [0, 0, 0];
    for (let at = 0; at < face.length; at++) {
      const a = 3 * face[at]!;
      const b = 3 * face[(at + 1) % face.length]!;
      x += (points[a + 1]! - points[b + 1]!) * (points[a + 2]! + points[b + 2]!);
      y += (points[a + 2]! - points[b + 2]!) * (points[a]! + points[b]!);
      z += (points[a]! - points[b]!) * (points[a + 1]! + points[b + 1]!);
    }
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length < MIN_AREA) return;
    const first = 3 * face[0]!;
    const distance = x * points[first]! + y * points[first + 1]! + z * points[first + 2]!;
    planes.push(x / length, y / length, z / length, distance / length);
    starts.push(corners.push(...face));
    colours.push(colour);
    curved.push(Number(isCurved));
  }

  for (const { shape, colour, frame } of solids) {
    const { loops, isCurved, isOpen } = shape(tolerance / scaleOf(frame));
    const indexed = loops.map((loop) =>
      loop.map((point, at) => {
        if (at === 0 || !isSame(point, loop[at - 1]!)) points.push(...transformed(frame, point));
        return points.length / 3 - 1;
      }),
    );
    for (let level = 1; level < indexed.length; level++) {
      const [lower, upper] = [indexed[level - 1]!, indexed[level]!];
      for (let at = 0; at < lower.length; at++) {
        const next = (at + 1) % lower.length;
        addFace([lower[at]!, lower[next]!, upper[next]!, upper[at]!], colour, isCurved);
      }
    }
    if (isOpen) continue;
    addFace(indexed.at(-1)!, colour, false);
    // A single loop is a sheet, which has only a front.
    if (indexed.length > 1) addFace(indexed[0]!.toReversed(), colour, false);
  }
  return {
    points: new Float64Array(points),
    corners: new Int32Array(corners),
    starts: new Int32Array(starts),
    planes: new Float64Array(planes),
    colours: new Int32Array(colours),
    curved: new Uint8Array(curved),
  };
}

/** The faces cut into triangles, as libraries want them: the three points of each, and the face that it is from. */
export function trianglesOf({ corners, starts }: Mesh): { points: Vector; face: number }[] {
  const triangles: { points: Vector; face: number }[] = [];
  for (let face = 0; face + 1 < starts.length; face++) {
    for (let at = starts[face]! + 2; at < starts[face + 1]!; at++) {
      triangles.push({ points: [corners[starts[face]!]!, corners[at - 1]!, corners[at]!], face });
    }
  }
  return triangles;
}

/** The height at which something that falls from (x, y, z) lands on the mesh, or undefined if it misses. */
export function landingHeight({ points, corners, starts, planes }: Mesh, [x, y, z]: Vector): number | undefined {
  let highest: number | undefined;
  for (let face = 0; face + 1 < starts.length; face++) {
    const up = planes[4 * face + 1]!;
    const height = (planes[4 * face + 3]! - planes[4 * face]! * x - planes[4 * face + 2]! * z) / up;
    let isOver = up > 0 && height <= y && height > (highest ?? -Infinity);
    for (let at = starts[face]!, before = starts[face + 1]! - 1; isOver && at < starts[face + 1]!; before = at++) {
      const [a, b] = [3 * corners[before]!, 3 * corners[at]!];
      isOver = (points[b + 2]! - points[a + 2]!) * (x - points[a]!) >= (points[b]! - points[a]!) * (z - points[a + 2]!);
    }
    if (isOver) highest = height;
  }
  return highest;
}
