// Plans the way for a load and its bearers: a breadth-first search of a PoseGrid, which is then straightened and checked
// against the exact boxes.
import { Box } from "../house/box.js";
import type { Layout } from "../house/layout.js";
import { growRect, type LoadPose, norm } from "../math.js";
import { WALL_HEIGHT } from "../scenario/schema.js";
import { boxAt, canSweep, clearanceAt, type Formation } from "./formation.js";
import { fixedObstacles, HEADING_STEP, HEADINGS, PoseGrid } from "./pose-grid.js";
import { type Clutter, SQUARE_HEADINGS, standingTest, wallSide } from "./standing.js";

/** A load is beside furniture within this many metres, which is less than the default of `is_next_to`. */
const BESIDE_GAP = 0.45;
/** The distances in metres within which the start is joined to the grid. The second is tried if the first finds no way. */
const JOIN_DISTANCES = [0.15, 0.6];
/** How often a search is repeated because a step between two free poses clips a corner. */
const MAX_REPAIRS = 40;
/** Penalties in choosing where to set a load down, in steps of the search. */
const OFF_WALL_PENALTY = 40;
const AVOIDED_PENALTY = 80;
const PENALTY_PER_METRE_OF_GAP = 300;
/** A load that starts in an obstacle by more than this many metres has no way. */
const MAX_START_OVERLAP = 0.001;

/** A room, or a piece of furniture to set the load beside, by index. */
export type LoadDestination = { readonly room: number } | { readonly furniture: number };

export interface RouteLimits extends Clutter {
  /** The only rooms, by index, that the load and its bearers may enter. All of them if left out. */
  readonly rooms?: readonly number[];
  /** The doorways, by index, whose doors are closed. */
  readonly closedDoorways?: readonly number[];
  /** Things that the load is not set down on if there is another place. */
  readonly avoided?: readonly Box[];
}

/** The poses of one cell that a search reached together, from `previous`. */
interface Visit {
  readonly cell: number;
  readonly headings: number;
  readonly steps: number;
  readonly previous: Visit | undefined;
}

interface GridPose {
  readonly cell: number;
  /** Not wrapped, so that a path's yaw is continuous. Shifts wrap it, since they count modulo 32. */
  readonly heading: number;
}

/** The headings that are in a set or next to one in it. */
const widened = (bits: number): number => bits | (bits << 1) | (bits >>> 31) | (bits >>> 1) | (bits << 31);

/** The cost of setting the load down at a visited pose, or Infinity if it may not stand there or costs `limit` or more. */
type EndCost = (visit: Visit, heading: number, limit: number) => number;

/** Finds the cheapest end, visiting the nearest poses first. A step moves by one cell, turns by one heading, or does both. */
function search(
  { free, columns }: PoseGrid,
  starts: readonly GridPose[],
  costOf: EndCost,
): { visit: Visit; heading: number } | undefined {
  const unvisited = free.slice();
  const visits: Visit[] = [];
  const visit = (cell: number, wanted: number, previous: Visit | undefined): void => {
    const headings = wanted & unvisited[cell]!;
    if (headings === 0) return;
    unvisited[cell]! &= ~headings;
    visits.push({ cell, headings, steps: previous ? previous.steps + 1 : 0, previous });
  };
  for (const { cell, heading } of starts) visit(cell, 1 << heading, undefined);
  let best: { visit: Visit; heading: number } | undefined;
  let least = Infinity;
  // An end costs at least its steps, so nothing beyond `least` can be better.
  for (let next = 0; next < visits.length && visits[next]!.steps < least; next++) {
    const from = visits[next]!;
    for (const heading of SQUARE_HEADINGS) {
      const cost = from.headings & (1 << heading) ? costOf(from, heading, least) : Infinity;
      if (cost >= least) continue;
      least = cost;
      best = { visit: from, heading };
    }
    const headings = widened(from.headings);
    visit(from.cell, headings, from);
    visit(from.cell + 1, headings, from);
    visit(from.cell - 1, headings, from);
    visit(from.cell + columns, headings, from);
    visit(from.cell - columns, headings, from);
  }
  return best;
}

/** The steps that led to a pose, with headings that go on from the yaw at the start. */
function pathTo(end: Visit, endHeading: number, startYaw: number): GridPose[] {
  const path: GridPose[] = [];
  let heading = endHeading;
  for (let at: Visit | undefined = end; at; at = at.previous) {
    if ((at.headings & (1 << heading)) === 0) heading += at.headings & (1 << (heading + 1)) ? 1 : -1;
    path.push({ cell: at.cell, heading });
  }
  const halfTurns = Math.round((startYaw / HEADING_STEP - heading) / HEADINGS);
  return path.reverse().map((step) => ({ cell: step.cell, heading: step.heading + halfTurns * HEADINGS }));
}

/** The free grid poses within a distance that a formation can move to directly. */
function posesJoinedTo(grid: PoseGrid, start: LoadPose, distance: number, canMove: CanMove): GridPose[] {
  const nearest = Math.round(start.yaw / HEADING_STEP);
  return grid
    .cellsIn(growRect([start.x, start.z, start.x, start.z], distance))
    .flatMap((cell) => [0, -1, 1].map((turn) => ({ cell, heading: nearest + turn })))
    .filter(({ cell, heading }) => grid.free[cell]! & (1 << heading) && canMove(start, grid.poseAt(cell, heading)));
}

type CanMove = (from: LoadPose, to: LoadPose) => boolean;

/** Replaces runs of steps by single moves. Returns instead the index of a step that cannot be reached, if there is one. */
function straighten(start: LoadPose, steps: readonly LoadPose[], canMove: CanMove): LoadPose[] | number {
  const route: LoadPose[] = [];
  for (let reached = -1; reached < steps.length - 1; ) {
    const from = route.at(-1) ?? start;
    let ahead = steps.length - 1 - reached;
    while (ahead > 0 && !canMove(from, steps[reached + ahead]!)) ahead = Math.floor(ahead * 0.7);
    if (ahead === 0) return reached + 1;
    reached += ahead;
    route.push(steps[reached]!);
  }
  return route;
}

/** The gap between two boxes' axis-aligned bounds, which is what `is_next_to` measures. */
const boundsGap = (a: Box, b: Box): number =>
  norm(Math.max(0, a.minX - b.maxX, b.minX - a.maxX), Math.max(0, a.minZ - b.maxZ, b.minZ - a.maxZ));

/** Prefers ends that are near, against a wall, close to the furniture and on nothing. */
function endCostAt(
  layout: Layout,
  formation: Formation,
  grid: PoseGrid,
  destination: LoadDestination,
  limits: RouteLimits,
): EndCost {
  const { house, plan } = layout;
  const piece = "furniture" in destination ? layout.furniture[destination.furniture] : undefined;
  const room = "room" in destination ? destination.room : plan.indexOf(house.furniture[destination.furniture]!.room)!;
  const isInRoom = new Uint8Array(grid.free.length);
  for (const area of house.rooms[room]!.areas) for (const cell of grid.cellsIn(area)) isInRoom[cell] = 1;
  const mayStand = standingTest(layout, formation, room, limits);
  return ({ cell, steps }, heading, limit) => {
    if (!isInRoom[cell]) return Infinity;
    const pose = grid.poseAt(cell, heading);
    const box = boxAt(formation, pose);
    const gap = piece ? boundsGap(box, piece) : 0;
    if (gap > BESIDE_GAP) return Infinity;
    let cost = steps + gap * PENALTY_PER_METRE_OF_GAP;
    if (wallSide(layout, box) === 0) cost += OFF_WALL_PENALTY;
    if (cost < limit && limits.avoided?.some((other) => box.gapTo(other) < 0)) cost += AVOIDED_PENALTY;
    return cost < limit && mayStand(pose) ? cost : Infinity;
  };
}

/** Everything but walls and furniture that a route keeps out of. */
function obstaclesWithin({ house }: Layout, { rooms, closedDoorways = [], obstacles = [] }: RouteLimits): Box[] {
  const areas = [
    ...house.rooms.flatMap((room, index) => (!rooms || rooms.includes(index) ? [] : room.areas)),
    ...closedDoorways.map((doorway) => house.doorways[doorway]!.area),
  ];
  return [...areas.map((area) => Box.over(area, WALL_HEIGHT)), ...obstacles];
}

/**
 * The poses through which a load is carried from `start` to where it may stand at its destination, moving evenly from each
 * to the next. Undefined if there is no way. Carry uses this same function, so the two always agree.
 */
export function routeForLoad(
  layout: Layout,
  formation: Formation,
  start: LoadPose,
  destination: LoadDestination,
  limits: RouteLimits = {},
): LoadPose[] | undefined {
  const piece = "furniture" in destination ? layout.furniture[destination.furniture]! : undefined;
  // Nothing on the floor is beside a piece that hangs above it.
  if (piece && piece.bottom > formation.size[1]) return undefined;
  const added = obstaclesWithin(layout, limits);
  const obstacles = [...fixedObstacles(layout, formation), ...added];
  if (clearanceAt(formation, start, obstacles) < -MAX_START_OVERLAP) return undefined;
  const grid = new PoseGrid(layout, formation);
  grid.block(added);
  const canMove: CanMove = (from, to) => canSweep(formation, from, to, obstacles);
  const costOf = endCostAt(layout, formation, grid, destination, limits);
  for (const distance of JOIN_DISTANCES) {
    const starts = posesJoinedTo(grid, start, distance, canMove);
    for (let repairs = 0; repairs <= MAX_REPAIRS; repairs++) {
      const end = search(grid, starts, costOf);
      if (!end) break;
      const path = pathTo(end.visit, end.heading, start.yaw);
      const route = straighten(
        start,
        path.map(({ cell, heading }) => grid.poseAt(cell, heading)),
        canMove,
      );
      if (typeof route !== "number") return route;
      grid.free[path[route]!.cell]! &= ~(1 << path[route]!.heading);
    }
  }
  return undefined;
}
