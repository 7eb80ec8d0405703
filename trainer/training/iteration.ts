// One iteration's work: collect, reward, advantage and update; and, now and then, evaluate.
import type { Metrics } from "../../server/training-folder.js";
import { InputError } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import { probeJobs, savedJobs, trainingJobs, validationJobs } from "../collect/schedule.js";
import type { Experience, Played } from "../collect/trajectory.js";
import { collectWithRescue, preparePool, refreshRouter } from "../methods/harness-s.js";
import { prepareLaws } from "../methods/llawco.js";
import { meanOf, sumOf } from "../stages/advantages.js";
import { credit } from "../stages/credit.js";
import { signalOf } from "../stages/signal.js";
import { type Context, harnessIn } from "./context.js";
import { saveShowcase } from "./showcase.js";

/** Each call gives the seconds since the last. */
export function stopwatch(start = performance.now()): () => number {
  let last = start;
  return () => {
    const before = last;
    last = performance.now();
    return (last - before) / 1000;
  };
}

function scoresOf(played: readonly Played[]): Pick<Metrics, "success" | "progress" | "ticks" | "messages"> {
  if (played.length === 0) return {};
  const mean = (measure: "success" | "progress" | "ticks" | "messages"): number =>
    meanOf(played.map(({ result }) => Number(result[measure])));
  return { success: mean("success"), progress: mean("progress"), ticks: mean("ticks"), messages: mean("messages") };
}

/** What comes before the first update. */
export async function prepare(context: Context): Promise<Partial<Metrics>> {
  if (context.plan.recipe.llawco) await prepareLaws(context);
  if (context.plan.recipe.rescue) await preparePool(context);
  return {};
}

async function examplesIn(
  experiences: readonly Experience[],
  context: Context,
  iteration: number,
): Promise<Experience[]> {
  const { recipe, seed } = context.plan;
  const chosen = experiences.filter(({ result }) => result.success || !recipe.onlySuccessful);
  if (!recipe.llawco) return chosen;
  return context.learner.forms.underLaws(chosen, harnessIn(context).laws, Random.of("laws", seed, iteration));
}

/** `files` are the saved episodes to draw from. With `showIn`, a few of the episodes are saved there. */
export async function learn(
  context: Context,
  last: Metrics,
  files: readonly string[],
  showIn?: string,
): Promise<Partial<Metrics>> {
  const { plan, learner, collect } = context;
  const { recipe } = plan;
  const iteration = last.iteration + 1;
  const lap = stopwatch();

  const jobs = trainingJobs(plan, iteration).map((job, index) =>
    showIn && index < recipe.valReplays ? { ...job, keeps: { ...job.keeps, replay: true } } : job,
  );
  const own = recipe.rescue
    ? await collectWithRescue(context, jobs, iteration)
    : { played: await collect([...jobs, ...probeJobs(plan, iteration)]), extra: 0, metrics: {} };
  const played = [...own.played, ...(await collect(savedJobs(plan, files, iteration)))];
  const experiences = played.flatMap((episode) => episode.experiences);
  const isAllDrawn = last.episodes + played.length >= files.length;
  if (own.played.length === 0 && last.decisions + experiences.length === 0 && isAllDrawn) {
    throw new InputError(`No decision in ${plan.from.join(" or ")} can be learned from. Give --from other episodes.`);
  }
  const isOnPolicy = ({ policyVersion }: Experience): boolean =>
    policyVersion === last.policyVersion && recipe.advantage !== "none";
  const onPolicy = played
    .map((episode) => ({ ...episode, experiences: episode.experiences.filter(isOnPolicy) }))
    .filter((episode) => episode.experiences.length > 0);
  const examples = await examplesIn(
    experiences.filter((experience) => !isOnPolicy(experience)),
    context,
    iteration,
  );
  const collectSeconds = lap();

  const credited = await credit(onPolicy, context);
  const advantageSeconds = lap();

  const losses = await learner.update({
    weighted: credited.weighted,
    examples: [...examples, ...credited.examples],
    iteration,
  });
  const updateSeconds = lap();

  if (showIn) saveShowcase(showIn, onPolicy, credited, context);
  if (recipe.rescue) await refreshRouter(context, iteration);
  return {
    episodes: last.episodes + played.length + own.extra,
    decisions: last.decisions + sumOf(experiences.map(({ steps }) => steps.length)),
    ...scoresOf(own.played.length > 0 ? own.played : played),
    offPolicyEpisodes: played.filter((episode) => !episode.experiences.every(isOnPolicy)).length,
    keptEpisodes: recipe.onlySuccessful
      ? new Set(examples.map(({ result }) => result)).size / played.length
      : undefined,
    ...own.metrics,
    ...signalOf(credited, experiences, recipe),
    ...losses,
    collectSeconds,
    advantageSeconds,
    updateSeconds,
  };
}

export async function evaluate(context: Context, saveIn: string): Promise<Partial<Metrics>> {
  const { plan } = context;
  const lap = stopwatch();
  const { success, progress, ticks, messages } = scoresOf(await context.collect(validationJobs(plan, saveIn)));
  return {
    valSuccess: success,
    valProgress: progress,
    valTicks: ticks,
    valMessages: messages,
    evaluateSeconds: lap(),
  };
}
