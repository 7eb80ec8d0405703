// What a look adds to the map of an agent that lacks the floor plan.
import type { Box } from "../house/box.js";
import { patchAt, patchesOf } from "../house/patches.js";
import { boxOf } from "../house/placement.js";
import { norm, rectCentre } from "../math.js";
import { EYE_HEIGHT, WALL_HEIGHT } from "../scenario/schema.js";
import { OVER_TOP, SHARED_CHANNEL } from "../world/sight-cone.js";
import type { AgentState, MapKnowledge } from "../world/state.js";
import type { World } from "../world/world.js";
import { noticeFurniture } from "./beliefs.js";
import { learnControl, learnDoorway, learnLoad, learnPatch, learnPlace } from "./map-beliefs.js";
import { searchMappedRooms } from "./map-coverage.js";

/** An agent maps what is this many metres from it whichever way it faces. That is more than it walks between looks. */
const ALL_ROUND_RANGE = 0.8;
/** A room's outline shows on its ceiling, over the furniture, so sight lines to a patch of floor aim this high. */
export const CEILING = WALL_HEIGHT - OVER_TOP;
/** The points of a piece that are looked at, as shares of its half-width and half-depth. */
const SAMPLES = [0, -1, 1].flatMap((across) => [0, -1, 1].map((ahead) => [across, ahead] as const));

function perceives(
  world: World,
  agent: AgentState,
  x: number,
  y: number,
  z: number,
  channel = SHARED_CHANNEL,
): boolean {
  if (norm(x - agent.x, z - agent.z) > ALL_ROUND_RANGE) return world.eyes[agent.index]!.sees(x, y, z, channel);
  return world.obstacles.rays.inLineOfSight(agent.x, agent.z, x, y, z);
}

/** Whether the agent sees any of a piece: its top, or a side of one that is too tall to see over. */
function perceivesBox(world: World, agent: AgentState, box: Box, channel: number): boolean {
  const y = Math.min(box.top + OVER_TOP, Math.max(box.bottom + OVER_TOP, EYE_HEIGHT));
  const perceivesAt = ({ 0: x, 1: z }: readonly [number, number]): boolean => perceives(world, agent, x, y, z, channel);
  return (
    perceivesAt(box.nearestPoint(agent.x, agent.z, -OVER_TOP)) ||
    SAMPLES.some(({ 0: across, 1: ahead }) =>
      perceivesAt(box.pointAt(across * (box.halfWidth + OVER_TOP), ahead * (box.halfDepth + OVER_TOP))),
    )
  );
}

function mapFloor(world: World, agent: AgentState, map: MapKnowledge): void {
  const { layout, state } = world;
  const { patches, doorways } = patchesOf(layout);
  const seen: number[] = [];
  for (let index = 0; index < patches.length; index++) {
    const { centre } = patches[index]!;
    if (!map.patches[index] && perceives(world, agent, centre[0], CEILING, centre[1], index)) seen.push(index);
  }
  // The order in which doorways are found is in the briefing, so it must not follow the house's own order of rooms.
  seen.sort((a, b) => patches[a]!.centre[1] - patches[b]!.centre[1] || patches[a]!.centre[0] - patches[b]!.centre[0]);
  for (const index of seen) learnPatch(world, agent, index);
  doorways.forEach(({ area }, index) => {
    const [x, z] = rectCentre(area);
    if (!map.doorways.includes(index) && perceives(world, agent, x, CEILING, z)) learnDoorway(world, agent, index);
  });
  for (const index of [agent.index, ...agent.knowledge.partnersInSight]) {
    const { x, z } = state.agents[index]!;
    learnPlace(world, agent, layout.plan.roomAt(x, z), x, z);
  }
}

function mapFixtures(world: World, agent: AgentState, map: MapKnowledge): void {
  const { layout, scenario } = world;
  for (let index = 0; index < layout.furniture.length; index++) {
    if (agent.knowledge.furniture[index]) continue;
    const box = layout.furniture[index]!;
    // A piece in a room that is not on the map is not in view, so its rays are spared.
    const isRoomSeen = map.rooms[layout.plan.indexOf(scenario.house.furniture[index]!.room)!];
    if (!isRoomSeen && box.distanceTo(agent.x, agent.z) > ALL_ROUND_RANGE) continue;
    if (perceivesBox(world, agent, box, SHARED_CHANNEL - 1 - index)) noticeFurniture(world, agent, index);
  }
  // A control is found with the floor at its foot, so that a search of its room cannot miss it.
  scenario.controls?.forEach(({ room, position }, index) => {
    const isFound = !map.controls[index] && map.patches[patchAt(layout, layout.plan.indexOf(room)!, ...position)];
    if (isFound) learnControl(world, agent, index);
  });
}

function mapLoads(world: World, agent: AgentState): void {
  const { revisions, sightings } = agent.knowledge;
  for (const load of world.loads) {
    const key = world.objectName(load);
    const obstacle = world.state.obstacles.find((each) => each.key === key);
    const isSeen =
      revisions[load.index] === load.revision ||
      (obstacle && perceivesBox(world, agent, boxOf(obstacle), SHARED_CHANNEL));
    if (isSeen) learnLoad(world, agent, key, obstacle);
    else if (sightings[load.index]?.missing) learnLoad(world, agent, key, undefined);
  }
}

/** Adds to the agent's map all that is in its view. Its cone of sight has been aimed, and it has looked at objects. */
export function lookAtHouse(world: World, agent: AgentState, map: MapKnowledge): void {
  mapFloor(world, agent, map);
  mapFixtures(world, agent, map);
  mapLoads(world, agent);
  searchMappedRooms(world, agent, map);
}
