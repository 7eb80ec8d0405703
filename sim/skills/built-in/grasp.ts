import { canLiftAlone, isTakeable } from "../../observation.js";
import { advanceGrasp, type Grasping, startGrasp } from "../grasping.js";
import type { Skill } from "../skill.js";

export const grasp: Skill<Grasping> = {
  name: "Grasp",
  kind: "pick",
  walks: true,
  cost: "pickUp",
  words: { action: "fetch something", label: "Pick up" },
  parameters: ["object"],
  description: "Walk to an object that you have seen and pick it up.",
  start: (world, agent, [name], ticks) => startGrasp(world, agent, name!, true, ticks),
  advance: advanceGrasp,
  options(observation) {
    const names: string[] = [];
    if (!observation.self.hands.includes(null)) return names;
    for (const each of observation.objects)
      if (isTakeable(each) && canLiftAlone(observation, each)) names.push(each.name);
    return names;
  },
};
