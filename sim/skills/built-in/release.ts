import { hasHold } from "../../world/holds.js";
import { done, offerIf, Refusal, type Skill } from "../skill.js";

/** Starting any skill that uses the hands ends the agent's hold, through `releaseHold`. This one does nothing else. */
export const release: Skill<null> = {
  name: "Release",
  kind: "release",
  words: { verb: "release", past: "released", action: "let go" },
  parameters: [],
  description: "Let go of the control that you press, or of the load that you have hold of.",
  start(_world, agent) {
    if (!hasHold(agent)) throw new Refusal("not_holding", "You are neither pressing a control nor holding a load.");
    return null;
  },
  advance: () => done("You have let go."),
  options: ({ self }) => offerIf((self.pressing ?? self.bearing) !== undefined),
};
