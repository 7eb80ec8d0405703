import { InputError } from "../../sim/errors.js";
import { Executor, type ExecutorControls } from "../executor/executor.js";
import type { PackedTeamBatch, TaskJob } from "../executor/team-batch.js";
import { isCustomAgent, isExternal } from "../formats/agent-names.js";
import { type EpisodeRow, plannedEpisodes, plannedKeys, type Run } from "../formats/run-folder.js";
import type { RemoteAgentControls, RemoteAgents } from "../live/remote-agents.js";
import type { Usage } from "../models/meter.js";
import { DEFAULT_MODEL_SETTINGS, type ModelSettings } from "../models/settings.js";
import { modelsFor } from "../team/members.js";
import { needsLargeBatches, type Seat } from "../team/seat.js";
import type { RunPlan } from "./plan.js";
import { BATCH_SIZE, MAX_QUEUED_BATCHES, playAll } from "./play-all.js";
import runBatches, { type Finished, type RunBatch } from "./rollout.js";
import { isKept } from "./storage.js";
import { RunWriter } from "./writer.js";

/** Starting a thread costs about as much as this many episodes. */
export const EPISODES_WORTH_A_WORKER = 100;
const EPISODES_TO_FILL_BATCHES = 32;

export interface RunControls extends ModelSettings, RemoteAgentControls, ExecutorControls {
  /** Stops the run early, with all that it finished saved. */
  readonly signal?: AbortSignal;
  onWait?(): void;
  /** Called once the folder is locked, with the number of planned episodes that it already holds. */
  onStart?(finished: number): void;
  onFinished?(episodes: readonly Finished[]): void;
  /** Called with the model usage when a run with a model ends, even if it failed. */
  onUsage?(usage: Usage): void;
}

/** The episodes to play: those without a row, and those whose replay an earlier command did not keep but this one would. */
function missingByHouse({ tasks, manifest, team, storage }: RunPlan, finished: readonly EpisodeRow[]): TaskJob[][] {
  // A model or a user's agent may play otherwise the second time, which would change a score that is already in.
  const isDone = (row: EpisodeRow): boolean => row.kept !== false || team.some(isCustomAgent) || !isKept(row, storage);
  const done = new Set(finished.filter(isDone).map(({ index, repeat }) => `${index}.${repeat}`));
  const houses = new Map<string | number, TaskJob[]>();
  for (const [index, repeat] of plannedKeys(manifest)) {
    if (done.has(`${index}.${repeat}`)) continue;
    const key = tasks.houseKey(index);
    if (!houses.has(key)) houses.set(key, []);
    houses.get(key)!.push({ task: tasks.task(index), repeat });
  }
  return [...houses.values()];
}

/** How many episodes to keep in flight for a team that waits on a model, a GPU or another process. Else undefined. */
export function concurrencyFor(team: readonly Seat[], { concurrency }: ModelSettings): number | undefined {
  if (team.some(isCustomAgent)) return concurrency ?? DEFAULT_MODEL_SETTINGS.concurrency;
  return team.some(needsLargeBatches) ? (concurrency ?? EPISODES_TO_FILL_BATCHES) : undefined;
}

/** Plays what the folder lacks. Returns the planned episodes that are finished: all of them, unless it was stopped. */
export async function playRun(plan: RunPlan, controls: RunControls = {}): Promise<Run> {
  const { folder, manifest, team, pool, plugins, storage } = plan;
  const { episodes, repeats, track, conditions, seed } = manifest;
  const models = await modelsFor(team, controls, folder);
  const writer = await RunWriter.open(folder, manifest, plan, () => controls.onWait?.());
  const failure = new AbortController();
  const signal = AbortSignal.any([writer.lost, failure.signal, controls.signal ?? writer.lost]);
  let isMistake = false;
  let remoteAgents: RemoteAgents | undefined;
  let executor: Executor<RunBatch, Finished, PackedTeamBatch> | undefined;
  try {
    const houses = missingByHouse(plan, writer.finishedRows());
    const missing = houses.reduce((sum, jobs) => sum + jobs.length, 0);
    const waiting = concurrencyFor(team, controls);
    const workload = { seats: team, usefulWorkers: Math.ceil(missing / EPISODES_WORTH_A_WORKER), concurrency: waiting };
    const workers = controls.workers && Math.min(controls.workers, missing);
    executor = await Executor.open(runBatches, workload, { ...controls, workers });
    controls.onStart?.(plannedEpisodes(manifest) - missing);
    if (team.some(isExternal) && missing > 0) {
      const context = { folder, team, concurrency: waiting!, fail: (error: unknown) => failure.abort(error) };
      remoteAgents = await (await import("../live/remote-agents.js")).RemoteAgents.open(context, controls);
    }
    const terms = { folder, storage, team, pool, track, conditions, plugins, seed, models, remoteAgents };
    const pace = executor.hasQueue
      ? { batchSize: BATCH_SIZE, concurrency: MAX_QUEUED_BATCHES }
      : { batchSize: waiting ? 1 : BATCH_SIZE, concurrency: executor.concurrency };
    await playAll(executor, { terms, houses, signal, ...pace }, (finished) => {
      writer.append(finished.map(({ row }) => row));
      controls.onFinished?.(finished);
    });
    // Ctrl-C also reaches a Python agent, so its exit after one is not a failure.
    if (!controls.signal?.aborted) failure.signal.throwIfAborted();
  } catch (error) {
    isMistake = error instanceof InputError;
    throw error;
  } finally {
    await executor?.close();
    await remoteAgents?.close();
    await Promise.all([writer.close(), models?.close()]);
    if (isMistake) writer.discardIfEmpty();
    if (models) controls.onUsage?.(models.usage);
  }
  writer.lost.throwIfAborted();
  // Rows are read back from disk, not collected during play, so that memory stays level in a long run.
  const rows = writer.finishedRows().filter(({ index, repeat }) => index < episodes && repeat < repeats);
  return { folder, manifest, episodes: rows };
}
