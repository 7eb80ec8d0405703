// The only ways in which an agent comes to know about an object or a piece of furniture.
import { round } from "../math.js";
import { isTakeable, type Sighting } from "../observation.js";
import { type AgentState, NONE, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";

export function learnFurniture(world: World, agent: AgentState, index: number): void {
  if (agent.knowledge.furniture[index]) return;
  agent.knowledge.furniture[index] = true;
  agent.knowledge.version++;
  world.recorder?.furnitureSeen(world.state.tick, agent, index);
  if (index === world.dropOff?.furniture) world.wake(agent, "sighting");
}

function believe(world: World, agent: AgentState, index: number, sighting: Sighting): void {
  const before = agent.knowledge.sightings[index];
  agent.knowledge.sightings[index] = sighting;
  agent.knowledge.version++;
  world.recorder?.objectSeen(agent, sighting);
  const isSought = world.wanted[index] || sighting.capacity > 0;
  if (isSought && isTakeable(sighting) && !(before && isTakeable(before))) {
    // What an agent has just put down itself is no discovery.
    if (before?.heldBy !== world.agentName(agent)) world.wake(agent, "sighting");
  }
}

/** Brings the agent's knowledge of one object up to date. The caller has established that it sees or feels it. */
export function notice(world: World, agent: AgentState, object: ObjectState): void {
  const { scenario, state, layout } = world;
  const { name, class: kind, capacity } = scenario.objects[object.index]!;
  const outer = world.outermost(object);
  const { 0: x, 1: y, 2: z } = world.positionOf(object);
  const support = outer.holder === NONE ? outer.support : NONE;
  if (support !== NONE) learnFurniture(world, agent, support);
  agent.knowledge.revisions[object.index] = object.revision;
  believe(world, agent, object.index, {
    name,
    class: kind,
    capacity,
    tick: state.tick,
    position: [round(x), round(y), round(z)],
    room: world.roomName(layout.plan.roomAt(x, z)),
    on: support === NONE ? null : scenario.house.furniture[support]!.name,
    heldBy: outer.holder === NONE ? null : scenario.agents[outer.holder]!.name,
    inside: outer === object ? null : world.objectName(outer),
    delivered: object.delivered,
    usedUp: object.usedUp,
    missing: false,
  });
}

export function noticeMissing(world: World, agent: AgentState, index: number): void {
  believe(world, agent, index, { ...agent.knowledge.sightings[index]!, tick: world.state.tick, missing: true });
}
