// Models for the classes of object that only PARTNR's episodes have.

import { darker } from "./colours.js";
import { BRASS, CHARCOAL, CLAY, LEAF, LINEN, STEEL, WHITE } from "./finishes.js";
import { arch, BLUE, crate, GREEN, type ItemModel, lying, PINK, RED, vessel, WOOD, YELLOW } from "./item.js";
import { SIDES } from "./mesh-builder.js";

/** For each model of the main catalogue, the classes that look enough like it to share it. */
export const SHARED_MODELS: Record<string, readonly string[]> = {
  alarm_clock: ["clock", "watch"],
  ball: ["basketball"],
  bottle: ["wine_bottle"],
  bowl: ["bundt_pan", "ramekin", "squeezer"],
  cutting_board: ["sushi_mat"],
  figurine: ["statue", "action_figure"],
  folder: ["laptop_cover", "file_sorter"],
  hat: ["helmet"],
  jar: ["canister", "salt_and_pepper_shaker", "spicemill"],
  jug: ["pitcher", "milk_frother_cup"],
  kettle: ["electric_kettle"],
  keys: ["keychain"],
  lunch_box: ["carrying_case", "butter_dish", "tissue_box", "pencil_case"],
  glass: ["utensil_holder_cup"],
  phone: ["cellphone"],
  photo_frame: ["picture_frame"],
  plate: ["dish", "plant_saucer", "soap_dish"],
  pot: ["casserole", "cake_pan"],
  purse: ["handbag", "backpack"],
  puzzle: ["toy_construction_set"],
  remote_control: ["remote"],
  shampoo: ["toiletry"],
  spoon: ["ladle"],
  scissors: ["can_opener"],
  sunglasses: ["spectacles"],
  teddy_bear: ["stuffed_toy", "toy_animal"],
  tomato: ["toy_fruits"],
  burger: ["toy_food"],
  towel: ["bath_towel", "hand_towel", "cloth"],
  toy_car: ["toy_vehicle", "toy_fire_truck"],
  toy_robot: ["android_figure"],
};

/** A flat box with a label on it. */
const slab =
  (colour: string, label: string, height: number, depth = 0.65): ItemModel =>
  (mesh) => {
    mesh.box(colour, [1, height, depth], [0, 0, 0], 0.02);
    mesh.box(label, [0.5, height + 0.01, depth / 3]);
  };

const ovoid =
  (colour: string, length: number): ItemModel =>
  (mesh) =>
    mesh.ball(colour, [0.7, 0.7, length]);

/** A shaft that lies along z, with a head of this size at its far end. */
const tool =
  (shaft: string, head: string, [width, height, depth]: readonly [number, number, number]): ItemModel =>
  (mesh) => {
    lying(mesh, [0, height / 2, -0.5], () => mesh.cylinder(shaft, 0.05, 1 - depth));
    mesh.box(head, [width, height, depth], [0, 0, 0.5 - depth / 2], 0.04);
  };

const stand =
  (colour: string, height: number): ItemModel =>
  (mesh) => {
    mesh.legs(darker(colour), [1, height, 0.7], 0.1);
    mesh.box(colour, [1, 0.08, 0.7], [0, height, 0], 0.03);
  };

const coil =
  (colour: string, thickness: number): ItemModel =>
  (mesh) =>
    mesh.ring(colour, 0.45, thickness);

const pottedPlant: ItemModel = (mesh, look) => {
  vessel(mesh, CLAY, look.water("#4a3626"), 0.25, 0.35, 0.45);
  mesh.ball(LEAF, [0.4, 0.55, 0.4], [0, 0.45, 0]);
};

const lamp: ItemModel = (mesh, look) => {
  mesh.cylinder(BRASS, 0.2, 0.06);
  mesh.cylinder(BRASS, 0.04, 0.6);
  mesh.cylinder(look.light("#ffe9a8"), 0.36, 0.42, [0, 0.58, 0], 0.22);
};

export const PARTNR_MODELS: Record<string, ItemModel> = {
  baseballbat: tool(WOOD, WOOD, [0.16, 0.16, 0.55]),
  battery_charger: slab(CHARCOAL, GREEN, 0.25),
  box: (mesh) => crate(mesh, "#c69d68", 0.6),
  c_clamp: (mesh) => mesh.ring(STEEL, 0.45, 0.16, [0, 0, 0], 270),
  candle_holder(mesh) {
    mesh.cylinder(BRASS, 0.3, 0.08);
    mesh.cylinder(BRASS, 0.07, 0.8);
    mesh.cylinder(BRASS, 0.1, 0.2, [0, 0.8, 0], 0.18);
  },
  candy_bar: slab(RED, YELLOW, 0.14, 0.3),
  credit_card: slab(BLUE, BRASS, 0.04),
  dumbbell(mesh) {
    mesh.box(STEEL, [0.12, 0.12, 0.8], [0, 0.14, 0]);
    for (const side of SIDES) mesh.box(CHARCOAL, [0.4, 0.4, 0.25], [0, 0, side * 0.38], 0.1);
  },
  egg: ovoid(LINEN, 0.95),
  electronic_cable: coil(CHARCOAL, 0.08),
  gaming_console: slab(WHITE, CHARCOAL, 0.22, 0.8),
  hammer: tool(WOOD, STEEL, [0.42, 0.14, 0.16]),
  hard_drive: slab(CHARCOAL, STEEL, 0.16),
  lamp,
  laptop_stand: stand(STEEL, 0.35),
  lettuce: ovoid(LEAF, 0.75),
  monitor_stand: stand(WOOD, 0.25),
  mouse_pad: slab(CHARCOAL, BLUE, 0.03, 0.8),
  multiport_hub: slab(STEEL, CHARCOAL, 0.15, 0.4),
  phone_stand: stand(CHARCOAL, 0.8),
  plant_container: pottedPlant,
  plunger(mesh) {
    mesh.cylinder(RED, 0.24, 0.2, [0, 0, 0], 0.08);
    mesh.cylinder(WOOD, 0.04, 1);
  },
  potato: ovoid("#b9935a", 1),
  screwdriver: tool(STEEL, RED, [0.16, 0.16, 0.4]),
  shoe(mesh) {
    mesh.box(WHITE, [0.38, 0.07, 1], [0, 0, 0], 0.03);
    mesh.box(BLUE, [0.34, 0.16, 0.95], [0, 0.07, 0], 0.07);
    mesh.box(darker(BLUE), [0.34, 0.32, 0.42], [0, 0.07, -0.26], 0.07);
  },
  tape: coil(YELLOW, 0.25),
  tennis_racquet: tool(CHARCOAL, WHITE, [0.45, 0.06, 0.55]),
  toy_airplane(mesh) {
    mesh.ball(RED, [0.2, 0.2, 1]);
    mesh.box(WHITE, [1, 0.04, 0.22], [0, 0.08, 0.08]);
    mesh.box(WHITE, [0.04, 0.22, 0.14], [0, 0.12, -0.4]);
  },
  toy_bee(mesh) {
    mesh.ball(YELLOW, [0.55, 0.55, 0.9]);
    for (const side of SIDES) mesh.ball(WHITE, [0.4, 0.08, 0.28], [side * 0.3, 0.5, 0]);
  },
  toy_cactus: pottedPlant,
  toy_lamp: lamp,
  toy_pineapple(mesh) {
    mesh.ball(YELLOW, [0.55, 0.7, 0.55]);
    mesh.cylinder(LEAF, 0.06, 0.35, [0, 0.65, 0], 0.2);
  },
  toy_rattle: tool(YELLOW, PINK, [0.4, 0.4, 0.4]),
  toy_refrigerator: slab(WHITE, STEEL, 1.7),
  toy_sink: slab(WHITE, BLUE, 0.8),
  toy_sofa(mesh) {
    mesh.box(PINK, [1, 0.25, 0.45], [0, 0, 0], 0.06);
    mesh.box(darker(PINK), [1, 0.5, 0.12], [0, 0, -0.2], 0.05);
  },
  toy_swing(mesh) {
    arch(mesh, RED, 0.5, [0, 0, 0]);
    mesh.box(YELLOW, [0.35, 0.05, 0.25], [0, 0.12, 0]);
  },
  toy_table: stand(PINK, 0.5),
  video_game_cartridge: slab("#8b95a8", RED, 0.14, 0.85),
};
