import { round } from "../../sim/math.js";
import type { FurnitureClass } from "../catalogue/furniture.js";
import { OBJECTS } from "../catalogue/objects.js";
import { type Pose, poseOf } from "./pose.js";
import type { ModelRecord, PlacedModel } from "./source.js";

/** A piece whose underside is lower than this stands on the floor. */
const MAX_FLOOR_GAP = 0.15;
/** A piece with no side as long as this is not in anyone's way. */
const MIN_OBSTACLE_SIDE = 0.1;

const CLASS_BY_CATEGORY = new Map<string, FurnitureClass>([
  ["coffee table, cocktail table", "coffee_table"],
  ["painting", "picture"],
  ["refrigerator", "fridge"],
  ["television set", "tv"],
]);

const standsOnFloor = ({ position }: Pose): boolean => position[1] < MAX_FLOOR_GAP;

export function snakeCase(text: string): string {
  return (
    text
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("_") ?? "thing"
  );
}

/** The pose of a piece of furniture. One that stands on the floor reaches down to it exactly. */
export function furniturePose(placed: PlacedModel, record: ModelRecord): Pose {
  // Models face their own +z, as the walls behind them and the tables before them show; the fridge alone faces −x.
  const pose = poseOf(placed, record, placed.name === "fridge_large_composite" ? { x: -1, y: 0, z: 0 } : undefined);
  const [x, bottom, z] = pose.position;
  const [width, height, depth] = pose.size;
  if (!standsOnFloor(pose)) return pose;
  return { ...pose, position: [x, 0, z], size: [width, bottom + height > 0 ? round(bottom + height) : height, depth] };
}

/** What rests on other furniture or hangs on a wall blocks nothing, except a wall cabinet. */
export function isSolid({ wcategory }: ModelRecord, pose: Pose): boolean {
  if (wcategory === "rug" || Math.max(...pose.size) < MIN_OBSTACLE_SIDE) return false;
  return standsOnFloor(pose) || wcategory === "cabinet";
}

function tableClass([width, height, depth]: Pose["size"], roomType: string): FurnitureClass {
  if (Math.max(width, depth) < 0.8) return roomType === "bedroom" ? "nightstand" : "side_table";
  if (height < 0.55) return "coffee_table";
  if (roomType === "office") return "desk";
  return height > 0.85 ? "console_table" : "dining_table";
}

/** TDW's categories are broad, so a model's name, size and room narrow them. */
export function furnitureClass(model: string, { wcategory }: ModelRecord, pose: Pose, roomType: string): string {
  if (wcategory === "table") return tableClass(pose.size, roomType);
  if (wcategory === "sofa") return model.includes("bench") ? "bench" : "sofa";
  if (wcategory === "chair") {
    if (model.includes("stool")) return "stool";
    return pose.size[0] >= 0.75 ? "armchair" : "chair";
  }
  if (wcategory === "cabinet") {
    if (model.includes("sink")) return "sink";
    return standsOnFloor(pose) && pose.size[1] < 1.1 ? "counter" : "cabinet";
  }
  const name = CLASS_BY_CATEGORY.get(wcategory) ?? snakeCase(wcategory.split(",")[0]!);
  // A fixed ornament must not share a class with the objects that agents can carry.
  return Object.hasOwn(OBJECTS, name) ? `decorative_${name}` : name;
}
