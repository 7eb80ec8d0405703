// Has workers do jobs, and gives each caller one result however often its job was played.
import { setTimeout } from "node:timers/promises";
import { Queue, QueueEvents } from "bullmq";
import pLimit from "p-limit";
import QuickLRU from "quick-lru";
import { InputError } from "../../sim/errors.js";
import { WorkError } from "../errors.js";
import { digestOf } from "../tasks.js";
import type { Parcel } from "./parcel.js";
import { BUILD, EXPIRED, KEEP_SECONDS, type Order, QUEUE_NAME, REFUSED, resultOf, Store } from "./redis.js";

/** Events can be lost, as can all that Redis holds. So each job is also looked for this often. */
const CHECK_MILLISECONDS = 1000;
const CHECKS_BEFORE_NOTICE = 3;
/** A refused job is offered again, since another worker may be set up for it, until none is busy or none has helped for long. */
const CHECKS_BEFORE_REFUSAL = { idle: 2, quiet: 60 };
/** Jobs on the queue, beside two for each that workers are doing. It is all that a killed command leaves them. */
const FEWEST_QUEUED = 32;
const MOST_FAILURES = 3;
const MOST_REMEMBERED = 10_000;
const TIDYING_MILLISECONDS = 2000;

export interface QueueControls {
  /** The URL of Redis or Valkey. With it, workers play the episodes. */
  readonly queue?: string;
  /** Says why nothing is happening. */
  onNotice?(text: string): void;
}

export interface Errand {
  readonly kind: string;
  readonly work: object;
  readonly parcel: Parcel;
  /** It waits behind all others. */
  readonly isPatient?: boolean;
}

export class QueueClient {
  private readonly jobs: Queue<Order>;
  private readonly events: QueueEvents;
  private readonly limit = pLimit(FEWEST_QUEUED);
  private readonly sent = new QuickLRU<string, Promise<void>>({ maxSize: MOST_REMEMBERED, maxAge: KEEP_SECONDS * 500 });
  /** By job: wakes the callers that wait for it, with the reason if it failed. */
  private readonly waiting = new Map<string, Set<(failure?: string) => void>>();
  private readonly callers = new Set<(reason: unknown) => void>();
  // A fault in a check fails the jobs' own commands too.
  private readonly timer = setInterval(() => this.check().catch(() => {}), CHECK_MILLISECONDS);
  /** Checks in a row at which no worker was busy, and since one of our jobs was last done. */
  private checks = { idle: 0, quiet: 0 };
  private readonly refusals = new QuickLRU<string, true>({ maxSize: MOST_REMEMBERED });
  private closing: Promise<void> | undefined;

  private constructor(
    private readonly store: Store,
    private readonly onNotice: QueueControls["onNotice"],
  ) {
    const options = { connection: store.redis };
    // An error that matters also fails a command.
    this.jobs = new Queue<Order>(QUEUE_NAME, options).on("error", () => {});
    this.events = new QueueEvents(QUEUE_NAME, options)
      .on("error", () => {})
      .on("completed", ({ jobId }) => this.wake(jobId))
      .on("failed", ({ jobId, failedReason }) => this.wake(jobId, failedReason));
  }

  static async open(url: string, { onNotice }: QueueControls): Promise<QueueClient> {
    const client = new QueueClient(await Store.open(url, onNotice), onNotice);
    await client.events.waitUntilReady();
    return client;
  }

  /** `make` is called once the queue has room. It fails when the client is closed. */
  call<Result>(make: () => Errand): Promise<Result> {
    return new Promise<unknown>((resolve, reject) => {
      if (this.closing) throw new WorkError("The queue was closed.");
      this.callers.add(reject);
      this.limit(() => this.see(make()))
        .then(resolve, (error: Error) => reject(this.explained(error)))
        .finally(() => this.callers.delete(reject));
    }) as Promise<Result>;
  }

  close(): Promise<void> {
    this.closing ??= (async () => {
      clearInterval(this.timer);
      this.limit.clearQueue();
      for (const reject of this.callers) reject(new WorkError("The queue was closed."));
      // Redis may be away, and then nothing is answered.
      const tidying = Promise.allSettled([...this.waiting.keys()].map((id) => this.jobs.remove(id)));
      await Promise.race([tidying, setTimeout(TIDYING_MILLISECONDS, undefined, { ref: false })]);
      void Promise.allSettled([this.events.close(), this.jobs.close()]);
      this.store.redis.disconnect();
    })();
    return this.closing;
  }

  /** Sees a job through: it is sent again whenever it is neither on the queue nor done. */
  private async see(errand: Errand): Promise<unknown> {
    const order: Order = { build: BUILD, work: errand.work };
    const id = digestOf([errand.kind, order]);
    const failures: string[] = [];
    let refusal: string | undefined;
    let isWoken = false;
    let resume = (): void => {};
    const wake = (failure?: string): void => {
      if (failure?.startsWith(REFUSED)) {
        // It waits for the next check, so that a worker that refuses at once is not kept spinning.
        refusal = failure.slice(REFUSED.length);
        return;
      }
      if (failure && !failure.startsWith(EXPIRED)) failures.push(failure);
      isWoken = true;
      resume();
    };
    const waiters = this.waiting.get(id) ?? new Set();
    this.waiting.set(id, waiters.add(wake));
    try {
      await this.send(id, order, errand, false);
      while (!this.closing) {
        if (!isWoken) await new Promise<void>((resolve) => (resume = resolve));
        isWoken = false;
        // In this order, since a worker leaves its result before the job goes.
        const [isQueued, result] = await Promise.all([
          this.store.redis.exists(this.jobs.toKey(id)),
          this.store.take(resultOf(id)),
        ]);
        if (result !== undefined) return result;
        if (refusal && !isQueued) this.weigh(refusal);
        if (failures.length >= MOST_FAILURES)
          throw new WorkError(`Workers failed ${MOST_FAILURES} times at the same episodes. ${failures.at(-1)}`);
        if (!isQueued) await this.send(id, order, errand, true);
      }
      return undefined;
    } finally {
      waiters.delete(wake);
      if (waiters.size === 0) this.waiting.delete(id);
    }
  }

  private async send(
    jobId: string,
    order: Order,
    { kind, parcel, isPatient }: Errand,
    isAgain: boolean,
  ): Promise<void> {
    for (const [name, make] of parcel.enclosures) {
      const sending = (isAgain ? undefined : this.sent.get(name)) ?? this.store.put(name, make());
      if (isAgain || !this.sent.has(name)) this.sent.set(name, sending);
      await sending;
    }
    const options = { jobId, priority: isPatient ? 1 : 0, removeOnComplete: true, removeOnFail: true };
    if (!this.closing) await this.jobs.add(kind, order, options);
  }

  private wake(id: string, failure?: string): void {
    for (const wake of this.waiting.get(id) ?? []) wake(failure);
    if (this.waiting.has(id) && !failure) this.checks = { idle: 0, quiet: 0 };
  }

  private weigh(refusal: string): void {
    const { idle, quiet } = this.checks;
    if (idle >= CHECKS_BEFORE_REFUSAL.idle || quiet >= CHECKS_BEFORE_REFUSAL.quiet) throw new InputError(refusal);
    if (idle > 0 || this.refusals.has(refusal)) return;
    this.refusals.set(refusal, true);
    this.onNotice?.(`A job was refused, and goes to the other workers. ${refusal}`);
  }

  private async check(): Promise<void> {
    if (this.store.redis.status !== "ready") return;
    const active = await this.jobs.getActiveCount();
    this.limit.concurrency = FEWEST_QUEUED + 2 * active;
    if (this.waiting.size === 0) return;
    // A killed worker's jobs stay active until another worker finds them.
    const isIdle = active === 0 || (this.checks.quiet > 0 && (await this.jobs.getWorkersCount().catch(() => 1)) === 0);
    this.checks = { idle: isIdle ? this.checks.idle + 1 : 0, quiet: this.checks.quiet + 1 };
    if (this.checks.idle === CHECKS_BEFORE_NOTICE)
      this.onNotice?.(`Waiting for a worker. Start one with: cohabit worker --queue ${this.store.address}`);
    for (const waiters of this.waiting.values()) for (const wake of waiters) wake();
  }

  private explained(error: Error): Error {
    return error.name === "ReplyError"
      ? new WorkError(`The queue at ${this.store.address} says: ${error.message}`)
      : error;
  }
}
