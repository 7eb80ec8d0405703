// The generated houses that episodes are rebuilt in. All episodes share a few, because building a house costs far more
// than importing or playing an episode.
import { Box } from "../../sim/house/box.js";
import { Layout } from "../../sim/house/layout.js";
import { isReachable } from "../../sim/house/placement.js";
import { type Point, round, type Vector } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { Furniture, House } from "../../sim/scenario/schema.js";
import { defineHouse } from "../../sim/validation/define.js";
import { FURNITURE, type FurnitureClass, type RoomType } from "../catalogue/furniture.js";
import { PARTNR_FURNITURE } from "../catalogue/partnr.js";
import { generateHouse } from "../house/generate.js";
import { Slots, SURFACE_SLOT_RADIUS } from "../house/slots.js";
import { REACH } from "../household/task.js";
import { numbered } from "../names.js";

const SMALL: RoomType[] = ["living_room", "kitchen", "dining_room", "bedroom", "bathroom", "office", "hallway"];
const MEDIUM: RoomType[] = [...SMALL, "bedroom", "bathroom", "living_room"];
const LARGE: RoomType[] = [...MEDIUM, "bedroom", "bedroom", "bathroom", "kitchen", "office", "hallway"];

/** The rooms of each size of house, smallest first. */
export const SIZES: readonly (readonly RoomType[])[] = [SMALL, MEDIUM, LARGE];
export const HOUSES_OF_A_SIZE = 8;

const CELL = 2 * SURFACE_SLOT_RADIUS;
/** If an object of this size can be reached at a place, any larger one can. */
const SMALLEST_OBJECT: Vector = [0.01, 0.01, 0.01];
/** The distance in metres from a piece of furniture to an object on the floor beside it. */
const BESIDE = 0.25;
/** Taller furniture that opens is counted as two shelves, and any other as one. */
const TALL = 1.2;

export interface Piece {
  readonly furniture: Furniture;
  readonly roomType: string;
  readonly box: Box;
  /** Reachable places on top of the piece, each for one object. */
  readonly top: readonly Vector[];
  /** Places on the floor beside the piece. */
  readonly around: readonly Vector[];
  /** How many objects fit inside the piece. */
  readonly shelfCapacity: number;
}

export interface Home {
  readonly house: House;
  readonly pieces: readonly Piece[];
  readonly slots: Slots;
}

/** The middles of the cells that fit along a side, spread to its ends. */
function cellsAlong(half: number): number[] {
  const count = Math.floor(round((2 * half) / CELL));
  return Array.from({ length: count }, (_, i) => (count === 1 ? 0 : (half - CELL / 2) * ((2 * i) / (count - 1) - 1)));
}

function pieceOf(layout: Layout, furniture: Furniture, box: Box): Piece {
  const [across, ahead] = [cellsAlong(box.halfWidth), cellsAlong(box.halfDepth)];
  const at = ([x, z]: Point, y: number): Vector => [round(x), round(y), round(z)];
  const ornaments = layout.furniture.filter((other) => Math.abs(other.bottom - box.top) < 0.01);
  const cells = across.flatMap((x) => ahead.map((z) => at(box.pointAt(x, z), box.top)));
  const isFree = (cell: Vector): boolean =>
    ornaments.every((ornament) => ornament.distanceTo(cell[0], cell[2]) > SURFACE_SLOT_RADIUS) &&
    isReachable(layout, new Box(cell, SMALLEST_OBJECT), REACH);
  const room = layout.house.rooms.find(({ name }) => name === furniture.room)!;
  const [minX, minZ, maxX, maxZ] = room.areas[0]!;
  const around = [-1, 1]
    .flatMap((side) => [
      ...across.map((x) => box.pointAt(x, side * (box.halfDepth + BESIDE))),
      ...ahead.map((z) => box.pointAt(side * (box.halfWidth + BESIDE), z)),
    ])
    .filter(([x, z]) => x > minX && x < maxX && z > minZ && z < maxZ && layout.canStandAt([x, z]));
  const opensFreely = furniture.opens && layout.canStandAt(box.pointAt(0, box.halfDepth + 2 * BESIDE));
  const isSurface = furniture.class in PARTNR_FURNITURE || FURNITURE[furniture.class as FurnitureClass].isSurface;
  return {
    furniture,
    roomType: room.type,
    box,
    top: isSurface ? cells.filter(isFree) : [],
    around: around.map((point) => at(point, 0)),
    shelfCapacity: opensFreely ? cells.length * (furniture.size[1] > TALL ? 2 : 1) : 0,
  };
}

/** The house with PARTNR's classes of furniture in place of the pieces that they replace. */
function withPartnrFurniture(house: House): House {
  const furniture = house.furniture.map(({ name: _, ...piece }) => {
    const { type } = house.rooms.find(({ name }) => name === piece.room)!;
    const replacement = Object.entries(PARTNR_FURNITURE).find(
      ([, { replaces, rooms }]) =>
        replaces.includes(piece.class as FurnitureClass) && (rooms?.includes(type as RoomType) ?? true),
    );
    if (!replacement) return piece;
    const [kind, { height = piece.size[1], opens }] = replacement;
    const size: Vector = [piece.size[0], height, piece.size[2]];
    return { ...piece, class: kind, size, ...(opens && { opens }) };
  });
  const random = Random.of("partnr", house.name, "furniture names");
  return defineHouse({ ...house, furniture: numbered(furniture, (piece) => piece.class, random) });
}

const built = new Map<string, Home>();

/** One of the houses of a size. It is built on first use, and kept. Call `await init()` first. */
export function homeAt(size: number, index: number): Home {
  const rooms = SIZES[size]!;
  const name = `partnr-${rooms.length}-rooms-${index}`;
  let home = built.get(name);
  if (!home) {
    const house = withPartnrFurniture(generateHouse({ name, rooms, roomSpan: [3.8, 5.6], fitted: true }));
    const layout = Layout.of(house);
    const pieces = house.furniture.map((furniture, i) => pieceOf(layout, furniture, layout.furniture[i]!));
    home = { house, pieces, slots: new Slots(house, REACH) };
    built.set(name, home);
  }
  return home;
}
