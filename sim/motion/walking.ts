import { usesLaterWalking } from "../cooperation.js";
import { lengthOf } from "../house/detours.js";
import { ObstructedTerrain } from "../house/obstructed-terrain.js";
import { distanceBetween, headingOf, norm, type Point, type Vector } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import { hasHold } from "../world/holds.js";
import { type AgentState, NONE, type Walk } from "../world/state.js";
import type { World } from "../world/world.js";
import { stopsAtDoor } from "./doors.js";
import { blockerOf, isBeingLetThrough, settleRightOfWay } from "./giving-way.js";
import { searchPath } from "./grid-search.js";
import { clearRun, type Obstacle, obstaclesNear, steer } from "./steering.js";
import { stride, turnTowards } from "./stride.js";
import { routePastHolders, squeezePast } from "./tight-routes.js";

/** An agent turns on the spot until it faces its way to within this many degrees. */
const FACING_TOLERANCE = 15;
const AT_CORNER = 0.05;
/** After this many ticks without getting nearer, an agent replans, pushes objects aside or asks for the way. */
const MAX_STALLED_TICKS = 12;
/** The limit while going round an object on the floor, when progress takes longer to show. */
const MAX_DETOUR_TICKS = 30;
const MAX_LOST_TICKS = 300;
/** In metres: a gap beside a load that an agent may have stalled in. */
const TIGHT_GAP = 2 * AGENT_RADIUS + 0.06;
const MAX_SKIPPED_CORNERS = 3;
const PUSH_TICKS = 20;
/** To cruise is to walk straight on without steering. This is the longest such stretch, in metres. */
const MAX_CRUISE_DISTANCE = 0.4;
const ALIGNED = 1e-6;
const NEARBY_AGENT_DISTANCE = 1;

export type WalkStatus = "walking" | "arrived" | "blocked";

function setRoute(world: World, agent: AgentState, walk: Walk, corners: readonly Point[]): void {
  // The navmesh may put a waypoint up to a cell too near a box, where a body cannot go, so move each one clear.
  const { solids } = world.obstacles.believedTerrainOf(agent);
  walk.corners = corners.map((corner) => solids.slideOut(corner[0], corner[1]) ?? corner);
  if (walk.corners.length === 0) walk.corners = [[agent.x, agent.z]];
  walk.beyond = lengthOf(walk.corners);
  walk.cruiseTicks = 0;
  walk.leastLeft = Infinity;
  walk.stalledTicks = 0;
}

/** Plans the walk from where the agent stands. If an obstacle is on its goal, the walk is for a point beside that. */
function plan(world: World, agent: AgentState, walk: Walk): void {
  const terrain = world.obstacles.believedTerrainOf(agent);
  if (walk.aim) walk.goal = terrain.vantagePoint(walk.aim.target, walk.aim.reach) ?? walk.goal;
  if (terrain instanceof ObstructedTerrain) walk.goal = terrain.goalNear(walk.goal);
  const corners = terrain.route([agent.x, agent.z], walk.goal);
  walk.hasNoRoute = corners.length === 0 && agent.knowledge.map !== undefined;
  setRoute(world, agent, walk, corners);
}

/** Sets out for a point where an agent can stand. */
export function startWalk(world: World, agent: AgentState, goal: Point, stopShort = 0): void {
  agent.walk = {
    goal,
    corners: [],
    beyond: 0,
    stopShort,
    insists: false,
    leastLeft: 0,
    stalledTicks: 0,
    lostTicks: 0,
    side: 0,
    pushUntil: 0,
    cruiseTicks: 0,
    stepX: 0,
    stepZ: 0,
    closedDoor: NONE,
    aim: undefined,
    hasNoRoute: false,
  };
  plan(world, agent, agent.walk);
}

/** Says that the walk's goal is a place from which to see a target. An agent that is still mapping may find a better one. */
export function aimWalk({ walk, knowledge }: AgentState, target: Vector, reach: number): void {
  if (knowledge.map) walk!.aim = { target, reach };
}

/** Replans a walk. A swerve may have left the navmesh, so the route first leads back onto it. */
function recover(world: World, agent: AgentState, walk: Walk): void {
  if (agent.knowledge.map) plan(world, agent, walk);
  if (walk.hasNoRoute) return;
  const terrain = world.obstacles.believedTerrainOf(agent);
  const { solids, navmesh } = terrain;
  const isOnMesh = (point: Point): boolean => {
    const nearest = navmesh.nearest(point, AT_CORNER);
    return nearest !== undefined && distanceBetween(point, nearest) < AT_CORNER;
  };
  const here: Point = [agent.x, agent.z];
  const back = searchPath(solids, here, isOnMesh, () => true) ?? [];
  const start = back.at(-1) ?? here;
  if (!(terrain instanceof ObstructedTerrain)) {
    setRoute(world, agent, walk, [...back, ...navmesh.path(start, walk.goal).slice(1)]);
    return;
  }
  walk.goal = terrain.goalNear(walk.goal);
  // A route that counts as clear may still lead into a gap between a load and furniture that is too narrow.
  // One that is only just too narrow looks passable even to the exact search, so after several stalls it avoids all tight ones.
  const isRoomy = (point: Point): boolean => !terrain.isInGap(point, TIGHT_GAP);
  const wide = walk.lostTicks > MAX_DETOUR_TICKS ? squeezePast(terrain, start, walk.goal, isRoomy) : undefined;
  const onward = wide ?? squeezePast(terrain, start, walk.goal);
  setRoute(world, agent, walk, [...back, ...(onward ?? terrain.route(start, walk.goal))]);
}

function passCorner(walk: Walk): void {
  walk.corners.shift();
  walk.beyond = lengthOf(walk.corners);
}

/**
 * If the agent in a stalled walk's way has a hold on a control or a load, looks for another way past. Says whether that
 * agent may stay where it is.
 */
function spareHolder(world: World, agent: AgentState, walk: Walk): boolean {
  const blocker = world.state.agents.some(hasHold) ? blockerOf(world, agent) : undefined;
  if (!blocker || !hasHold(blocker) || walk.lostTicks > MAX_LOST_TICKS / 2) return false;
  const detour = routePastHolders(world, agent, walk.goal);
  if (detour) setRoute(world, agent, walk, detour);
  // After its first stall a walk may end anywhere within reach of its target, and then nobody needs to move.
  return detour !== undefined || walk.lostTicks <= MAX_DETOUR_TICKS;
}

function unstick(world: World, agent: AgentState, walk: Walk): void {
  walk.lostTicks += walk.stalledTicks;
  // Swerving round a small object can lead into the same corner again and again, so each stall makes the push longer.
  // Released tasks must play without this rule.
  walk.pushUntil = world.state.tick + PUSH_TICKS + (usesLaterWalking(world.scenario) ? walk.lostTicks : 0);
  recover(world, agent, walk);
  if (!spareHolder(world, agent, walk)) settleRightOfWay(world, agent);
}

/** Takes one step around nearby obstacles. If there is no room, the agent pushes through the objects among them. */
function stepAmong(
  world: World,
  agent: AgentState,
  walk: Walk,
  near: Obstacle[],
  straight: Point,
  distance: number,
): void {
  const { walkSpeed } = world.scenario.costs;
  const length = Math.max(walkSpeed, Math.min(distance, distance + walk.beyond - walk.stopShort));
  let direction = steer(world, agent, walk, near, straight, length);
  if (!direction) {
    direction = steer(world, agent, walk, obstaclesNear(world, agent, false), straight, length);
    if (direction) walk.pushUntil = world.state.tick + PUSH_TICKS;
  }
  const step = Math.min(walkSpeed, distance);
  if (direction) stride(world, agent, direction[0] * step, direction[1] * step);
  // After a swerve, skip waypoints if a later one is in a straight line: the next may now be needless or unreachable.
  for (let corner = Math.min(MAX_SKIPPED_CORNERS, walk.corners.length - 1); corner > 0 && walk.side !== 0; corner--) {
    if (!world.obstacles.believedTerrainOf(agent).canWalkStraight([agent.x, agent.z], walk.corners[corner]!)) continue;
    walk.corners.splice(0, corner - 1);
    passCorner(walk);
    return;
  }
}

/** Whether something stands on the very point that the walk is for, and the agent has come up to it. */
function isGoalTaken(
  agent: AgentState,
  { corners, stopShort, insists, goal }: Walk,
  near: readonly Obstacle[],
): boolean {
  if (corners.length > 1 || stopShort > 0 || insists) return false;
  return near.some(
    ({ x, z, radius }) =>
      norm(x - agent.x, z - agent.z) < radius + AGENT_RADIUS && norm(x - goal[0], z - goal[1]) < radius,
  );
}

/** Lets the next few ticks skip steering, if the agent faces along a stretch that is clear. */
function tryCruising(world: World, agent: AgentState, walk: Walk, dirX: number, dirZ: number, distance: number): void {
  const { walkSpeed } = world.scenario.costs;
  const ticks = Math.floor(
    clearRun(world, agent, dirX, dirZ, Math.min(MAX_CRUISE_DISTANCE, distance - AT_CORNER)) / walkSpeed,
  );
  const length = ticks * walkSpeed;
  const { solids } = world.obstacles.terrainOf(agent);
  if (ticks < 2 || !solids.hasRoomAlong(agent.x, agent.z, dirX * length, dirZ * length)) return;
  walk.cruiseTicks = ticks;
  walk.stepX = dirX * walkSpeed;
  walk.stepZ = dirZ * walkSpeed;
}

/** Whether another agent is near enough to be steered round, or to be giving way. */
function isNearOtherAgent(world: World, agent: AgentState): boolean {
  const { agents } = world.state;
  for (let i = 0; i < agents.length; i++) {
    const { x, z } = agents[i]!;
    if (
      i !== agent.index &&
      Math.abs(x - agent.x) < NEARBY_AGENT_DISTANCE &&
      Math.abs(z - agent.z) < NEARBY_AGENT_DISTANCE
    )
      return true;
  }
  return false;
}

/** One tick of the walk that startWalk began. */
export function walkOn(world: World, agent: AgentState): WalkStatus {
  const walk = agent.walk!;
  if (walk.cruiseTicks > 0 && !agent.givingWay && !isNearOtherAgent(world, agent)) {
    walk.cruiseTicks--;
    agent.x += walk.stepX;
    agent.z += walk.stepZ;
    return "walking";
  }
  walk.cruiseTicks = 0;
  return steerOneTick(world, agent, walk);
}

function isDetouring(world: World, agent: AgentState, walk: Walk): boolean {
  return walk.side !== 0 && walk.lostTicks === 0 && !isNearOtherAgent(world, agent);
}

function steerOneTick(world: World, agent: AgentState, walk: Walk): WalkStatus {
  if (walk.lostTicks > MAX_LOST_TICKS) return "blocked";
  if (agent.givingWay || isBeingLetThrough(world, agent)) return "walking";
  if (walk.corners.length === 0) plan(world, agent, walk);
  if (walk.hasNoRoute) return "blocked";
  if (world.obstacles.doors.length > 0 && stopsAtDoor(world, agent, walk)) return "blocked";

  const { corners } = walk;
  while (norm(corners[0]![0] - agent.x, corners[0]![1] - agent.z) < AT_CORNER) {
    if (corners.length === 1) return "arrived";
    passCorner(walk);
  }
  const dx = corners[0]![0] - agent.x;
  const dz = corners[0]![1] - agent.z;
  const near = obstaclesNear(world, agent, world.state.tick >= walk.pushUntil);
  if (near.length > 0 && isGoalTaken(agent, walk, near)) return "arrived";
  const turn = turnTowards(world, agent, headingOf(dx, dz));
  if (turn > FACING_TOLERANCE) return "walking";

  const distance = norm(dx, dz);
  const left = distance + walk.beyond;
  const step = Math.min(world.scenario.costs.walkSpeed, distance);
  if (near.length > 0) {
    stepAmong(world, agent, walk, near, [dx / distance, dz / distance], distance);
  } else {
    walk.side = 0;
    stride(world, agent, (dx / distance) * step, (dz / distance) * step);
  }
  if (walk.side === 0 && turn < ALIGNED) tryCruising(world, agent, walk, dx / distance, dz / distance, distance - step);
  if (left < walk.leastLeft - step / 2) {
    walk.leastLeft = left;
    walk.stalledTicks = 0;
  } else if (++walk.stalledTicks >= (isDetouring(world, agent, walk) ? MAX_DETOUR_TICKS : MAX_STALLED_TICKS)) {
    unstick(world, agent, walk);
  }
  return "walking";
}

/** One tick of turning to face a point. Says whether the agent now faces it. */
export function face(world: World, agent: AgentState, x: number, z: number): boolean {
  if (norm(x - agent.x, z - agent.z) < AT_CORNER) return true;
  return turnTowards(world, agent, headingOf(x - agent.x, z - agent.z)) <= FACING_TOLERANCE;
}
