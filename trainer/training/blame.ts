// Measures how well a recipe assigns blame. It plants one fatal command among harmless errors in a successful episode, and ranks that step
// by its advantage.

import type { Metrics } from "../../server/formats/training-folder.js";
import { Random } from "../../sim/random.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import type { TrainingContext } from "../core/context.js";
import type { EpisodeJob, PlantedError } from "../core/jobs.js";
import { selfPlayJob, tasksFrom } from "../core/jobs.js";
import type { NetworkStep, Rollout, TrainingStep } from "../core/trajectory.js";
import { methodRuns } from "../methods/index.js";
import { meanOf } from "../statistics.js";
import { credit } from "./credit.js";

const GROUP = 8;
const HARMLESS_ERRORS = 2;
/** A command counts as fatal only if the episode fails in this many different random continuations. */
const CONTINUATIONS = 5;
/** How many places for the fatal command are tried, since a partner may make up for an error. */
const ATTEMPTS = 3;
const LAST_HARMLESS_STEP = 7;
/** A `Done[]` is planted within this first share of a seat's steps, so that some work is still left undone. */
const EARLY = 0.7;

/** The expected reciprocal rank of step `fatal`, with the lowest advantage first and ties in random order. */
export function reciprocalRank(advantages: readonly number[], fatal: number): number {
  const own = advantages[fatal]!;
  const ahead = advantages.filter((other) => other < own - 1e-9).length;
  const tied = advantages.filter((other) => Math.abs(other - own) <= 1e-9);
  return meanOf(tied.map((_, place) => 1 / (ahead + place + 1)));
}

/** Candidates for the fatal error: commands that break the goal's order if any were offered, and otherwise early stops. */
function fatalsFor(played: Rollout, names: readonly string[], random: Random): PlantedError[] {
  const column = names.indexOf("breaksOrder");
  const offersOne = (step: TrainingStep): boolean =>
    (step as NetworkStep).features.some((value, at) => value > 0 && at % names.length === column);
  const disorders = played.experiences.flatMap(({ seat, steps }) =>
    steps.flatMap((each, step): PlantedError[] => (offersOne(each) ? [{ seat, step, kind: "disorder" }] : [])),
  );
  if (disorders.length > 0) return random.shuffled(disorders).slice(0, ATTEMPTS);
  return Array.from({ length: ATTEMPTS }, () => {
    const { seat, steps } = random.pick(played.experiences);
    return { seat, kind: "stop", step: random.integer(0, Math.floor(EARLY * steps.length)) };
  });
}

const succeeded = ({ result }: Rollout): boolean => result.success;
const hasFatal = ({ experiences }: Rollout): boolean =>
  experiences.some(({ steps }) => steps.some(({ isFatal }) => isFatal));

/**
 * Plays the job with the error planted, and returns the failed episode. Undefined if any continuation succeeds, or the error
 * could not be planted.
 */
async function failureWith(
  fatal: PlantedError,
  job: EpisodeJob,
  context: TrainingContext,
): Promise<Rollout | undefined> {
  let first: Rollout | undefined;
  for (let draws = 0; draws < CONTINUATIONS; draws++) {
    const [played] = await context.collect([{ ...job, planted: [...job.planted!, { ...fatal, draws }] }]);
    if (succeeded(played!) || !hasFatal(played!)) return undefined;
    first ??= played;
  }
  return first;
}

/** Ranks a planted error in one task. Undefined if the policy fails the task anyway, or no planted command is fatal. */
async function trial(
  context: TrainingContext,
  job: EpisodeJob,
  random: Random,
): Promise<{ rank: number; chance: number } | undefined> {
  const planted = Array.from({ length: HARMLESS_ERRORS }, (): PlantedError => {
    return { kind: "wait", seat: random.integer(0, job.teamSize - 1), step: random.integer(0, LAST_HARMLESS_STEP) };
  });
  const [withWaits] = await context.collect([{ ...job, planted }]);
  if (!succeeded(withWaits!)) return undefined;
  let failed: Rollout | undefined;
  for (const fatal of fatalsFor(withWaits!, context.plan.manifest.features!, random))
    failed ??= await failureWith(fatal, { ...job, planted }, context);
  if (!failed) return undefined;
  const others = await context.collect(Array.from({ length: GROUP - 2 }, (_, at) => ({ ...job, repeat: at + 1 })));
  // The hooks get a copy of the saved state, so that measuring changes nothing that is learned.
  const runs = methodRuns({ ...context, memory: structuredClone(context.memory) }, 0, {});
  const weighted = await credit([withWaits!, failed, ...others], context.plan.recipe, runs);
  const own = weighted.filter(({ result }) => result === failed.result);
  const steps = own.flatMap(({ steps, advantages }) =>
    steps.map((step, at) => ({ ...step, advantage: advantages[at]! })),
  );
  // The `Continue[]` steps of the fatal command were forced, so they are left out of the ranking.
  const ranked = steps.filter(({ isFatal, command }) => !(isFatal && command === CONTINUE));
  const advantages = ranked.map(({ advantage }) => advantage);
  const place = ranked.findIndex(({ isFatal }) => isFatal);
  return {
    rank: reciprocalRank(advantages, place),
    chance: reciprocalRank(
      advantages.map(() => 0),
      place,
    ),
  };
}

/** Measures blame on the first `blameTasks` validation tasks, without changing anything that is learned. */
export async function measureBlame(context: TrainingContext): Promise<Partial<Metrics>> {
  const { plan } = context;
  if (plan.recipe.blameTasks === 0 || plan.recipe.advantage === "none") return {};
  const ranks: { rank: number; chance: number }[] = [];
  for (const [index, task] of tasksFrom(plan.validation, plan.recipe.blameTasks).entries()) {
    const found = await trial(
      context,
      { ...selfPlayJob(plan, task, index), mostSteps: plan.recipe.mostSteps },
      Random.of("blame", index),
    );
    if (found) ranks.push(found);
  }
  if (ranks.length === 0) return { blameTrials: 0 };
  return {
    blameTrials: ranks.length,
    blameMrr: meanOf(ranks.map(({ rank }) => rank)),
    blameChance: meanOf(ranks.map(({ chance }) => chance)),
  };
}
