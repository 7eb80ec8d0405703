import { type Lowering, lower } from "../lowering.js";
import { done, heldNames, heldObject, type Skill } from "../skill.js";

export const putDown: Skill<Lowering> = {
  name: "PutDown",
  kind: "drop",
  words: { action: "put something down" },
  parameters: ["object"],
  description: "Put down what is in one hand, on the floor where you stand.",
  start: (world, agent, [name]) => ({ queue: [heldObject(world, agent, name!).index], ticks: 0 }),
  advance: (world, agent, progress) => (lower(world, agent, progress) ? done("You have put it down.") : undefined),
  options: heldNames,
};
