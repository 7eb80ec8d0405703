// A house before the author's own furniture: generated from types of room, or drawn as rectangles.
import { InputError, quote, suggestion } from "../../sim/errors.js";
import { WALL_THICKNESS } from "../../sim/house/walls.js";
import { clamp, growRect, type Rect, round } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { Path } from "../../sim/scenario/problem-list.js";
import type { Doorway, Furniture, House, Room } from "../../sim/scenario/schema.js";
import { FURNITURE, type RoomType, traitsOf } from "../catalogue/furniture.js";
import { furnish } from "../house/furnish.js";
import { FURNISHING_RULES } from "../house/furnishing-rules.js";
import { generateHouse } from "../house/generate.js";
import { commaList, refuse } from "./faults.js";
import { Directory, keyOf, type Named, type NameRegistry } from "./names.js";
import type { Authored, AuthoredHouse, AuthoredRoom } from "./schema.js";

export type EmptyHouse = Pick<House, "rooms" | "doorways" | "furniture">;

const ROOM_TYPES = Object.keys(FURNISHING_RULES);
const ROOM_SPAN = [3.8, 6] as const;
const MAX_GENERATED_ROOMS = 12;
/** A room's size limit in metres, measured between the middles of two walls. */
const NARROWEST_ROOM = 1.2;
const WIDEST_ROOM = 30;
const DOOR_WIDTH = 1;
/** How many floor plans are generated in search of one that suits a file's doors and territories. */
const MAX_PLANS = 40;

const roomPath = (index: number, ...rest: Path): Path => ["house", "rooms", index, ...rest];
const rounded = (area: Rect): Rect => [round(area[0]), round(area[1]), round(area[2]), round(area[3])];

export function roomDirectory(
  rooms: readonly Room[],
  misuseOf?: (word: string) => string | undefined,
): Directory<Room & Named> {
  return new Directory(
    "room",
    rooms.map((room) => ({ ...room, class: room.type })),
    misuseOf,
  );
}

function roomType(word: string, path: Path): RoomType {
  if (ROOM_TYPES.includes(keyOf(word))) return keyOf(word) as RoomType;
  const advice = `${suggestion(word, ROOM_TYPES)} Choose from: ${commaList(ROOM_TYPES)}.`;
  const remedy = "A room of another type needs an area, and furniture of your own.";
  return refuse(path, `There is no furniture plan for a room of the type ${quote(word)}.${advice} ${remedy}`);
}

/** The indices of the doorways that join the two rooms which a door names. */
export function doorwaysBetween(
  { rooms, doorways }: Pick<House, "rooms" | "doorways">,
  words: readonly string[],
  path: Path,
): number[] {
  const directory = roomDirectory(rooms);
  const [here, there] = words.map((word) => directory.find([word], path).map(({ name }) => name));
  const joins = (a: string, b: string): boolean => here!.includes(a) && there!.includes(b);
  return doorways.flatMap(({ rooms: [a, b] }, index) => (joins(a, b) || joins(b, a) ? index : []));
}

/** The rooms that can be walked to from one, through these doorways. */
export function joinedTo(start: string, doorways: readonly Doorway[]): Set<string> {
  const joined = new Set([start]);
  for (const name of joined) {
    for (const doorway of doorways) if (doorway.rooms.includes(name)) for (const end of doorway.rooms) joined.add(end);
  }
  return joined;
}

/** Whether a floor plan has a doorway for every door, and keeps the rooms of every territory together. */
function suits(house: EmptyHouse, { doors, agents = [] }: Authored): boolean {
  const isJoined = (words: readonly string[], path: Path): boolean => {
    const own = roomDirectory(house.rooms)
      .find(words, path)
      .map(({ name }) => name);
    const inner = house.doorways.filter(({ rooms }) => rooms.every((room) => own.includes(room)));
    return joinedTo(own[0]!, inner).size === own.length;
  };
  return (
    doors.every(({ between }, index) => doorwaysBetween(house, between, ["doors", index]).length > 0) &&
    agents.every(({ territory }, seat) => !territory || isJoined(territory, ["agents", seat, "territory"]))
  );
}

function generated(task: Authored, words: readonly string[], registry: NameRegistry): EmptyHouse {
  const { seed, doors } = task.house;
  const path = ["house", "rooms"];
  if (doors.length > 0) {
    const advice = 'For a door that closes, use the key "doors" at the top level of the file.';
    refuse(["house", "doors"], `A generated house has its own doorways. Remove these. ${advice}`);
  }
  if (words.length > MAX_GENERATED_ROOMS) refuse(path, `A generated house has at most ${MAX_GENERATED_ROOMS} rooms.`);
  const rooms = words.map((word, index) => roomType(word, roomPath(index)));
  if (rooms.every((type) => type === "hallway")) refuse(path, "Add a room that is not a hallway.");
  const plan = (name: string): EmptyHouse | undefined => {
    try {
      return generateHouse({ name, rooms, roomSpan: ROOM_SPAN, fitted: true });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return undefined;
    }
  };
  let house =
    plan(`house-${seed}`) ?? refuse(path, "These rooms cannot be laid out together. Change them, or the house's seed.");
  // If no plan suits, the first is kept, and the door or territory that does not fit it is reported later.
  for (let attempt = 1; attempt < MAX_PLANS && !suits(house, task); attempt++) {
    const other = plan(`house-${seed}-${attempt}`);
    if (other && suits(other, task)) house = other;
  }
  for (const { name } of [...house.rooms, ...house.furniture]) registry.claim(name, path);
  return house;
}

/** The intersection of two rectangles. Along an axis on which they are apart, its minimum exceeds its maximum. */
function overlapOf(a: Rect, b: Rect): Rect {
  return rounded([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);
}

function checkArea(rooms: readonly AuthoredRoom[], index: number): void {
  const { area } = rooms[index]!;
  const sides = [round(area[2] - area[0]), round(area[3] - area[1])];
  if (sides.some((side) => side < NARROWEST_ROOM || side > WIDEST_ROOM)) {
    const rule = `Write [minX, minZ, maxX, maxZ] in metres, with sides from ${NARROWEST_ROOM} to ${WIDEST_ROOM}.`;
    refuse(roomPath(index, "area"), `This room is ${sides.join(" by ")} m. ${rule}`);
  }
  for (const other of rooms.slice(0, index)) {
    const [minX, minZ, maxX, maxZ] = overlapOf(area, other.area);
    if (minX < maxX && minZ < maxZ) {
      refuse(roomPath(index, "area"), `This overlaps ${quote(other.name)}. Rooms may share an edge, but no floor.`);
    }
  }
}

function doorwayOf(door: AuthoredHouse["doors"][number], rooms: Directory<AuthoredRoom & Named>, path: Path): Doorway {
  const { between, width = DOOR_WIDTH, at } = Array.isArray(door) ? { between: door } : door;
  const [a, b] = between.map((word) => {
    const [room, ...others] = rooms.find([word], path);
    return others.length === 0 ? room! : refuse(path, `Several rooms are a ${quote(word)}. Give the name of one.`);
  }) as [AuthoredRoom & Named, AuthoredRoom & Named];
  const pair = `${quote(a.name)} and ${quote(b.name)}`;
  if (a === b) refuse(path, "A door joins two different rooms.");
  const wall = overlapOf(a.area, b.area);
  const along = wall[1] === wall[3] ? 0 : 1;
  const [from, to] = [wall[along], wall[along + 2]!];
  if (wall[1 - along] !== wall[3 - along] || from >= to) {
    refuse(path, `${pair} share no wall. Give their areas an edge in common.`);
  }
  const needed = round(width + WALL_THICKNESS);
  if (round(to - from) < needed) {
    refuse(path, `${pair} share ${round(to - from)} m of wall, and this door needs ${needed} m.`);
  }
  const middle = clamp(at?.[along] ?? (from + to) / 2, from + needed / 2, to - needed / 2);
  const [start, end] = [middle - width / 2, middle + width / 2];
  const [minX, minZ, maxX, maxZ] = growRect(wall, WALL_THICKNESS / 2);
  return { rooms: [a.name, b.name], area: rounded(along === 0 ? [start, minZ, end, maxZ] : [minX, start, maxX, end]) };
}

function checkJoined(rooms: readonly Room[], doorways: readonly Doorway[]): void {
  const doorless = rooms.findIndex(({ name }) => !doorways.some((doorway) => doorway.rooms.includes(name)));
  const remedy = 'Add one under "house.doors", as a pair of rooms.';
  if (rooms.length > 1 && doorless >= 0) {
    refuse(roomPath(doorless), `${quote(rooms[doorless]!.name)} has no door. ${remedy}`);
  }
  const joined = joinedTo(rooms[0]!.name, doorways);
  const apart = rooms.findIndex(({ name }) => !joined.has(name));
  if (apart < 0) return;
  refuse(roomPath(apart), `No door leads from ${quote(rooms[0]!.name)} to ${quote(rooms[apart]!.name)}. ${remedy}`);
}

export function doorsOf({ name }: Room, doorways: readonly Doorway[]): Rect[] {
  return doorways.filter(({ rooms }) => rooms.includes(name)).map(({ area }) => area);
}

function drawn(task: Authored, plans: readonly AuthoredRoom[], registry: NameRegistry): EmptyHouse {
  const { seed, doors } = task.house;
  const rooms = plans.map(({ name, type = name, area }, index): Room => {
    checkArea(plans, index);
    registry.claim(name, roomPath(index, "name"));
    return { name, type: keyOf(type), areas: [rounded(growRect(area, -WALL_THICKNESS / 2))] };
  });
  const directory = new Directory(
    "room",
    plans.map((plan, index) => ({ ...plan, class: rooms[index]!.type })),
  );
  const doorways = doors.map((door, index) => doorwayOf(door, directory, ["house", "doors", index]));
  task.doors.forEach(({ between }, index) => {
    const path = ["doors", index];
    if (doorwaysBetween({ rooms, doorways }, between, path).length === 0)
      doorways.push(doorwayOf(between, directory, path));
  });
  checkJoined(rooms, doorways);
  const furniture = rooms.flatMap((room, index): Furniture[] => {
    if (!plans[index]!.furnished) return [];
    const path = roomPath(index, "furnished");
    const random = Random.of("authored", seed, "furnished", index);
    const pieces = furnish(roomType(room.type, path), room.areas[0]!, doorsOf(room, doorways), random);
    return (pieces ?? refuse(path, "The usual furniture does not fit. Enlarge the room, or list your own.")).map(
      (piece) => {
        const { opens, faucet } = traitsOf(piece.class);
        const { solid } = FURNITURE[piece.class];
        const name = registry.next(piece.class);
        return { ...piece, name, room: room.name, solid, ...(opens && { opens }), ...(faucet && { faucet }) };
      },
    );
  });
  return { rooms, doorways, furniture };
}

export function emptyHouseOf(task: Authored, registry: NameRegistry): EmptyHouse {
  const { house } = task;
  const odd = house.rooms.findIndex((room) => typeof room !== typeof house.rooms[0]);
  if (odd >= 0) refuse(roomPath(odd), "Give every room as a type, or every room with a name and an area.");
  const types = house.rooms.filter((room) => typeof room === "string");
  const plans = house.rooms.filter((room) => typeof room !== "string");
  return types.length > 0 ? generated(task, types, registry) : drawn(task, plans, registry);
}
