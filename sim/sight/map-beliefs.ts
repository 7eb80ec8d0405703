// The only ways in which floor, doorways, controls and loads get onto the map of an agent that lacks the floor plan.
import { Box } from "../house/box.js";
import { passesNear } from "../house/detours.js";
import { patchAt, patchesOf } from "../house/patches.js";
import { boxOf } from "../house/placement.js";
import { floorPoint, type Rect } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, WALL_HEIGHT } from "../scenario/schema.js";
import type { AgentState, MapKnowledge, ObstacleState } from "../world/state.js";
import type { World } from "../world/world.js";

/** The agents that learn what this agent sees: all of them if sightings are shared, and otherwise itself. */
export function recipientsOf({ scenario, state }: World, agent: AgentState): readonly AgentState[] {
  return scenario.senses.sharedSightings ? state.agents : [agent];
}

/** Has the agent plan its walk again, if a box that it has just learned of is on its route or before its target. */
export function replanRound({ x, z, walk }: AgentState, box: Box): void {
  if (!walk || walk.corners.length === 0 || box.bottom >= AGENT_HEIGHT) return;
  const hidesTarget = walk.aim && box.isNearSegment(walk.goal, floorPoint(walk.aim.target), 0);
  if (!hidesTarget && !passesNear(box, [x, z], walk.corners, AGENT_RADIUS)) return;
  walk.corners = [];
  walk.cruiseTicks = 0;
}

function changed(agent: AgentState, map: MapKnowledge): void {
  map.version++;
  map.origin = [agent.x, agent.z];
}

function addFloor(world: World, agent: AgentState, area: Rect, walls: readonly Rect[]): void {
  changed(agent, agent.knowledge.map!);
  for (const wall of walls) replanRound(agent, Box.over(wall, WALL_HEIGHT));
  world.recorder?.floorSeen(world.state.tick, agent, area, walls);
}

export function learnDoorway(world: World, observer: AgentState, doorway: number): void {
  for (const agent of recipientsOf(world, observer)) {
    const { map } = agent.knowledge;
    if (!map || map.doorways.includes(doorway)) continue;
    map.doorways.push(doorway);
    const { area, jambs } = patchesOf(world.layout).doorways[doorway]!;
    addFloor(world, agent, area, jambs);
    const door = world.obstacles.doors.find((each) => each.doorway === doorway);
    if (!door) continue;
    replanRound(agent, door.box);
    world.wake(agent, "sighting");
  }
}

/** The agent learns a patch of floor, with its room, the walls along it and the doorways that open onto it. */
export function learnPatch(world: World, observer: AgentState, index: number): void {
  const { area, room, walls, doorways } = patchesOf(world.layout).patches[index]!;
  for (const agent of recipientsOf(world, observer)) {
    const { map } = agent.knowledge;
    if (!map || map.patches[index]) continue;
    map.patches[index] = 1;
    addFloor(world, agent, area, walls);
    if (!world.obstacles.territories[agent.index]!.has(room)) replanRound(agent, Box.over(area, WALL_HEIGHT));
    if (!map.rooms[room] && world.state.tick > 0) world.wake(agent, "sighting");
    map.rooms[room] = 1;
  }
  for (const doorway of doorways) learnDoorway(world, observer, doorway);
}

/** The agent learns the floor under something that it knows to be in a room, so that the room is on its map. */
export function learnPlace(world: World, observer: AgentState, room: number, x: number, z: number): void {
  learnPatch(world, observer, patchAt(world.layout, room, x, z));
}

export function learnControl(world: World, observer: AgentState, index: number): void {
  for (const agent of recipientsOf(world, observer)) {
    const { map } = agent.knowledge;
    if (!map || map.controls[index]) continue;
    map.controls[index] = 1;
    changed(agent, map);
    if (world.state.tick > 0) world.wake(agent, "sighting");
  }
}

/** Puts a load on the agent's map where it now stands or, with no `obstacle`, takes it off. */
export function learnLoad(world: World, agent: AgentState, key: string, obstacle: ObstacleState | undefined): void {
  const map = agent.knowledge.map!;
  if (map.loads.find((each) => each.key === key) === obstacle) return;
  map.loads = [...map.loads.filter((each) => each.key !== key), ...(obstacle ? [obstacle] : [])];
  world.obstacles.beliefChanged(agent);
  // A load that is being carried will have moved on before a new route could matter.
  const isLifted = world.state.lifted.some(({ object }) => object === world.objectIndex.get(key));
  if (obstacle && !isLifted) replanRound(agent, boxOf(obstacle));
}
