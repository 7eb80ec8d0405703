// Dynamic batching. A batch is whatever arrived for one model while the engine was busy, so no timer is needed.
import { type Allocator, blocksOf, scoresOf } from "../network/blocks.js";
import type { Engine } from "./engine.js";
import { PolicyRefusal } from "./frames.js";
import { MAX_QUEUED_BYTES, type QueueLimits } from "./limits.js";
import type { ServerMetrics } from "./metrics.js";
import type { ModelStore, StoredModel } from "./store.js";

/** One batch is computed while the next is being prepared, so that the engine does not wait for this thread. */
const BATCHES_AT_ONCE = 2;
/** The size of each shared buffer: several times what a full batch of typical decisions needs. */
const BUFFER_BYTES = 32_000_000;

export interface Requester {
  answer(version: string, ids: number[], logits: Float32Array[]): void;
  refuse(ids: number[], error: unknown): void;
}

export interface QueuedDecision {
  readonly requester: Requester;
  readonly id: number;
  readonly features: Float32Array;
  /** When the decision arrived, by `performance.now()`. */
  readonly arrival: number;
}

interface Parts {
  readonly engine: Pick<Engine, "run">;
  readonly store: Pick<ModelStore, "use" | "release">;
  readonly metrics: ServerMetrics;
}

export class Queue {
  /** The decisions that have been taken and not yet answered. */
  depth = 0;
  private bytes = 0;
  /** The waiting decisions of each model. The map's order is the round-robin order of the models. */
  private readonly waitingByModel = new Map<StoredModel, QueuedDecision[]>();
  /** Free buffers shared with the engine's thread, one for each batch. Reusing them avoids garbage collection. */
  private readonly freeBuffers = Array.from(
    { length: BATCHES_AT_ONCE },
    () => new Float32Array(new SharedArrayBuffer(BUFFER_BYTES)),
  );
  private isDue = false;
  private onEmpty: (() => void) | undefined = undefined;
  private readonly busy: PolicyRefusal;

  constructor(
    private readonly parts: Parts,
    private readonly limits: QueueLimits,
  ) {
    const most = `${limits.maxQueue} decisions or ${MAX_QUEUED_BYTES / 1e6} MB`;
    this.busy = new PolicyRefusal("busy", `The server is busy: its queue holds at most ${most}. Ask again shortly.`);
  }

  /** Queues a decision, or returns a refusal if the queue is full. */
  add(model: StoredModel, queued: QueuedDecision): PolicyRefusal | undefined {
    const { store, metrics } = this.parts;
    const { byteLength } = queued.features;
    if (this.depth >= this.limits.maxQueue || this.bytes + byteLength > MAX_QUEUED_BYTES) return this.busy;
    metrics.deepestQueue = Math.max(metrics.deepestQueue, ++this.depth);
    this.bytes += byteLength;
    store.use(model);
    const waiting = this.waitingByModel.get(model);
    if (waiting) waiting.push(queued);
    else this.waitingByModel.set(model, [queued]);
    if (!this.isDue) {
      this.isDue = true;
      // Dispatch after every socket with data has been read, so that the batch is as large as it can be.
      setImmediate(() => {
        this.isDue = false;
        this.dispatch();
      });
    }
    return undefined;
  }

  /** Resolves once every queued decision is answered. */
  async drained(): Promise<void> {
    if (this.depth === 0) return;
    await new Promise<void>((resolve) => {
      this.onEmpty = resolve;
    });
  }

  private dispatch(): void {
    while (this.freeBuffers.length > 0 && this.waitingByModel.size > 0) {
      const [model, waiting] = this.waitingByModel.entries().next().value!;
      const batch = waiting.splice(0, this.limits.maxBatch);
      this.waitingByModel.delete(model);
      if (waiting.length > 0) this.waitingByModel.set(model, waiting);
      void this.run(model, batch);
    }
  }

  private async run(model: StoredModel, batch: readonly QueuedDecision[]): Promise<void> {
    const { engine, store, metrics } = this.parts;
    const { version, features } = model.about;
    const decisions = batch.map((queued) => queued.features);
    const buffer = this.freeBuffers.pop()!;
    let outcome: Float32Array[] | Error;
    try {
      const blocks = blocksOf(decisions, features.length, allocatorIn(buffer));
      outcome = scoresOf(decisions, blocks, await engine.run(version, blocks));
    } catch (error) {
      outcome = error as Error;
    }
    this.freeBuffers.push(buffer);
    this.dispatch();
    for (const [requester, places] of indicesByRequester(batch)) {
      const ids = places.map((place) => batch[place]!.id);
      if (outcome instanceof Error) requester.refuse(ids, outcome);
      else
        requester.answer(
          version,
          ids,
          places.map((place) => outcome[place]!),
        );
    }
    const now = performance.now();
    for (const queued of batch) {
      metrics.latencies.record(now - queued.arrival);
      this.bytes -= queued.features.byteLength;
      store.release(model);
    }
    metrics.batchSizes.record(batch.length);
    if (!(outcome instanceof Error)) metrics.decisions += batch.length;
    this.depth -= batch.length;
    if (this.depth === 0) this.onEmpty?.();
  }
}

function allocatorIn(buffer: Float32Array): Allocator {
  let used = 0;
  return (length) => {
    used += length;
    return used <= buffer.length ? buffer.subarray(used - length, used) : new Float32Array(length);
  };
}

/** Groups a batch's indices by connection, so that each connection gets one frame for the batch. */
function indicesByRequester(batch: readonly QueuedDecision[]): Map<Requester, number[]> {
  const places = new Map<Requester, number[]>();
  batch.forEach(({ requester }, place) => {
    const own = places.get(requester);
    if (own) own.push(place);
    else places.set(requester, [place]);
  });
  return places;
}
