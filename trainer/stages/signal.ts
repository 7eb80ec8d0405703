// Measures of how much there is to learn from an iteration.
import type { Metrics } from "../../server/training-folder.js";
import type { Experience } from "../collect/trajectory.js";
import type { Weighted } from "../learner/learner.js";
import type { Recipe } from "../training/recipe.js";
import { areAlike, groupsOf, meanOf, sumOf, visitsByAnchor } from "./advantages.js";
import type { Credit } from "./credit.js";

function explainedVariance(batch: readonly Weighted[]): number | undefined {
  const targets = batch.flatMap(({ targets = [] }) => targets);
  if (areAlike(targets)) return undefined;
  const errors = batch.flatMap(({ targets = [], values }) => targets.map((target, step) => target - values![step]!));
  const spread = (all: number[], mean = meanOf(all)): number => sumOf(all.map((value) => (value - mean) ** 2));
  return 1 - spread(errors) / spread(targets);
}

function analystsOf({ findings }: Credit): Partial<Metrics> {
  if (!findings?.length) return {};
  return {
    diagnoses: meanOf(findings.map(({ diagnoses }) => diagnoses.length)),
    droppedClaims: meanOf(findings.map(({ dropped }) => dropped)),
  };
}

/** `played` has the imitated experience too. A group has a signal there if it has a success to imitate. */
export function signalOf(credit: Credit, played: readonly Experience[], recipe: Recipe): Partial<Metrics> {
  const batch = credit.weighted;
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
  const visits =
    recipe.advantage === "gigpo"
      ? groupsOf(batch)
          .flatMap(visitsByAnchor)
          .map(({ length }) => length)
      : undefined;
  return {
    reward: meanOf(batch.map(({ rewards }) => sumOf(rewards))),
    sameOutcomeGroups,
    signalCoverage: share(batch, (group) =>
      group.some(({ advantages }) => advantages.some((value) => Math.abs(value) > 1e-9)),
    ),
    sharedAnchors: visits && sumOf(visits.filter((count) => count > 1)) / sumOf(visits),
    explainedVariance: explainedVariance(batch),
    ...analystsOf(credit),
  };
}
