import { cos, minBy, norm, sin } from "../../math.js";
import { face, startWalk, walkOn } from "../../motion/walking.js";
import { leaveUnseen, searchRange } from "../../sight/coverage.js";
import { look } from "../../sight/look.js";
import { type AgentState, NONE } from "../../world/state.js";
import type { World } from "../../world/world.js";
import { ownTerritory, territoryRefusal } from "../borders.js";
import { advanceMapSearch, type MapSearch, startMapSearch } from "../frontiers.js";
import { doorwaySideNamed, knownRoom, knownRoomNames } from "../rooms.js";
import { BLOCKED, done, noWayTo, type Skill, unknownThing } from "../skill.js";

interface RoomSearch {
  room: number;
  /** False until the agent has stepped into the room. */
  entered: boolean;
  /** The index of the spot that the agent is turning or walking to. */
  spot: number;
}

/** Turns to the unseen spot in line of sight that needs the least turning or, with none, walks to the nearest. */
function chooseSpot(world: World, agent: AgentState, search: RoomSearch): void {
  const { spots } = world.survey[search.room]!;
  const unseen = agent.knowledge.unseenSpots[search.room]!;
  const range = searchRange(world, agent, search.room);
  const forwardX = sin(agent.heading);
  const forwardZ = cos(agent.heading);
  let bestAlignment = -Infinity;
  search.spot = NONE;
  for (const index of unseen) {
    const { x, y, z } = spots[index]!;
    const distance = norm(x - agent.x, z - agent.z);
    const alignment = ((x - agent.x) * forwardX + (z - agent.z) * forwardZ) / (distance || 1);
    if (alignment <= bestAlignment || distance > range) continue;
    if (!world.obstacles.rays.inLineOfSight(agent.x, agent.z, x, y, z)) continue;
    bestAlignment = alignment;
    search.spot = index;
  }
  agent.walk = null;
  if (search.spot !== NONE) return;
  search.spot = minBy(unseen, (index) => norm(spots[index]!.x - agent.x, spots[index]!.z - agent.z))!;
  startWalk(world, agent, spots[search.spot]!.vantage);
}

const nameOf = ({ name }: { name: string }): string => name;

export const explore: Skill<RoomSearch | MapSearch> = {
  name: "Explore",
  kind: "search",
  walks: true,
  words: { action: "search a place", label: "Search" },
  parameters: ["room"],
  description: "Go to a room and look over all of it. Exploring it again looks from close by.",
  start(world, agent, [name]) {
    const room = knownRoom(world, agent, name!);
    if (room === undefined) {
      if (doorwaySideNamed(world, agent, name!)) return startMapSearch(world, agent, name!);
      throw unknownThing("room", name!, knownRoomNames(world, agent));
    }
    const refusal = territoryRefusal(world, agent, world.roomName(room), room);
    if (refusal) throw refusal;
    if (agent.knowledge.map) return startMapSearch(world, agent, name!);
    const { everySpot, middle } = world.survey[room]!;
    if (!middle) throw noWayTo(name!);
    const { unseenSpots } = agent.knowledge;
    if (unseenSpots[room]!.length === 0) unseenSpots[room] = everySpot.slice();
    const entered = world.layout.plan.roomAt(agent.x, agent.z) === room;
    if (!entered) startWalk(world, agent, middle);
    return { room, entered, spot: NONE };
  },
  advance(world, agent, search) {
    if ("glanced" in search) return advanceMapSearch(world, agent, search);
    const unseen = agent.knowledge.unseenSpots[search.room]!;
    if (unseen.length === 0) return done(`You have searched ${world.roomName(search.room)}.`);
    search.entered ||= world.layout.plan.contains(search.room, agent.x, agent.z);
    if (search.entered && !unseen.includes(search.spot)) chooseSpot(world, agent, search);
    if (agent.walk) {
      const status = walkOn(world, agent);
      if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
      agent.walk = null;
      search.entered = true;
      if (search.spot === NONE) return undefined;
    }
    const { x, z } = world.survey[search.room]!.spots[search.spot]!;
    if (face(world, agent, x, z)) {
      look(world, agent);
      // The agent cannot get a better view of this spot, so count it as seen.
      const rest = agent.knowledge.unseenSpots[search.room]!.filter((spot) => spot !== search.spot);
      leaveUnseen(world, agent, search.room, rest);
    }
    return undefined;
  },
  options(observation) {
    const names = observation.rooms.map(nameOf);
    const territory = ownTerritory(observation);
    return territory ? names.filter((name) => territory.includes(name)) : names;
  },
};
