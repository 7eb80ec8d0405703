// A pool of sibling harnesses, with how each did on validation tasks, and ranking them for a new task from that.
import { z } from "zod";
import { InvalidDocument, parseWith } from "../../sim/errors.js";
import { checkFormat } from "../../sim/validation/define.js";
import { checkHarness, type Harness } from "./schema.js";

export const POOL_FORMAT = "cohabit-pool";
export const POOL_VERSION = 1;
const MAX_SIBLINGS = 500;
const MAX_TRIALS = 1000;
/** The weight of a validation task that shares no condition with the new task. One that shares all has 1. */
const UNLIKE_WEIGHT = 0.05;

const count = z.int().min(0);
const score = z.number().min(0).max(1);

/** One validation task, played once under the base and under each sibling, on one seed. */
const pairedSchema = z.strictObject({
  task: z.string(),
  conditions: z.array(z.string()).max(1000),
  /** 1 for a success, and otherwise half the progress. */
  base: score,
  scores: z.array(score),
});

const poolSchema = z.strictObject({
  format: z.literal(POOL_FORMAT),
  version: z.literal(POOL_VERSION),
  analyst: z.string(),
  seed: z.int(),
  /** What the search cost: the episodes played, and the claims and edits that failed their checks. */
  rollouts: count,
  dropped: count,
  base: z.unknown(),
  siblings: z
    .array(
      z.strictObject({
        round: count,
        parent: z.string(),
        cause: z.string(),
        /** In how many tasks the cause was seen. */
        tasks: count,
        repair: z.string(),
        harness: z.unknown(),
      }),
    )
    .max(MAX_SIBLINGS),
  trials: z.array(pairedSchema).max(MAX_TRIALS),
});

type Unchecked = z.output<typeof poolSchema>;
export type Paired = z.output<typeof pairedSchema>;
export type Sibling = Omit<Unchecked["siblings"][number], "harness"> & { readonly harness: Harness };
export type Pool = Omit<Unchecked, "base" | "siblings"> & { readonly base: Harness; readonly siblings: Sibling[] };

function harnessAt(path: readonly PropertyKey[], data: unknown): Harness {
  try {
    return checkHarness(data);
  } catch (error) {
    if (!(error instanceof InvalidDocument)) throw error;
    throw new InvalidDocument(error.problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] })));
  }
}

export function parsePool(data: unknown): Pool {
  checkFormat(data, POOL_FORMAT, POOL_VERSION);
  const pool = parseWith(poolSchema, data);
  const refuse = (path: PropertyKey[], message: string): never => {
    throw new InvalidDocument([{ path, message }]);
  };
  const base = harnessAt(["base"], pool.base);
  const names = new Set([base.name]);
  const siblings = pool.siblings.map((sibling, index) => {
    const path = ["siblings", index, "harness"];
    const harness = harnessAt(path, sibling.harness);
    if (names.has(harness.name)) refuse([...path, "name"], "Another harness of the pool has this name. Change it.");
    // Siblings must agree on laws and control, because a run records only one of each for a seat.
    if (JSON.stringify([harness.laws, harness.control]) !== JSON.stringify([base.laws, base.control])) {
      refuse(path, "A sibling keeps the laws and the control of the base. Change them in all or in none.");
    }
    names.add(harness.name);
    return { ...sibling, harness };
  });
  const uneven = pool.trials.findIndex(({ scores }) => scores.length !== siblings.length);
  if (uneven >= 0) refuse(["trials", uneven, "scores"], `Give a score for each of the ${siblings.length} siblings.`);
  return { ...pool, base, siblings };
}

/** Each sibling's mean score over the trials, weighted by how many conditions each trial shares with the new task. */
export function scoresOnSimilar(trials: readonly Paired[], siblings: number, conditions: readonly string[]): number[] {
  const own = new Set(conditions);
  const weights = trials.map(({ conditions: theirs }) => {
    const shared = theirs.filter((condition) => own.has(condition)).length;
    const likeness = shared / (own.size + theirs.length - shared || 1);
    return UNLIKE_WEIGHT + (1 - UNLIKE_WEIGHT) * likeness * likeness;
  });
  const total = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  return Array.from(
    { length: siblings },
    (_, sibling) => trials.reduce((sum, { scores }, trial) => sum + weights[trial]! * scores[sibling]!, 0) / total,
  );
}

/** The sibling with the best score, or the first of several that tie. The base harness if there are no siblings. */
export function firstChoice({ base, siblings, trials }: Pool, conditions: readonly string[]): Harness {
  const scores = scoresOnSimilar(trials, siblings.length, conditions);
  return siblings[scores.indexOf(Math.max(...scores))]?.harness ?? base;
}
