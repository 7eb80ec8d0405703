import type { Box } from "./house/box.js";
import type { Opening } from "./house/spots.js";
import { cos, norm, round, sin } from "./math.js";
import { isTakeable, type Sighting } from "./observation.js";
import { EYE_HEIGHT } from "./scenario/schema.js";
import { type AgentState, NONE, type ObjectState } from "./world/state.js";
import type { World } from "./world/world.js";

const LOOK_DISTANCE = 0.4;
const LOOK_ANGLE = 15;
/** An agent that stands still looks about as often as one that walks, since its partners move. */
const LOOK_TICKS = 10;
/** What is this near is noticed whichever way the agent faces. */
const ARMS_LENGTH = 0.3;
/** A search after the first counts only what is seen from this near. */
const CLOSE_RANGE = 1.5;
/** Sight lines aim this far over the top of a thing, so that they do not graze what it stands on. */
const OVER_TOP = 0.02;

/** One agent's view at one moment. */
class View {
  private readonly forwardX: number;
  private readonly forwardZ: number;
  private readonly leastCosine: number;
  private readonly range: number;

  constructor(
    private readonly world: World,
    private readonly agent: AgentState,
  ) {
    this.forwardX = sin(agent.heading);
    this.forwardZ = cos(agent.heading);
    this.leastCosine = cos(world.scenario.senses.fieldOfView / 2);
    this.range = world.scenario.senses.sightRange ?? Infinity;
  }

  sees(x: number, y: number, z: number, range = this.range): boolean {
    const dx = x - this.agent.x;
    const dz = z - this.agent.z;
    const distance = norm(dx, dz);
    if (distance > range) return false;
    if (distance > ARMS_LENGTH && dx * this.forwardX + dz * this.forwardZ < distance * this.leastCosine) return false;
    return this.world.layout.solids.inLineOfSight(this.agent.x, this.agent.z, x, y, z);
  }

  seesFurniture(box: Box): boolean {
    const [nearX, nearZ] = box.nearestPoint(this.agent.x, this.agent.z);
    return this.sees(box.x, box.top + OVER_TOP, box.z) || this.sees(nearX, box.top + OVER_TOP, nearZ);
  }
}

/** The share of a room that an agent has seen. */
export function seenShare(world: World, { knowledge }: AgentState, room: number): number {
  const { length } = world.survey[room]!.spots;
  return knowledge.searches[room]! > 0 || length === 0 ? 1 : 1 - knowledge.unseenSpots[room]!.length / length;
}

/** How near a spot must be to count in the agent's present search of a room. */
export function searchRange(world: World, agent: AgentState, room: number): number {
  return agent.knowledge.searches[room]! > 0 ? CLOSE_RANGE : (world.scenario.senses.sightRange ?? Infinity);
}

/** Takes spots off the agent's list for a room. */
export function markSeen(world: World, agent: AgentState, room: number, isSeen: (spot: number) => boolean): void {
  const unseen = agent.knowledge.unseenSpots[room]!;
  const before = seenShare(world, agent, room);
  let kept = 0;
  for (const spot of unseen) if (!isSeen(spot)) unseen[kept++] = spot;
  if (kept === unseen.length) return;
  unseen.length = kept;
  if (kept === 0) agent.knowledge.searches[room]!++;
  world.recorder?.roomSeen(world.state.tick, agent, room, before, seenShare(world, agent, room));
}

/** Spots count in the agent's own room and through its doorways. Those farther off are left for later, to save rays. */
function lookAtSpots(world: World, agent: AgentState, view: View): void {
  const lookInto = (room: number, opening?: Opening): void => {
    if (agent.knowledge.unseenSpots[room]!.length === 0) return;
    const { spots } = world.survey[room]!;
    const range = searchRange(world, agent, room);
    markSeen(world, agent, room, (index) => {
      const { x, y, z } = spots[index]!;
      return (!opening || passesThrough(opening, agent, x, z)) && view.sees(x, y, z, range);
    });
  };
  const here = world.layout.plan.roomAt(agent.x, agent.z);
  lookInto(here);
  for (const opening of world.survey[here]!.openings) lookInto(opening.room, opening);
}

function passesThrough({ jambs }: Opening, eye: AgentState, x: number, z: number): boolean {
  const dx = x - eye.x;
  const dz = z - eye.z;
  const first = (jambs[0][0] - eye.x) * dz - (jambs[0][1] - eye.z) * dx;
  const second = (jambs[1][0] - eye.x) * dz - (jambs[1][1] - eye.z) * dx;
  return first * second <= 0;
}

function learnFurniture(world: World, agent: AgentState, index: number): void {
  if (agent.knowledge.furniture[index]) return;
  agent.knowledge.furniture[index] = true;
  world.recorder?.furnitureSeen(world.state.tick, agent, index);
  if (index === world.dropOff?.furniture) world.wake(agent, "sighting");
}

function believe(world: World, agent: AgentState, index: number, sighting: Sighting): void {
  const before = agent.knowledge.sightings[index];
  agent.knowledge.sightings[index] = sighting;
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
  const [x, y, z] = world.positionOf(object);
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
    on: scenario.house.furniture[support]?.name ?? null,
    heldBy: scenario.agents[outer.holder]?.name ?? null,
    inside: outer === object ? null : world.objectName(outer),
    delivered: object.delivered,
    usedUp: object.usedUp,
    missing: false,
  });
}

export function noticeMissing(world: World, agent: AgentState, index: number): void {
  believe(world, agent, index, { ...agent.knowledge.sightings[index]!, tick: world.state.tick, missing: true });
}

function lookAtObjects(world: World, agent: AgentState, view: View, seesAll: boolean): void {
  const { sightings, revisions, partnersInSight } = agent.knowledge;
  const seesCarrier = (carrier: number): boolean => carrier === agent.index || partnersInSight.includes(carrier);
  const seesWhereItWas = ({ heldBy, position }: Sighting, object: ObjectState): boolean =>
    heldBy === null
      ? view.sees(position[0], position[1] + object.extent[1] + OVER_TOP, position[2])
      : seesCarrier(world.scenario.agents.findIndex(({ name }) => name === heldBy));

  for (const object of world.state.objects) {
    if (revisions[object.index] === object.revision) continue;
    const { holder, position, extent } = world.outermost(object);
    const inSight =
      seesAll ||
      (holder === NONE ? view.sees(position[0], position[1] + extent[1] + OVER_TOP, position[2]) : seesCarrier(holder));
    const last = sightings[object.index];
    if (inSight) notice(world, agent, object);
    else if (last && !last.missing && seesWhereItWas(last, object)) noticeMissing(world, agent, object.index);
  }
}

/** Brings all that the agent knows up to date with what is in its view. */
export function look(world: World, agent: AgentState): void {
  const { knowledge } = agent;
  const { dropOff, state } = world;
  const seesAll = world.scenario.agents[agent.index]!.sight === "full";
  const view = new View(world, agent);
  knowledge.lastLook = { tick: state.tick, x: agent.x, z: agent.z, heading: agent.heading };
  knowledge.partnersInSight = [];
  for (const other of state.agents) {
    if (other === agent || !(seesAll || view.sees(other.x, EYE_HEIGHT, other.z))) continue;
    knowledge.partnersInSight.push(other.index);
  }
  if (dropOff && !knowledge.furniture[dropOff.furniture] && (seesAll || view.seesFurniture(dropOff.box))) {
    learnFurniture(world, agent, dropOff.furniture);
  }
  lookAtObjects(world, agent, view, seesAll);
  if (!seesAll) lookAtSpots(world, agent, view);
  else if (state.tick === 0) for (const room of world.survey.keys()) markSeen(world, agent, room, () => true);
}

export function isTimeToLook({ state }: World, { x, z, heading, knowledge: { lastLook } }: AgentState): boolean {
  return (
    state.tick - lastLook.tick >= LOOK_TICKS ||
    Math.abs(heading - lastLook.heading) >= LOOK_ANGLE ||
    norm(x - lastLook.x, z - lastLook.z) >= LOOK_DISTANCE
  );
}
