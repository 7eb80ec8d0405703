import { cos, norm, type Point, sin } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import { type AgentState, NONE, type Walk } from "../world/state.js";
import type { World } from "../world/world.js";

const LOOK_AHEAD = 0.45;
const LOOK_CLOSE = 0.12;
/** The gap in metres that an agent keeps between its body and what it passes. */
const PASSING_GAP = 0.03;
const SWERVES = [20, 40, 60, 80, 100].map((angle) => ({ sin: sin(angle), cos: cos(angle) }));

/** A circle that an agent's centre should stay out of. */
export interface Obstacle {
  readonly x: number;
  readonly z: number;
  readonly radius: number;
}

function isWithinSteps(agent: AgentState, x: number, z: number, size: number): boolean {
  const span = size + AGENT_RADIUS + PASSING_GAP + LOOK_AHEAD;
  return Math.abs(x - agent.x) < span && Math.abs(z - agent.z) < span;
}

/** Other agents and, unless the agent is pushing through them, things on the floor, within a few steps. */
export function obstaclesNear(world: World, agent: AgentState, withObjects: boolean): Obstacle[] {
  const found: Obstacle[] = [];
  const { agents } = world.state;
  for (let i = 0; i < agents.length; i++) {
    const { x, z } = agents[i]!;
    if (i === agent.index || !isWithinSteps(agent, x, z, AGENT_RADIUS)) continue;
    found.push({ x, z, radius: 2 * AGENT_RADIUS + PASSING_GAP });
  }
  if (!withObjects) return found;
  const around = world.objectsAround(agent);
  for (let i = 0; i < around.length; i++) {
    const { support, position, radius } = around[i]!;
    if (support !== NONE || !isWithinSteps(agent, position[0], position[2], radius)) continue;
    found.push({ x: position[0], z: position[2], radius: radius + AGENT_RADIUS + PASSING_GAP });
  }
  return found;
}

/** How far the agent can go in a direction before anything on the floor calls for steering. At most `limit`. */
export function clearRun(world: World, agent: AgentState, dirX: number, dirZ: number, limit: number): number {
  let run = limit;
  const around = world.objectsAround(agent);
  for (let i = 0; i < around.length; i++) {
    const { support, position, radius } = around[i]!;
    const dx = position[0] - agent.x;
    const dz = position[2] - agent.z;
    const ahead = dx * dirX + dz * dirZ;
    const clearance = radius + AGENT_RADIUS + PASSING_GAP;
    if (support === NONE && ahead > 0 && Math.abs(dx * dirZ - dz * dirX) < clearance) {
      run = Math.min(run, ahead - clearance - LOOK_AHEAD);
    }
  }
  return run;
}

function firstBlocker(
  obstacles: readonly Obstacle[],
  agent: AgentState,
  dirX: number,
  dirZ: number,
  length: number,
): Obstacle | undefined {
  for (let i = 0; i < obstacles.length; i++) {
    const { x, z, radius } = obstacles[i]!;
    const along = (x - agent.x) * dirX + (z - agent.z) * dirZ;
    if (along <= 0) continue;
    const nearest = Math.min(along, length);
    if (norm(agent.x + nearest * dirX - x, agent.z + nearest * dirZ - z) < radius) return obstacles[i];
  }
  return undefined;
}

/**
 * The direction nearest to (dirX, dirZ) that is free for the next `length` metres, keeping to the side that the walk
 * has already chosen. Undefined when there is no room to pass.
 */
export function steer(
  world: World,
  agent: AgentState,
  walk: Walk,
  obstacles: readonly Obstacle[],
  { 0: dirX, 1: dirZ }: Point,
  length: number,
): Point | undefined {
  const ahead = Math.min(length, LOOK_AHEAD);
  const blocker = firstBlocker(obstacles, agent, dirX, dirZ, ahead);
  if (!blocker) {
    walk.side = 0;
    return [dirX, dirZ];
  }
  const offset = (blocker.x - agent.x) * dirZ - (blocker.z - agent.z) * dirX;
  const preferred = walk.side || (offset > 0 ? -1 : 1);
  const { solids } = world.obstacles.terrainOf(agent);
  // If no direction is clear for LOOK_AHEAD, try again with LOOK_CLOSE, unless this walk has already stalled.
  for (let pass = 0; pass < (walk.lostTicks === 0 ? 2 : 1); pass++) {
    const sight = pass === 0 ? LOOK_AHEAD : LOOK_CLOSE;
    const reach = Math.min(length, sight);
    for (let tried = 0, side = preferred; tried < 2; tried++, side = -side) {
      for (let i = 0; i < SWERVES.length; i++) {
        const swerve = SWERVES[i]!;
        const x = dirX * swerve.cos + side * dirZ * swerve.sin;
        const z = dirZ * swerve.cos - side * dirX * swerve.sin;
        if (firstBlocker(obstacles, agent, x, z, reach)) continue;
        if (!solids.hasRoomAt(agent.x + (x * sight) / 2, agent.z + (z * sight) / 2)) continue;
        walk.side = side;
        return [x, z];
      }
    }
  }
  return undefined;
}
