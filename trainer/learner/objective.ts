// A recipe's whole loss on a minibatch, and its slope for every logit.

import type { WeightedExperience } from "../core/learner.js";
import type { Recipe } from "../core/recipe.js";
import type { NetworkExperience, NetworkStep } from "../core/trajectory.js";
import { sumOf } from "../statistics.js";
import { choiceLoss, imitationLoss, klLoss, logitSlopes, logSoftmax, sequenceLoss, stepLoss } from "./losses.js";

export interface Minibatch {
  /** `reference` holds the starting policy's log-probabilities, if the recipe has a `kl` penalty. */
  readonly weighted: readonly (WeightedExperience<NetworkStep> & { readonly reference?: readonly number[] })[];
  readonly examples: readonly NetworkExperience[];
}

export interface Objective {
  readonly loss: number;
  readonly slopes: readonly Float64Array[];
  readonly measures: Readonly<Record<string, number>>;
}

/** The log-probabilities of each step's options, including the harness's biases, as when the step was played. */
export function logsOf(
  experiences: readonly NetworkExperience[],
  logits: readonly ArrayLike<number>[],
): Float64Array[] {
  return experiences
    .flatMap(({ steps }) => steps)
    .map(({ biases }, step) =>
      logSoftmax(biases?.map((bias, option) => bias + logits[step]![option]!) ?? logits[step]!),
    );
}

const stepsIn = (experiences: readonly NetworkExperience[]): number =>
  sumOf(experiences.map(({ steps }) => steps.length));

/** `logits` lists every step of `weighted`, followed by every step of `examples`. */
export function objectiveOf(
  { weighted, examples }: Minibatch,
  logits: readonly ArrayLike<number>[],
  recipe: Pick<Recipe, "ratio" | "clip" | "entropy" | "talk" | "kl" | "imitation">,
  adviceWeight = 0,
): Objective {
  const logs = logsOf([...weighted, ...examples], logits);
  const slopes: Float64Array[] = [];
  const measures: Record<string, number> = {};
  let loss = 0;
  const count = (name: string, value: number): void => {
    measures[name] = (measures[name] ?? 0) + value;
  };
  const takenIn = ({ steps }: NetworkExperience): number[] =>
    steps.map(({ chosen }, step) => logs[slopes.length + step]![chosen]!);
  /** Returns the sum of the steps' entropies. */
  const addSlopes = ({ steps }: NetworkExperience, slopeAt: (step: number) => number, bonus: number): number =>
    sumOf(
      steps.map(({ chosen }, step) => {
        const own = logitSlopes(logs[slopes.length]!, chosen, slopeAt(step), bonus);
        slopes.push(own.slopes);
        return own.entropy;
      }),
    );

  const perStep = 1 / stepsIn(weighted);
  for (const experience of weighted) {
    const { steps, advantages, reference } = experience;
    const [now, before] = [takenIn(experience), steps.map(({ logProbability }) => logProbability)];
    // GSPO averages over trajectories, and the others over steps.
    const [surrogate, share] =
      recipe.ratio === "sequence" ? [sequenceLoss, 1 / (weighted.length * steps.length)] : [stepLoss, perStep];
    const policy = surrogate({ now, before, advantages, clip: recipe.clip });
    const drift = klLoss(now, reference ?? now);
    const slopeAt = (step: number): number => share * policy.slopes[step]! + perStep * recipe.kl * drift.slopes[step]!;
    const first = slopes.length;
    const entropy = addSlopes(experience, slopeAt, perStep * recipe.entropy);
    for (const [step, { talks, advised }] of steps.entries()) {
      const [own, slope] = [logs[first + step]!, slopes[first + step]!];
      loss += choiceLoss(own, talks, perStep * recipe.talk, slope);
      if (advised === undefined) continue;
      loss += choiceLoss(own, [advised], perStep * adviceWeight, slope);
      count("adviceLoss", -perStep * own[advised]!);
    }
    loss += share * policy.value + perStep * (recipe.kl * drift.value - recipe.entropy * entropy);
    count("policyLoss", share * policy.value);
    count("entropy", perStep * entropy);
    count("kl", perStep * klLoss(before, now).value);
    count("clipped", perStep * policy.clipped);
  }

  const perExample = 1 / stepsIn(examples);
  for (const experience of examples) {
    const imitation = imitationLoss(takenIn(experience));
    addSlopes(experience, (step) => perExample * recipe.imitation * imitation.slopes[step]!, 0);
    loss += perExample * recipe.imitation * imitation.value;
    count("imitationLoss", perExample * imitation.value);
  }
  return { loss, slopes, measures };
}
