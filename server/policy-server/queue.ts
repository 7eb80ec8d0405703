// Dynamic batching. A batch is whatever arrived for one model while the engine was busy, so no timer is needed.
import { overflowIn } from "../../agents/network.js";
import { PolicyRefusal } from "./frames.js";
import { MAX_QUEUED_BYTES, type QueueLimits } from "./limits.js";
import type { ServerMetrics } from "./metrics.js";
import { asBadModel, type ModelStore, type StoredModel } from "./store.js";

/** One batch is computed while the next is being prepared, so that the engine does not wait for this thread. */
const BATCHES_AT_ONCE = 2;
/** The engine that all compact networks share. A custom network is its own engine. */
const SHARED_ENGINE = "shared";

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

/** What became of one connection's decisions in a batch. */
interface Outcome {
  readonly decisions: readonly QueuedDecision[];
  readonly results?: Float32Array[];
  readonly error?: unknown;
}

interface Parts {
  readonly store: Pick<ModelStore, "use" | "release">;
  readonly metrics: ServerMetrics;
}

export class Queue {
  /** The decisions that have been taken and not yet answered. */
  depth = 0;
  private bytes = 0;
  /** The waiting decisions of each model. The map's order is the round-robin order of the models. */
  private readonly waitingByModel = new Map<StoredModel, QueuedDecision[]>();
  /** The number of batches that each busy engine has been given. */
  private readonly batchesIn = new Map<StoredModel | typeof SHARED_ENGINE, number>();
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
    for (const [model, waiting] of this.waitingByModel) {
      const engine = model.isIsolated ? model : SHARED_ENGINE;
      const batches = this.batchesIn.get(engine) ?? 0;
      if (batches === BATCHES_AT_ONCE) continue;
      this.batchesIn.set(engine, batches + 1);
      const batch = waiting.splice(0, this.limits.maxBatch);
      this.waitingByModel.delete(model);
      if (waiting.length > 0) this.waitingByModel.set(model, waiting);
      void this.score(model, batch).then((outcomes) => {
        const left = this.batchesIn.get(engine)! - 1;
        if (left > 0) this.batchesIn.set(engine, left);
        else this.batchesIn.delete(engine);
        this.dispatch();
        for (const outcome of outcomes) this.reply(model, outcome);
      });
    }
  }

  /** If a batch fails, each connection's part of it is tried alone, so that one client's input cannot fail another's. */
  private async score(model: StoredModel, batch: readonly QueuedDecision[]): Promise<Outcome[]> {
    const parts = byRequester(batch);
    this.parts.metrics.batchSizes.record(batch.length);
    try {
      const results = await (await model.runner).score(parts.flat().map(({ features }) => features));
      return parts.map((decisions) => ({ decisions, results: results.splice(0, decisions.length) }));
    } catch (error) {
      if (parts.length === 1) return [{ decisions: batch, error: asBadModel(error) }];
      const outcomes: Outcome[] = [];
      for (const part of parts) outcomes.push(...(await this.score(model, part)));
      return outcomes;
    }
  }

  private reply(model: StoredModel, { decisions, results, error }: Outcome): void {
    const { store, metrics } = this.parts;
    const { requester } = decisions[0]!;
    const ids = decisions.map(({ id }) => id);
    if (results) this.answer(model, requester, ids, results);
    else requester.refuse(ids, error);
    const now = performance.now();
    for (const queued of decisions) {
      metrics.latencies.record(now - queued.arrival);
      this.bytes -= queued.features.byteLength;
      store.release(model);
    }
    this.depth -= decisions.length;
    if (this.depth === 0) this.onEmpty?.();
  }

  /** Sends the results in one frame, except for those that overflowed, each of which is refused alone. */
  private answer({ version, about }: StoredModel, requester: Requester, ids: number[], results: Float32Array[]): void {
    const overflows = results.map((result) => overflowIn(result, about!.stateSize));
    for (const [place, overflow] of overflows.entries())
      if (overflow)
        requester.refuse([ids[place]!], new PolicyRefusal("bad_model", `The model ${version} ${overflow}.`));
    const isSound = (_: unknown, place: number): boolean => !overflows[place];
    const soundIds = ids.filter(isSound);
    if (soundIds.length > 0) requester.answer(version, soundIds, results.filter(isSound));
    this.parts.metrics.decisions += soundIds.length;
  }
}

/** Groups a batch by connection, so that each connection gets one frame for the batch. */
function byRequester(batch: readonly QueuedDecision[]): QueuedDecision[][] {
  const parts = new Map<Requester, QueuedDecision[]>();
  for (const queued of batch) {
    const own = parts.get(queued.requester);
    if (own) own.push(queued);
    else parts.set(queued.requester, [queued]);
  }
  return [...parts.values()];
}
