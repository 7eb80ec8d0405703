// Plays batches of episodes for any command: in this thread, in worker threads, or on a queue's workers.
import { availableParallelism } from "node:os";
import pLimit, { type LimitFunction } from "p-limit";
import type { Piscina } from "piscina";
import { InputError } from "../../sim/errors.js";
import { isExternal, isModel } from "../formats/agent-names.js";
import { explainThreadExit } from "../process/user-code.js";
import type { QueueClient, QueueControls } from "../queue/client.js";
import { JobPayload } from "../queue/payload.js";
import type { JobHandler } from "../queue/worker.js";
import type { Seat } from "../team/seat.js";
import {
  allOf,
  type Batch,
  type BatchKind,
  type BatchResult,
  episodesOrThrow,
  playBatch,
  THREAD_ENTRY,
  type ThreadTask,
} from "./batch.js";

/** Where to play episodes. A command's parsed flags can be passed as they are. */
export interface ExecutorControls extends QueueControls {
  /** The number of threads. By default, `usefulWorkers` up to the cores. With 1, episodes play in this thread. */
  readonly workers?: number;
}

export interface Workload {
  /** Every seat that may play. With a model or an external agent, all episodes play in this thread to share limits. */
  readonly seats: readonly Pick<Seat, "policy">[];
  /** The most threads that the work is worth, if `workers` is not given. */
  readonly usefulWorkers: number;
  /** How many batches are in flight over all threads, if the seats keep them waiting. By default, one for each thread. */
  readonly concurrency?: number;
}

/** An executor's worker threads, for other work between its batches. */
export interface Threads {
  readonly count: number;
  /** Calls a module's default export with the same task once for each thread, but at most `maxCalls` times. */
  run<Result>(module: string, task: unknown, maxCalls: number): Promise<Result[]>;
}

const needsThisThread = (seat: Pick<Seat, "policy">): boolean => isModel(seat) || isExternal(seat);

export function checkQueueable(seats: Workload["seats"]): void {
  const local = seats.find(needsThisThread);
  if (local) throw new InputError(`${local.policy} cannot play on a queue's workers. Use --concurrency or --shard.`);
}

export class Executor<Input extends Batch, Episode, Packed extends object> {
  private threads: Piscina<ThreadTask, BatchResult<Episode>> | undefined;
  private queue: QueueClient | undefined;
  private readonly limit: LimitFunction;

  private constructor(
    private readonly kind: BatchKind<Input, Episode, Packed>,
    /** How many batches can be played at once on this machine, not counting a queue's workers. */
    readonly concurrency: number,
  ) {
    this.limit = pLimit(concurrency);
  }

  static async open<Input extends Batch, Episode, Packed extends object>(
    kind: BatchKind<Input, Episode, Packed>,
    { seats, usefulWorkers, concurrency }: Workload,
    controls: ExecutorControls,
  ): Promise<Executor<Input, Episode, Packed>> {
    const wanted = controls.workers ?? Math.min(availableParallelism(), usefulWorkers);
    const workers = seats.some(needsThisThread) ? 1 : Math.max(1, Math.min(wanted, concurrency ?? Infinity));
    const executor = new Executor(kind, concurrency ?? workers);
    if (controls.queue !== undefined) {
      checkQueueable(seats);
      executor.queue = await (await import("../queue/client.js")).QueueClient.open(controls.queue, controls);
    }
    if (workers > 1) {
      executor.threads = new (await import("piscina")).Piscina({
        filename: THREAD_ENTRY,
        // With a queue, threads start on demand: only batches that read the local disk need them.
        minThreads: executor.queue ? 0 : workers,
        maxThreads: workers,
        concurrentTasksPerWorker: Math.ceil(executor.concurrency / workers),
      });
    }
    return executor;
  }

  /** Plays one batch. A batch with `isLocal` reads this machine's disk, and so never goes to a queue. */
  async play(batch: Input, isLocal = false): Promise<BatchResult<Episode>> {
    const { kind, threads, queue } = this;
    if (queue && !isLocal) {
      const episodes = await queue.call<Episode[]>(() => {
        const payload = new JobPayload();
        return { kind: kind.name, work: kind.pack(batch, payload), payload, isLowPriority: kind.isLowPriority };
      });
      return { episodes: kind.receive?.(episodes, batch) ?? episodes };
    }
    if (!threads) return this.limit(() => playBatch(kind, batch));
    return threads.run({ module: kind.module, batch }).catch((error) => Promise.reject(explainThreadExit(error)));
  }

  /** Plays the batches and returns their episodes in order. On a failure, it waits for the rest and then throws. */
  async playAll(batches: readonly Input[], isLocal: (batch: Input) => boolean = () => false): Promise<Episode[]> {
    return (await allOf(batches.map((batch) => this.play(batch, isLocal(batch))))).flatMap(episodesOrThrow);
  }

  /** Undefined if batches play in this thread or on a queue. */
  get workerThreads(): Threads | undefined {
    const pool = this.threads as Piscina | undefined;
    if (!pool || this.queue) return undefined;
    const count = pool.maxThreads;
    return {
      count,
      run: (filename, task, maxCalls) =>
        allOf(Array.from({ length: Math.min(count, maxCalls) }, () => pool.run(task, { filename }))),
    };
  }

  get hasQueue(): boolean {
    return this.queue !== undefined;
  }

  /** Fails the batches that wait on the queue, where there may be no worker to finish them. */
  abandonQueue(): void {
    void this.queue?.close();
  }

  async close(): Promise<void> {
    await Promise.all([this.threads?.destroy(), this.queue?.close(), this.kind.release?.()]);
  }
}

/** The job name and handler with which a queue's worker plays batches of this kind. */
export function handlerFor<Input extends Batch, Packed>(kind: BatchKind<Input, unknown, Packed>): [string, JobHandler] {
  const handler: JobHandler = async (packed: Packed, { unpacker, inThread }) => {
    const task: ThreadTask = { module: kind.module, batch: await kind.unpack(packed, unpacker) };
    const result = episodesOrThrow(await inThread<BatchResult<unknown>>(THREAD_ENTRY, task));
    return { result, episodes: result.length };
  };
  return [kind.name, handler];
}

/** Splits jobs into batches of `size`. Batches do not depend on the number of workers, so neither do the results. */
export function inBatches<Job>(jobs: readonly Job[], size: number): Job[][] {
  return Array.from({ length: Math.ceil(jobs.length / size) }, (_, at) => jobs.slice(at * size, (at + 1) * size));
}
