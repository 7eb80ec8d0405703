import type { Outcome } from "../events.js";
import { accessPoint, isHandledAtFace } from "../house/access.js";
import { REACH_MARGIN, sightPoint } from "../house/placement.js";
import { norm, type Point, type Vector } from "../math.js";
import { aimWalk, face, startWalk, type WalkStatus, walkOn } from "../motion/walking.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";
import { BLOCKED, done } from "./skill.js";

/** How near an agent walks to what it is going to handle. */
const WORKING_DISTANCE = 0.7;

/** The reach in metres for changing a thing's state, which is shorter than the reach for picking it up. */
export const WORKING_REACH = 1.5;

/** The point over an object that the agent aims at, from where the agent believes the object to be. */
export function believedSightPoint(world: World, agent: AgentState, index: number): Vector {
  const { position, within } = agent.knowledge.sightings[index]!;
  if (within !== undefined) return accessPoint(world.layout, world.furnitureIndex(within));
  return sightPoint(position[0], position[1] + world.scenario.objects[index]!.size[1] / 2, position[2]);
}

function setOutFor(world: World, agent: AgentState, target: Vector, reach: number): boolean {
  const vantage = world.obstacles.believedTerrainOf(agent).vantagePoint(target, reach);
  if (!vantage) return false;
  const gap = norm(vantage[0] - target[0], vantage[1] - target[2]);
  startWalk(world, agent, vantage, Math.max(0, WORKING_DISTANCE - gap));
  aimWalk(agent, target, reach);
  return true;
}

/** Starts a walk towards a point. Returns false if there is nowhere to stand within reach of it. */
export function startApproach(
  world: World,
  agent: AgentState,
  target: Vector,
  reach = world.scenario.senses.reach,
): boolean {
  return setOutFor(world, agent, target, reach - REACH_MARGIN);
}

/** How far from a piece's access point an agent with this reach may stand. */
function reachOfFurniture({ layout }: World, index: number, reach: number): number {
  const { halfWidth, halfDepth } = layout.furniture[index]!;
  return reach - REACH_MARGIN + (isHandledAtFace(layout, index) ? 0 : Math.max(halfWidth, halfDepth));
}

/** A place where the agent may stand to handle a piece of furniture. */
export function vantageOfFurniture(world: World, agent: AgentState, index: number, reach: number): Point | undefined {
  const terrain = world.obstacles.believedTerrainOf(agent);
  return terrain.vantagePoint(accessPoint(world.layout, index), reachOfFurniture(world, index, reach));
}

export function startApproachingFurniture(world: World, agent: AgentState, index: number): boolean {
  const reach = reachOfFurniture(world, index, world.scenario.senses.reach);
  return setOutFor(world, agent, accessPoint(world.layout, index), reach);
}

/** The point of a piece at which the agent would handle it from where it stands. */
function touchPoint({ layout }: World, agent: AgentState, index: number, fromAbove: boolean): Vector {
  if (!fromAbove && isHandledAtFace(layout, index)) return accessPoint(layout, index);
  const box = layout.furniture[index]!;
  const { 0: x, 1: z } = box.nearestPoint(agent.x, agent.z);
  return sightPoint(x, box.top, z);
}

/** Whether the agent can reach a piece of furniture. With `fromAbove` it must reach the top, even if the piece has doors. */
export function canTouchFurniture(
  world: World,
  agent: AgentState,
  index: number,
  reach: number,
  fromAbove = false,
): boolean {
  const nearest = touchPoint(world, agent, index, fromAbove);
  if (isWithin(world, agent, nearest, reach)) return true;
  // A chair can hide a table's near edge. Navigate aims for a view of the table's middle, so accept that view too.
  const isNear = norm(nearest[0] - agent.x, nearest[2] - agent.z) <= reach;
  const { layout } = world;
  return isNear && !isHandledAtFace(layout, index) && isWithin(world, agent, accessPoint(layout, index), Infinity);
}

export function isWithin(world: World, agent: AgentState, target: Vector, distance: number): boolean {
  const { 0: x, 1: y, 2: z } = target;
  return norm(x - agent.x, z - agent.z) <= distance && world.obstacles.rays.inLineOfSight(agent.x, agent.z, x, y, z);
}

/** One tick of walking to a target. It arrives at WORKING_DISTANCE, or anywhere within reach if it cannot get nearer. */
export function approach(world: World, agent: AgentState, target: Vector): WalkStatus {
  const walk = agent.walk!;
  const reach = Math.min(world.scenario.senses.reach, WORKING_REACH);
  const enough = walk.lostTicks > 0 || walk.insists ? reach - REACH_MARGIN : WORKING_DISTANCE;
  if (isWithin(world, agent, target, enough)) return "arrived";
  const status = walkOn(world, agent);
  if (status !== "arrived" || walk.insists || isWithin(world, agent, target, reach)) return status;
  walk.insists = true;
  return "walking";
}

export function approachFurniture(world: World, agent: AgentState, index: number): WalkStatus {
  return approach(world, agent, touchPoint(world, agent, index, false));
}

/** The end of a walk: a point to face, and the feedback once the agent does. */
export interface Halt {
  readonly facing: Point;
  readonly feedback: string;
}

export function advanceToHalt(world: World, agent: AgentState, { facing, feedback }: Halt): Outcome | undefined {
  if (agent.walk) {
    const status = walkOn(world, agent);
    if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
    agent.walk = null;
  }
  return face(world, agent, facing[0], facing[1]) ? done(feedback) : undefined;
}
