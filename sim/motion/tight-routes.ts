// Ways past an obstacle for a walk that has stalled. They search the exact boxes, so they find gaps that the navmesh lacks.
import { Box } from "../house/box.js";
import type { ObstructedTerrain } from "../house/obstructed-terrain.js";
import { distanceBetween, norm, type Point } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS } from "../scenario/schema.js";
import { hasHold } from "../world/holds.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";
import { searchPath } from "./grid-search.js";

const SAMPLE_STEP = 0.1;
/** The gap between two agents' centres at which steering leaves them alone. */
const PASSING_DISTANCE = 2 * AGENT_RADIUS + 0.04;

function* pointsAlong(from: Point, corners: readonly Point[]): Generator<[point: Point, nextCorner: number]> {
  for (const [index, end] of corners.entries()) {
    const start = corners[index - 1] ?? from;
    const steps = Math.ceil(distanceBetween(start, end) / SAMPLE_STEP);
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      yield [[start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])], index];
    }
  }
}

/** A route that leaves the usual one before the first place where a body does not fit, and joins it again after. */
export function squeezePast(
  terrain: ObstructedTerrain,
  from: Point,
  to: Point,
  isOpen = (_: Point): boolean => true,
): Point[] | undefined {
  const corners = terrain.route(from, to);
  let isPast = false;
  for (const [point, nextCorner] of pointsAlong(from, corners)) {
    // No gap leads past a closed door, and searching for one is slow.
    if (terrain.isAtBarrier(point)) return isPast ? undefined : corners;
    const slid = terrain.solids.slideOut(point[0], point[1]);
    if (!slid || !isOpen(slid)) isPast = true;
    else if (isPast) {
      const trail = searchPath(terrain.solids, from, (each) => distanceBetween(each, slid) < SAMPLE_STEP, isOpen);
      return trail && [...trail, ...corners.slice(nextCorner)];
    }
  }
  return isPast ? undefined : corners;
}

/** A route round every other agent that has a hold on a control or a load. */
export function routePastHolders(world: World, agent: AgentState, goal: Point): Point[] | undefined {
  const holders = world.state.agents.filter((other) => other !== agent && hasHold(other));
  const terrain = world.obstacles.detourTerrainOf(agent);
  const here: Point = [agent.x, agent.z];
  const isOpen = ([x, z]: Point): boolean =>
    holders.every((other) => norm(other.x - x, other.z - z) >= PASSING_DISTANCE);
  const bodies = holders.map(({ x, z }) => new Box([x, 0, z], [2 * AGENT_RADIUS, AGENT_HEIGHT, 2 * AGENT_RADIUS]));
  return squeezePast(terrain, here, goal, isOpen) ?? terrain.clearRoute(here, goal, bodies);
}
