// MAPPO estimates advantages against a critic that sees the whole team, and shares one policy between the seats.

import { standardised } from "../core/advantages.js";
import { discountOver, rewardsOf } from "../core/rewards.js";
import type { RewardedExperience } from "../core/trajectory.js";
import type { CreditedExperience, Method, MethodRun } from "./method.js";

export interface Transitions {
  /** The tick of each step, and last that of the episode's end. */
  readonly ticks: readonly number[];
  /** The critic's value at each of those ticks. The last is 0 unless the episode was cut off. */
  readonly values: readonly number[];
  /** Each step's reward, discounted to the start of the step. */
  readonly rewards: readonly number[];
}

/** Generalised advantage estimation, over steps of different lengths. */
export function gae(
  { ticks, values, rewards }: Transitions,
  { discount, lambda }: { discount: number; lambda: number },
): number[] {
  const advantages = rewards.map(() => 0);
  for (let step = rewards.length - 1; step >= 0; step--) {
    const kept = discountOver(ticks[step + 1]! - ticks[step]!, discount);
    const tdError = rewards[step]! + kept * values[step + 1]! - values[step]!;
    advantages[step] = tdError + kept * lambda * (advantages[step + 1] ?? 0);
  }
  return advantages;
}

/** The advantages are standardised over the whole batch, after the critic's targets are taken from them. */
async function againstCritic(
  batch: readonly RewardedExperience[],
  { plan: { recipe }, learner }: MethodRun,
): Promise<CreditedExperience[]> {
  const allValues = await learner.values!(batch);
  const raw = batch.map((paid, index) => {
    const values = allValues[index]!;
    const ticks = [...paid.steps.map(({ tick }) => tick), paid.result.ticks];
    return gae({ ticks, values, rewards: rewardsOf(paid, paid.payments, recipe.discount) }, recipe);
  });
  const even = standardised(raw.flat());
  let next = 0;
  return batch.map((paid, index) => ({
    ...paid,
    advantages: paid.steps.map(() => even[next++]!),
    values: allValues[index],
    targets: raw[index]!.map((advantage, step) => advantage + allValues[index]![step]!),
  }));
}

export const mappo: Method = {
  name: "mappo",
  recipe: { advantage: "gae" },
  needs: ["critic"],
  check: ({ lm }) =>
    lm && {
      key: "advantage",
      message: "A language model has no critic, so it cannot use mappo. Choose grpo, gspo or gigpo.",
    },
  estimator: { name: "gae", estimate: againstCritic },
};
