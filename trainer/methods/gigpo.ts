// GiGPO adds to GRPO's advantage a second one, which compares the steps of a group that were taken from the same state.

import { groupsOf, standardised } from "../core/advantages.js";
import { rewardsOf } from "../core/rewards.js";
import type { RewardedExperience } from "../core/trajectory.js";
import { groupBy, sumOf } from "../statistics.js";
import { groupAdvantages } from "./grpo.js";
import { groupEstimator, type Method } from "./method.js";

type GroupMember = Pick<RewardedExperience, "steps" | "rewards" | "shaping"> &
  Partial<Pick<RewardedExperience, "payments">>;

interface AnchorVisit {
  readonly member: number;
  readonly step: number;
  readonly anchor: string;
}

function visitsByAnchor(group: readonly Pick<GroupMember, "steps">[]): AnchorVisit[][] {
  const visits = group.flatMap(({ steps }, member) => steps.map(({ anchor }, step) => ({ member, step, anchor })));
  return [...groupBy(visits, ({ anchor }) => anchor).values()];
}

/**
 * Each step's discounted return. After a seat's `Done[]`, its partners' rewards are discounted by elapsed ticks. Otherwise
 * they would count in full, and quitting would look like the quickest way to earn them.
 */
function returnsOf({ steps, rewards, payments }: GroupMember, discount: number): number[] {
  const hasStopped = payments && steps.at(-1)?.command === "Done[]";
  const sums = hasStopped ? rewards.with(-1, rewardsOf({ steps }, payments, discount).at(-1)!) : [...rewards];
  for (let step = sums.length - 2; step >= 0; step--) sums[step]! += discount * sums[step + 1]!;
  return sums;
}

/** The episode's standardised return, plus the step's discounted return standardised among the steps with the same anchor. */
export function gigpoAdvantages(
  group: readonly GroupMember[],
  { stepDiscount, stepWeight }: { stepDiscount: number; stepWeight: number },
): number[][] {
  const returns = group.map((member) => returnsOf(member, stepDiscount));
  const advantages = groupAdvantages(
    group.map(({ steps, rewards, shaping = [] }) => ({ steps, rewards: [sumOf(rewards) - sumOf(shaping)] })),
  );
  for (const visits of visitsByAnchor(group)) {
    const scores = standardised(visits.map(({ member, step }) => returns[member]![step]!));
    for (const [index, { member, step }] of visits.entries()) advantages[member]![step]! += stepWeight * scores[index]!;
  }
  return advantages;
}

const byGroup = groupEstimator("gigpo", gigpoAdvantages);

export const gigpo: Method = {
  name: "gigpo",
  extends: "grpo",
  recipe: { advantage: "gigpo" },
  needs: ["groups"],
  estimator: {
    name: byGroup.name,
    estimate(batch, run) {
      const counts = groupsOf(batch).flatMap((group) => visitsByAnchor(group).map(({ length }) => length));
      if (batch.length > 0) run.metrics.sharedAnchors = sumOf(counts.filter((count) => count > 1)) / sumOf(counts);
      return byGroup.estimate(batch, run);
    },
  },
};
