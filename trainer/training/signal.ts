// Measures of how much there is to learn from an iteration.
import type { Metrics } from "../../server/formats/training-folder.js";
import { areAlike, groupsOf } from "../core/advantages.js";
import type { WeightedExperience } from "../core/learner.js";
import type { Recipe } from "../core/recipe.js";
import type { Experience } from "../core/trajectory.js";
import type { CreditedExperience } from "../methods/method.js";
import { meanOf, sumOf } from "../statistics.js";

function explainedVariance(batch: readonly WeightedExperience[]): number | undefined {
  const targets = batch.flatMap(({ targets = [] }) => targets);
  if (areAlike(targets)) return undefined;
  const errors = batch.flatMap(({ targets = [], values }) => targets.map((target, step) => target - values![step]!));
  const spread = (all: number[], mean = meanOf(all)): number => sumOf(all.map((value) => (value - mean) ** 2));
  return 1 - spread(errors) / spread(targets);
}

/** `played` includes the imitated experience. Under imitation, a group has a signal if it has an episode to imitate. */
export function signalOf(
  batch: readonly CreditedExperience[],
  played: readonly Experience[],
  recipe: Recipe,
): Partial<Metrics> {
  const share = <Item extends Experience>(
    items: readonly Item[],
    holds: (group: Item[]) => boolean,
  ): number | undefined =>
    items.length > 0 ? meanOf(groupsOf(items).map((group) => Number(holds(group)))) : undefined;
  const isSame = (group: Experience[]): boolean => areAlike(group.map(({ result }) => Number(result.success)));
  const sameOutcomeGroups = recipe.group > 1 ? share(batch.length > 0 ? batch : played, isSame) : undefined;
  if (batch.length === 0) {
    return {
      sameOutcomeGroups,
      signalCoverage: share(played, (group) => group.some(({ result }) => result.success || !recipe.onlySuccessful)),
    };
  }
  return {
    reward: meanOf(batch.map(({ rewards }) => sumOf(rewards))),
    sameOutcomeGroups,
    signalCoverage: share(batch, (group) =>
      group.some(({ advantages }) => advantages.some((value) => Math.abs(value) > 1e-9)),
    ),
    explainedVariance: explainedVariance(batch),
  };
}
