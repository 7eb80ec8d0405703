import { InputError } from "../sim/errors.js";
import { WorkError } from "./errors.js";
import type { QueueClient } from "./queue/client.js";
import type { Batch, BatchResult, Finished, Job } from "./rollout.js";
import { explainThreadExit } from "./user-code.js";

const BATCH_SIZE = 16;
/** The queue takes only as many of these as its workers can use. */
const MOST_QUEUED_BATCHES = 8192;
/** With no episode finished between them, these mean that the server is down. */
const OUTAGES_IN_A_ROW = 3;

/** Somewhere to play batches. */
interface Pool {
  play(batch: Batch): Promise<BatchResult>;
  close(): Promise<void>;
}

async function openPool(workers: number, lanes: number, queue?: QueueClient): Promise<Pool> {
  if (queue) {
    const { playOnQueue } = await import("./queue/batches.js");
    return { play: (batch) => playOnQueue(queue, batch), close: async () => {} };
  }
  if (workers === 1) return { play: (await import("./rollout.js")).playBatch, close: async () => {} };
  const { Piscina } = await import("piscina");
  const threads = new Piscina<Batch, BatchResult>({
    filename: new URL("./rollout.js", import.meta.url).href,
    name: "playBatch",
    minThreads: workers,
    maxThreads: workers,
    concurrentTasksPerWorker: Math.ceil(lanes / workers),
  });
  const play = (batch: Batch): Promise<BatchResult> =>
    threads.run(batch).catch((error) => {
      throw explainThreadExit(error);
    });
  return { play, close: () => threads.destroy() };
}

/**
 * Deals out jobs that are grouped by house, and empties the groups as it goes. Building a house costs several episodes,
 * so a worker stays with one until it is finished, and joins another worker's only when none is left untouched.
 */
export function dealer(houses: Job[][], size = BATCH_SIZE): () => Generator<Job[]> {
  let untouched = 0;
  const longest = (): Job[] => houses.reduce((best, house) => (house.length > best.length ? house : best), []);
  return function* hand() {
    for (;;) {
      const house = houses[untouched++] ?? longest();
      if (house.length === 0) return;
      while (house.length > 0) yield house.splice(0, size);
    }
  };
}

interface Work extends Omit<Batch, "jobs" | "stop"> {
  readonly houses: Job[][];
  readonly workers: number;
  /** How many episodes are in flight, if the team keeps them waiting. Otherwise each worker plays one at a time. */
  readonly lanes?: number;
  /** With one, its workers play in place of threads. */
  readonly queue?: QueueClient;
  readonly signal: AbortSignal;
}

/**
 * Plays every job, unless the signal or a failure stops it. Either way, what was finished is reported first.
 * An episode that a model server fails is dropped, and the error comes once the others are played.
 */
export async function playAll(
  { houses, workers, lanes, queue, signal, ...terms }: Work,
  onFinished: (episodes: readonly Finished[]) => void,
): Promise<void> {
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const stopAll = (): void => {
    Atomics.store(stop, 0, 1);
    void terms.guests?.close();
    void terms.models?.close();
    void queue?.close();
  };
  signal.addEventListener("abort", stopAll);
  const pool = await openPool(workers, lanes ?? workers, queue);
  const hand = dealer(houses, lanes ? 1 : BATCH_SIZE);
  const errors: unknown[] = [];
  let outage: { readonly error: Error; inARow: number } | undefined;
  const report = ({ finished, failure }: BatchResult): void => {
    onFinished(finished);
    if (outage && finished.length > 0) outage.inARow = 0;
    // Stopping makes the requests in flight fail.
    if (!failure || Atomics.load(stop, 0)) return;
    const error = new (failure.kind === "input" ? InputError : WorkError)(failure.message);
    if (failure.kind !== "outage") throw error;
    outage = { error, inARow: (outage?.inARow ?? 0) + 1 };
    if (outage.inARow === OUTAGES_IN_A_ROW) throw error;
  };
  // Without lanes there is one of these for each worker, so its next batch goes to the worker that has just become free.
  const keepBusy = async (): Promise<void> => {
    try {
      for (const jobs of hand()) {
        if (signal.aborted || errors.length > 0) return;
        report(await pool.play({ ...terms, jobs, stop }));
      }
    } catch (error) {
      // Stopping closes the queue, which fails the batches on it.
      if (!(queue && signal.aborted)) errors.push(error);
      stopAll();
    }
  };
  await Promise.all(Array.from({ length: queue ? MOST_QUEUED_BATCHES : (lanes ?? workers) }, keepBusy));
  signal.removeEventListener("abort", stopAll);
  await pool.close();
  if (errors.length > 0) throw errors[0];
  if (outage && !signal.aborted) throw outage.error;
}
