import type { Layout } from "../house/layout.js";
import { cos, halfExtents, norm, type Quaternion, sin, type Vector } from "../math.js";
import type { SceneObject } from "../scenario/schema.js";
import { NONE, type ObjectState } from "./state.js";

export const HAND_HEIGHT = 0.9;
// A hand is inside the body's radius, so nothing is ever carried through a wall.
const HAND_AHEAD = 0.1;
const HAND_ASIDE = 0.16;
const STACKING_HEIGHT = 0.04;

export type ObjectPose = Pick<ObjectState, "position" | "rotation" | "extent" | "radius" | "support">;

/** An object's position and rotation, with the bounds and the supporting furniture that follow from them. */
export function poseOf(
  layout: Layout,
  { size, shape }: SceneObject,
  position: Vector,
  rotation: Quaternion,
): ObjectPose {
  const [x, y, z] = position;
  const ballRadius = size[1] / 2;
  const extent: Vector = shape === "ball" ? [ballRadius, ballRadius, ballRadius] : halfExtents(size, rotation);
  const diagonal = norm(norm(size[0], size[2]), size[1]) / 2;
  const radius = shape === "ball" ? ballRadius : Math.min(diagonal, norm(extent[0], extent[2]));
  let under: (typeof layout.furniture)[number] | undefined;
  for (const box of layout.solids.near(x, z)) {
    if (box.top <= y && box.top > (under?.top ?? 0) && box.distanceTo(x, z) === 0) under = box;
  }
  return { position, rotation, extent, radius, support: under ? layout.furniture.indexOf(under) : NONE };
}

/** Whether a point is in the house and in no wall or furniture. */
export function isInOpenSpace(layout: Layout, [x, y, z]: Vector): boolean {
  if (y < 0 || !layout.isOverFloor(x, z)) return false;
  return !layout.solids.near(x, z).some((box) => y > box.bottom && y < box.top && box.distanceTo(x, z) === 0);
}

/** The position of an agent's hand. Hand 0 is the right one. */
export function handPosition(x: number, z: number, heading: number, hand: number): Vector {
  const left = hand === 0 ? -HAND_ASIDE : HAND_ASIDE;
  const forwardX = sin(heading);
  const forwardZ = cos(heading);
  return [x + HAND_AHEAD * forwardX + left * forwardZ, HAND_HEIGHT, z + HAND_AHEAD * forwardZ - left * forwardX];
}

/** The position of an object in a container. Contents move with the container, and have no physics of their own. */
export function slotPosition([x, y, z]: Vector, slot: number): Vector {
  return [x, y + STACKING_HEIGHT * (slot + 1), z];
}
