// Tests a recipe's credit where the decisive step is known: one fatal command, planted in a success among harmless errors.

import type { Metrics } from "../../server/training-folder.js";
import { Random } from "../../sim/random.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import type { Context } from "../core/context.js";
import type { EpisodeJob, Planted } from "../core/jobs.js";
import { selfPlayJob, tasksFrom } from "../core/jobs.js";
import type { PickedStep, Played, Step } from "../core/trajectory.js";
import { methodRuns } from "../methods/index.js";
import { meanOf } from "../statistics.js";
import { credit } from "./credit.js";

const GROUP = 8;
const HARMLESS_ERRORS = 2;
/** A command is fatal if the episode fails however the agents' draws fall afterwards. */
const CONTINUATIONS = 5;
/** A partner may make up for an error, so several are tried. */
const ATTEMPTS = 3;
const LAST_HARMLESS_STEP = 7;
/** A stop is planted within this share of a seat's steps, so that there is something left to spoil. */
const EARLY = 0.7;

/** Its expected reciprocal rank, with the lowest advantage first and ties in random order. */
export function reciprocalRank(advantages: readonly number[], fatal: number): number {
  const own = advantages[fatal]!;
  const ahead = advantages.filter((other) => other < own - 1e-9).length;
  const tied = advantages.filter((other) => Math.abs(other - own) <= 1e-9);
  return meanOf(tied.map((_, place) => 1 / (ahead + place + 1)));
}

/** Commands that break the goal's order, at steps that offered one, or else stops. */
function fatalsFor(played: Played, names: readonly string[], random: Random): Planted[] {
  const column = names.indexOf("breaksOrder");
  const offersOne = (step: Step): boolean =>
    (step as PickedStep).features.some((value, at) => value > 0 && at % names.length === column);
  const disorders = played.experiences.flatMap(({ seat, steps }) =>
    steps.flatMap((each, step): Planted[] => (offersOne(each) ? [{ seat, step, kind: "disorder" }] : [])),
  );
  if (disorders.length > 0) return random.shuffled(disorders).slice(0, ATTEMPTS);
  return Array.from({ length: ATTEMPTS }, () => {
    const { seat, steps } = random.pick(played.experiences);
    return { seat, kind: "stop", step: random.integer(0, Math.floor(EARLY * steps.length)) };
  });
}

const succeeded = ({ result }: Played): boolean => result.success;
const hasFatal = ({ experiences }: Played): boolean =>
  experiences.some(({ steps }) => steps.some(({ isFatal }) => isFatal));

/** Undefined if the command proves not to be fatal. */
async function spoiledBy(fatal: Planted, job: EpisodeJob, context: Context): Promise<Played | undefined> {
  let first: Played | undefined;
  for (let draws = 0; draws < CONTINUATIONS; draws++) {
    const [played] = await context.collect([{ ...job, planted: [...job.planted!, { ...fatal, draws }] }]);
    if (succeeded(played!) || !hasFatal(played!)) return undefined;
    first ??= played;
  }
  return first;
}

/** Undefined if the task gives no success to spoil, or no planted command is fatal. */
async function trial(
  context: Context,
  job: EpisodeJob,
  random: Random,
): Promise<{ rank: number; chance: number } | undefined> {
  const planted = Array.from({ length: HARMLESS_ERRORS }, (): Planted => {
    return { kind: "wait", seat: random.integer(0, job.teamSize - 1), step: random.integer(0, LAST_HARMLESS_STEP) };
  });
  const [marred] = await context.collect([{ ...job, planted }]);
  if (!succeeded(marred!)) return undefined;
  let spoiled: Played | undefined;
  for (const fatal of fatalsFor(marred!, context.plan.manifest.features!, random))
    spoiled ??= await spoiledBy(fatal, { ...job, planted }, context);
  if (!spoiled) return undefined;
  const others = await context.collect(Array.from({ length: GROUP - 2 }, (_, at) => ({ ...job, repeat: at + 1 })));
  // The hooks get a copy of the saved state, so that measuring changes nothing that is learned.
  const runs = methodRuns({ ...context, memory: structuredClone(context.memory) }, 0, {});
  const weighted = await credit([marred!, spoiled, ...others], context.plan.recipe, runs);
  const own = weighted.filter(({ result }) => result === spoiled.result);
  const steps = own.flatMap(({ steps, advantages }) =>
    steps.map((step, at) => ({ ...step, advantage: advantages[at]! })),
  );
  // The seat was made to carry on with it, so those steps are nobody's choice.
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

/** On validation tasks. It changes nothing that is learned. */
export async function measureBlame(context: Context): Promise<Partial<Metrics>> {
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
