import { accessPoint } from "../house/access.js";
import { norm } from "../math.js";
import type { Sighting } from "../observation.js";
import { EYE_HEIGHT } from "../scenario/schema.js";
import { OVER_TOP, SHARED_CHANNEL, type SightCone } from "../world/sight-cone.js";
import { type AgentState, NONE, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";
import { notice, noticeFurniture, noticeMissing } from "./beliefs.js";
import { leaveUnseen, lookAtSpots } from "./coverage.js";
import { lookAtDoors } from "./doors.js";
import { lookAtHouse } from "./mapping.js";

const LOOK_DISTANCE = 0.4;
const LOOK_ANGLE = 15;
/** An agent that stands still looks about as often as one that walks, since its partners move. */
const LOOK_TICKS = 10;

/** Whether the agent sees a carrier. A carried object is visible exactly when its carrier is. */
function seesCarrier(agent: AgentState, carrier: number): boolean {
  return carrier === agent.index || agent.knowledge.partnersInSight.includes(carrier);
}

function seesFurniture(world: World, agent: AgentState, furniture: number): boolean {
  const { accessPoints } = world;
  const at = 3 * furniture;
  if (Number.isNaN(accessPoints[at])) accessPoints.set(accessPoint(world.layout, furniture), at);
  const eyes = world.eyes[agent.index]!;
  // Furniture uses negative channels, which wrap to the end of the cache, away from those of objects.
  const channel = SHARED_CHANNEL - 1 - furniture;
  return (
    eyes.isInCone(accessPoints[at]!, accessPoints[at + 2]!, eyes.range) && eyes.hasLineTo(accessPoints, at, channel)
  );
}

function seesInto(world: World, agent: AgentState, furniture: number): boolean {
  return world.isOpen(furniture) && seesFurniture(world, agent, furniture);
}

function seesWhereItWas(world: World, agent: AgentState, last: Sighting, { index }: ObjectState): boolean {
  const { position, heldBy } = last;
  if (heldBy !== null) return seesCarrier(agent, world.agentNames.indexOf(heldBy));
  if (last.within !== undefined) return seesInto(world, agent, world.furnitureIndex(last.within));
  const top = position[1] + world.scenario.objects[index]!.size[1] / 2;
  return world.eyes[agent.index]!.sees(position[0], top + OVER_TOP, position[2], index);
}

function lookAtFurniture(world: World, agent: AgentState, eyes: SightCone): void {
  const { changeable } = world;
  const known = agent.knowledge.furnitureStates;
  const actual = world.state.furnitureStates;
  for (let i = 0; i < changeable.length; i++) {
    const piece = changeable[i]!;
    if (known[piece] === actual[piece]) continue;
    if (eyes.seesAll || seesFurniture(world, agent, piece)) noticeFurniture(world, agent, piece);
  }
}

function lookAtObjects(world: World, agent: AgentState, eyes: SightCone): void {
  const { sightings, revisions } = agent.knowledge;
  const { objects } = world.state;
  const points = world.sightPoints;
  for (let index = 0; index < objects.length; index++) {
    const object = objects[index]!;
    if (revisions[index] === object.revision) continue;
    const { holder, within } = world.outermost(object);
    const at = 3 * index;
    const inSight =
      holder === NONE
        ? eyes.seesAll ||
          (eyes.isInCone(points[at]!, points[at + 2]!, eyes.range) &&
            (within === NONE || world.isOpen(within)) &&
            eyes.hasLineTo(points, at, index))
        : seesCarrier(agent, holder);
    const last = sightings[index];
    if (inSight) notice(world, agent, object);
    else if (last && !last.missing && seesWhereItWas(world, agent, last, object)) noticeMissing(world, agent, index);
  }
}

/** Brings all that the agent knows up to date with what is in its view. */
export function look(world: World, agent: AgentState): void {
  const { knowledge } = agent;
  const { dropOff, state } = world;
  const eyes = world.eyes[agent.index]!;
  eyes.aim();
  const { lastLook } = knowledge;
  lastLook.tick = state.tick;
  lastLook.x = agent.x;
  lastLook.z = agent.z;
  lastLook.heading = agent.heading;
  if (knowledge.partnersInSight.length > 0) knowledge.partnersInSight = [];
  for (let i = 0; i < state.agents.length; i++) {
    const other = state.agents[i]!;
    if (other === agent || !(eyes.seesAll || eyes.sees(other.x, EYE_HEIGHT, other.z, SHARED_CHANNEL))) continue;
    knowledge.partnersInSight.push(other.index);
  }
  if (dropOff && !knowledge.furniture[dropOff.furniture] && (eyes.seesAll || eyes.seesFurniture(dropOff.box))) {
    noticeFurniture(world, agent, dropOff.furniture);
  }
  lookAtDoors(world, agent);
  lookAtFurniture(world, agent, eyes);
  lookAtObjects(world, agent, eyes);
  if (knowledge.map) lookAtHouse(world, agent, knowledge.map);
  else if (!eyes.seesAll || state.tick > 0) lookAtSpots(world, agent);
  else for (const room of world.survey.keys()) leaveUnseen(world, agent, room, []);
}

export function isTimeToLook({ state }: World, { x, z, heading, knowledge: { lastLook } }: AgentState): boolean {
  return (
    state.tick - lastLook.tick >= LOOK_TICKS ||
    Math.abs(heading - lastLook.heading) >= LOOK_ANGLE ||
    norm(x - lastLook.x, z - lastLook.z) >= LOOK_DISTANCE
  );
}
