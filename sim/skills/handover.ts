// Leaving an object on the floor just across a border, for a partner to take.
import { Box } from "../house/box.js";
import { FloorPlan } from "../house/floor-plan.js";
import { passagesOf, pointBefore } from "../house/passages.js";
import { isFree, REACH_MARGIN, sightPoint } from "../house/placement.js";
import type { Border } from "../house/territory.js";
import { distanceBetween, minBy, norm, type Point, type Vector } from "../math.js";
import type { Observation } from "../observation.js";
import type { PlacedDoor } from "../world/obstacles.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";
import { knownBorders, knownDistance, LAST_RESORT, ownTerritory } from "./borders.js";

const PITCH = 0.15;
/** The gap in metres to other things, so that taking one does not knock over the next. */
const GAP = 0.05;
/** Half the width of the lane in front of a doorway in which an object would be kicked. */
const HALF_LANE = 0.55;

/** Places in front of a doorway, by distance from the wall and from the doorway's axis. Those beside the lane come first. */
const SPOTS = Array.from({ length: 8 }, (_, row) => (row + 1) * PITCH)
  .flatMap((ahead) => Array.from({ length: 17 }, (_, column) => ({ ahead, aside: (column - 8) * PITCH })))
  .map(({ ahead, aside }) => ({
    ahead,
    aside,
    rank: Math.abs(aside) > HALF_LANE ? norm(ahead - 0.6, Math.abs(aside) - 0.75) : LAST_RESORT - norm(ahead, aside),
  }))
  .sort((a, b) => a.rank - b.rank);

export function doorAt(world: World, { passage }: Border): PlacedDoor | undefined {
  return world.obstacles.doors.find((door) => door.passage === passage);
}

/** The border at which the agent would leave something in a room: the nearest that it believes open. */
export function handoverBorder(world: World, agent: AgentState, room: number): Border | undefined {
  const here: Point = [agent.x, agent.z];
  return minBy(knownBorders(world, agent), (border) => {
    if (border.outside !== room) return Infinity;
    const door = doorAt(world, border);
    const distance = Math.min(knownDistance(world, agent, here, border.point), LAST_RESORT);
    return door && !agent.knowledge.doors[door.index]!.isOpen ? distance + LAST_RESORT : distance;
  });
}

/** The free spaces beyond a border that can be reached from both sides of it, best first. */
export function* handoverSpaces(world: World, border: Border, size: Vector, taken: readonly Box[]): Generator<Box> {
  const { layout } = world;
  const { passage, outside, point } = border;
  const reach = world.scenario.senses.reach - REACH_MARGIN / 2;
  const opposite = pointBefore(passage, outside, passage.depth / 2);
  for (const { ahead, aside } of SPOTS) {
    const [x, z] = pointBefore(passage, outside, passage.depth / 2 + ahead, aside);
    if (!layout.plan.contains(outside, x, z) || distanceBetween([x, z], point) > reach) continue;
    const target = sightPoint(x, size[1], z);
    if (![point, opposite].every((from) => layout.rays.inLineOfSight(...from, ...target))) continue;
    const box = new Box([x, 0, z], size);
    if (isFree(layout, box) && !taken.some((other) => other.overlaps(box, GAP))) yield box;
  }
}

/** The forbidden rooms that lie next to the agent's territory or, with `from`, next to that one room. */
export function roomsAcrossBorder(observation: Observation, from?: string): string[] {
  const territory = ownTerritory(observation);
  if (!territory) return [];
  const plan = FloorPlan.of(observation.briefing);
  const inside = from === undefined ? territory : [from];
  const across = passagesOf(plan)
    .map(({ rooms }) => rooms.map((room) => plan.rooms[room]!.name))
    .filter((names) => names.some((name) => inside.includes(name)))
    .flat();
  return plan.rooms.map(({ name }) => name).filter((name) => across.includes(name) && !territory.includes(name));
}
