// How Explore and Wander go when the map is unknown: by the frontiers and the unseen spots of the agent's own map.
import type { Outcome } from "../events.js";
import { patchesOf } from "../house/patches.js";
import { mapSpotsOf } from "../house/search-spots.js";
import { VIEWING_DISTANCE } from "../house/spots.js";
import { cos, minBy, norm, type Point, sin } from "../math.js";
import { aimWalk, face, startWalk, walkOn } from "../motion/walking.js";
import { searchRange } from "../sight/coverage.js";
import { look } from "../sight/look.js";
import { frontierOf, knownSpots, reviewSearch } from "../sight/map-coverage.js";
import { CEILING } from "../sight/mapping.js";
import { knownPlanOf } from "../world/known-house.js";
import type { AgentState, MapKnowledge } from "../world/state.js";
import type { World } from "../world/world.js";
import { territoryOf, territoryRefusal } from "./borders.js";
import { doorwaySideNamed, knownRoom, middleOf } from "./rooms.js";
import { BLOCKED, done, failed } from "./skill.js";

/** A spot to see, or a patch to see beyond. */
interface Target {
  readonly kind: "spot" | "frontier";
  readonly index: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface MapSearch {
  /** The name that the command gave, which may be that of an unseen room. */
  readonly name: string;
  /** Undefined until the agent has seen which room that is. */
  room: number | undefined;
  entered: boolean;
  target: Target | undefined;
  /** True once the agent has set out for the target, so that it gives the target up if it still cannot see it. */
  hasWalked: boolean;
  /** The targets that the agent has turned to in vain, which it must now walk to. */
  glanced: Target[];
}

const isSame = (a: Target, b: Target | undefined): boolean => a.kind === b?.kind && a.index === b.index;

function targetsIn(world: World, agent: AgentState, map: MapKnowledge, room: number): Target[] {
  const { patches } = patchesOf(world.layout);
  const spots = knownSpots(world, agent, room).filter(({ index }) => !map.spots[index]);
  return [
    ...spots.map(({ index, x, y, z }): Target => ({ kind: "spot", index, x, y, z })),
    ...frontierOf(world, map, room).map((index): Target => {
      const [x, z] = patches[index]!.centre;
      return { kind: "frontier", index, x, y: CEILING, z };
    }),
  ];
}

function giveUp(world: World, agent: AgentState, map: MapKnowledge, search: MapSearch): void {
  const { kind, index } = search.target!;
  (kind === "spot" ? map.spots : map.deadEnds)[index] = 1;
  reviewSearch(world, agent, map, search.room!);
  search.target = undefined;
  agent.walk = null;
}

/** Turns to the target in line of sight that needs the least turning or, with none, walks to the nearest. */
function chooseTarget(world: World, agent: AgentState, search: MapSearch, targets: readonly Target[]): boolean {
  const terrain = world.obstacles.believedTerrainOf(agent);
  const range = searchRange(world, agent, search.room!);
  const [forwardX, forwardZ] = [sin(agent.heading), cos(agent.heading)];
  const distanceTo = ({ x, z }: Target): number => norm(x - agent.x, z - agent.z);
  agent.walk = null;
  search.target = minBy(targets, (target) => {
    const { x, y, z } = target;
    if (distanceTo(target) > range || search.glanced.some((each) => isSame(each, target))) return Infinity;
    if (!terrain.rays.inLineOfSight(agent.x, agent.z, x, y, z)) return Infinity;
    return -((x - agent.x) * forwardX + (z - agent.z) * forwardZ) / (distanceTo(target) || 1);
  });
  search.hasWalked = !search.target;
  if (search.target) return true;
  search.target = minBy(targets, distanceTo)!;
  const { x, y, z } = search.target;
  const vantage = terrain.vantagePoint([x, y, z], Math.min(range, VIEWING_DISTANCE));
  if (!vantage) return false;
  startWalk(world, agent, vantage);
  aimWalk(agent, [x, y, z], Math.min(range, VIEWING_DISTANCE));
  return true;
}

function enter(world: World, agent: AgentState, map: MapKnowledge, search: MapSearch, room: number): void {
  search.room = room;
  search.entered = world.layout.plan.roomAt(agent.x, agent.z) === room;
  if (!search.entered) startWalk(world, agent, middleOf(world, agent, room)!);
  // Going to see an unseen room that turns out to have been searched is no request to search it again.
  if (!map.searched[room] || search.name !== world.roomName(room)) return;
  map.searched[room] = 0;
  for (const { index } of mapSpotsOf(world.layout)[room]!) map.spots[index] = 0;
}

/** Begins to search a room that is on the agent's map, seen or unseen. */
export function startMapSearch(world: World, agent: AgentState, name: string): MapSearch {
  const search = { name, room: undefined, entered: false, target: undefined, hasWalked: false, glanced: [] };
  const room = knownRoom(world, agent, name);
  if (room === undefined) startWalk(world, agent, doorwaySideNamed(world, agent, name)!.point);
  else enter(world, agent, agent.knowledge.map!, search, room);
  return search;
}

/** One tick of walking through a doorway. Returns the room beyond it once the agent has seen that, or else how it ended. */
export function walkIntoUnseen(world: World, agent: AgentState, name: string): number | Outcome | undefined {
  const room = knownRoom(world, agent, name);
  if (room === undefined) {
    const status = walkOn(world, agent);
    if (status === "walking") return undefined;
    look(world, agent);
    return knownRoom(world, agent, name) === undefined ? BLOCKED : undefined;
  }
  const refusal = territoryRefusal(world, agent, world.roomName(room), room);
  return refusal ? failed(refusal.code, refusal.feedback) : room;
}

export function advanceMapSearch(world: World, agent: AgentState, search: MapSearch): Outcome | undefined {
  const map = agent.knowledge.map!;
  if (search.room === undefined) {
    const room = walkIntoUnseen(world, agent, search.name);
    if (typeof room !== "number") return room;
    enter(world, agent, map, search, room);
  }
  const room = search.room!;
  search.entered ||= world.layout.plan.contains(room, agent.x, agent.z);
  // What there is to see changes only when the agent looks.
  const hasLooked = agent.knowledge.lastLook.tick >= world.state.tick - 1;
  if (hasLooked || !search.target) reviewSearch(world, agent, map, room);
  if (map.searched[room]) return done(`You have searched ${world.roomName(room)}.`);
  while (search.entered && (hasLooked || !search.target) && !map.searched[room]) {
    const targets = targetsIn(world, agent, map, room);
    if (targets.some((each) => isSame(each, search.target)) || chooseTarget(world, agent, search, targets)) break;
    giveUp(world, agent, map, search);
  }
  if (agent.walk) {
    const status = walkOn(world, agent);
    if (status === "walking") return undefined;
    if (status === "blocked" && !(search.target && agent.walk.hasNoRoute)) return BLOCKED;
    agent.walk = null;
    search.entered = true;
  }
  const { target } = search;
  if (!target || !face(world, agent, target.x, target.z)) return undefined;
  look(world, agent);
  if (search.hasWalked) giveUp(world, agent, map, search);
  else search.glanced.push(target);
  search.target = undefined;
  return undefined;
}

/** The places that Wander chooses among: unseen rooms, frontiers and unseen spots or, with none left, every spot. */
export function placesToWander(world: World, agent: AgentState, map: MapKnowledge): Point[] {
  const { rooms: known, sides } = knownPlanOf(world, map);
  const rooms = known
    .flatMap(({ name }) => knownRoom(world, agent, name) ?? [])
    .filter((room) => territoryOf(world, agent).has(room));
  const unseen = rooms.flatMap((room) => (map.searched[room] ? [] : targetsIn(world, agent, map, room)));
  const beyond = sides.flatMap(({ room, point }) => (room === undefined ? [point] : []));
  const targets = unseen.length + beyond.length > 0 ? unseen : rooms.flatMap((room) => knownSpots(world, agent, room));
  return [...beyond, ...targets.map(({ x, z }): Point => [x, z])];
}
