import type { Rect } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import type { RoomType } from "../catalogue/furniture.js";
import { type Plot, WALL } from "./plots.js";

/** An opening between two plots, given by their indices. Its area is in decimetres. */
export interface Door {
  between: readonly [number, number];
  area: Rect;
}

const MIN_DOOR_WIDTH = 10;
/** Wall left on each side of an opening. */
const JAMB = 2;
const LOOP_CHANCE = 0.55;
const WIDE_CHANCE = 0.45;

const isPrivate = (type: RoomType): boolean => type === "bedroom" || type === "bathroom";
const isSocial = (type: RoomType): boolean => !isPrivate(type) && type !== "office";
const isForMeals = (type: RoomType): boolean => type === "kitchen" || type === "dining_room";
const alongX = (wall: Rect): boolean => wall[3] - wall[1] === WALL;

/** Every stretch of wall with a room on both sides that is long enough for a door. */
function sharedWalls(plots: readonly Plot[]): Door[] {
  const walls: Door[] = [];
  plots.forEach(({ area: a }, i) => {
    plots.slice(0, i).forEach(({ area: b }, j) => {
      const [minX, minZ] = [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
      const [maxX, maxZ] = [Math.min(a[2], b[2]), Math.min(a[3], b[3])];
      if (Math.max(maxX - minX, maxZ - minZ) < MIN_DOOR_WIDTH + 2 * JAMB) return;
      if (minX - maxX === WALL) walls.push({ between: [j, i], area: [maxX, minZ, minX, maxZ] });
      if (minZ - maxZ === WALL) walls.push({ between: [j, i], area: [minX, maxZ, maxX, minZ] });
    });
  });
  return walls;
}

/** The cost of a door between two types of room. It is higher for pairs that real homes seldom join. */
function doorCost(types: readonly RoomType[]): number {
  const hallways = types.filter((type) => type === "hallway").length;
  if (hallways > 0) return -hallways;
  if (types.includes("bathroom")) return types.includes("bedroom") ? 3 : types.some(isForMeals) ? 6 : 4;
  if (types.includes("bedroom")) return types.includes("kitchen") ? 3 : 2;
  return types.every(isSocial) ? 0 : 0.5;
}

function cutOpening({ between, area: wall }: Door, types: readonly RoomType[], random: Random): Door {
  const axis = alongX(wall) ? 0 : 1;
  const room = wall[axis + 2]! - wall[axis] - 2 * JAMB;
  const isWide = types.every(isSocial) && room >= 30 && random.chance(WIDE_CHANCE);
  const width = Math.min(room, isWide ? random.integer(16, 22) : random.integer(MIN_DOOR_WIDTH, MIN_DOOR_WIDTH + 1));
  const slack = room - width;
  // A door near a corner leaves a long wall for furniture.
  const fromEnd = slack < 6 ? Math.floor(slack / 2) : random.integer(1, isWide || random.chance(0.3) ? slack - 1 : 5);
  const start = wall[axis] + JAMB + (random.chance(0.5) ? fromEnd : slack - fromEnd);
  return {
    between,
    area: axis === 0 ? [start, wall[1], start + width, wall[3]] : [wall[0], start, wall[2], start + width],
  };
}

/** Joins the rooms by the cheapest doors (a spanning tree), and adds some loops. Undefined if a room cannot be joined. */
export function drawDoors(plots: readonly Plot[], random: Random): Door[] | undefined {
  const walls = sharedWalls(plots)
    .map((wall) => {
      const types = wall.between.map((index) => plots[index]!.type);
      return { wall, types, cost: doorCost(types) + random.next() };
    })
    .sort((a, b) => a.cost - b.cost);
  let parts = plots.map((_, index) => index);
  const doors: Door[] = [];
  for (const { wall, types } of walls) {
    const [a, b] = [parts[wall.between[0]]!, parts[wall.between[1]]!];
    if (a === b && (types.some(isPrivate) || !random.chance(types.every(isSocial) ? LOOP_CHANCE : LOOP_CHANCE / 2)))
      continue;
    parts = parts.map((part) => (part === b ? a : part));
    doors.push(cutOpening(wall, types, random));
  }
  return new Set(parts).size === 1 ? doors : undefined;
}

/** Counts the doors that make a bedroom or bathroom a passage (an en suite is fine), or join a bathroom to a room for meals. */
export function privacyViolations(plots: readonly Plot[], doors: readonly Door[]): number {
  let count = 0;
  plots.forEach(({ type }, index) => {
    if (!isPrivate(type)) return;
    const neighbours = doors.flatMap(({ between: [a, b] }) => (a === index ? [b] : b === index ? [a] : []));
    const ways = neighbours.filter((other) => type === "bathroom" || plots[other]!.type !== "bathroom");
    count += Math.max(0, ways.length - 1);
    if (type === "bathroom") count += ways.filter((other) => isForMeals(plots[other]!.type)).length;
  });
  return count;
}
