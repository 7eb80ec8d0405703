// What anyone knows of homes. It orders the search and rules no room out.
import { SETTINGS } from "./settings.js";

const FOOD = ["apple", "banana", "orange", "bread", "loaf", "burger"];
const PERSONAL = ["calculator", "mouse", "pen", "lighter", "purse", "phone"];

const USUALLY_HOLDS = new Map<string, readonly string[]>([
  ["kitchen", FOOD],
  ["dining_room", FOOD],
  ["living_room", [...FOOD, ...PERSONAL]],
  ["office", PERSONAL],
]);

/** How likely a room of this type is to hold any of these classes, against the likeliest. */
export function likelihood(classes: readonly string[], roomType: string): number {
  const usual = USUALLY_HOLDS.get(roomType);
  if (!usual) return SETTINGS.unlikelyRoom / 2;
  for (const kind of classes) if (usual.includes(kind)) return 1;
  return SETTINGS.unlikelyRoom;
}

export function dropOffRoomTypes(furnitureClass: string): readonly string[] {
  return furnitureClass === "bed" ? ["bedroom"] : [];
}
