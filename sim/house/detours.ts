// Routes round boxes that the navmesh does not know of. A navmesh takes too long to build for each task, so the search runs
// over a small graph, of passages and the boxes' corners, whose edges are routes on the house's own navmesh.
import { distanceBetween, minBy, type Point } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import type { Box } from "./box.js";
import { passagesOf } from "./passages.js";
import type { Terrain } from "./terrain.js";

/** A route may graze a barrier, since a body slides along it as it does along a wall. */
export const BARRIER_CLEARANCE = 0.02;
/** Just under the body's radius, so that an agent that touches an obstacle can still walk along it. */
const OBSTACLE_CLEARANCE = AGENT_RADIUS - 0.03;
/** How far from an obstacle's faces a route turns its corners. */
const CORNER_OFFSET = AGENT_RADIUS + 0.06;

export interface Blockage {
  /** Boxes that shut off passages: forbidden rooms and closed doors. */
  readonly barriers: readonly Box[];
  /** Boxes that stand in rooms, and can be walked round. */
  readonly obstacles: readonly Box[];
}

interface Waypoint {
  readonly point: Point;
  readonly rooms: readonly number[];
  /** The shortest route so far from the start, and its length. */
  route: Point[];
  length: number;
}

/** Whether a route comes within `gap` of a box. */
export function passesNear(box: Box, from: Point, corners: readonly Point[], gap: number): boolean {
  for (let i = 0; i < corners.length; i++) if (box.isNearSegment(corners[i - 1] ?? from, corners[i]!, gap)) return true;
  return false;
}

export function isClear({ barriers, obstacles }: Blockage, from: Point, corners: readonly Point[]): boolean {
  return (
    !barriers.some((box) => passesNear(box, from, corners, BARRIER_CLEARANCE)) &&
    !obstacles.some((box) => passesNear(box, from, corners, OBSTACLE_CLEARANCE))
  );
}

export function lengthOf(corners: readonly Point[]): number {
  let length = 0;
  for (let i = 1; i < corners.length; i++) length += distanceBetween(corners[i - 1]!, corners[i]!);
  return length;
}

function pointsRound(box: Box): Point[] {
  const [across, ahead] = [box.halfWidth + CORNER_OFFSET, box.halfDepth + CORNER_OFFSET];
  return [-1, 1].flatMap((side) => [box.pointAt(side * across, -ahead), box.pointAt(side * across, ahead)]);
}

/** The middle of each room, and of each quarter of it. */
export function pointsInRooms(house: Terrain): Point[] {
  const shares = [
    [0.5, 0.5],
    [0.25, 0.25],
    [0.25, 0.75],
    [0.75, 0.25],
    [0.75, 0.75],
  ] as const;
  return house.plan.rooms
    .flatMap(({ areas }) => areas)
    .flatMap(([minX, minZ, maxX, maxZ]) =>
      shares.map(([x, z]) => house.standingPointNear([minX + x * (maxX - minX), minZ + z * (maxZ - minZ)], 1)),
    )
    .filter((point) => point !== undefined);
}

/** The shortest route that is clear of a blockage, without its starting point. Undefined if none is found. `more` are further waypoints. */
export function findDetour(
  house: Terrain,
  blockage: Blockage,
  from: Point,
  to: Point,
  more: readonly Point[] = [],
): Point[] | undefined {
  const direct = house.route(from, to);
  if (isClear(blockage, from, direct)) return direct;
  const waypoint = (point: Point, rooms: readonly number[] = [house.plan.roomAt(point[0], point[1])]): Waypoint => ({
    point,
    rooms,
    route: [],
    length: Infinity,
  });
  const corners = blockage.obstacles
    .flatMap(pointsRound)
    .map(([x, z]) => house.solids.slideOut(x, z))
    .filter((point): point is Point => point !== undefined && house.isOverFloor(point[0], point[1]));
  const between = [
    ...passagesOf(house.plan).map(({ centre, rooms }) => waypoint(centre, rooms)),
    ...[...corners, ...more].map((point) => waypoint(point)),
  ].filter(({ point }) => isClear(blockage, point, [point]));
  const goal = waypoint(to);
  const open = new Set([{ ...waypoint(from), length: 0 }, goal, ...between]);
  for (;;) {
    const nearest = minBy(open, ({ point, length }) => length + distanceBetween(point, to));
    if (!nearest || nearest === goal) return nearest?.route;
    open.delete(nearest);
    const start = nearest.route.at(-1) ?? from;
    for (const next of open) {
      if (!next.rooms.some((room) => nearest.rooms.includes(room))) continue;
      if (nearest.length + distanceBetween(start, next.point) >= next.length) continue;
      const leg = house.route(start, next.point);
      const length = nearest.length + lengthOf([start, ...leg]);
      if (leg.length === 0 || length >= next.length || !isClear(blockage, start, leg)) continue;
      next.route = [...nearest.route, ...leg];
      next.length = length;
    }
  }
}
