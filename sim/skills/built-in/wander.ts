import { distanceBetween, type Point } from "../../math.js";
import { startWalk, walkOn } from "../../motion/walking.js";
import { Random } from "../../random.js";
import { CEILING } from "../../sight/mapping.js";
import { SHARED_CHANNEL } from "../../world/sight-cone.js";
import type { AgentState } from "../../world/state.js";
import type { World } from "../../world/world.js";
import { territoryOf } from "../borders.js";
import { placesToWander } from "../frontiers.js";
import { BLOCKED, done, noWayTo, offerIf, type Skill } from "../skill.js";

/** The walk ends this many metres from the chosen place. */
const ARRIVAL_DISTANCE = 2;

/** A place from which to see each spot that the agent has not seen or, with none left, every spot. */
function placesOnPlan(world: World, agent: AgentState): Point[] {
  const { unseenSpots } = agent.knowledge;
  const rooms = [...world.survey.keys()].filter((room) => territoryOf(world, agent).has(room));
  const unseen = rooms.flatMap((room) => unseenSpots[room]!.map((spot) => world.survey[room]!.spots[spot]!));
  return (unseen.length > 0 ? unseen : rooms.flatMap((room) => world.survey[room]!.spots)).map(
    ({ vantage }) => vantage,
  );
}

export const wander: Skill<null> = {
  name: "Wander",
  kind: "search",
  walks: true,
  words: { action: "wander" },
  parameters: [],
  description: "Walk towards a random place in the house that you have not seen.",
  start(world, agent) {
    const { map } = agent.knowledge;
    const choices = map ? placesToWander(world, agent, map) : placesOnPlan(world, agent);
    if (choices.length === 0) throw noWayTo("anywhere new");
    startWalk(world, agent, new Random(agent.random).pick(choices));
    return null;
  },
  advance(world, agent) {
    const { x, z, knowledge } = agent;
    const { goal } = agent.walk!;
    // An agent that stopped short of a frontier that it cannot see would never get past it.
    const isNear =
      distanceBetween([x, z], goal) <= ARRIVAL_DISTANCE &&
      (!knowledge.map || world.eyes[agent.index]!.sees(goal[0], CEILING, goal[1], SHARED_CHANNEL));
    const status = isNear ? "arrived" : walkOn(world, agent);
    if (status === "walking") return undefined;
    return status === "blocked" ? BLOCKED : done("You have wandered somewhere new.");
  },
  options: () => offerIf(true),
};
