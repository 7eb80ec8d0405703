// An advantage says how much better than expected each step did.
import type { Payment, Rewarded } from "../../scenarios/plugin/stages.js";
import { groupBy } from "../statistics.js";
import { discountOver, rewardsOf } from "./rewards.js";

const EPSILON = 1e-6;

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);
export const meanOf = (values: readonly number[]): number => sumOf(values) / values.length;

/** Sums of the same payments in another order differ in their last digits. */
export const areAlike = (values: readonly number[]): boolean =>
  values.every((value) => Math.abs(value - values[0]!) < 1e-9);

/** Less their mean, over their sample deviation. */
export function standardised(values: readonly number[]): number[] {
  if (areAlike(values)) return values.map(() => 0);
  const mean = meanOf(values);
  const deviation = Math.sqrt(sumOf(values.map((value) => (value - mean) ** 2)) / (values.length - 1));
  return values.map((value) => (value - mean) / (deviation + EPSILON));
}

export const groupsOf = <Item extends { readonly group: string }>(items: readonly Item[]): Item[][] => [
  ...groupBy(items, ({ group }) => group).values(),
];

/** `shaping` is the part of the rewards that is for GiGPO's steps alone. */
type Member = Pick<Rewarded, "steps" | "rewards"> & {
  readonly shaping?: readonly number[];
  readonly payments?: readonly Payment[];
};

/** GRPO's: every step has its episode's standing in the group. */
export function groupAdvantages(group: readonly Member[]): number[][] {
  const standings = standardised(group.map(({ rewards }) => sumOf(rewards)));
  return group.map(({ steps }, index) => steps.map(() => standings[index]!));
}

interface Visit {
  readonly member: number;
  readonly step: number;
  readonly anchor: string;
}

export function visitsByAnchor(group: readonly Pick<Member, "steps">[]): Visit[][] {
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
    const standings = standardised(visits.map(({ member, step }) => returns[member]![step]!));
    for (const [index, { member, step }] of visits.entries())
      advantages[member]![step]! += stepWeight * standings[index]!;
  }
  return advantages;
}

export interface Transitions {
  /** Of each step, and last of the episode's end. */
  readonly ticks: readonly number[];
  /** Likewise. The last is 0 unless the episode was cut off. */
  readonly values: readonly number[];
  /** Discounted to the start of their steps. */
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
    const surprise = rewards[step]! + kept * values[step + 1]! - values[step]!;
    advantages[step] = surprise + kept * lambda * (advantages[step + 1] ?? 0);
  }
  return advantages;
}
