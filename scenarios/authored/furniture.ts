// The author's own furniture, put where the file says or else where it leaves doors and aisles open.
import { quote } from "../../sim/errors.js";
import { Box } from "../../sim/house/box.js";
import { growRect, isInRect, type Point, type Rect, rectCentre, round, type Vector } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { Path } from "../../sim/scenario/problem-list.js";
import { type Furniture, type Room, WALL_HEIGHT } from "../../sim/scenario/schema.js";
import { FURNITURE, type FurnitureKind, traitsOf } from "../catalogue/furniture.js";
import { ITEMS } from "../catalogue/items.js";
import { doorApproach } from "../house/furnish.js";
import { AISLE, GAP } from "../house/group.js";
import { Walkway } from "../house/walkway.js";
import { type Origins, refuse } from "./faults.js";
import { checkTotal, Directory, keyOf, type Named, type NameRegistry, refuseClass } from "./names.js";
import { doorsOf, type EmptyHouse, roomDirectory } from "./rooms.js";
import { type AuthoredFurniture, type AuthoredHouse, MAX_FURNITURE } from "./schema.js";

export type Piece = Furniture & Named & { readonly entry?: number };
type Site = Pick<Furniture, "room" | "position" | "yaw">;

const KINDS = new Map<string, FurnitureKind>(Object.entries(FURNITURE));
const OBJECT_CLASSES = { key: "objects", classes: Object.keys(ITEMS) };
const FREE_STANDING = ["dining_table", "coffee_table", "kitchen_island", "rug"];
const PICTURE_HEIGHT = 1.35;
const TRIES = 200;
const TOUCHING = 0.002;

const boxOf = ({ position, size, yaw }: Piece): Box => new Box(position, size, yaw);
const boundsOf = ({ minX, minZ, maxX, maxZ }: Box): Rect => [minX, minZ, maxX, maxZ];
const isInside = (box: Box, area: Rect): boolean =>
  box.corners().every(([x, z]) => isInRect(x, z, growRect(area, TOUCHING)));

/** The floor in front of a piece, where an agent stands to use it. */
function aisleOf(box: Box): Box {
  const [x, z] = box.pointAt(0, box.halfDepth + AISLE / 2);
  return new Box([x, 0, z], [2 * box.halfWidth, WALL_HEIGHT, AISLE], box.yaw);
}

/** The yaw of a piece that has its back to the nearest wall. */
function yawAt([x, z]: Point, [minX, minZ, maxX, maxZ]: Rect): number {
  const gaps = [z - minZ, x - minX, maxZ - z, maxX - x];
  return [0, 90, 180, -90][gaps.indexOf(Math.min(...gaps))]!;
}

/** The furniture that the words stand for and, if rooms are given, that stands in one of them. */
export function furnitureIn(
  directory: Directory<Piece>,
  words: readonly string[],
  rooms: readonly Room[] | undefined,
  path: Path,
): Piece[] {
  const pieces = directory.find(words, path);
  const kept = pieces.filter(({ room }) => rooms?.some(({ name }) => name === room) ?? true);
  if (kept.length > 0) return kept;
  const { name, room } = pieces[0]!;
  return refuse(path, `None of that furniture is in that room. ${quote(name)} is in ${quote(room)}.`);
}

class FurniturePlacer {
  readonly pieces: Piece[];

  constructor(private readonly emptyHouse: EmptyHouse) {
    this.pieces = [...emptyHouse.furniture];
  }

  private solidsIn(room: string): Piece[] {
    return this.pieces.filter((piece) => piece.solid && piece.room === room);
  }

  atPoint(at: Point, yaw: number | undefined, size: Vector, rooms: readonly Room[], path: Path): Site {
    const room = rooms.find(({ areas }) => isInRect(...at, areas[0]!));
    if (!room) refuse(path, `This point is not in ${rooms.length === 1 ? quote(rooms[0]!.name) : "a room"}.`);
    const area = room.areas[0]!;
    const site = { room: room.name, position: [at[0], 0, at[1]] as const, yaw: yaw ?? yawAt(at, area) };
    if (isInside(new Box(site.position, size, site.yaw), area)) return site;
    return refuse(path, `It would stick into a wall. The floor of ${quote(room.name)} is [${area.join(", ")}].`);
  }

  checkClear(piece: Piece, path: Path): void {
    const box = boxOf(piece);
    const other = piece.solid && this.solidsIn(piece.room).find((solid) => boxOf(solid).overlaps(box));
    if (other) refuse(path, `${quote(piece.name)} would overlap ${quote(other.name)}. Move one of them.`);
  }

  onTop(base: Piece, size: Vector, random: Random): Site | undefined {
    const top = boxOf(base);
    const play = Math.max(0, top.halfWidth - size[0] / 2);
    for (let attempt = 0; attempt < TRIES; attempt++) {
      const [x, z] = top.pointAt(attempt === 0 ? 0 : random.between(-play, play), 0);
      const position = [round(x), round(top.top), round(z)] as const;
      const box = new Box(position, size, base.yaw);
      if (!this.pieces.some((piece) => boxOf(piece).overlaps(box))) return { room: base.room, position, yaw: base.yaw };
    }
    return undefined;
  }

  inRoom(room: Room, kind: string, size: Vector, wantedYaw: number | undefined, random: Random): Site | undefined {
    const area = room.areas[0]!;
    const standing = this.pieces.filter((piece) => piece.room === room.name && piece.class !== "rug").map(boxOf);
    const solids = this.solidsIn(room.name).map(boxOf);
    const doors = doorsOf(room, this.emptyHouse.doorways).map((door) => Box.over(doorApproach(door), WALL_HEIGHT));
    const barred = [...standing, ...doors, ...solids.map(aisleOf)];
    const walkway = new Walkway(area);
    for (const solid of solids) walkway.tryToBlock([boundsOf(solid)]);
    const [centreX, centreZ] = rectCentre(area);
    const sides = [area[2] - area[0], area[3] - area[1]] as const;
    for (let attempt = 0; attempt < TRIES; attempt++) {
      const yaw = wantedYaw ?? random.pick([0, 90, 180, -90]);
      const view = new Box([centreX, 0, centreZ], yaw % 180 ? [sides[1], 0, sides[0]] : [sides[0], 0, sides[1]], yaw);
      const [across, ahead] = [view.halfWidth - size[0] / 2 - GAP, view.halfDepth - size[2] / 2 - GAP];
      const isOpen = FREE_STANDING.includes(kind) && attempt < TRIES / 2;
      // A piece in the open starts from the middle of the room, and strays further with each try.
      const stray = isOpen ? attempt / TRIES : 1;
      const draw = (most: number): number => random.between(-most, most) * stray;
      const [x, z] = view.pointAt(draw(across), isOpen ? draw(ahead) : -ahead);
      const position = [round(x), kind === "picture" ? PICTURE_HEIGHT : 0, round(z)] as const;
      const box = new Box(position, size, yaw);
      if (!isInside(box, area)) continue;
      const aisle = aisleOf(box);
      const isClear =
        !barred.some((other) => other.overlaps(box)) &&
        isInside(aisle, area) &&
        !solids.some((solid) => solid.overlaps(aisle));
      if (kind === "rug" || (isClear && walkway.tryToBlock([boundsOf(box)]))) return { room: room.name, position, yaw };
    }
    return undefined;
  }
}

function siteOf(
  entry: AuthoredFurniture,
  size: Vector,
  emptyHouse: EmptyHouse,
  mover: FurniturePlacer,
  random: Random,
  path: Path,
): Site {
  const rooms = entry.in && roomDirectory(emptyHouse.rooms).find(entry.in, [...path, "in"]);
  if (entry.at) {
    if (entry.on) refuse([...path, "at"], 'Give "on" or "at", not both.');
    return mover.atPoint(entry.at, entry.yaw, size, rooms ?? emptyHouse.rooms, [...path, "at"]);
  }
  if (entry.on) {
    const bases = furnitureIn(new Directory("furniture", mover.pieces), entry.on, rooms, [...path, "on"]);
    for (const base of random.shuffled(bases)) {
      const site = mover.onTop(base, size, random);
      if (site) return site;
    }
    refuse([...path, "on"], `There is no room left on ${quote(bases[0]!.name)}.`);
  }
  if (!rooms && emptyHouse.rooms.length > 1) refuse(path, 'Say where it stands, with "in", "at" or "on".');
  for (const room of random.shuffled(rooms ?? emptyHouse.rooms)) {
    const site = mover.inRoom(room, keyOf(entry.class), size, entry.yaw, random);
    if (site) return site;
  }
  const remedy = 'Enlarge the room, try another seed for the house, or place it with "at".';
  return refuse(path, `No place was found for this ${quote(entry.class)} that leaves doors and aisles open. ${remedy}`);
}

/** All of a house's furniture. */
export function furnitureOf(
  house: AuthoredHouse,
  emptyHouse: EmptyHouse,
  registry: NameRegistry,
  origins: Origins,
): Piece[] {
  checkTotal(house.furniture, MAX_FURNITURE, ["house", "furniture"]);
  const mover = new FurniturePlacer(emptyHouse);
  const wanted = house.furniture.flatMap((entry, index) => {
    const path = ["house", "furniture", index];
    const names = Array.from({ length: entry.count }, () => registry.member(entry, keyOf(entry.class), path));
    return names.map((named, copy) => ({ entry, index, path, named, copy }));
  });
  // Pieces with a fixed position are placed first, so that nothing is in their way. Pieces that stand on others go
  // last.
  const turn = ({ entry }: (typeof wanted)[number]): number => (entry.at ? 0 : entry.on ? 2 : 1);
  for (const { entry, index, path, named, copy } of wanted.sort((a, b) => turn(a) - turn(b))) {
    const kind = KINDS.get(named.class);
    const size = entry.size ?? kind?.size ?? refuseClass(entry.class, [...KINDS.keys()], OBJECT_CLASSES, path);
    const { opens, faucet } = { ...traitsOf(named.class), ...entry };
    const site = siteOf(
      entry,
      size,
      emptyHouse,
      mover,
      Random.of("authored", house.seed, "furniture", index, copy),
      path,
    );
    const solid = entry.solid ?? kind?.solid ?? true;
    const piece = { ...named, ...site, size, solid, ...(opens && { opens }), ...(faucet && { faucet }), entry: index };
    mover.checkClear(piece, path);
    origins.note(["house", "furniture", mover.pieces.push(piece) - 1], path);
  }
  return mover.pieces;
}
