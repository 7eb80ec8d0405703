// The reward and advantage stages of a recipe, applied to an iteration's on-policy experience.
import { customAdvantages, type Payment, type Rewarded } from "../../scenarios/plugin/stages.js";
import type { Metrics } from "../../server/training-folder.js";
import type { Experience } from "../collect/trajectory.js";
import type { Learner, Weighted } from "../learner/learner.js";
import { groupBy } from "../statistics.js";
import type { Recipe } from "../training/recipe.js";
import {
  areAlike,
  gae,
  gigpoAdvantages,
  groupAdvantages,
  meanOf,
  standardised,
  sumOf,
  visitsByAnchor,
} from "./advantages.js";
import { paymentsFor, rewardsOf } from "./rewards.js";

export type Paid = Experience & Pick<Rewarded, "rewards"> & { readonly payments: readonly Payment[] };

export function reward(experiences: readonly Experience[], recipe: Recipe): Paid[] {
  return experiences.map((experience) => {
    const payments = paymentsFor(experience, recipe.reward);
    return { ...experience, payments, rewards: rewardsOf(experience, payments) };
  });
}

const groupsOf = <Item extends Experience>(items: readonly Item[]): Item[][] => [
  ...groupBy(items, ({ group }) => group).values(),
];

/** The advantages are standardised over the whole batch, after the critic's targets are taken from them. */
async function againstCritic(batch: readonly Paid[], recipe: Recipe, learner: Learner): Promise<(Paid & Weighted)[]> {
  const allValues = await learner.values(batch);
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

export async function advantage(
  batch: readonly Paid[],
  recipe: Recipe,
  learner: Learner,
): Promise<(Paid & Weighted)[]> {
  if (recipe.advantage === "gae") return againstCritic(batch, recipe, learner);
  const weigh =
    customAdvantages.get(recipe.advantage) ??
    (recipe.advantage === "gigpo" ? (group: readonly Paid[]) => gigpoAdvantages(group, recipe) : groupAdvantages);
  return groupsOf(batch).flatMap((group) => {
    const advantages = weigh(group);
    return group.map((paid, index) => ({ ...paid, advantages: advantages[index]! }));
  });
}

function explainedVariance(batch: readonly Weighted[]): number | undefined {
  const targets = batch.flatMap(({ targets = [] }) => targets);
  if (areAlike(targets)) return undefined;
  const errors = batch.flatMap(({ targets = [], values }) => targets.map((target, step) => target - values![step]!));
  const spread = (all: number[], mean = meanOf(all)): number => sumOf(all.map((value) => (value - mean) ** 2));
  return 1 - spread(errors) / spread(targets);
}

/** How much there is to learn from. */
export function signalOf(batch: readonly (Paid & Weighted)[], recipe: Recipe): Partial<Metrics> {
  if (batch.length === 0) return {};
  const groups = groupsOf(batch);
  const share = (holds: (group: (Paid & Weighted)[]) => boolean): number => groups.filter(holds).length / groups.length;
  const visits = recipe.advantage === "gigpo" ? groups.flatMap(visitsByAnchor).map(({ length }) => length) : undefined;
  return {
    reward: meanOf(batch.map(({ rewards }) => sumOf(rewards))),
    sameOutcomeGroups:
      recipe.group > 1 ? share((group) => areAlike(group.map(({ result }) => Number(result.success)))) : undefined,
    signalCoverage: share((group) => group.some(({ advantages }) => advantages.some((value) => value !== 0))),
    sharedAnchors: visits && sumOf(visits.filter((count) => count > 1)) / sumOf(visits),
    explainedVariance: explainedVariance(batch),
  };
}
