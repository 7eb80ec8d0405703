import { distanceBetween, minBy, norm, type Point } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import type { AgentState, Walk } from "../world/state.js";
import type { World } from "../world/world.js";
import { floodTo } from "./flood.js";
import { isBeingLetThrough, settleRightOfWay } from "./giving-way.js";
import { type Obstacle, obstaclesNear, steer } from "./steering.js";
import { stride, turnTowards } from "./stride.js";

/** An agent turns on the spot until it faces its way to within this many degrees. */
const FACING = 15;
const AT_CORNER = 0.05;
/** Ticks without getting nearer, after which an agent tries something else. */
const PATIENCE = 12;
const MOST_LOST_TICKS = 300;
const PUSH_TICKS = 20;
/** Another agent this near may be the reason for a stall. */
const CROWDED = 2 * AGENT_RADIUS + 0.5;

export type WalkStatus = "walking" | "arrived" | "blocked";

function setRoute(world: World, agent: AgentState, walk: Walk, corners: readonly Point[]): void {
  // The navmesh cuts corners by up to a cell, and a body could never quite reach those.
  walk.corners = corners.map((corner) => world.layout.solids.slideOut(corner[0], corner[1]) ?? corner);
  if (walk.corners.length === 0) walk.corners = [[agent.x, agent.z]];
  walk.leastLeft = Infinity;
  walk.stalledTicks = 0;
}

/** Sets out for a point where an agent can stand. */
export function startWalk(world: World, agent: AgentState, goal: Point, stopShort = 0): void {
  agent.walk = { goal, corners: [], stopShort, leastLeft: 0, stalledTicks: 0, lostTicks: 0, side: 0, pushUntil: 0 };
  setRoute(world, agent, agent.walk, world.layout.route([agent.x, agent.z], goal));
}

/** Plans again from a place that a swerve may have reached and the navmesh does not cover. */
function recover(world: World, agent: AgentState, walk: Walk): void {
  const { solids, navmesh } = world.layout;
  const isOnMesh = (point: Point): boolean => {
    const nearest = navmesh.nearest(point, AT_CORNER);
    return nearest !== undefined && distanceBetween(point, nearest) < AT_CORNER;
  };
  const here: Point = [agent.x, agent.z];
  const back = floodTo(solids, here, isOnMesh, () => true) ?? [];
  setRoute(world, agent, walk, [...back, ...navmesh.path(back.at(-1) ?? here, walk.goal).slice(1)]);
}

function lengthLeft(agent: AgentState, { corners }: Walk): number {
  let length = norm(corners[0]![0] - agent.x, corners[0]![1] - agent.z);
  for (let i = 1; i < corners.length; i++) length += distanceBetween(corners[i - 1]!, corners[i]!);
  return length;
}

function unstick(world: World, agent: AgentState, walk: Walk): void {
  const [cornerX, cornerZ] = walk.corners[0]!;
  const blocker = minBy(world.state.agents, (other) => {
    const [dx, dz] = [other.x - agent.x, other.z - agent.z];
    const isAhead = dx * (cornerX - agent.x) + dz * (cornerZ - agent.z) > 0;
    return isAhead && norm(dx, dz) < CROWDED ? norm(dx, dz) : Infinity;
  });
  walk.lostTicks += walk.stalledTicks;
  walk.pushUntil = world.state.tick + PUSH_TICKS;
  recover(world, agent, walk);
  if (blocker) settleRightOfWay(world, agent, blocker);
}

/** The direction of this tick's step: round things where there is room, and through them where there is none. */
function chooseDirection(
  world: World,
  agent: AgentState,
  walk: Walk,
  near: Obstacle[],
  left: number,
): Point | undefined {
  const [cornerX, cornerZ] = walk.corners[0]!;
  const distance = norm(cornerX - agent.x, cornerZ - agent.z);
  const straight: Point = [(cornerX - agent.x) / distance, (cornerZ - agent.z) / distance];
  const length = Math.max(world.scenario.costs.walkSpeed, Math.min(distance, left - walk.stopShort));
  const direction = steer(world, agent, walk, near, straight, length);
  if (direction) return direction;
  const amongAgents = steer(world, agent, walk, obstaclesNear(world, agent, false), straight, length);
  if (amongAgents) walk.pushUntil = world.state.tick + PUSH_TICKS;
  return amongAgents;
}

/** One tick of the walk that startWalk began. */
export function walkOn(world: World, agent: AgentState): WalkStatus {
  const walk = agent.walk!;
  if (walk.lostTicks > MOST_LOST_TICKS) return "blocked";
  if (agent.givingWay || isBeingLetThrough(world, agent)) return "walking";
  if (walk.corners.length === 0) setRoute(world, agent, walk, world.layout.route([agent.x, agent.z], walk.goal));

  const { corners } = walk;
  // A swerve can make the next corner needless, or impossible to reach.
  const canCut =
    walk.side !== 0 && corners.length > 1 && world.layout.solids.canWalkStraight([agent.x, agent.z], corners[1]!);
  if (canCut) corners.shift();
  while (norm(corners[0]![0] - agent.x, corners[0]![1] - agent.z) < AT_CORNER) {
    if (corners.length === 1) return "arrived";
    corners.shift();
  }
  const dx = corners[0]![0] - agent.x;
  const dz = corners[0]![1] - agent.z;
  const distance = norm(dx, dz);
  const near = obstaclesNear(world, agent, world.state.tick >= walk.pushUntil);
  const isGoalTaken = ({ x, z, radius }: Obstacle): boolean =>
    norm(x - agent.x, z - agent.z) < radius + AGENT_RADIUS && norm(x - walk.goal[0], z - walk.goal[1]) < radius;
  if (corners.length === 1 && walk.stopShort === 0 && near.some(isGoalTaken)) return "arrived";
  if (turnTowards(world, agent, dx, dz) > FACING) return "walking";

  const left = lengthLeft(agent, walk);
  const step = Math.min(world.scenario.costs.walkSpeed, distance);
  if (near.length === 0) {
    walk.side = 0;
    stride(world, agent, (dx / distance) * step, (dz / distance) * step);
  } else {
    const direction = chooseDirection(world, agent, walk, near, left);
    if (direction) stride(world, agent, direction[0] * step, direction[1] * step);
  }
  if (left < walk.leastLeft - step / 2) {
    walk.leastLeft = left;
    walk.stalledTicks = 0;
  } else if (++walk.stalledTicks >= PATIENCE) {
    unstick(world, agent, walk);
  }
  return "walking";
}

/** One tick of turning to face a point. Says whether the agent now faces it. */
export function face(world: World, agent: AgentState, x: number, z: number): boolean {
  if (norm(x - agent.x, z - agent.z) < AT_CORNER) return true;
  return turnTowards(world, agent, x - agent.x, z - agent.z) <= FACING;
}
