// Splits an iteration's data into minibatches and epochs, for either learner.
import type { Metrics } from "../../server/formats/training-folder.js";
import { Random } from "../../sim/random.js";
import type { Recipe } from "../core/recipe.js";
import { meanOf } from "../statistics.js";

export const MAX_GRADIENT_NORM = 0.5;

export interface MinibatchItems<Own, Other> {
  readonly weighted: readonly Own[];
  readonly examples: readonly Other[];
}

function splitRandomly<Own, Other>(
  { weighted, examples }: MinibatchItems<Own, Other>,
  count: number,
  random: Random,
): MinibatchItems<Own, Other>[] {
  const [own, others] = [random.shuffled(weighted), random.shuffled(examples)];
  const parts = Math.min(count, Math.max(own.length, others.length));
  return Array.from({ length: parts }, (_, part) => ({
    weighted: own.filter((_, index) => index % parts === part),
    examples: others.filter((_, index) => index % parts === part),
  }));
}

/**
 * Calls `step` for each minibatch, with the learning rate and bonuses decayed for this iteration. Returns the mean of each
 * metric that it reports, and the number of calls.
 */
export async function inMinibatches<Own, Other>(
  all: MinibatchItems<Own, Other>,
  { recipe, seed, iteration }: { recipe: Recipe; seed: number; iteration: number },
  step: (minibatch: MinibatchItems<Own, Other>, recipe: Recipe) => Promise<Record<string, number>>,
): Promise<Partial<Metrics>> {
  const decay = 1 / (1 + iteration / recipe.halfAfter);
  const { learningRate, entropy, talk } = recipe;
  const now = { ...recipe, learningRate: learningRate * decay, entropy: entropy * decay, talk: talk * decay };
  const random = Random.of("minibatches", seed, iteration);
  const minibatches = Array.from({ length: recipe.epochs }, () =>
    splitRandomly(all, recipe.minibatches, random),
  ).flat();
  const reports: Record<string, number>[] = [];
  for (const minibatch of minibatches) reports.push(await step(minibatch, now));
  const names = new Set(reports.flatMap(Object.keys));
  const means = [...names].map((name) => [name, meanOf(reports.flatMap((report) => report[name] ?? []))]);
  return { ...Object.fromEntries(means), optimiserSteps: minibatches.length };
}
