// Dynamic batching. A batch is whatever has come for one model while the engine was busy, so nobody waits for a timer.
import { type Allocator, blocksOf, scoresOf } from "../network/blocks.js";
import type { Engine } from "./engine.js";
import { Refusal } from "./frames.js";
import { type Limits, MOST_QUEUED_BYTES } from "./limits.js";
import type { Metrics } from "./metrics.js";
import type { Model, Store } from "./store.js";

/** One is computed while the next is on its way, so the engine does not wait for this thread. */
const BATCHES_AT_ONCE = 2;
/** Several times what a full batch of usual decisions needs. */
const TRAY_BYTES = 32_000_000;

export interface Asker {
  answer(version: string, ids: number[], logits: Float32Array[]): void;
  refuse(ids: number[], error: unknown): void;
}

export interface Question {
  readonly asker: Asker;
  readonly id: number;
  readonly features: Float32Array;
  /** By `performance.now()`. */
  readonly arrival: number;
}

interface Parts {
  readonly engine: Pick<Engine, "run">;
  readonly store: Pick<Store, "use" | "release">;
  readonly metrics: Metrics;
}

export class Queue {
  /** The decisions that have been taken and not yet answered. */
  depth = 0;
  private bytes = 0;
  /** In the order in which the models take turns. */
  private readonly lines = new Map<Model, Question[]>();
  /** Memory that the engine shares, one for each batch that may yet start. Fresh memory would keep the collector busy. */
  private readonly trays = Array.from(
    { length: BATCHES_AT_ONCE },
    () => new Float32Array(new SharedArrayBuffer(TRAY_BYTES)),
  );
  private isDue = false;
  private onEmpty: (() => void) | undefined = undefined;
  private readonly busy: Refusal;

  constructor(
    private readonly parts: Parts,
    private readonly limits: Limits,
  ) {
    const most = `${limits.maxQueue} decisions or ${MOST_QUEUED_BYTES / 1e6} MB`;
    this.busy = new Refusal("busy", `The server is busy: its queue holds at most ${most}. Ask again shortly.`);
  }

  /** Returns a refusal if there is no room. */
  add(model: Model, question: Question): Refusal | undefined {
    const { store, metrics } = this.parts;
    const { byteLength } = question.features;
    if (this.depth >= this.limits.maxQueue || this.bytes + byteLength > MOST_QUEUED_BYTES) return this.busy;
    metrics.deepestQueue = Math.max(metrics.deepestQueue, ++this.depth);
    this.bytes += byteLength;
    store.use(model);
    const line = this.lines.get(model);
    if (line) line.push(question);
    else this.lines.set(model, [question]);
    if (!this.isDue) {
      this.isDue = true;
      // By then, every socket that has something has been read.
      setImmediate(() => {
        this.isDue = false;
        this.dispatch();
      });
    }
    return undefined;
  }

  /** Settles once all that was taken is answered. */
  async drained(): Promise<void> {
    if (this.depth === 0) return;
    await new Promise<void>((resolve) => {
      this.onEmpty = resolve;
    });
  }

  private dispatch(): void {
    while (this.trays.length > 0 && this.lines.size > 0) {
      const [model, line] = this.lines.entries().next().value!;
      const batch = line.splice(0, this.limits.maxBatch);
      this.lines.delete(model);
      if (line.length > 0) this.lines.set(model, line);
      void this.run(model, batch);
    }
  }

  private async run(model: Model, batch: readonly Question[]): Promise<void> {
    const { engine, store, metrics } = this.parts;
    const { version, features } = model.about;
    const decisions = batch.map((question) => question.features);
    const tray = this.trays.pop()!;
    let outcome: Float32Array[] | Error;
    try {
      const blocks = blocksOf(decisions, features.length, allocatorIn(tray));
      outcome = scoresOf(decisions, blocks, await engine.run(version, blocks));
    } catch (error) {
      outcome = error as Error;
    }
    this.trays.push(tray);
    this.dispatch();
    for (const [asker, places] of placesByAsker(batch)) {
      const ids = places.map((place) => batch[place]!.id);
      if (outcome instanceof Error) asker.refuse(ids, outcome);
      else
        asker.answer(
          version,
          ids,
          places.map((place) => outcome[place]!),
        );
    }
    const now = performance.now();
    for (const question of batch) {
      metrics.latencies.record(now - question.arrival);
      this.bytes -= question.features.byteLength;
      store.release(model);
    }
    metrics.batchSizes.record(batch.length);
    if (!(outcome instanceof Error)) metrics.decisions += batch.length;
    this.depth -= batch.length;
    if (this.depth === 0) this.onEmpty?.();
  }
}

function allocatorIn(tray: Float32Array): Allocator {
  let used = 0;
  return (length) => {
    used += length;
    return used <= tray.length ? tray.subarray(used - length, used) : new Float32Array(length);
  };
}

/** Each connection gets one frame for a batch. */
function placesByAsker(batch: readonly Question[]): Map<Asker, number[]> {
  const places = new Map<Asker, number[]>();
  batch.forEach(({ asker }, place) => {
    const own = places.get(asker);
    if (own) own.push(place);
    else places.set(asker, [place]);
  });
  return places;
}
