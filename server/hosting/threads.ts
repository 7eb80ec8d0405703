// The threads on which `cohabit serve` simulates: the main one, and workers that are started as the load calls for them.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { WorkError } from "../../scenarios/disk/errors.js";
import { isModel } from "../formats/agent-names.js";
import type { Refusal, RequestName } from "../live/protocol.js";
import type { EpisodeSummary } from "../live/seat-history.js";
import type { SentPicture } from "../live/sent-picture.js";
import type { EnvironmentRunner } from "../openenv/runner.js";
import type { Host, HostPlan, ServeListeners } from "./host.js";

/** Without --workers, another thread is started once every thread has this many episodes. */
const EPISODES_WORTH_A_THREAD = 8;

export interface ThreadSetup {
  readonly plan: HostPlan;
  readonly counts: Int32Array;
  readonly watchKey: string;
}

/** What the main thread may ask of a worker. A socket.io connection is known by its number. */
export interface ThreadFunctions extends EnvironmentRunner {
  request(connection: number, name: RequestName, data: unknown): Promise<{ json: string } | { refusal: Refusal }>;
  disconnect(connection: number): void;
  summaries(): EpisodeSummary[];
  hasEpisode(episode: string): boolean;
  /** Interrupts and saves the thread's episodes, and ends the thread. It never answers. */
  stop(): Promise<void>;
}

/** What a worker may tell the main thread. */
export interface MainFunctions extends ServeListeners {
  onReady(): void;
  emit(connection: number, event: string, json: string, picture?: SentPicture): void;
}

export interface Thread {
  /** Undefined for the main thread. */
  readonly worker?: BirpcReturn<ThreadFunctions, MainFunctions>;
  /** How many environments and seats have been placed here. Whoever places one keeps the count. */
  load: number;
}

export class Threads {
  readonly main: Thread = { load: 0 };
  /** Where each socket.io connection's events go, by its number. */
  readonly connections = new Map<number, (event: string, json: string, picture?: SentPicture) => void>();
  private readonly ready: Thread[] = [this.main];
  private readonly stoppers: (() => Promise<void>)[] = [];
  private starting: Promise<void> | undefined = undefined;
  private maxThreads: number;
  private isClosed = false;

  private constructor(
    private readonly setup: ThreadSetup,
    private readonly listeners: ServeListeners,
    wanted: number,
  ) {
    // A model's seats share one set of limits and connections, which live in the main thread.
    this.maxThreads = setup.plan.seats.some(isModel) ? 1 : wanted;
  }

  /** If `workers` is given, that many threads are running when this returns, the main one included. */
  static async open(host: Host, watchKey: string, workers?: number): Promise<Threads> {
    const setup = { plan: host.plan, counts: host.counts.memory, watchKey };
    const threads = new Threads(setup, host.listeners, workers ?? availableParallelism());
    if (workers) await Promise.all(Array.from({ length: threads.maxThreads - 1 }, () => threads.startWorker()));
    return threads;
  }

  get workers(): Required<Thread>[] {
    return this.ready.filter((thread): thread is Required<Thread> => thread.worker !== undefined);
  }

  /** The thread for a new episode. Nothing waits for a worker to start: it gets the episodes that begin after that. */
  leastLoaded(): Thread {
    const least = this.ready.reduce((best, thread) => (thread.load < best.load ? thread : best));
    if (least.load >= EPISODES_WORTH_A_THREAD && this.ready.length < this.maxThreads && !this.isClosed) {
      this.starting ??= this.startWorker().then(() => {
        this.starting = undefined;
      });
    }
    return least;
  }

  /** Stops the workers. A request that reaches one afterwards gets no answer, and its client is about to be disconnected. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.starting;
    this.ready.length = 1;
    await Promise.all(this.stoppers.splice(0).map((stop) => stop()));
  }

  /** Never rejects. If the worker cannot start, as when a plugin's file has changed, the server does without more. */
  private startWorker(): Promise<void> {
    const { listeners } = this;
    const thread = new Worker(new URL("thread.js", import.meta.url), { workerData: this.setup });
    const exited = new Promise<number>((resolve) => thread.once("exit", resolve));
    return new Promise((started) => {
      const onStartError = (error: Error): void => {
        this.maxThreads = this.ready.length;
        listeners.onError(new WorkError(`Another thread could not start: ${error.message}`));
      };
      thread.once("error", onStartError);
      void exited.then(() => started());
      const onReady = (): void => {
        // From here on, an uncaught error or a process.exit in a user's code ends the server, as in the main thread.
        thread.off("error", onStartError);
        void exited.then((code) => this.isClosed || process.exit(code));
        this.ready.push({ worker, load: 0 });
        this.stoppers.push(async () => {
          await worker.stop.asEvent();
          await exited;
        });
        started();
      };
      const worker: Required<Thread>["worker"] = createBirpc<ThreadFunctions, MainFunctions>(
        {
          onReady,
          onEnd: (episode, file) => listeners.onEnd(episode, file),
          onError: (error) => listeners.onError(typeof error === "string" ? new WorkError(error) : error),
          emit: (connection, ...sent) => this.connections.get(connection)?.(...sent),
        },
        {
          post: (message) => thread.postMessage(message),
          on: (listener) => void thread.on("message", listener),
          // A step may wait for a slow partner for any length of time.
          timeout: -1,
        },
      );
    });
  }
}
