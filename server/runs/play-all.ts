// Keeps an executor busy with a run's episodes until they are all played, or something stops the run.
import { WorkError } from "../../scenarios/disk/errors.js";
import { errorOf } from "../executor/batch.js";
import type { Executor } from "../executor/executor.js";
import type { PackedTeamBatch, TaskJob } from "../executor/team-batch.js";
import type { Finished, RunBatch } from "./rollout.js";

export const BATCH_SIZE = 16;
/** The queue client sends only as many of these batches as its workers can use. */
export const MAX_QUEUED_BATCHES = 8192;
/** This many outages, with no episode finished between them, mean that the model server is down. */
const OUTAGES_IN_A_ROW = 3;

/**
 * Shares out jobs that are grouped by house, emptying the groups. Each call of the result gives one worker's batches.
 * Building a house costs as much as several episodes, so a worker stays with one house until it is finished, and joins
 * another worker's only when none is left untouched.
 */
export function batchesByHouse(houses: TaskJob[][], size = BATCH_SIZE): () => Generator<TaskJob[]> {
  let untouched = 0;
  const longest = (): TaskJob[] => houses.reduce((best, house) => (house.length > best.length ? house : best), []);
  return function* () {
    for (;;) {
      const house = houses[untouched++] ?? longest();
      if (house.length === 0) return;
      while (house.length > 0) yield house.splice(0, size);
    }
  };
}

interface RunWork {
  readonly terms: Omit<RunBatch, "jobs" | "stop">;
  readonly houses: TaskJob[][];
  readonly batchSize: number;
  /** How many batches are in flight. */
  readonly concurrency: number;
  readonly signal: AbortSignal;
}

/**
 * Plays every job, unless the signal or a failure stops it. Either way, what was finished is reported first.
 * An episode that a model server fails is dropped, and the error comes once the others are played.
 */
export async function playAll(
  executor: Executor<RunBatch, Finished, PackedTeamBatch>,
  { terms, houses, batchSize, concurrency, signal }: RunWork,
  onFinished: (episodes: readonly Finished[]) => void,
): Promise<void> {
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const stopAll = (): void => {
    Atomics.store(stop, 0, 1);
    void terms.remoteAgents?.close();
    void terms.models?.close();
    executor.abandonQueue();
  };
  signal.addEventListener("abort", stopAll);
  const nextWorkersBatches = batchesByHouse(houses, batchSize);
  const errors: unknown[] = [];
  let outage: { readonly error: Error; inARow: number } | undefined;
  const counts = { finished: 0, lost: 0 };
  const withLostShare = ({ message }: Error): Error => {
    const { finished, lost } = counts;
    const share = `${lost} of ${finished + lost} episodes (${((100 * lost) / (finished + lost)).toFixed(1)}%)`;
    return new WorkError(`${message} Lost to outages and timeouts, and not scored: ${share}.`);
  };
  const play = async (jobs: TaskJob[]): Promise<void> => {
    const { episodes, failure } = await executor.play({ ...terms, jobs, stop });
    onFinished(episodes);
    counts.finished += episodes.length;
    if (outage && episodes.length > 0) outage.inARow = 0;
    // After a stop, failures are ignored, since stopping itself fails the requests in flight.
    if (!failure || Atomics.load(stop, 0)) return;
    if (failure.kind !== "outage") throw errorOf(failure);
    counts.lost++;
    outage = { error: errorOf(failure), inARow: (outage?.inARow ?? 0) + 1 };
    if (outage.inARow === OUTAGES_IN_A_ROW) throw withLostShare(outage.error);
  };
  // One such loop runs for each worker, so its next batch goes to the now idle worker that has already built the house.
  const keepBusy = async (): Promise<void> => {
    try {
      for (const jobs of nextWorkersBatches()) {
        if (signal.aborted || errors.length > 0) return;
        await play(jobs);
      }
    } catch (error) {
      // Stopping abandons the queue, which fails the batches on it.
      if (!(executor.hasQueue && signal.aborted)) errors.push(error);
      stopAll();
    }
  };
  await Promise.all(Array.from({ length: concurrency }, keepBusy));
  signal.removeEventListener("abort", stopAll);
  if (errors.length > 0) throw errors[0];
  if (outage && !signal.aborted) throw withLostShare(outage.error);
}
