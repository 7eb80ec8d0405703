// The training loop: collect, reward, advantage, update, evaluate.
import { WorkError } from "../../server/errors.js";
import { versionOf } from "../../server/network/network.js";
import type { Metrics } from "../../server/training-folder.js";
import { InputError } from "../../sim/errors.js";
import type { Collector } from "../collect/collector.js";
import type { Job } from "../collect/jobs.js";
import { savedJobs, trainingJobs, validationJobs } from "../collect/schedule.js";
import type { Played } from "../collect/trajectory.js";
import { Diverged, type Learner } from "../learner/learner.js";
import { meanOf, sumOf } from "../stages/advantages.js";
import { advantage, reward, signalOf } from "../stages/weigh.js";
import { savedFiles, type TrainingPlan } from "./plan.js";
import type { TrainingWriter } from "./writer.js";

export interface Parts {
  readonly collector: Collector;
  readonly learner: Learner;
  readonly writer: TrainingWriter;
}

export interface LoopControls {
  readonly policyServer?: string;
  /** Totals for the folder, so that the same command goes on to the same end. */
  readonly minutes?: number;
  readonly iterations?: number;
  /** When the command began, by `performance.now()`. */
  readonly began?: number;
  /** Stops at the end of the iteration. */
  readonly signal?: AbortSignal;
  onResume?(rows: readonly Metrics[]): void;
  onIteration?(row: Metrics): void;
}

function scoresOf(played: readonly Played[]): Pick<Metrics, "success" | "progress" | "ticks" | "messages"> {
  if (played.length === 0) return {};
  const mean = (measure: "success" | "progress" | "ticks" | "messages"): number =>
    meanOf(played.map(({ result }) => Number(result[measure])));
  return { success: mean("success"), progress: mean("progress"), ticks: mean("ticks"), messages: mean("messages") };
}

/** Each call gives the seconds since the last. */
function stopwatch(start = performance.now()): () => number {
  let last = start;
  return () => {
    const before = last;
    last = performance.now();
    return (last - before) / 1000;
  };
}

/** Trains until the budget is spent, and returns every row of the folder's metrics. */
export async function runLoop(
  plan: TrainingPlan,
  { collector, learner, writer }: Parts,
  controls: LoopControls,
): Promise<Metrics[]> {
  const { recipe, harness, conditions, plugins } = plan;
  const { minutes = Infinity, iterations = Infinity, policyServer, signal } = controls;
  const terms = { harness, conditions, plugins, policyServer, hasCritic: recipe.advantage === "gae" };
  const collect = (jobs: readonly Job[]): Promise<Played[]> =>
    collector.collect(jobs, { ...terms, network: learner.network });
  const isSpent = (iteration: number, seconds: number): boolean => iteration >= iterations || seconds >= minutes * 60;
  let files = savedFiles(plan);

  async function learn(iteration: number, last: Metrics): Promise<Partial<Metrics>> {
    const lap = stopwatch();
    const jobs = trainingJobs(plan, iteration);
    const played = await collect([...jobs, ...savedJobs(plan, files, iteration)]);
    const experiences = played.flatMap(({ experiences }) => experiences);
    if (experiences.length === 0 && jobs.length === 0 && files.length <= recipe.savedEpisodes) {
      throw new InputError(`No decision in ${plan.from.join(" or ")} can be learned from. Give --from other episodes.`);
    }
    const isOnPolicy = ({ policyVersion }: { policyVersion?: string }): boolean =>
      policyVersion === last.policyVersion && recipe.advantage !== "none";
    const examples = experiences.filter((experience) => !isOnPolicy(experience));
    const collectSeconds = lap();
    const weighted = await advantage(reward(experiences.filter(isOnPolicy), recipe), recipe, learner);
    const advantageSeconds = lap();
    const losses = await learner.update({ weighted, examples, iteration });
    return {
      episodes: last.episodes + played.length,
      decisions: last.decisions + sumOf(experiences.map(({ steps }) => steps.length)),
      ...scoresOf(jobs.length > 0 ? played.slice(0, jobs.length) : played),
      offPolicyEpisodes: played.filter((each) => !each.experiences.every(isOnPolicy)).length,
      ...signalOf(weighted, recipe),
      ...losses,
      collectSeconds,
      advantageSeconds,
      updateSeconds: lap(),
    };
  }

  async function evaluate(iteration: number): Promise<Partial<Metrics>> {
    const lap = stopwatch();
    const { success, progress, ticks, messages } = scoresOf(
      await collect(validationJobs(plan, writer.startCheckpoint(iteration, learner.network))),
    );
    files = savedFiles(plan);
    return {
      valSuccess: success,
      valProgress: progress,
      valTicks: ticks,
      valMessages: messages,
      evaluateSeconds: lap(),
    };
  }

  const rows = writer.resume(learner);
  controls.onResume?.(rows);
  const lap = stopwatch(controls.began);
  for (
    let last = rows.at(-1);
    !signal?.aborted && !(last && isSpent(last.iteration, last.seconds));
    last = rows.at(-1)
  ) {
    const iteration = last ? last.iteration + 1 : 0;
    const learned = await (last ? learn(iteration, last) : Promise.resolve({})).catch((error) => {
      if (!(error instanceof Diverged)) throw error;
      throw new WorkError(
        `Iteration ${iteration} gave numbers that are not finite, so training stopped. ${plan.folder} holds the weights from before it. Go on from them with --init and a lower learningRate.`,
      );
    });
    let seconds = (last?.seconds ?? 0) + lap();
    const validated =
      iteration % recipe.validateEvery === 0 || isSpent(iteration, seconds) ? await evaluate(iteration) : {};
    seconds += lap();
    const row = {
      iteration,
      seconds,
      episodes: 0,
      decisions: 0,
      policyVersion: versionOf(learner.network),
      ...learned,
      ...validated,
    };
    writer.save(row, learner);
    rows.push(row);
    controls.onIteration?.(row);
  }
  return rows;
}
