import { canLiftAlone, isTakeable } from "../../observation.js";
import { advanceGrasp, type Grasping, startGrasp } from "../grasping.js";
import { objectsWithin } from "../relevance.js";
import type { Skill } from "../skill.js";

export const pick: Skill<Grasping> = {
  name: "Pick",
  kind: "pick",
  cost: "pickUp",
  words: { action: "pick something up", label: "Pick up" },
  parameters: ["object"],
  description: "Pick up an object that is within reach.",
  start: (world, agent, [name], ticks) => startGrasp(world, agent, name!, false, ticks),
  advance: advanceGrasp,
  options(observation) {
    if (!observation.self.hands.includes(null)) return [];
    const near = objectsWithin(observation, observation.briefing.senses.reach);
    return near.filter((each) => isTakeable(each) && canLiftAlone(observation, each)).map(({ name }) => name);
  },
};
