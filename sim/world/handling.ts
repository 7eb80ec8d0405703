// The only ways in which an object changes hands or a thing changes state.
import { InvalidDocument, quote } from "../errors.js";
import { Box } from "../house/box.js";
import { isFree } from "../house/placement.js";
import { HIGHEST_SURFACE } from "../house/spots.js";
import { cos, distanceBetween, norm, type Point, sin, type Vector, yawRotation } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import { isInDropOff } from "./drop-off.js";
import { HAND_HEIGHT } from "./pose.js";
import { spacesFor } from "./spaces.js";
import { type AgentState, isLoose, NONE, type ObjectState, type ThingIndex } from "./state.js";
import type { World } from "./world.js";

const CLEARANCE = 0.05;
const RELEASE_HEIGHT = 0.005;
const SURFACE_PITCH = 0.25;
const TURNS_TRIED = [0, 45, -45, 90, -90, 135, -135, 180];

function takeOut(world: World, object: ObjectState): void {
  const container = world.outermost(object);
  container.contents.splice(container.contents.indexOf(object.index), 1);
  object.container = NONE;
  world.touch(container);
}

export function pickUp(world: World, agent: AgentState, object: ObjectState): void {
  const hand = agent.hands.indexOf(NONE);
  agent.hands[hand] = object.index;
  object.holder = agent.index;
  if (object.container !== NONE) takeOut(world, object);
  else if (object.within === NONE) world.physics.lift(object);
  object.within = NONE;
  world.touch(object);
  world.emit({ type: "pick_up", agent: world.agentName(agent), object: world.objectName(object), hand });
}

function letGo(agent: AgentState, object: ObjectState): void {
  agent.hands[agent.hands.indexOf(object.index)] = NONE;
  object.holder = NONE;
}

/** Moves an object from the agent's hand into a free hand of a partner. */
export function handOver(world: World, agent: AgentState, object: ObjectState, partner: AgentState): void {
  const hand = partner.hands.indexOf(NONE);
  letGo(agent, object);
  partner.hands[hand] = object.index;
  object.holder = partner.index;
  world.touch(object);
  const [from, to] = [world.agentName(agent), world.agentName(partner)];
  world.emit({ type: "give", agent: from, object: world.objectName(object), to, hand });
}

export function putIn(world: World, agent: AgentState, object: ObjectState, container: ObjectState): void {
  letGo(agent, object);
  object.container = container.index;
  container.contents.push(object.index);
  world.touch(container);
  world.emit({
    type: "put_in",
    agent: world.agentName(agent),
    object: world.objectName(object),
    container: world.objectName(container),
  });
}

/** Points on a piece of furniture over which an object of this radius fits, nearest to the agent first. */
function pointsOver(surface: Box, radius: number, agent: Point): Point[] {
  const points: Point[] = [];
  const [width, depth] = [surface.halfWidth - radius - CLEARANCE, surface.halfDepth - radius - CLEARANCE];
  for (let across = -width; across <= width; across += SURFACE_PITCH) {
    for (let ahead = -depth; ahead <= depth; ahead += SURFACE_PITCH) points.push(surface.pointAt(across, ahead));
  }
  return points.sort((a, b) => distanceBetween(a, agent) - distanceBetween(b, agent));
}

/** Where to release an object: over the drop-off's `surface` if it has room, else over open floor, else where the agent stands. */
function releasePosition(world: World, agent: AgentState, object: ObjectState, surface: Box | undefined): Vector {
  const { size } = world.scenario.objects[object.index]!;
  const radius = norm(size[0], size[2]) / 2;
  const height = RELEASE_HEIGHT + size[1] / 2;
  const here: Point = [agent.x, agent.z];
  const fits = ([x, z]: Point, level: number): boolean =>
    distanceBetween([x, z], here) <= world.scenario.senses.reach &&
    world.state.objects.every(
      (other) => !isLoose(other) || norm(other.position[0] - x, other.position[2] - z) > other.radius + radius,
    ) &&
    world.state.agents.every((other) => norm(other.x - x, other.z - z) > AGENT_RADIUS + radius) &&
    world.obstacles.doors.every(({ box }) => box.distanceTo(x, z) > radius) &&
    isFree(world.layout, new Box([x, level, z], [size[0], HAND_HEIGHT, size[2]], agent.heading)) &&
    world.obstacles.rays.inLineOfSight(agent.x, agent.z, x, level + CLEARANCE, z);

  if (surface && surface.top <= HIGHEST_SURFACE) {
    const point = pointsOver(surface, radius, here).find(
      (candidate) => isInDropOff(world, candidate[0], candidate[1]) && fits(candidate, surface.top),
    );
    if (point) return [point[0], surface.top + height, point[1]];
  }
  const arm = AGENT_RADIUS + radius + 2 * CLEARANCE;
  const around = TURNS_TRIED.map(
    (turn): Point => [agent.x + arm * sin(agent.heading + turn), agent.z + arm * cos(agent.heading + turn)],
  );
  const clear = around.find((candidate) => fits(candidate, 0));
  const [x, z] = clear ?? here;
  return [x, clear ? height : Math.max(HAND_HEIGHT, height), z];
}

function letFall(world: World, agent: AgentState, object: ObjectState, position: Vector, yaw: number): void {
  letGo(agent, object);
  world.moveObject(object, position, yawRotation(yaw));
  world.physics.disturb(object);
  world.emit({ type: "put_down", agent: world.agentName(agent), object: world.objectName(object) });
}

/** Lets go of an object just over a surface, wherever there is room near the agent. It falls and settles from there. */
export function putDown(world: World, agent: AgentState, object: ObjectState, surface?: Box): void {
  letFall(world, agent, object, releasePosition(world, agent, object, surface), agent.heading);
}

/** Releases an object just over a space that the caller has chosen. */
export function setDown(world: World, agent: AgentState, object: ObjectState, { x, z, top, bottom, yaw }: Box): void {
  letFall(world, agent, object, [x, (top + bottom) / 2 + RELEASE_HEIGHT, z], yaw);
}

function putOnShelf(world: World, object: ObjectState, furniture: number, { x, z, top, bottom, yaw }: Box): void {
  object.within = furniture;
  world.moveObject(object, [x, (top + bottom) / 2, z], yawRotation(yaw));
}

export function shelve(world: World, agent: AgentState, object: ObjectState, furniture: number, space: Box): void {
  letGo(agent, object);
  putOnShelf(world, object, furniture, space);
  const within = world.furnitureName(furniture)!;
  world.emit({ type: "put_down", agent: world.agentName(agent), object: world.objectName(object), within });
}

export function shelveAtStart(world: World): void {
  const taken: Box[] = [];
  world.scenario.objects.forEach(({ name, within, position, size }, index) => {
    if (within === undefined) return;
    const furniture = world.furnitureIndex(within);
    const [space] = spacesFor(world, { site: { kind: "within", furniture }, size, near: position, taken });
    if (!space) {
      const message = `There is no room for ${quote(name)} within ${quote(within)}. Start it somewhere else.`;
      throw new InvalidDocument([{ path: ["objects", index, "within"], message }]);
    }
    taken.push(space);
    putOnShelf(world, world.state.objects[index]!, furniture, space);
  });
}

export function setState(world: World, agent: AgentState, thing: ThingIndex, state: string, value: boolean): void {
  const { objects, furnitureStates } = world.state;
  const before = "object" in thing ? objects[thing.object]!.states : furnitureStates[thing.furniture]!;
  if (before[state] === value) return;
  const states = { ...before, [state]: value };
  if ("object" in thing) {
    objects[thing.object]!.states = states;
    world.touch(objects[thing.object]!);
  } else {
    furnitureStates[thing.furniture] = states;
    world.state.mustJudge = true;
  }
  const name = "object" in thing ? world.objectName(objects[thing.object]!) : world.furnitureName(thing.furniture)!;
  world.emit({ type: "state", agent: world.agentName(agent), thing: name, state, value });
}
