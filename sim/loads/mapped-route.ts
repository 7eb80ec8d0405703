// Carrying a load when the bearers lack the floor plan: the route keeps to floor that one of them has seen.
import { Box } from "../house/box.js";
import { patchesOf } from "../house/patches.js";
import { boxOf } from "../house/placement.js";
import type { LoadPose } from "../math.js";
import { UNSEEN_ROOM } from "../observation.js";
import { WALL_HEIGHT } from "../scenario/schema.js";
import { noticeFurniture } from "../sight/beliefs.js";
import { learnPatch } from "../sight/map-beliefs.js";
import { knownLayoutOf } from "../world/known-house.js";
import type { AgentState, ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";
import { clearanceAt, type Formation, obstaclesAround } from "./formation.js";
import { fixedObstacles } from "./pose-grid.js";
import { type LoadDestination, type RouteLimits, routeForLoad } from "./route.js";

/** Bearers that meet something unseen learn all that is within this many metres of the load or themselves. */
const FEELING_DISTANCE = 0.1;

/** The standing loads, other than this one, that an agent has on its map. */
export function mappedLoads(world: World, { knowledge }: AgentState, load: ObjectState): Box[] {
  return knowledge.map!.loads.filter(({ key }) => key !== world.objectName(load)).map(boxOf);
}

/** As `routeForLoad`, over the map of the bearer that leads. `limits` go by the real house's indices. */
export function routeOnMap(
  world: World,
  leader: AgentState,
  formation: Formation,
  start: LoadPose,
  destination: LoadDestination,
  limits: RouteLimits,
): LoadPose[] | undefined {
  const map = leader.knowledge.map!;
  const known = knownLayoutOf(world, leader);
  const onMap = (room: number): number | undefined => known.plan.indexOf(world.roomName(room));
  const place =
    "room" in destination
      ? { room: onMap(destination.room)! }
      : { furniture: known.furnitureIndex.get(world.furnitureName(destination.furniture)!)! };
  const unseen = [...known.house.rooms.keys()].filter((room) => known.house.rooms[room]!.type === UNSEEN_ROOM);
  const closed = world.obstacles.doors.filter(({ index }) => !leader.knowledge.doors[index]!.isOpen);
  return routeForLoad(known, formation, start, place, {
    ...limits,
    rooms: [...limits.rooms!.flatMap((room) => onMap(room) ?? []), ...unseen],
    closedDoorways: closed.map(({ doorway }) => map.doorways.indexOf(doorway)).filter((index) => index >= 0),
    keepClear: limits.keepClear?.filter((_, control) => map.controls[control]),
  });
}

/** Whether a move would take the formation into a wall or furniture. If so, the bearers now have that on their maps. */
export function meetsUnseen(
  world: World,
  bearers: readonly AgentState[],
  formation: Formation,
  from: LoadPose,
  to: LoadPose,
): boolean {
  const { layout } = world;
  const near = obstaclesAround(fixedObstacles(layout, formation), to.x, to.z, formation.radius + FEELING_DISTANCE);
  const clearance = clearanceAt(formation, to, near);
  if (clearance >= 0 || clearance >= clearanceAt(formation, from, near)) return false;
  const isFelt = (box: Box): boolean => clearanceAt(formation, to, [box]) < FEELING_DISTANCE;
  for (const agent of bearers) {
    for (const [index, box] of layout.furniture.entries()) {
      if (near.includes(box) && isFelt(box)) noticeFurniture(world, agent, index);
    }
    for (const [index, { area, walls }] of patchesOf(layout).patches.entries()) {
      const isTouched = walls.length > 0 && clearanceAt(formation, to, [Box.over(area, WALL_HEIGHT)]) < 0;
      if (isTouched) learnPatch(world, agent, index);
    }
  }
  return true;
}
