import { InputError } from "../errors.js";
import { cos, sin, type Vector } from "../math.js";

/** Where the camera is. Angles are in degrees: heading 0 faces +z and 90 faces +x, and a positive pitch looks up. */
export interface CameraPose {
  readonly position: Vector;
  readonly heading: number;
  readonly pitch: number;
}

/** A pinhole camera's focal lengths and principal point, in pixels. The first pixel's centre is at (0.5, 0.5). */
export interface Intrinsics {
  readonly fx: number;
  readonly fy: number;
  readonly cx: number;
  readonly cy: number;
}

/** Something that has at least one pixel in a picture. */
export interface PictureThing {
  readonly segment: number;
  readonly kind: "object" | "furniture" | "agent" | "door" | "control" | "floor" | "wall" | "ceiling" | "doorway";
  /** Its name in the scenario. A floor or wall has its room's name, and the ceiling or a doorway the name of its kind. */
  readonly name: string;
  readonly pixels: number;
  /** The rectangle round its pixels. The right and bottom edges lie just past them. */
  readonly box: readonly [left: number, top: number, right: number, bottom: number];
  /** One of its pixels, near its middle. */
  readonly anchor: readonly [column: number, row: number];
}

/** What an agent sees at one moment. Each image lists its pixels row by row, from the top left. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green and blue: three bytes a pixel. */
  readonly colour: Uint8Array;
  /** Metres along the camera's axis, or 0 where nothing is within sight. */
  readonly depth: Float32Array;
  /** n for `things[n - 1]`, or 0 where nothing is within sight. Each picture numbers its things afresh. */
  readonly segments: Uint16Array;
  readonly things: readonly PictureThing[];
  readonly pose: CameraPose;
  readonly intrinsics: Intrinsics;
}

/** The camera's axes, as unit vectors in the world. */
export function axesOf({ heading, pitch }: CameraPose): { right: Vector; down: Vector; forward: Vector } {
  const [x, z, up, level] = [sin(heading), cos(heading), sin(pitch), cos(pitch)];
  return { right: [-z, 0, x], down: [up * x, -level, up * z], forward: [level * x, up, level * z] };
}

/** The point of the world that a pixel shows. For a pixel that shows nothing, it is the camera's own position. */
export function pointAt({ width, height, depth, pose, intrinsics }: Picture, column: number, row: number): Vector {
  if (
    !(Number.isInteger(column) && Number.isInteger(row) && column >= 0 && row >= 0 && column < width && row < height)
  ) {
    throw new InputError(`A picture of ${width} × ${height} has no pixel in column ${column} and row ${row}.`);
  }
  const { right, down, forward } = axesOf(pose);
  const across = (column + 0.5 - intrinsics.cx) / intrinsics.fx;
  const below = (row + 0.5 - intrinsics.cy) / intrinsics.fy;
  const along = (axis: 0 | 1 | 2): number =>
    pose.position[axis] + depth[row * width + column]! * (forward[axis] + across * right[axis] + below * down[axis]);
  return [along(0), along(1), along(2)];
}
