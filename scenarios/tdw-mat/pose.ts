// Converts a model's pose in TDW's left-handed world to an upright box in Cohabit's right-handed one.
import { Box } from "../../sim/house/box.js";
import { cos, headingOf, norm, round, sin, type Vector, wrapAngle } from "../../sim/math.js";
import type { ModelRecord, PlacedModel, Xyz } from "./source.js";

/** A pivot this far outside its model's footprint is a fault in the record: TDW shows the model at the pivot. */
const MAX_PIVOT_OFFSET = 0.5;
const MIN_SIDE = 0.005;

export interface Pose {
  /** The centre of the underside. */
  position: Vector;
  size: Vector;
  yaw: number;
}

export function rightHanded({ x, y, z }: Xyz): Vector {
  return [x, y, -z];
}

/** Unity applies Euler angles about z, then x, then y. */
function turn({ x, y, z }: Xyz, angles: Xyz): Xyz {
  [x, y] = [x * cos(angles.z) - y * sin(angles.z), x * sin(angles.z) + y * cos(angles.z)];
  [y, z] = [y * cos(angles.x) - z * sin(angles.x), y * sin(angles.x) + z * cos(angles.x)];
  [z, x] = [z * cos(angles.y) - x * sin(angles.y), z * sin(angles.y) + x * cos(angles.y)];
  return { x, y, z };
}

function halfSpan(from: Xyz, to: Xyz): Xyz {
  return { x: (to.x - from.x) / 2, y: (to.y - from.y) / 2, z: (to.z - from.z) / 2 };
}

function halfAxes({ left, right, bottom, top, back, front }: ModelRecord["bounds"]): Xyz[] {
  return [halfSpan(left, right), halfSpan(bottom, top), halfSpan(back, front)];
}

export function hasStrayPivot({ bounds }: ModelRecord): boolean {
  const beyond = (axis: "x" | "z"): number =>
    Math.abs(bounds.center[axis]) - halfAxes(bounds).reduce((sum, half) => sum + Math.abs(half[axis]), 0);
  return Math.max(beyond("x"), beyond("z")) > MAX_PIVOT_OFFSET;
}

/** The smallest upright box around a model that faces the way the model does. `front` is in the model's own frame. */
export function poseOf(placed: PlacedModel, record: ModelRecord, front: Xyz = { x: 0, y: 0, z: 1 }): Pose {
  const { scale_factor: scale, rotation } = placed;
  const inWorld = ({ x, y, z }: Xyz): Vector =>
    rightHanded(turn({ x: x * scale.x, y: y * scale.y, z: z * scale.z }, rotation));

  // A model that lies on its back has its front to the ceiling, and then its top gives the heading.
  const ahead = inWorld(front);
  const facing = norm(ahead[0], ahead[2]) >= Math.abs(ahead[1]) ? ahead : inWorld({ x: 0, y: 1, z: 0 });
  const yaw = round(wrapAngle(round(headingOf(facing[0], facing[2]), 10)), 10);

  const frame = new Box([0, 0, 0], [0, 0, 0], yaw);
  const halves = halfAxes(record.bounds).map(inWorld);
  const extent = (along: (half: Vector) => number): number =>
    Math.max(MIN_SIDE, 2 * halves.reduce((sum, half) => sum + Math.abs(along(half)), 0));
  const height = extent(([, y]) => y);
  const { center } = record.bounds;
  const offset = inWorld(hasStrayPivot(record) ? { x: 0, y: center.y, z: 0 } : center);
  const pivot = rightHanded(placed.position);
  return {
    position: [round(pivot[0] + offset[0]), round(pivot[1] + offset[1] - height / 2), round(pivot[2] + offset[2])],
    size: [
      round(extent(([x, , z]) => frame.across(x, z))),
      round(height),
      round(extent(([x, , z]) => frame.ahead(x, z))),
    ],
    yaw,
  };
}
