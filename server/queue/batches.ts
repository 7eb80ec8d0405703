// A run's batches on the queue. A worker sends back the replays, and the run writes them.
import { join } from "node:path";
import { InputError, parseWith } from "../../sim/errors.js";
import type { PluginRecord } from "../../sim/replay/format.js";
import { WorkError } from "../errors.js";
import { recordsOf } from "../plugins.js";
import type { Batch, BatchResult, Finished } from "../rollout.js";
import { rowSchema } from "../run-folder.js";
import { writeAtomically } from "../save.js";
import type { QueueClient, QueueJob } from "./client.js";
import { JobPayload, type SentSeat, type SentTask } from "./payload.js";
import type { JobHandler } from "./worker.js";

export const BATCH = "batch";

interface Terms extends Pick<Batch, "pool" | "track" | "conditions" | "seed"> {
  readonly team: readonly SentSeat[];
  readonly plugins?: readonly PluginRecord[];
}

interface Work {
  readonly terms: string;
  readonly jobs: readonly { readonly task: SentTask; readonly repeat: number }[];
}

function queueJobOf({ team, plugins, pool, track, conditions, seed, jobs }: Batch): QueueJob {
  const payload = new JobPayload();
  const seats = team.map((seat) => payload.seat(seat));
  const work: Work = {
    terms: payload.terms({ team: seats, plugins: recordsOf(plugins), pool, track, conditions, seed } satisfies Terms),
    jobs: jobs.map(({ task, repeat }) => ({ task: payload.task(task), repeat })),
  };
  // A training can do nothing until its few jobs are back, and a run has plenty.
  return { kind: BATCH, work, payload, isLowPriority: true };
}

export async function playOnQueue(queue: QueueClient, batch: Batch): Promise<BatchResult> {
  const played = await queue.call<Finished[]>(() => queueJobOf(batch));
  const finished = played.map(({ row, text, resetMilliseconds }) => {
    // The row comes from another machine and names the file to write, so it is checked first.
    parseWith(rowSchema, row);
    writeAtomically(join(batch.folder!, row.replay), text!);
    return { row, resetMilliseconds };
  });
  return { finished };
}

export const playSentBatch: JobHandler = async (work: Work, { unpacker, inThread }) => {
  const { team, plugins, pool, track, conditions, seed } = await unpacker.fetch<Terms>(work.terms);
  const batch: Batch = {
    ...{ pool, track, conditions, seed },
    team: await Promise.all(team.map((seat) => unpacker.seat(seat))),
    plugins: unpacker.plugins(plugins),
    jobs: await Promise.all(work.jobs.map(async ({ task, repeat }) => ({ task: await unpacker.task(task), repeat }))),
    stop: new Int32Array(1),
  };
  const module = new URL("../rollout.js", import.meta.url);
  const { finished, failure } = await inThread<BatchResult>(module, "playBatch", batch);
  if (failure) throw new (failure.kind === "input" ? InputError : WorkError)(failure.message);
  return { result: finished, episodes: finished.length };
};
