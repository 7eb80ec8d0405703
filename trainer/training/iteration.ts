// One iteration's work: collect, reward, advantage and update; and, now and then, evaluate.
import type { Metrics } from "../../server/formats/training-folder.js";
import { InputError } from "../../sim/errors.js";
import { probeJobs, savedJobs, trainingJobs, validationJobs } from "../collect/schedule.js";
import type { TrainingContext } from "../core/context.js";
import type { EpisodeJob } from "../core/jobs.js";
import type { Experience, Rollout } from "../core/trajectory.js";
import { methodRuns } from "../methods/index.js";
import { meanOf, sumOf } from "../statistics.js";
import { credit } from "./credit.js";
import { saveSampleEpisodes } from "./sample-episodes.js";
import { signalOf } from "./signal.js";

/** Returns a function that gives the seconds since it was last called. */
export function stopwatch(start = performance.now()): () => number {
  let last = start;
  return () => {
    const before = last;
    last = performance.now();
    return (last - before) / 1000;
  };
}

function scoresOf(played: readonly Rollout[]): Pick<Metrics, "success" | "progress" | "ticks" | "messages"> {
  if (played.length === 0) return {};
  const mean = (measure: "success" | "progress" | "ticks" | "messages"): number =>
    meanOf(played.map(({ result }) => Number(result[measure])));
  return { success: mean("success"), progress: mean("progress"), ticks: mean("ticks"), messages: mean("messages") };
}

/** Runs the methods' `prepare` hooks, which come before the first iteration. */
export async function prepare(context: TrainingContext): Promise<Partial<Metrics>> {
  const metrics = {};
  for (const [method, run] of methodRuns(context, 0, metrics)) await method.prepare?.(run);
  return metrics;
}

/** Runs one iteration. `files` are the saved episodes to draw from. If `showIn` is given, a few episodes are saved in that folder for the viewer. */
export async function learn(
  context: TrainingContext,
  last: Metrics,
  files: readonly string[],
  showIn?: string,
): Promise<Partial<Metrics>> {
  const { plan, learner, collect } = context;
  const { recipe } = plan;
  const iteration = last.iteration + 1;
  const lap = stopwatch();
  const metrics = {};
  const runs = methodRuns(context, iteration, metrics);

  const jobs = trainingJobs(plan, iteration).map((job, index) =>
    showIn && index < recipe.valReplays ? { ...job, keeps: { ...job.keeps, replay: true } } : job,
  );
  // The budget counts every episode that is played, including those that a method then discards.
  let count = 0;
  let play = (wanted: readonly EpisodeJob[]): Promise<Rollout[]> => {
    count += wanted.length;
    return collect(wanted);
  };
  for (const [method, run] of runs) {
    const inner = play;
    if (method.collect) play = (wanted) => method.collect!(wanted, inner, run);
  }
  const fresh = await play(jobs);
  const probed = await collect(probeJobs(plan, iteration));
  const saved = await collect(savedJobs(plan, files, iteration));
  const own = [...fresh, ...probed];
  const played = [...own, ...saved];
  const experiences = played.flatMap((episode) => episode.experiences);
  const isAllDrawn = last.episodes + played.length >= files.length;
  if (jobs.length + probed.length === 0 && last.decisions + experiences.length === 0 && isAllDrawn) {
    throw new InputError(`No decision in ${plan.from.join(" or ")} can be learned from. Give --from other episodes.`);
  }
  const isOnPolicy = ({ policyVersion }: Experience): boolean =>
    policyVersion === last.policyVersion && recipe.advantage !== "none";
  const onPolicy = played
    .map((episode) => ({ ...episode, experiences: episode.experiences.filter(isOnPolicy) }))
    .filter((episode) => episode.experiences.length > 0);
  const collectSeconds = lap();

  const credited = await credit(onPolicy, recipe, runs);
  let examples: readonly Experience[] = experiences.filter(
    (each) => !isOnPolicy(each) && (each.result.success || !recipe.onlySuccessful),
  );
  for (const [method, run] of runs) examples = (await method.examples?.(examples, credited, run)) ?? examples;
  const advantageSeconds = lap();

  const losses = await learner.update({ weighted: credited, examples, iteration });
  const updateSeconds = lap();

  if (showIn) saveSampleEpisodes(showIn, onPolicy, credited, recipe, runs);
  for (const [method, run] of runs) await method.afterUpdate?.(run);
  return {
    // An iteration costs at least its planned episodes, so that a budget of episodes always runs out.
    episodes: last.episodes + Math.max(count, jobs.length) + probed.length + saved.length,
    decisions: last.decisions + sumOf(experiences.map(({ steps }) => steps.length)),
    ...scoresOf(own.length > 0 ? own : played),
    offPolicyEpisodes: played.filter((episode) => !episode.experiences.every(isOnPolicy)).length,
    keptEpisodes: recipe.onlySuccessful
      ? new Set(examples.map(({ result }) => result)).size / played.length
      : undefined,
    ...metrics,
    ...signalOf(credited, experiences, recipe),
    ...losses,
    collectSeconds,
    advantageSeconds,
    updateSeconds,
  };
}

export async function evaluate(context: TrainingContext, saveIn: string): Promise<Partial<Metrics>> {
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
