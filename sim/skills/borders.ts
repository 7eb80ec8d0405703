// What skills do at the edge of an agent's territory.
import { PASSAGE_STANDOFF, passagesOf, pointBefore } from "../house/passages.js";
import { REACH_MARGIN } from "../house/placement.js";
import type { Border, Territory } from "../house/territory.js";
import { distanceBetween, minBy, type Point, type Vector } from "../math.js";
import { startWalk } from "../motion/walking.js";
import type { Observation } from "../observation.js";
import { knownLayoutOf } from "../world/known-house.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";
import { type Halt, vantageOfFurniture } from "./approach.js";
import { knowsSide } from "./rooms.js";
import { noWayTo, Refusal } from "./skill.js";

/** Added to a distance, so that one choice ranks after all those without it. */
export const LAST_RESORT = 1000;

export const territoryOf = (world: World, agent: AgentState): Territory => world.obstacles.territories[agent.index]!;

/** The ways out of an agent's territory that it knows of, with both their rooms. */
export function knownBorders(world: World, agent: AgentState): readonly Border[] {
  const { borders } = territoryOf(world, agent);
  if (!agent.knowledge.map || borders.length === 0) return borders;
  const known = knownLayoutOf(world, agent);
  const passages = passagesOf(world.layout.plan);
  return borders.flatMap((border) => {
    const { passage, inside } = border;
    const doorway = passages.indexOf(passage);
    const isSeen = (room: number): boolean =>
      doorway < world.scenario.house.doorways.length
        ? knowsSide(world, agent, doorway, room)
        : known.isOverFloor(...pointBefore(passage, room, PASSAGE_STANDOFF));
    const before = pointBefore(passage, inside, PASSAGE_STANDOFF);
    return passage.rooms.every(isSeen) ? { ...border, point: known.solids.slideOut(...before) ?? before } : [];
  });
}

/** The length of a walk between two points through doorways, by the floor plan or by as much as the agent has of it. */
export function knownDistance(
  world: World,
  agent: AgentState,
  from: Point,
  to: Point,
  rooms: readonly number[] = [],
): number {
  const { plan } = knownLayoutOf(world, agent);
  const [fromRoom, toRoom] = rooms.map((room) => plan.indexOf(world.roomName(room)));
  return plan.distance(from, to, fromRoom, toRoom);
}

/** The rooms that an agent may enter, or undefined if it may enter all. */
export function ownTerritory({ briefing, self }: Observation): readonly string[] | undefined {
  return briefing.cooperation?.agents.find(({ name }) => name === self.name)?.territory;
}

export function roomOfFurniture({ layout, scenario }: World, furniture: number): number {
  return layout.plan.indexOf(scenario.house.furniture[furniture]!.room)!;
}

function whoMayEnter(world: World, room: number): string {
  const names = world.agentNames.filter((_, index) => world.obstacles.territories[index]!.has(room));
  return names.length > 0 ? `Only ${names.join(" and ")} may.` : "Nobody may.";
}

/** The refusal for a room that the agent may not enter, or for a thing in one. Undefined if it may enter. */
export function territoryRefusal(world: World, agent: AgentState, name: string, room: number): Refusal | undefined {
  if (territoryOf(world, agent).has(room)) return undefined;
  const roomName = world.roomName(room);
  const fact =
    name === roomName
      ? `You may not enter ${roomName}.`
      : `${name} is out of your reach in ${roomName}, which you may not enter.`;
  return new Refusal("territory", `${fact} ${whoMayEnter(world, room)}`);
}

/** Why there is nowhere to stand within reach of a point. */
export function unreachable(world: World, agent: AgentState, name: string, point: Vector): Refusal {
  return territoryRefusal(world, agent, name, world.layout.plan.roomAt(point[0], point[2])) ?? noWayTo(name);
}

/** The refusal for a point that cannot be reached from anywhere in the agent's territory. Undefined if it can. */
export function beyondBorder(
  world: World,
  agent: AgentState,
  name: string,
  point: Vector,
  reach: number,
): Refusal | undefined {
  const refusal = territoryRefusal(world, agent, name, world.layout.plan.roomAt(point[0], point[2]));
  const terrain = world.obstacles.believedTerrainOf(agent);
  return refusal && !terrain.vantagePoint(point, reach - REACH_MARGIN) ? refusal : undefined;
}

/** As `beyondBorder`, for a piece of furniture. */
export function furnitureBeyondBorder(
  world: World,
  agent: AgentState,
  furniture: number,
  reach: number,
): Refusal | undefined {
  const refusal = territoryRefusal(world, agent, world.furnitureName(furniture)!, roomOfFurniture(world, furniture));
  return refusal && !vantageOfFurniture(world, agent, furniture, reach) ? refusal : undefined;
}

function distanceBeyond(
  world: World,
  agent: AgentState,
  { passage, outside }: Border,
  point: Point,
  room: number,
): number {
  const straight = distanceBetween(passage.centre, point);
  if (outside === room) return straight;
  // Rooms that are joined only by an open edge have no distance through doorways.
  return (
    LAST_RESORT + Math.min(knownDistance(world, agent, passage.centre, point, [outside, room]), LAST_RESORT + straight)
  );
}

/** Starts a walk to the border that is nearest to a point in a forbidden room. Undefined if the agent may enter the room. */
export function startWalkToBorder(world: World, agent: AgentState, point: Point, room: number): Halt | undefined {
  if (territoryOf(world, agent).has(room)) return undefined;
  const border = minBy(knownBorders(world, agent), (each) => distanceBeyond(world, agent, each, point, room));
  if (!border) throw territoryRefusal(world, agent, world.roomName(room), room);
  startWalk(world, agent, border.point);
  const doorway = `the doorway from ${world.roomName(border.inside)} to ${world.roomName(border.outside)}`;
  return {
    facing: pointBefore(border.passage, border.outside, 3 * PASSAGE_STANDOFF),
    feedback: `You are at ${doorway}, as near as you can get. You may not enter ${world.roomName(room)}. ${whoMayEnter(world, room)}`,
  };
}
