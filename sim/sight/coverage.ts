// How much of each room an agent has seen.
import type { Opening } from "../house/spots.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";

/** A search after the first counts only what is seen from this near. */
const CLOSE_RANGE = 1.5;
/** The cache slots that SightCone sets aside for each room: about one for each spot. */
const CHANNELS_PER_ROOM = 48;

/** The share of a room that an agent has seen. */
export function seenShare(world: World, { knowledge }: AgentState, room: number): number {
  const { length } = world.survey[room]!.spots;
  return knowledge.searches[room]! > 0 || length === 0 ? 1 : 1 - knowledge.unseenSpots[room]!.length / length;
}

/** How near a spot must be to count in the agent's present search of a room. */
export function searchRange(world: World, agent: AgentState, room: number): number {
  return agent.knowledge.searches[room]! > 0 ? CLOSE_RANGE : world.eyes[agent.index]!.range;
}

/** Records which spots of a room the agent has yet to see. With none left, it has completed a search. */
export function leaveUnseen(world: World, agent: AgentState, room: number, unseen: number[]): void {
  const { knowledge } = agent;
  if (unseen.length === knowledge.unseenSpots[room]!.length) return;
  const before = seenShare(world, agent, room);
  knowledge.unseenSpots[room] = unseen;
  if (unseen.length === 0) knowledge.searches[room]!++;
  world.recorder?.roomSeen(world.state.tick, agent, room, before, seenShare(world, agent, room));
}

function lookInto(world: World, agent: AgentState, room: number, opening: Opening | undefined): void {
  const unseen = agent.knowledge.unseenSpots[room]!;
  const eyes = world.eyes[agent.index]!;
  if (unseen.length === 0) return;
  const { coordinates } = world.survey[room]!;
  const range = searchRange(world, agent, room);
  const { x: eyeX, z: eyeZ } = agent;
  // With no doorway, the jambs' coordinates are 0, and every sight line counts as passing between them.
  const leftX = opening ? opening.jambs[0][0] - eyeX : 0;
  const leftZ = opening ? opening.jambs[0][1] - eyeZ : 0;
  const rightX = opening ? opening.jambs[1][0] - eyeX : 0;
  const rightZ = opening ? opening.jambs[1][1] - eyeZ : 0;
  const firstChannel = CHANNELS_PER_ROOM * (room + 1);
  // The spots that stay unseen. The list is allocated only once a spot is seen, since most looks see nothing new.
  let kept: number[] | undefined;
  for (let i = 0; i < unseen.length; i++) {
    const spot = unseen[i]!;
    const x = coordinates[3 * spot]!;
    const z = coordinates[3 * spot + 2]!;
    const isBetweenJambs = (leftX * (z - eyeZ) - leftZ * (x - eyeX)) * (rightX * (z - eyeZ) - rightZ * (x - eyeX)) <= 0;
    const isInView = isBetweenJambs && eyes.isInCone(x, z, range);
    if (isInView && eyes.hasLineTo(coordinates, 3 * spot, firstChannel + spot)) kept ??= unseen.slice(0, i);
    else kept?.push(spot);
  }
  if (kept) leaveUnseen(world, agent, room, kept);
}

/** Marks spots as seen in the agent's room and through doorways in view. Farther rooms are skipped, to save rays. */
export function lookAtSpots(world: World, agent: AgentState): void {
  const eyes = world.eyes[agent.index]!;
  const here = world.layout.plan.roomAt(agent.x, agent.z);
  lookInto(world, agent, here, undefined);
  const { openings } = world.survey[here]!;
  for (let i = 0; i < openings.length; i++) {
    const opening = openings[i]!;
    if (agent.knowledge.unseenSpots[opening.room]!.length === 0) continue;
    const { 0: left, 1: right } = opening.jambs;
    if (eyes.isInCone(left[0], left[1], Infinity) || eyes.isInCone(right[0], right[1], Infinity)) {
      lookInto(world, agent, opening.room, opening);
    }
  }
}
