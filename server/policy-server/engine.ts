// Runs networks in a thread of their own, since the runtime blocks the one that calls it.
import { Worker } from "node:worker_threads";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import type { Network } from "../network/network.js";
import type { Placement, Tensor } from "../network/runtime.js";
import type { EngineTask, TaskOutcome } from "./engine-thread.js";

export class Engine {
  /** Settles when the thread has gone, with the reason why it can take no more tasks. */
  readonly ended: Promise<WorkError>;
  private readonly thread: Worker;
  private readonly waiting: { resolve(outputs: Float32Array[]): void; reject(error: Error): void }[] = [];
  private failure: WorkError | undefined = undefined;

  constructor({ device, threads }: Placement) {
    this.thread = new Worker(new URL("./engine-thread.js", import.meta.url), { workerData: { device, threads } });
    this.thread.on("message", (outcome: TaskOutcome) => {
      const { resolve, reject } = this.waiting.shift()!;
      if (Array.isArray(outcome)) resolve(outcome);
      else reject(new (outcome.isInput ? InputError : WorkError)(outcome.message));
    });
    let why = "it was closed";
    this.thread.on("error", (error) => {
      why = error.message;
    });
    this.ended = new Promise((resolve) => {
      this.thread.on("exit", () => {
        this.failure = new WorkError(`The thread that runs the networks has stopped: ${why}.`);
        for (const { reject } of this.waiting.splice(0)) reject(this.failure);
        resolve(this.failure);
      });
    });
  }

  async load(version: string, network: Network): Promise<void> {
    await this.ask({ type: "load", version, network });
  }

  /** Runs a model. Tensors in shared memory are not copied here, so do not change them until the promise settles. */
  run(version: string, tensors: readonly Tensor[]): Promise<Float32Array[]> {
    const blocks = tensors.map(({ data, dims }) => ({ data, dims }));
    return this.ask({ type: "run", version, blocks });
  }

  drop(version: string): void {
    // Ignore a failure: it means that the thread has ended, which freed the weights too.
    this.ask({ type: "drop", version }).catch(() => {});
  }

  /** Asks the thread to finish and waits, because terminating it during a run would abort the process. */
  async close(): Promise<void> {
    this.thread.postMessage({ type: "end" } satisfies EngineTask);
    await this.ended;
  }

  private ask(task: EngineTask): Promise<Float32Array[]> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      this.thread.postMessage(task);
      this.waiting.push({ resolve, reject });
    });
  }
}
