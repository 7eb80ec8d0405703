// Takes jobs from the queue. They are played in threads, since a worker whose event loop stands still loses its locks.
import { hostname } from "node:os";
import { setTimeout } from "node:timers/promises";
import { type Job, Worker } from "bullmq";
import { Piscina } from "piscina";
import { InputError } from "../../sim/errors.js";
import { Unpacker } from "./parcel.js";
import { BUILD, EXPIRED, type Order, QUEUE_NAME, REFUSED, resultOf, Store } from "./redis.js";

/** A killed worker's jobs go to another within the sum of the first and twice the second. */
const LOCKS = { lockDuration: 8000, stalledInterval: 2000 };
/** It must be short, for BullMQ waits this long after any break in the connection. */
const RETRY_MILLISECONDS = 500;
/** How long a stopping worker waits for its jobs, since an agent may never answer. */
const GRACE_MILLISECONDS = 10_000;

export interface Workshop {
  readonly unpacker: Unpacker;
  /** Calls a module's export in a thread. */
  inThread<Result>(module: URL, name: string, argument: unknown): Promise<Result>;
}

/** Does one kind of job. */
export type Trade = (work: never, workshop: Workshop) => Promise<{ result: unknown; episodes: number }>;

export interface WorkerSetup {
  readonly url: string;
  readonly threads: number;
  readonly trades: ReadonlyMap<string, Trade>;
  /** By digest, the plugins and agents that it may load. */
  readonly modules: ReadonlyMap<string, string>;
  onNotice(text: string): void;
  /** The number of jobs in hand has changed. */
  onBusy?(jobs: number): void;
}

export interface QueueWorker {
  readonly address: string;
  /** Finishes the jobs in hand if it can, and returns how many episodes it has played. */
  close(): Promise<number>;
}

export async function startWorker({
  url,
  threads,
  trades,
  modules,
  onNotice,
  onBusy,
}: WorkerSetup): Promise<QueueWorker> {
  const store = await Store.open(url, onNotice);
  const pool = new Piscina({ minThreads: threads, maxThreads: threads });
  const workshop: Workshop = {
    unpacker: new Unpacker(store, modules),
    inThread: (module, name, argument) => pool.run(argument, { filename: module.href, name }),
  };
  let [played, inHand, lastNotice] = [0, 0, ""];
  const noteOnce = (text: string): void => {
    if (text !== lastNotice) onNotice(text);
    lastNotice = text;
  };

  async function perform({ id, name, data }: Job<Order<never>>): Promise<void> {
    onBusy?.(++inHand);
    try {
      const trade = trades.get(name);
      if (data.build !== BUILD || !trade)
        throw new InputError(`It has Cohabit ${BUILD}, and the job is from ${data.build}. Install the same on both.`);
      const { result, episodes } = await trade(data.work, workshop);
      await store.put(resultOf(id!), result);
      played += episodes;
    } catch (error) {
      const { message } = error as Error;
      if (message.startsWith(EXPIRED)) throw error;
      noteOnce(`A job failed: ${message}`);
      throw new Error(`${error instanceof InputError ? REFUSED : ""}On the worker ${hostname()}: ${message}`);
    } finally {
      onBusy?.(--inHand);
    }
  }

  const options = { connection: store.redis, concurrency: threads, runRetryDelay: RETRY_MILLISECONDS, ...LOCKS };
  const worker = new Worker<Order<never>>(QUEUE_NAME, perform, options);
  // The store reports an outage, and a lost lock only means that a job is played twice.
  worker.on("error", ({ name, message }) => name === "ReplyError" && noteOnce(`The queue says: ${message}`));
  await worker.waitUntilReady();
  return {
    address: store.address,
    async close() {
      // With Redis away, the jobs in hand could not be handed in.
      const isAway = new Promise((resolve) => store.redis.once("reconnecting", resolve));
      const isLate = setTimeout(GRACE_MILLISECONDS, undefined, { ref: false });
      await Promise.race([worker.close(store.redis.status !== "ready"), isAway, isLate]);
      void worker.disconnect().catch(() => {});
      store.redis.disconnect();
      await pool.destroy();
      return played;
    },
  };
}
