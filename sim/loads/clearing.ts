// Gets small objects and bystanders out of a load's way.
import { Box } from "../house/box.js";
import { norm, type Point } from "../math.js";
import { beginGivingWay, stopGivingWay } from "../motion/giving-way.js";
import { searchPath } from "../motion/grid-search.js";
import { AGENT_HEIGHT, AGENT_RADIUS } from "../scenario/schema.js";
import { boxOfLoad, isUnderWay } from "../world/loads.js";
import { boxAround, spacesFor } from "../world/spaces.js";
import { type AgentState, isLoose, type LiftedLoad, NONE, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";
import { boxAt, distanceToFormation, type Formation, poseBetween, travelBetween } from "./formation.js";

/** A route is tested against bystanders at poses this many metres apart. */
const SAMPLE_STEP = 0.2;
/** A bystander is asked to step aside once the load is this many samples away. */
const SAMPLES_AHEAD = 10;
/** The distances in metres from a route to a bystander's centre: in the way, clear of it, and left behind. */
const IN_THE_WAY = AGENT_RADIUS + 0.06;
const CLEAR = AGENT_RADIUS + 0.12;
const LEFT_BEHIND = 0.9;

/** The loose objects, other than loads, that are on no furniture. */
export function smallObjectsOnFloor(world: World): ObjectState[] {
  return world.state.objects.filter(
    (object) => isLoose(object) && object.support === NONE && !world.loads.includes(object),
  );
}

/**
 * Pushes the small objects that are within a load's footprint, between two heights, to the nearest free floor beside it.
 * They fall from there. Rapier is not used for the push, since a heavy body would squeeze them through a wall or the floor.
 */
export function pushObjectsAside(world: World, load: ObjectState, bottom: number, top: number): void {
  const { 0: x, 2: z } = load.position;
  const objects = smallObjectsOnFloor(world);
  for (const object of objects) {
    const { position, extent, rotation } = object;
    if (norm(position[0] - x, position[2] - z) > load.radius + object.radius) continue;
    const { size } = world.scenario.objects[load.index]!;
    const { yaw } = boxOfLoad(world, load);
    const space = new Box([x, bottom, z], [size[0], top - bottom, size[2]], yaw);
    if (!space.overlaps(boxAround(position, extent))) continue;
    const taken = [
      new Box([x, 0, z], size, yaw),
      ...world.obstacles.boxes(),
      ...world.obstacles.doors.map(({ box }) => box),
      ...world.state.agents.map(bodyOf),
      ...objects.filter((other) => other !== object).map((other) => boxAround(other.position, other.extent)),
    ];
    const [free] = spacesFor(world, {
      site: { kind: "floor", room: world.layout.plan.roomAt(position[0], position[2]), avoidsDoors: false },
      size: [2 * extent[0], position[1] + extent[1], 2 * extent[2]],
      near: position,
      taken,
    });
    world.physics.lift(object);
    if (free) world.moveObject(object, [free.x, position[1], free.z], rotation);
    world.physics.disturb(object);
  }
}

export const bodyOf = ({ x, z }: AgentState): Box =>
  new Box([x, 0, z], [2 * AGENT_RADIUS, AGENT_HEIGHT, 2 * AGENT_RADIUS]);

/** The load's box at even steps along the rest of its route. */
function boxesAlong(formation: Formation, { pose, route }: LiftedLoad): Box[] {
  return route.flatMap((to, index) => {
    const from = route[index - 1] ?? pose;
    const steps = Math.max(1, Math.ceil(travelBetween(formation, from, to) / SAMPLE_STEP));
    return Array.from({ length: steps }, (_, step) => boxAt(formation, poseBetween(from, to, (step + 1) / steps)));
  });
}

/** Asks each agent that the load is about to reach to step clear of its route, and lets those that it has passed go on. */
export function askBystandersAside(world: World, formation: Formation, lifted: LiftedLoad): void {
  const { agents, objects } = world.state;
  const bystanders = agents.filter((agent) => !isUnderWay(world, agent));
  if (bystanders.length === 0) return;
  const bearer = agents[objects[lifted.object]!.holder]!;
  const route = boxesAlong(formation, lifted);
  const next = route.slice(0, SAMPLES_AHEAD);
  const isNear = (boxes: readonly Box[], point: Point, distance: number): boolean =>
    boxes.some((box) => distanceToFormation(formation, box, point[0], point[1]) < distance);
  for (const agent of bystanders) {
    const here: Point = [agent.x, agent.z];
    const isAside = agent.givingWay?.to === bearer.index;
    if (isAside && agent.givingWay!.trail.length > 0) continue;
    if (isAside && !isNear(route, here, LEFT_BEHIND)) stopGivingWay(agent);
    if (!isNear(next, here, IN_THE_WAY)) continue;
    const terrain = world.obstacles.believedTerrainOf(agent);
    const pathClearOf = (boxes: readonly Box[], around: readonly AgentState[]): Point[] | undefined =>
      searchPath(
        terrain.solids,
        here,
        (point) => !isNear(boxes, point, CLEAR) && terrain.canStandAt(point),
        ([x, z]) =>
          around.every((other) => other === agent || norm(other.x - x, other.z - z) >= 2 * AGENT_RADIUS + 0.005),
      );
    // Other bystanders that hem this one in are asked to make room in their turn, when it walks into them.
    const bearers = agents.filter((other) => !bystanders.includes(other));
    const trail = pathClearOf(route, agents) ?? pathClearOf(route, bearers) ?? pathClearOf(next, bearers);
    if (trail) beginGivingWay(world, agent, bearer, trail);
  }
}
