// Finding room for an object: on furniture, on the floor or on a shelf.
import { Box } from "../house/box.js";
import type { Layout } from "../house/layout.js";
import { isFree } from "../house/placement.js";
import { distanceToRect, norm, type Point, type Vector } from "../math.js";
import type { World } from "./world.js";

const PITCH = 0.07;
const MAX_SEARCH_DISTANCE = 2.5;
/** The gap in metres between an object and its neighbours, or the edge of what it stands on. */
const GAP = 0.02;
const SHELF_SPACING = 0.35;
const LOWEST_SHELF = 0.1;
/** Nothing is put on the floor this near a doorway, where it would be kicked, unless it must go next to something. */
const DOOR_CLEARANCE = 0.9;

/** Offsets on a grid, nearest first. */
const SPIRAL: readonly Point[] = (() => {
  const steps = Math.floor(MAX_SEARCH_DISTANCE / PITCH);
  const line = Array.from({ length: 2 * steps + 1 }, (_, step) => (step - steps) * PITCH);
  return line.flatMap((x) => line.map((z): Point => [x, z])).sort((a, b) => norm(a[0], a[1]) - norm(b[0], b[1]));
})();

/** Where an object is to go. Furniture and rooms go by index. */
export type PlacementSite =
  | { readonly kind: "on" | "within"; readonly furniture: number }
  | { readonly kind: "floor"; readonly room: number; readonly avoidsDoors: boolean };

export interface SpaceQuery {
  readonly site: PlacementSite;
  readonly size: Vector;
  /** The search starts as near to this as the site allows. On shelves, its height picks the first shelf tried. */
  readonly near: Vector;
  /** The boxes that other things already fill. */
  readonly taken: readonly Box[];
  /** The part of the house to look in, for an agent that lacks the floor plan. By default, all of it. */
  readonly known?: Layout;
}

/** The axis-aligned box with this centre and these half-sides. */
export function boxAround([x, y, z]: Vector, [width, height, depth]: Vector): Box {
  return new Box([x, y - height, z], [2 * width, 2 * height, 2 * depth]);
}

function* overFurniture(piece: Box, level: number, { size, near }: SpaceQuery): Generator<Box> {
  // An object that is too wide for the piece is centred on it.
  const width = Math.max(0, piece.halfWidth - size[0] / 2 - GAP);
  const depth = Math.max(0, piece.halfDepth - size[2] / 2 - GAP);
  const across = Math.max(-width, Math.min(width, piece.across(near[0], near[2])));
  const ahead = Math.max(-depth, Math.min(depth, piece.ahead(near[0], near[2])));
  const span = 2 * norm(width, depth) + PITCH;
  for (const { 0: right, 1: forward } of SPIRAL) {
    if (right * right + forward * forward > span * span) return;
    if (Math.abs(across + right) > width || Math.abs(ahead + forward) > depth) continue;
    const { 0: x, 1: z } = piece.pointAt(across + right, ahead + forward);
    yield new Box([x, level, z], size, piece.yaw);
  }
}

function* overFloor(world: World, inHouse: number, avoidsDoors: boolean, query: SpaceQuery): Generator<Box> {
  const { size, near, known: layout = world.layout } = query;
  const room = layout.plan.indexOf(world.roomName(inHouse))!;
  const doors = avoidsDoors ? layout.house.doorways : [];
  for (const offset of SPIRAL) {
    const x = near[0] + offset[0];
    const z = near[2] + offset[1];
    if (!layout.plan.contains(room, x, z)) continue;
    if (!doors.some(({ area }) => distanceToRect(x, z, area) < DOOR_CLEARANCE)) yield new Box([x, 0, z], size);
  }
}

function* onShelves(piece: Box, search: SpaceQuery): Generator<Box> {
  const levels = [piece.bottom + LOWEST_SHELF];
  while (levels.at(-1)! + SHELF_SPACING + search.size[1] < piece.top) levels.push(levels.at(-1)! + SHELF_SPACING);
  levels.sort((a, b) => Math.abs(a - search.near[1]) - Math.abs(b - search.near[1]));
  for (const level of levels) yield* overFurniture(piece, level, search);
}

/** The places where the object fits, nearest first. */
export function* spacesFor(world: World, search: SpaceQuery): Generator<Box> {
  const { site, taken } = search;
  const { layout } = world;
  let candidates: Generator<Box>;
  if (site.kind === "floor") candidates = overFloor(world, site.room, site.avoidsDoors, search);
  else if (site.kind === "within") candidates = onShelves(layout.furniture[site.furniture]!, search);
  else candidates = overFurniture(layout.furniture[site.furniture]!, layout.furniture[site.furniture]!.top, search);
  for (const box of candidates) {
    if (taken.some((other) => other.overlaps(box, GAP))) continue;
    if (site.kind === "within" || isFree(search.known ?? layout, box)) yield box;
  }
}
