import type { Vector } from "../math.js";
import type { SceneObject } from "../scenario/schema.js";
import { Box } from "./box.js";
import type { Layout } from "./layout.js";

/** The height above a surface within which an object counts as standing on it. */
const CONTACT = 0.002;
/** Subtracted from the reach when choosing where to stand, since a walk ends near its goal and not exactly on it. */
export const REACH_MARGIN = 0.2;

type PlacedObject = Pick<SceneObject, "position" | "size" | "yaw">;

export function boxOf({ position, size, yaw }: PlacedObject): Box {
  return new Box(position, size, yaw);
}

/** The point of an object that must be in sight for it to be seen or taken: just over the middle of its top. */
export function sightPoint(x: number, top: number, z: number): Vector {
  return [x, top + 0.02, z];
}

/** Whether the box is over the floor and in no wall or furniture. */
export function isFree(layout: Layout, box: Box): boolean {
  return layout.isOverFloor(box.x, box.z) && !layout.solids.overlap(box);
}

/** Whether the box stands wholly on the floor or on one piece of furniture, so that left alone it stays put. */
export function isSupported(layout: Layout, box: Box): boolean {
  if (Math.abs(box.bottom) <= CONTACT) return true;
  return layout.solids
    .near(box.x, box.z)
    .some(
      (solid) =>
        Math.abs(solid.top - box.bottom) <= CONTACT && box.corners().every(([x, z]) => solid.distanceTo(x, z) === 0),
    );
}

/** Whether an agent with this reach can walk to a place from which it sees the box and can take it. */
export function isReachable(layout: Layout, box: Box, reach: number): boolean {
  return layout.vantagePoint(sightPoint(box.x, box.top, box.z), reach - REACH_MARGIN) !== undefined;
}
