// Models of furniture are not hollow, so an open piece slides a shelf out, with its contents on it.
import type { Box } from "../house/box.js";
import type { Vector } from "../math.js";
import { darker, lighter } from "./colours.js";
import { BRASS, type FurnitureStyle, LINEN, STEEL, WATER } from "./finishes.js";
import { UNIT } from "./fittings.js";
import { type MeshBuilder, SIDES } from "./mesh-builder.js";

const SHELF_DEPTH = 0.4;
const DOOR_SWING = 112;
const WIDEST_DOOR = 0.5;
const DRAWERS = ["dresser", "chest_of_drawers", "filing_cabinet", "nightstand", "desk"];
const DOOR_COLOURS = new Map([
  ["fridge", "#e6eef0"],
  ["dishwasher", STEEL],
  ["counter", UNIT],
  ["sink", UNIT],
]);

/** The middle of the top of the shelf, from the centre of the piece's underside, and its width. */
function shelfOf([w, h, d]: Vector): { at: Vector; width: number } {
  return { at: [0, Math.min(h * 0.62, 0.95), (d + SHELF_DEPTH) / 2], width: w * 0.84 };
}

/** The place of one of the `count` objects in a piece: on its shelf or, for a label while the piece is shut, on its top. */
export function onShelf(piece: Box, index: number, count: number, isOpen: boolean): Vector {
  const { at, width } = shelfOf([2 * piece.halfWidth, piece.top - piece.bottom, 2 * piece.halfDepth]);
  const [x, z] = piece.pointAt(width * ((index + 0.5) / count - 0.5), isOpen ? at[2] : 0);
  return [x, isOpen ? piece.bottom + at[1] : piece.top, z];
}

export function openedParts(mesh: MeshBuilder, kind: string, size: Vector, { wood }: FurnitureStyle): void {
  const [w, h, d] = size;
  const { at, width } = shelfOf(size);
  const [, level, ahead] = at;
  const colour = DOOR_COLOURS.get(kind) ?? lighter(wood, 0.08);
  const isWasher = kind === "washing_machine" || kind === "washer_dryer";
  const isWhiteGoods = kind === "fridge" || isWasher;
  const rim = isWhiteGoods ? STEEL : darker(wood);
  mesh.box(isWhiteGoods ? "#f2fbff" : LINEN, [width, 0.03, SHELF_DEPTH], [0, level - 0.03, ahead]);
  for (const side of SIDES) mesh.box(rim, [0.03, 0.08, SHELF_DEPTH], [(side * width) / 2, level - 0.04, ahead]);
  if (DRAWERS.includes(kind)) {
    mesh.box(colour, [width + 0.08, h * 0.26, 0.04], [0, level - h * 0.14, d / 2 + SHELF_DEPTH]);
    mesh.box(BRASS, [0.16, 0.03, 0.05], [0, level, d / 2 + SHELF_DEPTH + 0.03]);
    return;
  }
  mesh.box(rim, [width, 0.06, 0.03], [0, level - 0.04, d / 2 + SHELF_DEPTH]);
  if (isWasher) {
    mesh.turned([90, 70, 0], [-w * 0.52, h * 0.45, d / 2 + w * 0.3], () => {
      mesh.ring(STEEL, w * 0.3, 0.06);
      mesh.cylinder(WATER, w * 0.29, 0.02);
    });
    return;
  }
  mesh.box(isWhiteGoods ? "#fff6d0" : darker(wood, 0.85), [w - 0.08, h - 0.16, 0.05], [0, 0.08, d / 2]);
  const leaf = Math.min(w / 2, WIDEST_DOOR);
  for (const side of SIDES) {
    mesh.turned([0, side * DOOR_SWING, 0], [side * (w / 2 - 0.03), 0.07, d / 2], () => {
      mesh.box(colour, [leaf, h - 0.12, 0.05], [(-side * leaf) / 2, 0, 0]);
      mesh.box(BRASS, [0.03, 0.14, 0.1], [-side * (leaf - 0.06), h * 0.5, 0]);
    });
  }
}
