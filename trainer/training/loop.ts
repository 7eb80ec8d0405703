// The training loop: iterations until the budget is spent, each saved before the next begins.
import { WorkError } from "../../scenarios/disk/errors.js";
import type { Metrics } from "../../server/formats/training-folder.js";
import type { Analyst } from "../analyst/analyst.js";
import { harnessIn, type LearnerBackend, type TrainingContext } from "../core/context.js";
import { Diverged } from "../core/learner.js";
import type { TrainingPlan } from "../core/plan.js";
import { measureBlame } from "./blame.js";
import type { Budget } from "./budget.js";
import { evaluate, learn, prepare, stopwatch } from "./iteration.js";
import { savedFiles } from "./plan.js";
import type { TrainingWriter } from "./writer.js";

export interface LoopParts {
  readonly backend: LearnerBackend;
  readonly analyst: Analyst;
  readonly writer: TrainingWriter;
}

export interface LoopControls extends Budget {
  /** When the command began, by `performance.now()`. */
  readonly began?: number;
  /** Aborting discards the iteration that is under way. */
  readonly signal?: AbortSignal;
  onResume?(rows: readonly Metrics[]): void;
  onIteration?(row: Metrics): void;
}

/** Returns every row of the folder's metrics. */
export async function runLoop(
  plan: TrainingPlan,
  { backend, analyst, writer }: LoopParts,
  controls: LoopControls,
): Promise<Metrics[]> {
  const { recipe, conditions, plugins } = plan;
  const { minutes = Infinity, iterations = Infinity, episodes = Infinity, signal } = controls;
  const isSpent = (row: Pick<Metrics, "iteration" | "seconds" | "episodes">): boolean =>
    row.iteration >= iterations || row.seconds >= minutes * 60 || row.episodes >= episodes;
  const { learner, backbone } = backend;
  const { rows, memory } = await writer.resume(learner);
  const collect: TrainingContext["collect"] = (jobs) => {
    signal?.throwIfAborted();
    return backend.collect(jobs, { recipe, conditions, plugins, harness: harnessIn(context) });
  };
  const context: TrainingContext = { plan, learner, backbone, analyst, memory, collect };
  const lap = stopwatch(controls.began);
  let files = savedFiles(plan);

  async function iterate(last: Metrics | undefined): Promise<Metrics> {
    const iteration = last ? last.iteration + 1 : 0;
    const isDue = iteration % recipe.validateEvery === 0 || iteration === iterations;
    const learned = last
      ? await learn(context, last, files, isDue ? writer.placeFor(iteration) : undefined)
      : await prepare(context);
    const totals = {
      iteration,
      seconds: (last?.seconds ?? 0) + lap(),
      episodes: 0,
      decisions: 0,
      setupEpisodes: memory.setupEpisodes,
    };
    const row = { ...totals, policyVersion: learner.version, ...learned };
    if (!isDue && !isSpent(row)) return row;
    const scores = await evaluate(context, writer.startCheckpoint(iteration, learner));
    files = savedFiles(plan);
    const validated = { ...row, ...scores, seconds: row.seconds + lap() };
    return isSpent(validated) ? { ...validated, ...(await measureBlame(context)) } : validated;
  }

  controls.onResume?.(rows);
  try {
    while (rows.length === 0 || !isSpent(rows.at(-1)!)) {
      const row = await iterate(rows.at(-1));
      signal?.throwIfAborted();
      await writer.save(row, context);
      rows.push(row);
      controls.onIteration?.(row);
    }
  } catch (error) {
    if (signal?.aborted) return rows;
    if (!(error instanceof Diverged)) throw error;
    throw new WorkError(
      `Iteration ${rows.at(-1)!.iteration + 1} gave numbers that are not finite, so training stopped. ${plan.folder} holds the weights from before it. Go on from them with --init and a lower learningRate.`,
      { cause: error },
    );
  }
  return rows;
}
