// How much of each room an agent without the floor plan has seen, and what it knows that it has yet to see there.
import { patchesOf } from "../house/patches.js";
import { type MapSpot, mapSpotsOf } from "../house/search-spots.js";
import type { AgentState, MapKnowledge } from "../world/state.js";
import type { World } from "../world/world.js";
import { searchRange } from "./coverage.js";

/** In estimating the share of a room that has been seen, each patch on a frontier stands for this many unseen spots. */
const SPOTS_PER_FRONTIER = 2;
const MAX_UNFINISHED_SHARE = 0.99;

/** The spots of a room that the agent knows of, seen or not. */
export function knownSpots({ layout }: World, { knowledge }: AgentState, room: number): MapSpot[] {
  const { map, furniture } = knowledge;
  return mapSpotsOf(layout)[room]!.filter(({ on, coveredBy }) =>
    "furniture" in on
      ? furniture[on.furniture]
      : map!.patches[on.patch] && !coveredBy.some((piece) => furniture[piece]),
  );
}

/** The patches of a room on its frontier: those that have been seen, and have an edge with neither a wall nor seen floor. */
export function frontierOf({ layout }: World, map: MapKnowledge, room: number): number[] {
  const { patches, byRoom } = patchesOf(layout);
  return byRoom[room]!.filter(
    (patch) =>
      map.patches[patch] && !map.deadEnds[patch] && patches[patch]!.neighbours.some((next) => !map.patches[next]),
  );
}

/** Updates the share of a room that has been seen. With no spot and no frontier left, the agent has completed a search. */
export function reviewSearch(world: World, agent: AgentState, map: MapKnowledge, room: number): void {
  if (map.searched[room]) return;
  const { searches } = agent.knowledge;
  const spots = knownSpots(world, agent, room);
  const seen = spots.filter(({ index }) => map.spots[index]).length;
  const total = spots.length + SPOTS_PER_FRONTIER * frontierOf(world, map, room).length;
  if (seen === total) {
    map.searched[room] = 1;
    searches[room]!++;
  }
  const before = map.shares[room]!;
  // The estimate is kept from falling as more of the room comes into view, since partners are told only of progress.
  map.shares[room] = searches[room]! > 0 ? 1 : Math.max(before, Math.min(MAX_UNFINISHED_SHARE, seen / total));
  world.recorder?.roomSeen(world.state.tick, agent, room, before, map.shares[room]);
}

export function searchMappedRooms(world: World, agent: AgentState, map: MapKnowledge): void {
  const eyes = world.eyes[agent.index]!;
  const version = map.version + agent.knowledge.furnitureVersion;
  const hasGrown = version !== map.reviewedVersion;
  map.reviewedVersion = version;
  for (let room = 0; room < map.rooms.length; room++) {
    if (!map.rooms[room] || map.searched[room]) continue;
    const range = searchRange(world, agent, room);
    let isChanged = hasGrown;
    for (const { index, x, y, z } of mapSpotsOf(world.layout)[room]!) {
      if (map.spots[index] || !eyes.isInCone(x, z, range) || !eyes.sees(x, y, z, index)) continue;
      map.spots[index] = 1;
      isChanged = true;
    }
    if (isChanged) reviewSearch(world, agent, map, room);
  }
}
