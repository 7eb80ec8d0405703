// Puts jobs on the queue, and gives each caller exactly one result, even if its job was played more than once.
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { Queue, QueueEvents } from "bullmq";
import pLimit from "p-limit";
import QuickLRU from "quick-lru";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { digestOf } from "../disk/names.js";
import { EXPIRED, type JobPayload } from "./payload.js";
import { BUILD, type JobData, KEEP_SECONDS, QUEUE_NAME, RedisStore, resultKey } from "./redis.js";
import { Refusals } from "./refusals.js";

/** Events can be lost, and so can Redis's data, so the state of each job is also polled at this interval. */
const CHECK_MILLISECONDS = 1000;
const CHECKS_BEFORE_NOTICE = 3;
/** The queue holds this many jobs, plus two for each active one. That bounds the work that a killed command leaves behind. */
const MIN_QUEUED = 32;
/**
 * Refused jobs are sent again one at a time, at this interval. That soon offers a job to every idle worker of a large
 * fleet, and does not keep one that refuses at once spinning.
 */
const RESEND_MILLISECONDS = 20;
const MAX_FAILURES = 3;
const MAX_REMEMBERED = 10_000;
const CLEANUP_MILLISECONDS = 2000;

export interface QueueControls {
  /** The URL of Redis or Valkey. With it, workers play the episodes. */
  readonly queue?: string;
  /** Reports why the work is held up, such as an outage or a lack of workers. */
  onNotice?(text: string): void;
}

export interface QueueJob {
  readonly kind: string;
  readonly work: object;
  readonly payload: JobPayload;
  /** A low-priority job waits behind all others. */
  readonly isLowPriority?: boolean;
}

export class QueueClient {
  private readonly id = randomUUID();
  private readonly jobs: Queue<JobData>;
  private readonly events: QueueEvents;
  private readonly limit = pLimit(MIN_QUEUED);
  private readonly resendInTurn = pLimit(1);
  private readonly sent = new QuickLRU<string, Promise<void>>({ maxSize: MAX_REMEMBERED, maxAge: KEEP_SECONDS * 500 });
  /** For each job id, the functions that wake its callers. They are given the reason if the job failed. */
  private readonly waiting = new Map<string, Set<(failure?: string) => void>>();
  private readonly callers = new Set<(reason: unknown) => void>();
  // A failed check is ignored: the same fault fails the jobs' own commands, which report it.
  private readonly timer = setInterval(() => this.check().catch(() => {}), CHECK_MILLISECONDS);
  /** `idle` counts the checks in a row with no busy or refusing worker, and `quiet` those since one of our jobs last finished. */
  private checks = { idle: 0, quiet: 0 };
  private readonly refusals: Refusals;
  private closing: Promise<void> | undefined;

  private constructor(
    private readonly store: RedisStore,
    private readonly onNotice: QueueControls["onNotice"],
  ) {
    this.refusals = new Refusals(onNotice);
    const options = { connection: store.redis };
    // Error events are ignored, since an error that matters also fails a Redis command.
    this.jobs = new Queue<JobData>(QUEUE_NAME, options).on("error", () => {});
    this.events = new QueueEvents(QUEUE_NAME, options)
      .on("error", () => {})
      .on("completed", ({ jobId }) => this.wake(jobId))
      .on("failed", ({ jobId, failedReason }) => this.wake(jobId, failedReason));
  }

  static async open(url: string, { onNotice }: QueueControls): Promise<QueueClient> {
    const client = new QueueClient(await RedisStore.open(url, onNotice), onNotice);
    await client.events.waitUntilReady();
    return client;
  }

  /** Returns a job's result, or fails if the client is closed first. `make` is called once the queue has room. */
  call<Result>(make: () => QueueJob): Promise<Result> {
    return new Promise<unknown>((resolve, reject) => {
      if (this.closing) throw new WorkError("The queue was closed.");
      this.callers.add(reject);
      this.limit(() => this.complete(make()))
        .then(resolve, (error: Error) => reject(this.explained(error)))
        .finally(() => this.callers.delete(reject));
    }) as Promise<Result>;
  }

  close(): Promise<void> {
    this.closing ??= (async () => {
      clearInterval(this.timer);
      this.limit.clearQueue();
      for (const reject of this.callers) reject(new WorkError("The queue was closed."));
      // The cleanup has a deadline, since it never ends while Redis is unreachable.
      const cleanup = Promise.allSettled([...this.waiting.keys()].map((id) => this.jobs.remove(id)));
      await Promise.race([cleanup, setTimeout(CLEANUP_MILLISECONDS, undefined, { ref: false })]);
      void Promise.allSettled([this.events.close(), this.jobs.close()]);
      this.store.redis.disconnect();
    })();
    return this.closing;
  }

  /** Sends a job and waits for its result. The job is sent again whenever it is neither queued nor done. */
  private async complete(job: QueueJob): Promise<unknown> {
    const data: JobData = { build: BUILD, work: job.work, command: job.payload.hasUserCode ? this.id : undefined };
    const id = digestOf([job.kind, data]);
    const failures: string[] = [];
    let refusal: string | undefined;
    let isWoken = false;
    let resume = (): void => {};
    const wake = (failure?: string): void => {
      const cause = failure && this.refusals.record(failure);
      if (cause) [refusal, this.checks.idle] = [cause, 0];
      else if (failure && !failure.startsWith(EXPIRED)) failures.push(failure);
      isWoken = true;
      resume();
    };
    const waiters = this.waiting.get(id) ?? new Set();
    this.waiting.set(id, waiters.add(wake));
    try {
      await this.send(id, data, job, false);
      while (!this.closing) {
        if (!isWoken) await new Promise<void>((resolve) => (resume = resolve));
        isWoken = false;
        // The order matters: a worker stores its result before its job is removed.
        const [isQueued, result] = await Promise.all([
          this.store.redis.exists(this.jobs.toKey(id)),
          this.store.take(resultKey(id)),
        ]);
        if (result !== undefined) return result;
        if (failures.length >= MAX_FAILURES)
          throw new WorkError(`Workers failed ${MAX_FAILURES} times at the same episodes. ${failures.at(-1)}`);
        if (isQueued) continue;
        if (refusal && this.refusals.areFinal) throw new InputError(refusal);
        if (refusal) await this.resendInTurn(() => setTimeout(RESEND_MILLISECONDS, undefined, { ref: false }));
        const mayHaveLostBlobs = refusal === undefined;
        refusal = undefined;
        await this.send(id, data, job, mayHaveLostBlobs);
      }
      return undefined;
    } finally {
      waiters.delete(wake);
      if (waiters.size === 0) this.waiting.delete(id);
    }
  }

  private async send(
    jobId: string,
    data: JobData,
    { kind, payload, isLowPriority }: QueueJob,
    mayHaveLostBlobs: boolean,
  ): Promise<void> {
    for (const [name, make] of payload.blobs) {
      const sending = (mayHaveLostBlobs ? undefined : this.sent.get(name)) ?? this.store.put(name, make());
      if (mayHaveLostBlobs || !this.sent.has(name)) this.sent.set(name, sending);
      await sending;
    }
    const options = { jobId, priority: isLowPriority ? 1 : 0, removeOnComplete: true, removeOnFail: true };
    if (!this.closing) await this.jobs.add(kind, data, options);
  }

  private wake(id: string, failure?: string): void {
    for (const wake of this.waiting.get(id) ?? []) wake(failure);
    if (failure || !this.waiting.has(id)) return;
    this.checks = { idle: 0, quiet: 0 };
    this.refusals.onJobFinished();
  }

  /** The connected workers' names, or undefined if the server refuses to list its clients or a cluster's node is silent. */
  private async listWorkers(): Promise<string[] | undefined> {
    const isLate = setTimeout(CHECK_MILLISECONDS, undefined, { ref: false });
    const clients = await Promise.race([this.jobs.getWorkers().catch(() => undefined), isLate]);
    // Redis lists the clients of all its databases, and BullMQ ends a connection's name with ":w:" and the worker's.
    return clients
      ?.filter(({ db }) => db === undefined || Number(db) === this.store.database)
      .map(({ rawname }) => rawname?.split(":w:")[1] ?? "");
  }

  private async check(): Promise<void> {
    if (this.store.redis.status !== "ready") return;
    const active = await this.jobs.getActiveCount();
    this.limit.concurrency = MIN_QUEUED + 2 * active;
    if (this.waiting.size === 0) return;
    // A killed worker's jobs stay active until another worker finds them.
    const isIdle = active === 0 || (this.checks.quiet > 0 && (await this.listWorkers())?.length === 0);
    this.checks = { idle: isIdle ? this.checks.idle + 1 : 0, quiet: this.checks.quiet + 1 };
    if (this.checks.idle === CHECKS_BEFORE_NOTICE)
      this.onNotice?.(`Waiting for a worker. Start one with: cohabit worker --queue ${this.store.address}`);
    await this.refusals.check(() => this.listWorkers());
    for (const waiters of this.waiting.values()) for (const wake of waiters) wake();
  }

  private explained(error: Error): Error {
    return error.name === "ReplyError"
      ? new WorkError(`The queue at ${this.store.address} says: ${error.message}`)
      : error;
  }
}
