import type { Outcome } from "../../events.js";
import { controlPoint } from "../../house/controls.js";
import { norm, type Vector } from "../../math.js";
import { startWalk, walkOn } from "../../motion/walking.js";
import { isTakeable } from "../../observation.js";
import { type AgentState, NONE } from "../../world/state.js";
import type { World } from "../../world/world.js";
import {
  advanceToHalt,
  approach,
  approachFurniture,
  believedSightPoint,
  type Halt,
  startApproach,
  startApproachingFurniture,
  WORKING_REACH,
} from "../approach.js";
import { furnitureBeyondBorder, startWalkToBorder } from "../borders.js";
import { floorNamed } from "../destination.js";
import { startWalkToDoor } from "../doors.js";
import { walkIntoUnseen } from "../frontiers.js";
import { isMentioned, mentionsOf, onceForFurniture } from "../relevance.js";
import { doorwaySideNamed, knownControls, knownDoors, knownRoom, knownRoomNames, middleOf } from "../rooms.js";
import {
  BLOCKED,
  done,
  knownFurnitureNames,
  knownObjectNames,
  noWayTo,
  type Skill,
  sortedNames,
  unknownThing,
} from "../skill.js";

/** Walking to a room ends this many metres from its middle. */
const ARRIVAL_DISTANCE = 1;

type NavigationTarget =
  Halt | { unseen: string } | ({ name: string } & ({ room: number } | { furniture: number } | { point: Vector }));

/** For a thing with nowhere to stand within reach of it: the walk to the nearest border, if it is beyond one. */
function towards(world: World, agent: AgentState, name: string, [x, , z]: Vector): Halt {
  const halt = startWalkToBorder(world, agent, [x, z], world.layout.plan.roomAt(x, z));
  if (!halt) throw noWayTo(name);
  return halt;
}

function setOut(world: World, agent: AgentState, name: string): NavigationTarget {
  const { house } = world.scenario;
  const room = knownRoom(world, agent, name) ?? floorNamed(world, agent, name);
  if (room !== undefined) {
    const middle = middleOf(world, agent, room);
    const halt = startWalkToBorder(world, agent, middle ?? world.layout.plan.centres[room]!, room);
    if (halt) return halt;
    if (!middle) throw noWayTo(name);
    startWalk(world, agent, middle);
    return { name, room };
  }
  const furniture = world.furnitureIndex(name);
  if (agent.knowledge.furniture[furniture]) {
    const { position } = house.furniture[furniture]!;
    const isOpenToIt = !furnitureBeyondBorder(world, agent, furniture, WORKING_REACH);
    return isOpenToIt && startApproachingFurniture(world, agent, furniture)
      ? { name, furniture }
      : towards(world, agent, name, position);
  }
  const object = world.objectIndex.get(name) ?? NONE;
  if (agent.knowledge.sightings[object]) {
    const point = believedSightPoint(world, agent, object);
    return startApproach(world, agent, point) ? { name, point } : towards(world, agent, name, point);
  }
  const side = doorwaySideNamed(world, agent, name);
  if (side) {
    startWalk(world, agent, side.point);
    return { unseen: name };
  }
  const [doors, controls] = [knownDoors(world, agent), knownControls(world, agent)];
  const door = doors.find((each) => each.name === name);
  if (door) return startWalkToDoor(world, agent, door);
  const control = controls.find((each) => each.name === name);
  if (control) {
    const point = controlPoint(world.layout.plan, control);
    return startApproach(world, agent, point) ? { name, point } : towards(world, agent, name, point);
  }
  throw unknownThing("room, furniture or object", name, [
    ...knownRoomNames(world, agent),
    ...[...doors, ...controls].map((known) => known.name),
    ...knownFurnitureNames(world, agent),
    ...knownObjectNames(agent),
  ]);
}

/** The furniture to list as options: faucets and pieces that the goal names, and other pieces that open if in the agent's room. */
const piecesToVisit = onceForFurniture((observation) => {
  const { names } = mentionsOf(observation);
  return observation.furniture
    .filter(({ name, opens, faucet }) => opens || faucet || names.has(name))
    .map(({ name, room, faucet }) => ({ name, onlyFrom: faucet || names.has(name) ? undefined : room }));
});

function isWellInside({ layout }: World, { x, z, walk }: AgentState, room: number): boolean {
  return norm(x - walk!.goal[0], z - walk!.goal[1]) <= ARRIVAL_DISTANCE && layout.plan.contains(room, x, z);
}

/** The walk to an unseen room ends just inside it. */
function advanceIntoUnseen(world: World, agent: AgentState, name: string): Outcome | undefined {
  const room = walkIntoUnseen(world, agent, name);
  if (typeof room !== "number") return room;
  const status = world.layout.plan.contains(room, agent.x, agent.z) ? "arrived" : walkOn(world, agent);
  if (status === "walking") return undefined;
  return status === "blocked" ? BLOCKED : done(`You are at ${world.roomName(room)}.`);
}

export const navigate: Skill<NavigationTarget> = {
  name: "Navigate",
  kind: "move",
  walks: true,
  words: { action: "walk to something", label: "Go to" },
  parameters: ["room, furniture or object"],
  description: "Walk into a room, or up to furniture or an object that you have seen.",
  start: (world, agent, [name]) => setOut(world, agent, name!),
  advance(world, agent, destination) {
    if ("facing" in destination) return advanceToHalt(world, agent, destination);
    if ("unseen" in destination) return advanceIntoUnseen(world, agent, destination.unseen);
    let status: ReturnType<typeof walkOn>;
    if ("room" in destination) status = isWellInside(world, agent, destination.room) ? "arrived" : walkOn(world, agent);
    else if ("point" in destination) status = approach(world, agent, destination.point);
    else status = approachFurniture(world, agent, destination.furniture);
    if (status === "walking") return undefined;
    return status === "blocked" ? BLOCKED : done(`You are at ${destination.name}.`);
  },
  options(observation) {
    const { rooms, objects, self, briefing } = observation;
    const elsewhere: string[] = [];
    for (const { name } of rooms) if (name !== self.room) elsewhere.push(name);
    if (briefing.cooperation) {
      const { doors, controls } = briefing.cooperation;
      elsewhere.push(...sortedNames(doors), ...sortedNames(controls));
    }
    // Grasp walks to objects by itself, so an agent that has it is offered no objects or furniture.
    if (briefing.skills.includes("Grasp")) return elsewhere;
    const mentions = mentionsOf(observation);
    for (const { name, onlyFrom } of piecesToVisit(observation)) {
      if (onlyFrom === undefined || onlyFrom === self.room) elsewhere.push(name);
    }
    for (const sighting of objects) {
      if (isTakeable(sighting) && isMentioned(mentions, sighting)) elsewhere.push(sighting.name);
    }
    return elsewhere;
  },
};
