// Which rooms typically hold which objects. This orders the search, and rules out no room.
import { UNSEEN_ROOM } from "../../../sim/observation.js";

/** The likelihood of a room of the wrong type, where one of the right type has 1. Chosen on the train split. */
const UNLIKELY = 0.06;
/** That of a room whose type has not been seen: about the mean over the rooms of a house. */
const UNSEEN = 0.4;
const FOOD = ["apple", "banana", "orange", "bread", "loaf", "burger"];
const PERSONAL = ["calculator", "mouse", "pen", "lighter", "purse", "phone"];

const TYPICAL_CONTENTS = new Map<string, readonly string[]>([
  ["kitchen", FOOD],
  ["dining_room", FOOD],
  ["living_room", [...FOOD, ...PERSONAL]],
  ["office", PERSONAL],
]);

/** How likely a room of this type is to hold any of these classes, where the likeliest type has 1. */
export function likelihood(classes: readonly string[], roomType: string): number {
  if (roomType === UNSEEN_ROOM) return UNSEEN;
  const usual = TYPICAL_CONTENTS.get(roomType);
  if (!usual) return UNLIKELY / 2;
  for (const kind of classes) if (usual.includes(kind)) return 1;
  return UNLIKELY;
}

export function dropOffRoomTypes(furnitureClass: string): readonly string[] {
  return furnitureClass === "bed" ? ["bedroom"] : [];
}
