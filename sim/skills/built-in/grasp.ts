import { isTakeable } from "../../observation.js";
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
  options({ objects, self }) {
    const names: string[] = [];
    if (self.hands.includes(null)) for (const sighting of objects) if (isTakeable(sighting)) names.push(sighting.name);
    return names;
  },
};
