// The reward and advantage stages of an iteration: the recipe's rewards and estimator, and the methods' hooks around them.

import type { Payment } from "../../scenarios/plugin/stages.js";
import type { Recipe } from "../core/recipe.js";
import { paymentsFor, rewardsOf } from "../core/rewards.js";
import type { Experience, RewardedExperience, Rollout } from "../core/trajectory.js";
import type { CreditedExperience, Method, MethodRun } from "../methods/method.js";

function paying<Own extends Experience>(
  own: Own & Partial<RewardedExperience>,
  more: readonly Payment[],
  isShaping = false,
) {
  const payments = [...(own.payments ?? []), ...more];
  const shaping = isShaping
    ? rewardsOf(own, more).map((value, step) => value + (own.shaping?.[step] ?? 0))
    : own.shaping;
  return { ...own, payments, shaping, rewards: rewardsOf(own, payments) };
}

/** Gives every step its reward and advantage. All the experience in `played` must be on-policy. */
export async function credit(
  played: readonly Rollout[],
  recipe: Recipe,
  runs: readonly [Method, MethodRun][],
): Promise<CreditedExperience[]> {
  let batch: RewardedExperience[] = played.flatMap((episode) =>
    episode.experiences.map((own) => paying({ ...own, episode }, paymentsFor(own, recipe.reward))),
  );
  // Shaping is paid last, so that the other methods compare episodes by their true returns.
  for (const [method, run] of runs.toSorted(([a], [b]) => Number(a.isShaping ?? 0) - Number(b.isShaping ?? 0))) {
    const payments = await method.reward?.(batch, run);
    if (payments) batch = batch.map((paid, index) => paying(paid, payments[index]!, method.isShaping));
  }
  let credited: CreditedExperience[] = [];
  for (const [{ estimator }, run] of runs) if (estimator) credited = await estimator.estimate(batch, run);
  for (const [method, run] of runs) {
    const advantages = await method.advantage?.(credited, run);
    if (advantages) credited = credited.map((own, index) => ({ ...own, advantages: advantages[index]! }));
  }
  return credited;
}
