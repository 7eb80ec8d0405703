import { Box } from "../../sim/house/box.js";
import type { Rect, Vector } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import { FURNITURE, type FurnitureClass } from "../catalogue/furniture.js";

export interface PlannedPiece {
  class: FurnitureClass;
  position: Vector;
  size: Vector;
  yaw: number;
}

/** Furniture that belongs together, in its own frame: its wall is the line z = 0, and the room lies towards +z. */
export interface Group {
  pieces: PlannedPiece[];
  /** Floor that other furniture must leave open, so that the group can be used. */
  access: Rect[];
}

/** The room as seen from one of its walls, in metres. */
export interface Space {
  width: number;
  depth: number;
}

export type GroupMaker = (random: Random, space: Space) => Group;

/** The gap between neighbouring pieces, and between a piece and its wall, so that rounding never makes them overlap. */
export const GAP = 0.02;
export const AISLE = 0.8;

/** A piece with its back to the wall. */
export function atWall(kind: FurnitureClass, x = 0, width?: number): PlannedPiece {
  const usual: Vector = FURNITURE[kind].size;
  return { class: kind, position: [x, 0, usual[2] / 2 + GAP], size: [width ?? usual[0], usual[1], usual[2]], yaw: 0 };
}

export function standing(kind: FurnitureClass, x: number, z: number, yaw = 0, width?: number): PlannedPiece {
  return { ...atWall(kind, x, width), position: [x, 0, z], yaw };
}

export function rug(x: number, z: number, width: number, depth: number): PlannedPiece {
  return { ...standing("rug", x, z), size: [width, FURNITURE.rug.size[1], depth] };
}

/** A piece on top of `base`, offset from its middle by `across` and `ahead`, and facing the same way. */
export function onTop(kind: FurnitureClass, base: PlannedPiece, across = 0, ahead = 0): PlannedPiece {
  const box = new Box(base.position, base.size, base.yaw);
  const [x, z] = box.pointAt(across, ahead);
  return { ...standing(kind, x, z, base.yaw), position: [x, box.top, z] };
}

export function picture(random: Random, x = 0): PlannedPiece {
  const size: Vector = [random.integer(5, 10) / 10, random.integer(4, 7) / 10, FURNITURE.picture.size[2]];
  return { class: "picture", position: [x, 1.65 - size[1] / 2, size[2] / 2 + 0.001], size, yaw: 0 };
}

export function footprintOf({ position, size, yaw }: PlannedPiece): Rect {
  const { minX, minZ, maxX, maxZ } = new Box(position, size, yaw);
  return [minX, minZ, maxX, maxZ];
}

/** The aisle before a piece that has its back to the wall. */
export function inFrontOf(piece: PlannedPiece): Rect {
  const [minX, , maxX, maxZ] = footprintOf(piece);
  return [minX, maxZ, maxX, maxZ + AISLE];
}

/** Pieces side by side along the wall, each with an aisle before it. */
export function inRow(pieces: readonly PlannedPiece[]): Group {
  let left = 0;
  const row = pieces.map((piece): PlannedPiece => {
    const x = left + piece.size[0] / 2;
    left += piece.size[0] + GAP;
    return { ...piece, position: [x, 0, piece.position[2]] };
  });
  return { pieces: row, access: row.map(inFrontOf) };
}

export function maybe(random: Random, probability: number, ...pieces: PlannedPiece[]): PlannedPiece[] {
  return random.chance(probability) ? pieces : [];
}
