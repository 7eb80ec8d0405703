// The rooms that an agent can name in a command, and where it walks to in them. Rooms go by their index in the real house.
import { distanceBetween, minBy, type Point, rectCentre } from "../math.js";
import { knownSpots } from "../sight/map-coverage.js";
import { type DoorwaySide, knownLayoutOf, knownPlanOf } from "../world/known-house.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";
import { Refusal } from "./skill.js";

/** With the map unknown: the side of a doorway that has, or once had, an unseen room of this name. */
export function doorwaySideNamed(
  world: World,
  { knowledge: { map } }: AgentState,
  name: string,
): DoorwaySide | undefined {
  return map && knownPlanOf(world, map).sides.find((side) => side.name === name);
}

/** The room with this name, if the agent has seen it. */
export function knownRoom(world: World, agent: AgentState, name: string): number | undefined {
  const room = world.layout.plan.indexOf(name);
  const { map } = agent.knowledge;
  return !map || (room !== undefined && map.rooms[room]) ? room : doorwaySideNamed(world, agent, name)?.room;
}

export function knownRoomNames(world: World, { knowledge: { map } }: AgentState): string[] {
  return (map ? knownPlanOf(world, map) : world.scenario.house).rooms.map(({ name }) => name);
}

/** The centre of a room, or of the part of it that the agent has seen. */
export function centreOf(world: World, agent: AgentState, room: number): Point {
  const { plan } = knownLayoutOf(world, agent);
  return plan.centres[plan.indexOf(world.roomName(room))!]!;
}

/** The point that Navigate heads for in a room. Undefined if the agent knows that it cannot get in. */
export function middleOf(world: World, agent: AgentState, room: number): Point | undefined {
  if (!agent.knowledge.map) return world.survey[room]!.middle;
  const known = knownLayoutOf(world, agent);
  const centre = centreOf(world, agent, room);
  const { areas } = known.plan.rooms[known.plan.indexOf(world.roomName(room))!]!;
  const points = [...knownSpots(world, agent, room).map(({ x, z }): Point => [x, z]), ...areas.map(rectCentre)];
  // So little of the room may have been seen that the agent knows of no place to stand in it.
  return minBy(points, (point) => (known.canStandAt(point) ? distanceBetween(point, centre) : Infinity)) ?? centre;
}

/** Whether the agent has found a doorway, by its index in the real house. */
export const knowsDoorway = ({ knowledge: { map } }: AgentState, doorway: number): boolean =>
  map?.doorways.includes(doorway) ?? true;

export function knownDoors({ obstacles }: World, agent: AgentState): World["obstacles"]["doors"] {
  return obstacles.doors.filter(({ doorway }) => knowsDoorway(agent, doorway));
}

export function knownControls(
  { scenario }: World,
  { knowledge: { map } }: AgentState,
): NonNullable<World["scenario"]["controls"]> {
  return (scenario.controls ?? []).filter((_, index) => map?.controls[index] !== 0);
}

/** Whether the agent knows which room is on one side of a doorway that it has found. */
export function knowsSide(world: World, { knowledge: { map } }: AgentState, doorway: number, room: number): boolean {
  return !map || knownPlanOf(world, map).sides.some((side) => side.doorway === doorway && side.room === room);
}

/** Refuses an unseen room as a place to bring something to. */
export function refuseUnseenRoom(world: World, agent: AgentState, name: string): void {
  if (!doorwaySideNamed(world, agent, name)) return;
  throw new Refusal("not_found", `You have not seen ${name} yet. Explore it first.`);
}
