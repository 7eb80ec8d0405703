import { InputError } from "../sim/errors.js";
import { WorkError } from "./errors.js";
import type { Batch, BatchResult, Finished, Job } from "./rollout.js";

const BATCH_SIZE = 16;

/** Somewhere to play batches. */
interface Pool {
  play(batch: Batch): Promise<BatchResult>;
  close(): Promise<void>;
}

async function openPool(workers: number): Promise<Pool> {
  if (workers === 1) return { play: (await import("./rollout.js")).playBatch, close: async () => {} };
  const { Piscina } = await import("piscina");
  const threads = new Piscina<Batch, BatchResult>({
    filename: new URL("./rollout.js", import.meta.url).href,
    name: "playBatch",
    minThreads: workers,
    maxThreads: workers,
  });
  return { play: (batch) => threads.run(batch), close: () => threads.destroy() };
}

/**
 * Deals out jobs that are grouped by house, and empties the groups as it goes. Building a house costs several episodes,
 * so a worker stays with one until it is finished, and joins another worker's only when none is left untouched.
 */
export function dealer(houses: Job[][]): () => Generator<Job[]> {
  let untouched = 0;
  const longest = (): Job[] => houses.reduce((best, house) => (house.length > best.length ? house : best), []);
  return function* hand() {
    for (;;) {
      const house = houses[untouched++] ?? longest();
      if (house.length === 0) return;
      while (house.length > 0) yield house.splice(0, BATCH_SIZE);
    }
  };
}

interface Work extends Omit<Batch, "jobs" | "stop"> {
  readonly houses: Job[][];
  readonly workers: number;
  readonly signal: AbortSignal;
}

/** Plays every job, unless the signal or a failure stops it. Either way, what was finished is reported first. */
export async function playAll(
  { houses, workers, signal, ...terms }: Work,
  onFinished: (episodes: readonly Finished[]) => void,
): Promise<void> {
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const stopAll = (): void => void Atomics.store(stop, 0, 1);
  signal.addEventListener("abort", stopAll);
  const pool = await openPool(workers);
  const hand = dealer(houses);
  const errors: unknown[] = [];
  // There is one of these for each worker, so its next batch goes to the worker that has just become free.
  const keepBusy = async (): Promise<void> => {
    try {
      for (const jobs of hand()) {
        if (signal.aborted || errors.length > 0) return;
        const { finished, failure } = await pool.play({ ...terms, jobs, stop });
        if (failure) errors.push(new (failure.isInput ? InputError : WorkError)(failure.message));
        onFinished(finished);
      }
    } catch (error) {
      errors.push(error);
    } finally {
      if (errors.length > 0) stopAll();
    }
  };
  await Promise.all(Array.from({ length: workers }, keepBusy));
  signal.removeEventListener("abort", stopAll);
  await pool.close();
  if (errors.length > 0) throw errors[0];
}
