import { done, offerIf, type Skill } from "../skill.js";

export const finish: Skill<null> = {
  name: "Done",
  kind: "stop",
  words: { action: "stop" },
  parameters: [],
  description: "Stop for good.",
  start: () => null,
  advance(_world, agent) {
    agent.done = true;
    return done("You are done.");
  },
  options: () => offerIf(true),
};
