import type { RoomType } from "./furniture.js";
import { ball, box, type ObjectKind } from "./objects.js";

export type ItemState = "is_clean" | "is_filled" | "is_powered_on";

export type Category =
  | "tableware"
  | "cookware"
  | "food"
  | "reading"
  | "stationery"
  | "toy"
  | "electronics"
  | "toiletry"
  | "laundry"
  | "accessory"
  | "decor"
  | "cleaning";

export interface ItemTraits {
  /** The item's physical properties, ready to spread into a scenario's object. */
  readonly body: ObjectKind & { readonly needsWashing?: true };
  readonly states: readonly ItemState[];
}

/** A class of small object in household tasks. Transport's classes, some of which are containers, are in objects.ts. */
export interface ItemKind extends ItemTraits {
  readonly category: Category;
  /** The rooms where it belongs, the likeliest first. */
  readonly rooms: readonly RoomType[];
}

/** What can be done to an item. Washing needs a faucet and wiping does not. */
const STATE_OF_USE = { wash: "is_clean", wipe: "is_clean", fill: "is_filled", switch: "is_powered_on" } as const;

type ItemUse = keyof typeof STATE_OF_USE;

export function traitsFor(body: ObjectKind, ...uses: ItemUse[]): ItemTraits {
  return {
    body: uses.includes("wash") ? { ...body, needsWashing: true } : body,
    states: uses.map((use) => STATE_OF_USE[use]),
  };
}

function item(category: Category, body: ObjectKind, rooms: RoomType[], ...uses: ItemUse[]): ItemKind {
  return { category, rooms, ...traitsFor(body, ...uses) };
}

const KITCHEN = "kitchen";
const DINING = "dining_room";
const LIVING = "living_room";
const BEDROOM = "bedroom";
const OFFICE = "office";
const BATHROOM = "bathroom";
const HALLWAY = "hallway";

export const ITEMS = {
  mug: item("tableware", box([0.11, 0.1, 0.085], 0.3), [KITCHEN, DINING, LIVING, OFFICE], "wash", "fill"),
  cup: item("tableware", box([0.1, 0.07, 0.08], 0.2), [KITCHEN, DINING, LIVING], "wash", "fill"),
  glass: item("tableware", box([0.07, 0.12, 0.07], 0.2), [KITCHEN, DINING, LIVING, BEDROOM], "wash", "fill"),
  bowl: item("tableware", box([0.17, 0.07, 0.17], 0.35), [KITCHEN, DINING, LIVING], "wash", "fill"),
  plate: item("tableware", box([0.205, 0.025, 0.205], 0.4), [KITCHEN, DINING], "wash"),
  jug: item("tableware", box([0.16, 0.2, 0.12], 0.6), [KITCHEN, DINING], "wash", "fill"),
  teapot: item("tableware", box([0.2, 0.14, 0.14], 0.6), [KITCHEN, DINING, LIVING], "wash", "fill"),
  bottle: item("tableware", box([0.075, 0.22, 0.075], 0.2), [KITCHEN, DINING, OFFICE, BEDROOM], "wash", "fill"),
  fork: item("tableware", box([0.025, 0.015, 0.19], 0.04), [KITCHEN, DINING], "wash"),
  knife: item("tableware", box([0.025, 0.015, 0.21], 0.06), [KITCHEN, DINING], "wash"),
  spoon: item("tableware", box([0.04, 0.015, 0.18], 0.04), [KITCHEN, DINING], "wash"),
  tray: item("tableware", box([0.23, 0.03, 0.17], 0.35), [KITCHEN, DINING, LIVING], "wipe"),
  pot: item("cookware", box([0.21, 0.13, 0.18], 0.9), [KITCHEN], "wash", "fill"),
  pan: item("cookware", box([0.23, 0.05, 0.17], 0.8), [KITCHEN], "wash"),
  kettle: item("cookware", box([0.19, 0.21, 0.15], 0.9), [KITCHEN], "wipe", "fill", "switch"),
  toaster: item("cookware", box([0.23, 0.17, 0.15], 1.3), [KITCHEN], "wipe", "switch"),
  blender: item("cookware", box([0.15, 0.26, 0.15], 1.6), [KITCHEN], "wipe", "switch"),
  cutting_board: item("cookware", box([0.24, 0.02, 0.16], 0.4), [KITCHEN], "wash"),
  spatula: item("cookware", box([0.07, 0.02, 0.26], 0.07), [KITCHEN], "wash"),
  lunch_box: item("cookware", box([0.18, 0.07, 0.13], 0.2), [KITCHEN, OFFICE], "wash"),
  apple: item("food", ball(0.08, 0.18), [KITCHEN, DINING, LIVING], "wash"),
  orange: item("food", ball(0.085, 0.2), [KITCHEN, DINING, LIVING]),
  tomato: item("food", ball(0.07, 0.12), [KITCHEN], "wash"),
  banana: item("food", box([0.19, 0.04, 0.07], 0.12), [KITCHEN, DINING, LIVING]),
  loaf: item("food", box([0.26, 0.11, 0.12], 0.6), [KITCHEN, DINING]),
  cheese: item("food", box([0.12, 0.06, 0.09], 0.3), [KITCHEN, DINING]),
  milk_carton: item("food", box([0.075, 0.19, 0.075], 1), [KITCHEN, DINING]),
  cereal_box: item("food", box([0.18, 0.24, 0.07], 0.45), [KITCHEN, DINING]),
  can: item("food", box([0.075, 0.11, 0.075], 0.4), [KITCHEN]),
  jar: item("food", box([0.085, 0.11, 0.085], 0.45), [KITCHEN, DINING]),
  book: item("reading", box([0.15, 0.035, 0.22], 0.45), [LIVING, BEDROOM, OFFICE]),
  magazine: item("reading", box([0.17, 0.012, 0.23], 0.15), [LIVING, BEDROOM]),
  newspaper: item("reading", box([0.17, 0.015, 0.23], 0.12), [LIVING, DINING, HALLWAY]),
  notebook: item("stationery", box([0.15, 0.018, 0.21], 0.2), [OFFICE, BEDROOM]),
  pen: item("stationery", box([0.145, 0.015, 0.015], 0.02), [OFFICE, LIVING]),
  stapler: item("stationery", box([0.04, 0.06, 0.15], 0.2), [OFFICE]),
  scissors: item("stationery", box([0.08, 0.015, 0.19], 0.08), [OFFICE, KITCHEN]),
  folder: item("stationery", box([0.17, 0.025, 0.23], 0.2), [OFFICE]),
  calculator: item("stationery", box([0.09, 0.02, 0.16], 0.12), [OFFICE], "switch"),
  teddy_bear: item("toy", box([0.17, 0.22, 0.13], 0.25), [BEDROOM, LIVING], "wipe"),
  doll: item("toy", box([0.1, 0.05, 0.25], 0.15), [BEDROOM, LIVING], "wipe"),
  toy_car: item("toy", box([0.07, 0.06, 0.14], 0.12), [BEDROOM, LIVING], "wipe"),
  toy_train: item("toy", box([0.07, 0.09, 0.22], 0.3), [BEDROOM, LIVING], "wipe", "switch"),
  toy_robot: item("toy", box([0.13, 0.19, 0.09], 0.3), [BEDROOM, LIVING], "wipe", "switch"),
  ball: item("toy", ball(0.13, 0.15), [BEDROOM, LIVING, HALLWAY], "wipe"),
  puzzle: item("toy", box([0.22, 0.05, 0.17], 0.35), [BEDROOM, LIVING]),
  board_game: item("toy", box([0.22, 0.06, 0.19], 0.6), [LIVING, BEDROOM]),
  phone: item("electronics", box([0.072, 0.012, 0.148], 0.18), [LIVING, BEDROOM, OFFICE], "switch"),
  tablet: item("electronics", box([0.16, 0.012, 0.23], 0.45), [LIVING, BEDROOM, OFFICE], "wipe", "switch"),
  laptop: item("electronics", box([0.24, 0.022, 0.17], 1.2), [OFFICE, LIVING, BEDROOM], "wipe", "switch"),
  remote_control: item("electronics", box([0.05, 0.022, 0.18], 0.1), [LIVING, BEDROOM]),
  headphones: item("electronics", box([0.17, 0.07, 0.18], 0.25), [OFFICE, LIVING, BEDROOM], "switch"),
  camera: item("electronics", box([0.13, 0.09, 0.08], 0.5), [OFFICE, LIVING], "switch"),
  radio: item("electronics", box([0.21, 0.13, 0.08], 0.7), [LIVING, KITCHEN, BEDROOM], "switch"),
  speaker: item("electronics", box([0.1, 0.16, 0.1], 0.6), [LIVING, OFFICE, BEDROOM], "switch"),
  alarm_clock: item("electronics", box([0.12, 0.1, 0.06], 0.25), [BEDROOM], "switch"),
  flashlight: item("electronics", box([0.045, 0.045, 0.17], 0.2), [HALLWAY, BEDROOM, OFFICE], "switch"),
  toothbrush: item("toiletry", box([0.02, 0.02, 0.18], 0.02), [BATHROOM], "wash"),
  toothpaste: item("toiletry", box([0.045, 0.035, 0.18], 0.12), [BATHROOM]),
  soap: item("toiletry", box([0.09, 0.035, 0.06], 0.1), [BATHROOM, KITCHEN]),
  soap_dispenser: item("toiletry", box([0.07, 0.16, 0.07], 0.25), [BATHROOM, KITCHEN], "wipe", "fill"),
  shampoo: item("toiletry", box([0.08, 0.2, 0.05], 0.35), [BATHROOM]),
  hairbrush: item("toiletry", box([0.07, 0.04, 0.22], 0.1), [BATHROOM, BEDROOM], "wipe"),
  hair_dryer: item("toiletry", box([0.21, 0.08, 0.19], 0.5), [BATHROOM, BEDROOM], "switch"),
  toilet_roll: item("toiletry", box([0.11, 0.1, 0.11], 0.12), [BATHROOM]),
  towel: item("laundry", box([0.22, 0.06, 0.18], 0.35), [BATHROOM, BEDROOM], "wash"),
  shirt: item("laundry", box([0.22, 0.03, 0.19], 0.2), [BEDROOM, BATHROOM], "wash"),
  sweater: item("laundry", box([0.22, 0.07, 0.19], 0.45), [BEDROOM], "wash"),
  socks: item("laundry", box([0.08, 0.04, 0.15], 0.05), [BEDROOM, BATHROOM], "wash"),
  scarf: item("laundry", box([0.2, 0.04, 0.14], 0.12), [BEDROOM, HALLWAY], "wash"),
  hat: item("accessory", box([0.2, 0.1, 0.2], 0.1), [HALLWAY, BEDROOM], "wipe"),
  wallet: item("accessory", box([0.11, 0.022, 0.09], 0.1), [HALLWAY, BEDROOM, LIVING]),
  keys: item("accessory", box([0.08, 0.015, 0.05], 0.06), [HALLWAY, LIVING]),
  sunglasses: item("accessory", box([0.14, 0.04, 0.05], 0.03), [HALLWAY, BEDROOM, LIVING], "wipe"),
  purse: item("accessory", box([0.2, 0.11, 0.07], 0.3), [HALLWAY, BEDROOM, LIVING]),
  vase: item("decor", box([0.11, 0.22, 0.11], 0.6), [LIVING, DINING, HALLWAY, BEDROOM], "wipe", "fill"),
  candle: item("decor", box([0.07, 0.11, 0.07], 0.25), [LIVING, DINING, BEDROOM]),
  photo_frame: item("decor", box([0.16, 0.2, 0.06], 0.3), [LIVING, BEDROOM, OFFICE, HALLWAY], "wipe"),
  figurine: item("decor", box([0.08, 0.16, 0.08], 0.35), [LIVING, OFFICE, HALLWAY], "wipe"),
  cushion: item("decor", box([0.205, 0.09, 0.205], 0.25), [LIVING, BEDROOM], "wipe"),
  lantern: item("decor", box([0.12, 0.2, 0.12], 0.5), [LIVING, HALLWAY, BEDROOM], "wipe", "switch"),
  sponge: item("cleaning", box([0.1, 0.04, 0.07], 0.02), [KITCHEN, BATHROOM], "wash"),
  spray_bottle: item("cleaning", box([0.1, 0.24, 0.07], 0.15), [KITCHEN, BATHROOM], "fill"),
  watering_can: item("cleaning", box([0.24, 0.18, 0.12], 0.3), [KITCHEN, LIVING, BATHROOM], "fill"),
  detergent: item("cleaning", box([0.14, 0.22, 0.09], 1.1), [BATHROOM, KITCHEN]),
} satisfies Record<string, ItemKind>;

export type ItemClass = keyof typeof ITEMS;

export const ITEM_CLASSES = Object.keys(ITEMS) as readonly ItemClass[];
