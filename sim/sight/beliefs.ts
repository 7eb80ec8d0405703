// The only ways in which an agent comes to know about an object, a piece of furniture or a door.
import { round } from "../math.js";
import { isTakeable, type Sighting } from "../observation.js";
import { type AgentState, NONE, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";
import { learnDoorway, learnPlace, recipientsOf, replanRound } from "./map-beliefs.js";

/** Puts a piece that the agent has just found on its map. Returns whether the goal may need the piece. */
function mapFurniture(world: World, agent: AgentState, index: number): boolean {
  const { name, room, solid, faucet = false } = world.scenario.house.furniture[index]!;
  const box = world.layout.furniture[index]!;
  learnPlace(world, agent, world.layout.plan.indexOf(room)!, box.x, box.z);
  if (solid) replanRound(agent, box);
  return world.state.tick > 0 && (faucet || world.watched[agent.index]!.has(name));
}

/** The agent learns that a piece is there and what state it is in. */
export function noticeFurniture(world: World, observer: AgentState, index: number): void {
  const states = world.changeable.includes(index) ? world.state.furnitureStates[index]! : null;
  for (const agent of recipientsOf(world, observer)) {
    const { knowledge } = agent;
    const before = knowledge.furnitureStates[index];
    if (knowledge.furniture[index] && before === states) continue;
    const isOfInterest = knowledge.furniture[index]
      ? before && world.watched[agent.index]!.has(world.furnitureName(index)!)
      : (knowledge.map && mapFurniture(world, agent, index)) || index === world.dropOff?.furniture;
    knowledge.furniture[index] = true;
    knowledge.furnitureStates[index] = states;
    knowledge.version++;
    knowledge.furnitureVersion++;
    world.recorder?.furnitureSeen(world.state.tick, agent, index, states);
    if (isOfInterest) world.wake(agent, "sighting");
  }
}

/** Whether a sighting should wake the agent: the object has turned up, been moved or changed state. */
function isNews(before: Sighting | null | undefined, now: Sighting): boolean {
  if (!isTakeable(now)) return false;
  if (!before || !isTakeable(before)) return true;
  if (before.inside !== now.inside) return true;
  return before.on !== now.on || before.within !== now.within || before.states !== now.states;
}

function believe(world: World, observer: AgentState, index: number, sighting: Sighting, revision: number): void {
  for (const agent of recipientsOf(world, observer)) {
    const { knowledge } = agent;
    const before = knowledge.sightings[index];
    const { room, position } = sighting;
    if (knowledge.map) learnPlace(world, agent, world.layout.plan.indexOf(room)!, position[0], position[2]);
    knowledge.sightings[index] = sighting;
    knowledge.revisions[index] = revision;
    knowledge.version++;
    world.recorder?.objectSeen(agent, sighting);
    const isSought = world.watched[agent.index]!.has(sighting.name) || sighting.capacity > 0;
    // What an agent has just put down itself is no discovery.
    if (isSought && isNews(before, sighting) && before?.heldBy !== world.agentName(agent))
      world.wake(agent, "sighting");
  }
}

/** Brings the agent's knowledge of one object up to date. The caller has established that it sees or feels it. */
export function notice(world: World, agent: AgentState, object: ObjectState): void {
  if (agent.knowledge.revisions[object.index] === object.revision) return;
  const { scenario, state, layout } = world;
  const { name, class: kind, capacity, receptacle, needsWashing, colour, mass } = scenario.objects[object.index]!;
  const outer = world.outermost(object);
  const { 0: x, 1: y, 2: z } = world.positionOf(object);
  const support = outer.holder === NONE && outer.within === NONE ? outer.support : NONE;
  if (support !== NONE) noticeFurniture(world, agent, support);
  if (outer.within !== NONE) noticeFurniture(world, agent, outer.within);
  const sighting: Sighting = {
    name,
    class: kind,
    capacity,
    receptacle,
    tick: state.tick,
    position: [round(x), round(y), round(z)],
    room: world.roomName(layout.plan.roomAt(x, z)),
    on: world.furnitureName(support),
    heldBy: outer.holder === NONE ? null : world.agentNames[outer.holder]!,
    inside: outer === object ? null : world.objectName(outer),
    removable: world.isInReceptacle(object) || undefined,
    within: world.furnitureName(outer.within) ?? undefined,
    states: Object.hasOwn(scenario.states, name) ? object.states : undefined,
    needsWashing,
    delivered: object.delivered,
    usedUp: object.usedUp,
    missing: false,
    ...(colour && { colour }),
    ...(world.loads.includes(object) && { mass }),
  };
  believe(world, agent, object.index, sighting, object.revision);
}

export function noticeMissing(world: World, agent: AgentState, index: number): void {
  believe(world, agent, index, { ...agent.knowledge.sightings[index]!, tick: world.state.tick, missing: true }, NONE);
}

/** The agent learns whether a door is open and locked. If it has opened or closed, the agent's walk is planned again. */
export function noticeDoor(world: World, observer: AgentState, index: number): void {
  const { tick, doors } = world.state;
  const { isOpen, isLocked } = doors[index]!;
  if (world.scenario.senses.map === "unknown") learnDoorway(world, observer, world.obstacles.doors[index]!.doorway);
  for (const agent of recipientsOf(world, observer)) {
    const before = agent.knowledge.doors[index]!;
    if (before.isOpen === isOpen && before.isLocked === isLocked) continue;
    const view = { name: before.name, isOpen, isLocked, tick };
    agent.knowledge.doors[index] = view;
    world.obstacles.beliefChanged(agent);
    if (agent.walk && before.isOpen !== isOpen) agent.walk.corners = [];
    world.recorder?.doorSeen(agent, view);
    world.wake(agent, "sighting");
  }
}
