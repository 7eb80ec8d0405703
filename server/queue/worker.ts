// Takes jobs from the queue. They are played in threads, since a worker whose event loop stands still loses its locks.
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout } from "node:timers/promises";
import { type Job, Worker } from "bullmq";
import { Piscina } from "piscina";
import QuickLRU from "quick-lru";
import { InputError } from "../../sim/errors.js";
import { EXPIRED, Unpacker } from "./payload.js";
import { BUILD, type JobData, QUEUE_NAME, RedisStore, resultKey } from "./redis.js";
import { refusalBy } from "./refusals.js";

/** A killed worker's jobs go to another within `lockDuration` plus twice `stalledInterval`. */
const LOCKS = { lockDuration: 8000, stalledInterval: 2000 };
/** BullMQ waits this long after any break in the connection, so it must be short. */
const RETRY_MILLISECONDS = 500;
/** How long a stopping worker waits for its jobs, since an agent may never answer. */
const GRACE_MILLISECONDS = 10_000;
/** Each command with a js: agent or a plugin gets threads of its own, which end after this long without a job. */
const IDLE_MILLISECONDS = 10_000;
const MAX_COMMANDS = 64;

export interface JobContext {
  readonly unpacker: Unpacker;
  /** Calls the default export of the module at that URL, in a thread. */
  inThread<Result>(module: string, argument: unknown): Promise<Result>;
}

/** Does one kind of job. */
export type JobHandler = (work: never, context: JobContext) => Promise<{ result: unknown; episodes: number }>;

export interface WorkerSetup {
  readonly url: string;
  readonly threads: number;
  readonly handlers: ReadonlyMap<string, JobHandler>;
  /** The files of the plugins and agents that the worker may load, by digest. */
  readonly modules: ReadonlyMap<string, string>;
  onNotice(text: string): void;
  /** Called when the number of active jobs changes. */
  onBusy?(jobs: number): void;
}

export interface QueueWorker {
  readonly address: string;
  /** Finishes the active jobs if it can, and returns how many episodes the worker has played. */
  close(): Promise<number>;
}

export async function startWorker({
  url,
  threads,
  handlers,
  modules,
  onNotice,
  onBusy,
}: WorkerSetup): Promise<QueueWorker> {
  const store = await RedisStore.open(url, onNotice);
  const workerName = randomUUID();
  const unpacker = new Unpacker(store, modules);
  const sharedPool = new Piscina({ minThreads: threads, maxThreads: threads });
  const poolsByCommand = new QuickLRU<string, Piscina>({
    maxSize: MAX_COMMANDS,
    onEviction: (_, pool) => void pool.close(),
  });
  const poolFor = ({ command }: JobData): Piscina => {
    if (command === undefined) return sharedPool;
    if (!poolsByCommand.has(command))
      poolsByCommand.set(command, new Piscina({ minThreads: 0, maxThreads: threads, idleTimeout: IDLE_MILLISECONDS }));
    return poolsByCommand.get(command)!;
  };
  let [played, active, lastNotice] = [0, 0, ""];
  const noteOnce = (text: string): void => {
    if (text !== lastNotice) onNotice(text);
    lastNotice = text;
  };

  async function perform({ id, name, data }: Job<JobData<never>>): Promise<void> {
    onBusy?.(++active);
    try {
      const handler = handlers.get(name);
      if (data.build !== BUILD || !handler)
        throw new InputError(`It has Cohabit ${BUILD}, and the job is from ${data.build}. Install the same on both.`);
      const { result, episodes } = await handler(data.work, {
        unpacker,
        inThread: (filename, argument) => poolFor(data).run(argument, { filename }),
      });
      await store.put(resultKey(id!), result);
      played += episodes;
    } catch (error) {
      const { message } = error as Error;
      if (message.startsWith(EXPIRED)) throw error;
      noteOnce(`A job failed: ${message}`);
      const cause = `On the worker ${hostname()}: ${message}`;
      throw new Error(error instanceof InputError ? refusalBy(workerName, cause) : cause);
    } finally {
      onBusy?.(--active);
    }
  }

  const options = { connection: store.redis, concurrency: threads, runRetryDelay: RETRY_MILLISECONDS, ...LOCKS };
  const worker = new Worker<JobData<never>>(QUEUE_NAME, perform, { ...options, name: workerName });
  // Report only Redis's error replies: the store reports outages, and a lost lock just plays a job twice.
  worker.on("error", ({ name, message }) => name === "ReplyError" && noteOnce(`The queue says: ${message}`));
  await worker.waitUntilReady();
  return {
    address: store.address,
    async close() {
      // While Redis is unreachable, results cannot be stored, so the worker does not wait for its jobs.
      const isAway = new Promise((resolve) => store.redis.once("reconnecting", resolve));
      const isLate = setTimeout(GRACE_MILLISECONDS, undefined, { ref: false });
      await Promise.race([worker.close(store.redis.status !== "ready"), isAway, isLate]);
      void worker.disconnect().catch(() => {});
      store.redis.disconnect();
      await Promise.all([sharedPool, ...poolsByCommand.values()].map((pool) => pool.destroy()));
      return played;
    },
  };
}
