// Furniture is muted, so that agents and what they are after stand out.
import type { Vector } from "../math.js";
import type { MeshBuilder } from "./mesh-builder.js";

export const WHITE = "#f4f1ea";
export const LINEN = "#ebe0cb";
export const STEEL = "#b9c0c7";
export const CHARCOAL = "#383c46";
export const WATER = "#9ed3e3";
export const FRESH_WATER = "#1f9bf0";
export const SCREEN = { on: "#62c2f0", off: "#39414f" };
export const BRASS = "#c9a45c";
export const LEAF = "#5c9a5a";
export const CLAY = "#bd7352";
export const WOODS = ["#a8744a", "#8a5b3c", "#b98652"];
export const FABRICS = ["#5f8f8b", "#6c7fa6", "#b5705f", "#7f9868", "#8d7599", "#c19a55"];

/** What the furniture of one room has in common, and the state of this piece. */
export interface FurnitureStyle {
  readonly wood: string;
  readonly fabric: string;
  readonly accent: string;
  /** Whether the piece is switched on. Undefined if it has no switch. */
  readonly isOn?: boolean;
}

/** Draws a piece of furniture to fill a box of this size, with its front to +z. */
export type FurnitureModel = (mesh: MeshBuilder, size: Vector, style: FurnitureStyle) => void;
