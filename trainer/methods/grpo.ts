// GRPO plays each task several times, and compares every episode's return with the others of its group.

import type { Rewarded } from "../../scenarios/plugin/stages.js";
import { standardised } from "../core/advantages.js";
import { sumOf } from "../statistics.js";
import { groupEstimator, type Method } from "./method.js";

/** Every step gets its episode's return, standardised within the group. */
export function groupAdvantages(group: readonly Pick<Rewarded, "steps" | "rewards">[]): number[][] {
  const scores = standardised(group.map(({ rewards }) => sumOf(rewards)));
  return group.map(({ steps }, index) => steps.map(() => scores[index]!));
}

export const grpo: Method = {
  name: "grpo",
  recipe: { advantage: "group", group: 8, episodes: 64, clip: [0.2, 0.28] },
  needs: ["groups"],
  estimator: groupEstimator("group", groupAdvantages),
};
