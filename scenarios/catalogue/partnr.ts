// PARTNR's classes of objects and furniture that the main catalogue lacks. Only imports use them: adding a class to
// ITEMS or FURNITURE would change the released families, which draw from those. The sizes and masses are Cohabit's own.
import type { FurnitureClass, FurnitureTraits, RoomType } from "./furniture.js";
import { type ItemTraits, traitsFor as item } from "./items.js";
import { ball, box } from "./objects.js";

/** Large things, such as a backpack or a baseball bat, are scaled down to fit the 0.3 m that an object is given. */
export const PARTNR_ITEMS = {
  action_figure: item(box([0.09, 0.17, 0.06], 0.12), "wipe"),
  android_figure: item(box([0.08, 0.11, 0.06], 0.1), "wipe"),
  backpack: item(box([0.23, 0.26, 0.16], 0.7), "wipe"),
  baseballbat: item(box([0.05, 0.05, 0.28], 0.8), "wipe"),
  basket: item(box([0.23, 0.14, 0.18], 0.5), "wipe"),
  basketball: item(ball(0.2, 0.6), "wipe"),
  bath_towel: item(box([0.22, 0.08, 0.19], 0.5), "wash"),
  battery_charger: item(box([0.08, 0.035, 0.12], 0.15), "switch"),
  box: item(box([0.22, 0.14, 0.18], 0.3)),
  bread: item(box([0.2, 0.09, 0.11], 0.45)),
  bundt_pan: item(box([0.2, 0.09, 0.2], 0.6), "wash", "fill"),
  butter_dish: item(box([0.17, 0.07, 0.11], 0.35), "wash"),
  c_clamp: item(box([0.09, 0.03, 0.16], 0.45)),
  cake_pan: item(box([0.2, 0.06, 0.2], 0.4), "wash", "fill"),
  can_opener: item(box([0.06, 0.04, 0.18], 0.15), "wash"),
  candle_holder: item(box([0.09, 0.15, 0.09], 0.3), "wipe"),
  candy_bar: item(box([0.04, 0.02, 0.14], 0.05)),
  canister: item(box([0.12, 0.17, 0.12], 0.45), "wash", "fill"),
  carrying_case: item(box([0.23, 0.08, 0.17], 0.4), "wipe"),
  casserole: item(box([0.23, 0.1, 0.18], 1.2), "wash", "fill"),
  cellphone: item(box([0.072, 0.012, 0.148], 0.18), "wipe", "switch"),
  clock: item(box([0.15, 0.15, 0.07], 0.35), "wipe", "switch"),
  cloth: item(box([0.18, 0.02, 0.16], 0.05), "wash"),
  credit_card: item(box([0.086, 0.012, 0.054], 0.02)),
  dish: item(box([0.2, 0.04, 0.2], 0.4), "wash"),
  dumbbell: item(box([0.09, 0.09, 0.24], 2), "wipe"),
  egg: item(box([0.045, 0.045, 0.06], 0.06)),
  electric_kettle: item(box([0.2, 0.22, 0.15], 1), "wipe", "fill", "switch"),
  electronic_cable: item(box([0.12, 0.025, 0.12], 0.06)),
  file_sorter: item(box([0.22, 0.16, 0.14], 0.5), "wipe"),
  gaming_console: item(box([0.23, 0.06, 0.18], 1.5), "wipe", "switch"),
  hammer: item(box([0.1, 0.03, 0.27], 0.55), "wipe"),
  hand_towel: item(box([0.18, 0.04, 0.14], 0.15), "wash"),
  handbag: item(box([0.24, 0.17, 0.1], 0.5), "wipe"),
  hard_drive: item(box([0.08, 0.02, 0.12], 0.2), "switch"),
  helmet: item(box([0.18, 0.14, 0.23], 0.35), "wipe"),
  keychain: item(box([0.09, 0.015, 0.04], 0.04)),
  ladle: item(box([0.08, 0.05, 0.27], 0.12), "wash"),
  lamp: item(box([0.16, 0.28, 0.16], 0.9), "wipe", "switch"),
  laptop_cover: item(box([0.235, 0.025, 0.175], 0.2), "wipe"),
  laptop_stand: item(box([0.22, 0.1, 0.18], 0.6), "wipe"),
  lettuce: item(box([0.15, 0.13, 0.15], 0.35), "wash"),
  milk_frother_cup: item(box([0.12, 0.11, 0.085], 0.2), "wash", "fill"),
  monitor_stand: item(box([0.24, 0.09, 0.16], 0.9), "wipe"),
  mouse_pad: item(box([0.22, 0.012, 0.18], 0.08), "wipe"),
  multiport_hub: item(box([0.11, 0.02, 0.05], 0.07)),
  pencil_case: item(box([0.2, 0.05, 0.08], 0.15), "wipe"),
  phone_stand: item(box([0.08, 0.11, 0.09], 0.15), "wipe"),
  picture_frame: item(box([0.17, 0.21, 0.07], 0.35), "wipe"),
  pitcher: item(box([0.17, 0.22, 0.12], 0.7), "wash", "fill"),
  plant_container: item(box([0.16, 0.2, 0.16], 1), "wipe", "fill"),
  plant_saucer: item(box([0.16, 0.03, 0.16], 0.2), "wash", "fill"),
  plunger: item(box([0.13, 0.28, 0.13], 0.35), "wash"),
  potato: item(box([0.06, 0.055, 0.09], 0.17), "wash"),
  ramekin: item(box([0.09, 0.05, 0.09], 0.15), "wash", "fill"),
  remote: item(box([0.05, 0.022, 0.18], 0.1), "wipe"),
  salt_and_pepper_shaker: item(box([0.055, 0.1, 0.055], 0.12), "wipe"),
  screwdriver: item(box([0.03, 0.03, 0.2], 0.09), "wipe"),
  shoe: item(box([0.1, 0.1, 0.27], 0.35), "wipe"),
  soap_dish: item(box([0.13, 0.03, 0.09], 0.15), "wash"),
  spectacles: item(box([0.14, 0.04, 0.05], 0.03), "wipe"),
  spicemill: item(box([0.06, 0.15, 0.06], 0.2), "wipe"),
  squeezer: item(box([0.13, 0.09, 0.13], 0.2), "wash"),
  statue: item(box([0.11, 0.23, 0.11], 0.9), "wipe"),
  stuffed_toy: item(box([0.17, 0.21, 0.14], 0.25), "wipe"),
  sushi_mat: item(box([0.2, 0.012, 0.2], 0.06), "wash"),
  tape: item(box([0.1, 0.045, 0.1], 0.12)),
  tennis_racquet: item(box([0.12, 0.025, 0.265], 0.3), "wipe"),
  tissue_box: item(box([0.22, 0.09, 0.12], 0.2)),
  toiletry: item(box([0.07, 0.15, 0.05], 0.2), "wipe"),
  toy_airplane: item(box([0.19, 0.08, 0.2], 0.2), "wipe"),
  toy_animal: item(box([0.07, 0.1, 0.15], 0.12), "wipe"),
  toy_bee: item(box([0.1, 0.07, 0.11], 0.08), "wipe"),
  toy_cactus: item(box([0.1, 0.16, 0.08], 0.15), "wipe"),
  toy_construction_set: item(box([0.2, 0.11, 0.16], 0.5), "wipe"),
  toy_fire_truck: item(box([0.09, 0.11, 0.22], 0.35), "wipe"),
  toy_food: item(box([0.1, 0.06, 0.1], 0.08), "wash"),
  toy_fruits: item(box([0.12, 0.07, 0.1], 0.1), "wash"),
  toy_lamp: item(box([0.07, 0.12, 0.07], 0.08), "wipe", "switch"),
  toy_pineapple: item(box([0.08, 0.14, 0.08], 0.1), "wash"),
  toy_rattle: item(box([0.06, 0.06, 0.14], 0.05), "wash"),
  toy_refrigerator: item(box([0.08, 0.15, 0.07], 0.2), "wipe"),
  toy_sink: item(box([0.11, 0.1, 0.07], 0.15), "wipe"),
  toy_sofa: item(box([0.15, 0.07, 0.07], 0.15), "wipe"),
  toy_swing: item(box([0.14, 0.15, 0.1], 0.15), "wipe"),
  toy_table: item(box([0.12, 0.07, 0.08], 0.1), "wipe"),
  toy_vehicle: item(box([0.08, 0.07, 0.16], 0.18), "wipe"),
  utensil_holder_cup: item(box([0.11, 0.15, 0.11], 0.35), "wash", "fill"),
  video_game_cartridge: item(box([0.07, 0.015, 0.08], 0.03)),
  watch: item(box([0.045, 0.02, 0.12], 0.07), "wipe"),
  wine_bottle: item(box([0.08, 0.28, 0.08], 1.1), "wash", "fill"),
} satisfies Record<string, ItemTraits>;

/** A class of PARTNR's furniture. It takes the place and the footprint of a piece in a generated house. */
export interface PartnrFurniture extends FurnitureTraits {
  readonly replaces: readonly FurnitureClass[];
  /** The types of room in which it replaces a piece. All types, if left out. */
  readonly rooms?: readonly RoomType[];
  /** The height of its top or its seat, where objects rest. That of the piece it replaces, if left out. */
  readonly height?: number;
}

/** All are surfaces: PARTNR leaves things on seats and shelves, which in the main catalogue are only obstacles. */
export const PARTNR_FURNITURE: Readonly<Record<string, PartnrFurniture>> = {
  chair: { replaces: ["chair", "armchair", "office_chair"], height: 0.45, cleanable: true },
  chest_of_drawers: { replaces: ["dresser"], opens: true, cleanable: true },
  couch: { replaces: ["sofa"], height: 0.45, cleanable: true },
  filing_cabinet: { replaces: ["cabinet"], rooms: ["office"], opens: true, cleanable: true },
  hamper: { replaces: ["plant"], rooms: ["bedroom"], height: 0.6, opens: true },
  serving_cart: { replaces: ["console_table"], rooms: ["dining_room"], cleanable: true },
  shelves: { replaces: ["bookshelf"], height: 1.1, cleanable: true },
  shoe_rack: { replaces: ["console_table"], rooms: ["hallway"] },
  stand: { replaces: ["tv_stand"], cleanable: true },
  stool: { replaces: ["stool", "plant"], rooms: ["kitchen", "dining_room"], height: 0.65, cleanable: true },
  trunk: { replaces: ["plant"], rooms: ["office", "hallway"], height: 0.45, opens: true },
  washer_dryer: { replaces: ["washing_machine"], opens: true, switchable: true },
};

/** PARTNR's general classes of furniture, and the main catalogue's classes that count as each. */
export const FURNITURE_SUBCLASSES: ReadonlyMap<string, readonly FurnitureClass[]> = new Map([
  ["table", ["dining_table", "coffee_table", "side_table", "console_table", "desk", "nightstand"]],
  ["counter", ["kitchen_island"]],
  ["sink", ["washbasin"]],
  ["oven", ["stove"]],
  ["refrigerator", ["fridge"]],
]);
