import { distanceBetween } from "../../math.js";
import { startWalk, walkOn } from "../../motion/walking.js";
import { Random } from "../../random.js";
import { territoryOf } from "../borders.js";
import { BLOCKED, done, noWayTo, offerIf, type Skill } from "../skill.js";

/** The walk ends this many metres from the chosen place. */
const ARRIVAL_DISTANCE = 2;

export const wander: Skill<null> = {
  name: "Wander",
  kind: "search",
  walks: true,
  words: { action: "wander" },
  parameters: [],
  description: "Walk towards a random place in the house that you have not seen.",
  start(world, agent) {
    const { unseenSpots } = agent.knowledge;
    const rooms = [...world.survey.keys()].filter((room) => territoryOf(world, agent).has(room));
    const unseen = rooms.flatMap((room) => unseenSpots[room]!.map((spot) => world.survey[room]!.spots[spot]!));
    const choices = unseen.length > 0 ? unseen : rooms.flatMap((room) => world.survey[room]!.spots);
    if (choices.length === 0) throw noWayTo("anywhere new");
    startWalk(world, agent, new Random(agent.random).pick(choices).vantage);
    return null;
  },
  advance(world, agent) {
    const isNear = distanceBetween([agent.x, agent.z], agent.walk!.goal) <= ARRIVAL_DISTANCE;
    const status = isNear ? "arrived" : walkOn(world, agent);
    if (status === "walking") return undefined;
    return status === "blocked" ? BLOCKED : done("You have wandered somewhere new.");
  },
  options: () => offerIf(true),
};
