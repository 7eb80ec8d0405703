import type { FurnitureClass, RoomType } from "../catalogue/furniture.js";
import type { GroupMaker } from "./group.js";
import {
  alone,
  bed,
  breakfastTable,
  counters,
  diningSet,
  kitchenRun,
  lounge,
  ornament,
  readingNook,
  runner,
  shelves,
  sideboard,
  sofaAtWall,
  study,
  wallArt,
  workplace,
} from "./groups.js";

/** `centred` is near the middle of a wall, and `open` is away from all of them. */
export type Siting = "wall" | "centred" | "corner" | "open";

export interface FurnishingStep {
  group: GroupMaker;
  at: Siting;
  /** The probability that the step is tried. 1 if left out. */
  chance?: number;
  /** The step is skipped in a room that has one of these. */
  unless?: FurnitureClass;
  /** The step is skipped in a room of fewer square metres. */
  from?: number;
}

export interface FurnishingRules {
  /** A room that ends up without one of these is furnished again. */
  needs: readonly FurnitureClass[];
  /** The steps, with the biggest furniture first. A step whose furniture does not fit is skipped. */
  steps: readonly FurnishingStep[];
}

const PLANT: FurnishingStep = { group: ornament("plant"), at: "corner", chance: 0.75 };
const PICTURE: FurnishingStep = { group: wallArt, at: "wall", chance: 0.7 };

export const FURNISHING_RULES: Record<RoomType, FurnishingRules> = {
  living_room: {
    needs: ["sofa"],
    steps: [
      { group: lounge, at: "centred", chance: 0.65 },
      { group: sofaAtWall, at: "centred", unless: "sofa" },
      { group: diningSet(2), at: "open", chance: 0.6, from: 27 },
      { group: workplace, at: "wall", chance: 0.2, from: 18 },
      { group: sideboard("cabinet"), at: "wall", chance: 0.85 },
      { group: shelves, at: "corner", chance: 0.7 },
      { group: readingNook, at: "corner", chance: 0.55, from: 20 },
      { group: sideboard("console_table"), at: "wall", chance: 0.6, from: 16 },
      PLANT,
      { ...PLANT, from: 22 },
      PICTURE,
    ],
  },
  kitchen: {
    needs: ["counter", "sink", "stove", "fridge"],
    steps: [
      { group: kitchenRun, at: "corner" },
      { group: alone("fridge"), at: "corner", unless: "fridge" },
      { group: diningSet(2), at: "open" },
      { group: breakfastTable, at: "wall", unless: "dining_table" },
      { group: counters, at: "corner", chance: 0.7 },
      { group: sideboard("cabinet"), at: "wall", chance: 0.6, from: 16 },
      PLANT,
      PICTURE,
    ],
  },
  bedroom: {
    needs: ["bed", "wardrobe"],
    steps: [
      { group: bed, at: "centred" },
      { group: alone("wardrobe"), at: "corner" },
      { group: sideboard("dresser"), at: "wall", chance: 0.9 },
      { group: readingNook, at: "corner", chance: 0.6, from: 20 },
      { group: workplace, at: "corner", chance: 0.3, from: 18 },
      PLANT,
      PICTURE,
    ],
  },
  office: {
    needs: ["desk"],
    steps: [
      { group: study, at: "centred", chance: 0.45 },
      { group: workplace, at: "wall", unless: "desk" },
      { group: workplace, at: "wall", chance: 0.55, from: 18 },
      { group: shelves, at: "corner" },
      { group: sideboard("cabinet"), at: "wall" },
      { group: readingNook, at: "corner", chance: 0.6, from: 16 },
      { group: sideboard("cabinet"), at: "wall", chance: 0.4, from: 20 },
      PLANT,
      PICTURE,
    ],
  },
  dining_room: {
    needs: ["dining_table"],
    steps: [
      { group: diningSet(3), at: "open" },
      { group: diningSet(2), at: "open", unless: "dining_table" },
      { group: breakfastTable, at: "centred", unless: "dining_table" },
      { group: sideboard("cabinet"), at: "centred" },
      { group: sideboard("console_table"), at: "wall", chance: 0.6 },
      { group: ornament("floor_lamp"), at: "corner", chance: 0.5 },
      PLANT,
      PLANT,
      PICTURE,
    ],
  },
  bathroom: {
    needs: ["toilet", "washbasin"],
    steps: [
      { group: alone("bathtub"), at: "corner" },
      { group: alone("toilet"), at: "wall" },
      { group: alone("washbasin"), at: "wall" },
      { group: alone("washing_machine"), at: "corner", chance: 0.6 },
      { group: alone("cabinet"), at: "wall", chance: 0.6 },
    ],
  },
  hallway: {
    needs: [],
    steps: [
      { group: sideboard("console_table"), at: "wall", chance: 0.8 },
      { group: sideboard("bench"), at: "wall", chance: 0.5 },
      { group: runner, at: "open", chance: 0.8 },
      PLANT,
      PICTURE,
      PICTURE,
      PICTURE,
    ],
  },
};
