import type { FurnitureClass, RoomType } from "../catalogue/furniture.js";
import { type Category, ITEM_CLASSES, ITEMS, type ItemClass } from "../catalogue/items.js";

/** An everyday activity, such as laying the table: the items that go together, and where it makes sense to take them. */
export interface ChoreTheme {
  readonly items: readonly ItemClass[];
  /** Every destination is in a room of one of these types. */
  readonly rooms: readonly RoomType[];
  readonly on: readonly FurnitureClass[];
  readonly inside?: readonly FurnitureClass[];
  /** Whether they may be left on the floor. */
  readonly floor?: true;
}

const all = (...categories: Category[]): ItemClass[] =>
  ITEM_CLASSES.filter((kind) => categories.includes(ITEMS[kind].category));

const WORKTOPS = ["counter", "kitchen_island"] as const;
const LOW_TABLES = ["coffee_table", "side_table"] as const;

export const CHORE_THEMES: readonly ChoreTheme[] = [
  // Laying the table.
  { items: all("tableware"), rooms: ["dining_room", "kitchen"], on: ["dining_table", "kitchen_island"] },
  // Clearing up after a meal.
  { items: all("tableware", "cookware"), rooms: ["kitchen"], on: WORKTOPS, inside: ["cabinet"] },
  // Breakfast.
  {
    items: ["bowl", "spoon", "mug", "glass", "jug", "cereal_box", "milk_carton", "loaf", "jar", "banana", "newspaper"],
    rooms: ["kitchen", "dining_room"],
    on: ["dining_table", ...WORKTOPS],
  },
  // Tea and a snack.
  {
    items: ["teapot", "cup", "mug", "glass", "plate", "bowl", "tray", "apple", "orange", "banana"],
    rooms: ["living_room", "office"],
    on: [...LOW_TABLES, "desk", "dining_table"],
  },
  // Groceries.
  {
    items: ["apple", "orange", "tomato", "cheese", "milk_carton", "jar", "bottle", "lunch_box"],
    rooms: ["kitchen"],
    on: WORKTOPS,
    inside: ["fridge"],
  },
  // Cooking.
  {
    items: [...all("cookware"), "tomato", "can", "cheese", "loaf", "knife"],
    rooms: ["kitchen"],
    on: [...WORKTOPS, "dining_table"],
  },
  // Bedtime.
  {
    items: [
      "book",
      "magazine",
      "glass",
      "bottle",
      "phone",
      "tablet",
      "alarm_clock",
      "flashlight",
      "headphones",
      "radio",
    ],
    rooms: ["bedroom"],
    on: ["nightstand", "dresser", "desk", "side_table", "bench"],
  },
  // Work.
  {
    items: [...all("stationery"), "laptop", "tablet", "phone", "headphones", "camera", "book"],
    rooms: ["office", "bedroom", "living_room"],
    on: ["desk"],
    inside: ["cabinet"],
  },
  // An evening in.
  {
    items: [
      ...all("reading"),
      "remote_control",
      "speaker",
      "radio",
      "tablet",
      "laptop",
      "board_game",
      "puzzle",
      "candle",
    ],
    rooms: ["living_room"],
    on: [...LOW_TABLES, "tv_stand", "console_table", "cabinet"],
    inside: ["cabinet"],
  },
  // Tidying toys away.
  {
    items: [...all("toy"), "cushion"],
    rooms: ["bedroom"],
    on: ["bed", "dresser", "bench"],
    inside: ["wardrobe", "dresser"],
    floor: true,
  },
  // Playtime.
  { items: [...all("toy"), "cushion"], rooms: ["living_room"], on: LOW_TABLES, floor: true },
  // Stocking the bathroom.
  {
    items: [...all("toiletry"), "towel", "sponge", "detergent", "spray_bottle"],
    rooms: ["bathroom"],
    on: ["cabinet", "washing_machine"],
    inside: ["cabinet"],
  },
  // Putting clothes away.
  {
    items: [...all("laundry"), "hat", "purse"],
    rooms: ["bedroom"],
    on: ["bed", "dresser", "bench"],
    inside: ["wardrobe", "dresser"],
  },
  // Getting ready to go out.
  {
    items: [...all("accessory"), "scarf", "phone", "camera", "flashlight", "lunch_box"],
    rooms: ["hallway", "living_room"],
    on: ["console_table", "bench", "cabinet"],
  },
  // Decorating.
  {
    items: ["vase", "candle", "photo_frame", "figurine", "lantern"],
    rooms: ["living_room", "dining_room", "hallway", "bedroom"],
    on: ["console_table", "dining_table", "tv_stand", "cabinet", "dresser", ...LOW_TABLES],
  },
  // Gathering things to clean with.
  {
    items: [...all("cleaning"), "soap", "soap_dispenser"],
    rooms: ["kitchen", "bathroom"],
    on: ["counter", "washing_machine", "cabinet"],
    inside: ["cabinet"],
  },
];

const CHILLED: readonly ItemClass[] = ["apple", "orange", "tomato", "cheese", "milk_carton", "jar", "bottle"];
const KEPT_IN_BEDROOMS: readonly Category[] = ["toy", "laundry", "accessory"];

/** The classes of furniture in which an item of this class is stored. */
export function storageFor(kind: ItemClass): readonly FurnitureClass[] {
  const { category } = ITEMS[kind];
  if (CHILLED.includes(kind)) return ["fridge"];
  if (category === "laundry") return ["wardrobe", "dresser", "washing_machine"];
  if (KEPT_IN_BEDROOMS.includes(category)) return ["wardrobe", "dresser", "cabinet"];
  return ["tableware", "cookware", "food", "cleaning"].includes(category) ? ["cabinet"] : ["cabinet", "dresser"];
}

const ONE_TO_A_HOME: readonly ItemClass[] = ["teapot", "hair_dryer", "watering_can", "stapler", "calculator"];

/** Whether a home is likely to have several items of this class. */
export function mayHaveSeveral(kind: ItemClass): boolean {
  return !ONE_TO_A_HOME.includes(kind) && !["cookware", "electronics"].includes(ITEMS[kind].category);
}
