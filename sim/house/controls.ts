import { clamp, distanceToRect, growRect, minBy, type Vector } from "../math.js";
import type { Control } from "../scenario/schema.js";
import type { FloorPlan } from "./floor-plan.js";

/** In metres. It is above the highest surface, so a control can be fixed over a table. */
const CONTROL_HEIGHT = 1.3;
const OFF_WALL = 0.03;

/** The point that must be in sight and within reach to press a control. For one on a wall, it is just inside the room. */
export function controlPoint(plan: FloorPlan, { room, position: [x, z] }: Control): Vector {
  const area = minBy(plan.rooms[plan.indexOf(room)!]!.areas, (each) => distanceToRect(x, z, each))!;
  const [minX, minZ, maxX, maxZ] = growRect(area, -OFF_WALL);
  return [clamp(x, minX, maxX), CONTROL_HEIGHT, clamp(z, minZ, maxZ)];
}

/** The reach in metres for pressing a control, given the scenario's. */
export const pressingReach = (reach: number): number => Math.min(reach, 1.5);
