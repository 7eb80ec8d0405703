// How an iteration's lesson becomes steps of the optimiser, for either learner.
import type { Metrics } from "../../server/training-folder.js";
import { Random } from "../../sim/random.js";
import type { Recipe } from "../core/recipe.js";
import { meanOf } from "../statistics.js";

export const MOST_GRADIENT_NORM = 0.5;

export interface Dealt<Own, Other> {
  readonly weighted: readonly Own[];
  readonly examples: readonly Other[];
}

function deal<Own, Other>(
  { weighted, examples }: Dealt<Own, Other>,
  count: number,
  random: Random,
): Dealt<Own, Other>[] {
  const [own, others] = [random.shuffled(weighted), random.shuffled(examples)];
  const hands = Math.min(count, Math.max(own.length, others.length));
  return Array.from({ length: hands }, (_, hand) => ({
    weighted: own.filter((_, index) => index % hands === hand),
    examples: others.filter((_, index) => index % hands === hand),
  }));
}

/** `step` gets the recipe as it stands at this iteration. Returns the mean of each measure that it reports. */
export async function inMinibatches<Own, Other>(
  all: Dealt<Own, Other>,
  { recipe, seed, iteration }: { recipe: Recipe; seed: number; iteration: number },
  step: (minibatch: Dealt<Own, Other>, recipe: Recipe) => Promise<Record<string, number>>,
): Promise<Partial<Metrics>> {
  const eased = 1 / (1 + iteration / recipe.halfAfter);
  const { learningRate, entropy, talk } = recipe;
  const now = { ...recipe, learningRate: learningRate * eased, entropy: entropy * eased, talk: talk * eased };
  const random = Random.of("minibatches", seed, iteration);
  const minibatches = Array.from({ length: recipe.epochs }, () => deal(all, recipe.minibatches, random)).flat();
  const reports: Record<string, number>[] = [];
  for (const minibatch of minibatches) reports.push(await step(minibatch, now));
  const names = new Set(reports.flatMap(Object.keys));
  return Object.fromEntries([...names].map((name) => [name, meanOf(reports.flatMap((report) => report[name] ?? []))]));
}
