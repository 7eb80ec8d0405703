// GiGPO adds to GRPO's advantage a second one, which compares the steps of a group that were taken from the same state.

import { groupsOf, standardised } from "../core/advantages.js";
import { rewardsOf } from "../core/rewards.js";
import type { Paid } from "../core/trajectory.js";
import { groupBy, sumOf } from "../statistics.js";
import { groupAdvantages } from "./grpo.js";
import { groupEstimator, type Method } from "./method.js";

type Member = Pick<Paid, "steps" | "rewards" | "shaping"> & Partial<Pick<Paid, "payments">>;

interface AnchorVisit {
  readonly member: number;
  readonly step: number;
  readonly anchor: string;
}

function visitsByAnchor(group: readonly Pick<Member, "steps">[]): AnchorVisit[][] {
  const visits = group.flatMap(({ steps }, member) => steps.map(({ anchor }, step) => ({ member, step, anchor })));
  return [...groupBy(visits, ({ anchor }) => anchor).values()];
}

/**
 * A seat that has stopped takes no more steps, so what its partners then earn is discounted by the time. Otherwise it would
 * all count in full, and leaving the work to them would seem the quickest way to it.
 */
function returnsOf({ steps, rewards, payments }: Member, discount: number): number[] {
  const hasStopped = payments && steps.at(-1)?.command === "Done[]";
  const sums = hasStopped ? rewards.with(-1, rewardsOf({ steps }, payments, discount).at(-1)!) : [...rewards];
  for (let step = sums.length - 2; step >= 0; step--) sums[step]! += discount * sums[step + 1]!;
  return sums;
}

/** GiGPO's: the episode's standing, and the step's among those taken from the same state. Its discount is for a step. */
export function gigpoAdvantages(
  group: readonly Member[],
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
