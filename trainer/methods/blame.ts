// Tests a recipe's credit where the decisive step is known: one fatal command, planted in a success among harmless errors.
import type { Metrics } from "../../server/training-folder.js";
import { Random } from "../../sim/random.js";
import type { EpisodeJob, Planted } from "../collect/jobs.js";
import { selfPlayJob, tasksFrom } from "../collect/schedule.js";
import type { Played } from "../collect/trajectory.js";
import { meanOf } from "../stages/advantages.js";
import { credit } from "../stages/credit.js";
import type { Context } from "../training/context.js";

const GROUP = 8;
const HARMLESS_ERRORS = 2;
/** A command is fatal if the episode fails however the agents' draws fall afterwards. */
const CONTINUATIONS = 3;
/** Errors are planted within this share of a seat's steps, so that there is something left to spoil. */
const EARLY = 0.7;

/** Its expected reciprocal rank, with the lowest advantage first and ties in random order. */
export function reciprocalRank(advantages: readonly number[], fatal: number): number {
  const own = advantages[fatal]!;
  const ahead = advantages.filter((other) => other < own - 1e-9).length;
  const tied = advantages.filter((other) => Math.abs(other - own) <= 1e-9);
  return meanOf(tied.map((_, place) => 1 / (ahead + place + 1)));
}

function plantIn({ experiences }: Played, kind: Planted["kind"], random: Random): Planted {
  const { seat, steps } = random.pick(experiences);
  return { seat, kind, step: random.integer(0, Math.floor(EARLY * steps.length)) };
}

const succeeded = ({ result }: Played): boolean => result.success;
const hasFatal = ({ experiences }: Played): boolean =>
  experiences.some(({ steps }) => steps.some(({ isFatal }) => isFatal));

/** Undefined if the task gives no success to spoil, or the planted command proves not to be fatal. */
async function trial(
  context: Context,
  job: EpisodeJob,
  random: Random,
): Promise<{ rank: number; chance: number } | undefined> {
  const group = await context.collect(Array.from({ length: GROUP }, (_, repeat) => ({ ...job, repeat })));
  const repeat = group.findIndex(succeeded);
  if (repeat < 0) return undefined;
  const harmless = Array.from({ length: HARMLESS_ERRORS }, () => plantIn(group[repeat]!, "harmless", random));
  const [marred] = await context.collect([{ ...job, repeat, planted: harmless }]);
  if (!succeeded(marred!)) return undefined;
  const fatal = plantIn(marred!, "fatal", random);
  const spoiled = await context.collect(
    Array.from({ length: CONTINUATIONS }, (_, draws) => ({
      ...job,
      repeat,
      planted: [...harmless, { ...fatal, draws }],
    })),
  );
  if (spoiled.some(succeeded) || !spoiled.every(hasFatal)) return undefined;
  const { weighted } = await credit(group.with((repeat + 1) % GROUP, spoiled[0]!), {
    ...context,
    memory: { ...context.memory },
  });
  const own = weighted.filter(({ result }) => result === spoiled[0]!.result);
  const advantages = own.flatMap((each) => each.advantages);
  const place = own.flatMap(({ steps }) => steps).findIndex(({ isFatal }) => isFatal);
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
