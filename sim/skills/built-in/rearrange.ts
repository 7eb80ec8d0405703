import { readDestination } from "../destination.js";
import { startGrasp } from "../grasping.js";
import { advancePlacing, PLACING_PARAMETERS, type Placing } from "../placing.js";
import { rearrangeOptions } from "../placing-options.js";
import { type Loading, loadingOf } from "../receptacles.js";
import { knownObject, type Skill } from "../skill.js";

export const rearrange: Skill<Placing | Loading> = {
  name: "Rearrange",
  kind: "place",
  walks: true,
  cost: "pickUp",
  words: { action: "move something", label: "Move" },
  parameters: PLACING_PARAMETERS,
  optionalParameters: 2,
  description: "Walk to an object, pick it up, carry it to furniture or to floor_<room>, and put it there.",
  start(world, agent, args, ticks) {
    const { index } = knownObject(world, agent, args[0]!);
    const progress: Placing | Loading = loadingOf(world, agent, index, args) ?? {
      object: index,
      destination: readDestination(world, agent, args),
      grasping: null,
      target: null,
      walks: 0,
      ticks: 0,
    };
    if (!agent.hands.includes(index)) progress.grasping = startGrasp(world, agent, args[0]!, true, ticks);
    return progress;
  },
  advance: advancePlacing,
  options: rearrangeOptions,
};
