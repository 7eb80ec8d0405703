import type { Vector } from "../../sim/math.js";

export interface FurnitureKind {
  /** The usual width, height and depth, in metres. The front faces +z. */
  readonly size: Vector;
  readonly solid: boolean;
  /** Whether its top is flat and low enough for objects to be left on it. */
  readonly isSurface: boolean;
}

const surface = (...size: Vector): FurnitureKind => ({ size, solid: true, isSurface: true });
const obstacle = (...size: Vector): FurnitureKind => ({ size, solid: true, isSurface: false });
const decoration = (...size: Vector): FurnitureKind => ({ size, solid: false, isSurface: false });

export const FURNITURE = {
  bed: surface(1.6, 0.55, 2.1),
  nightstand: surface(0.45, 0.55, 0.4),
  wardrobe: obstacle(1.5, 2.1, 0.6),
  dresser: surface(1.2, 0.85, 0.5),
  sofa: obstacle(2.1, 0.85, 0.9),
  armchair: obstacle(0.85, 0.85, 0.85),
  coffee_table: surface(1.1, 0.42, 0.6),
  side_table: surface(0.5, 0.55, 0.5),
  tv_stand: surface(1.6, 0.5, 0.45),
  tv: decoration(1.15, 0.72, 0.16),
  bookshelf: obstacle(0.9, 1.9, 0.35),
  desk: surface(1.5, 0.75, 0.7),
  office_chair: obstacle(0.6, 1, 0.6),
  cabinet: surface(1, 0.9, 0.45),
  dining_table: surface(1.6, 0.75, 0.9),
  chair: obstacle(0.45, 0.9, 0.48),
  stool: obstacle(0.38, 0.68, 0.38),
  counter: surface(1.2, 0.9, 0.6),
  sink: obstacle(0.8, 0.9, 0.6),
  stove: obstacle(0.6, 0.9, 0.6),
  fridge: obstacle(0.8, 1.85, 0.7),
  kitchen_island: surface(1.8, 0.9, 0.9),
  toilet: obstacle(0.42, 0.78, 0.68),
  bathtub: obstacle(1.7, 0.58, 0.75),
  washbasin: obstacle(0.7, 0.85, 0.48),
  washing_machine: surface(0.6, 0.85, 0.6),
  bench: surface(1.2, 0.45, 0.4),
  console_table: surface(1.1, 0.8, 0.35),
  floor_lamp: obstacle(0.36, 1.6, 0.36),
  table_lamp: decoration(0.24, 0.42, 0.24),
  plant: obstacle(0.45, 1.1, 0.45),
  rug: decoration(2.4, 0.004, 1.7),
  picture: decoration(0.8, 0.6, 0.03),
} as const satisfies Record<string, FurnitureKind>;

export type FurnitureClass = keyof typeof FURNITURE;

/** What a piece can do in household tasks. */
export interface FurnitureTraits {
  readonly opens?: true;
  readonly faucet?: true;
  /** Whether the piece has the state `is_clean`. */
  readonly cleanable?: true;
  /** Whether the piece has the state `is_powered_on`. */
  readonly switchable?: true;
}

const TRAITS = new Map<string, FurnitureTraits>([
  ["wardrobe", { opens: true }],
  ["dresser", { opens: true, cleanable: true }],
  ["cabinet", { opens: true }],
  ["fridge", { opens: true, cleanable: true }],
  ["washing_machine", { opens: true, switchable: true }],
  ["sink", { faucet: true, cleanable: true }],
  ["washbasin", { faucet: true, cleanable: true }],
  ["bathtub", { cleanable: true }],
  ["stove", { cleanable: true }],
  ["counter", { cleanable: true }],
  ["kitchen_island", { cleanable: true }],
  ["dining_table", { cleanable: true }],
  ["coffee_table", { cleanable: true }],
  ["desk", { cleanable: true }],
  ["tv", { switchable: true }],
  ["floor_lamp", { switchable: true }],
  ["table_lamp", { switchable: true }],
] satisfies [FurnitureClass, FurnitureTraits][]);

/** A class outside the catalogue has no traits. */
export function traitsOf(furnitureClass: string): FurnitureTraits {
  return TRAITS.get(furnitureClass) ?? {};
}

export type RoomType = "kitchen" | "living_room" | "bedroom" | "office" | "dining_room" | "bathroom" | "hallway";
