import { done, offerIf, type Skill } from "../skill.js";

export const wait: Skill<{ ticksLeft: number }> = {
  name: "Wait",
  kind: "wait",
  cost: "wait",
  words: { action: "wait" },
  parameters: [],
  description: "Stand still for a moment, or until a message comes.",
  start: (_world, _agent, _args, ticks) => ({ ticksLeft: ticks }),
  advance: (_world, _agent, progress) => (--progress.ticksLeft > 0 ? undefined : done("You have waited.")),
  options: () => offerIf(true),
};
