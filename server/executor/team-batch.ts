// The batch of runs and harness searches, in which one team plays some tasks, and its packing for a queue.
import type { Pool } from "../../agents/harness/pool.js";
import type { Track } from "../../sim/observation.js";
import type { PluginRecord } from "../../sim/replay/format.js";
import type { Conditions } from "../../sim/scenario/conditions.js";
import type { Models } from "../models/models.js";
import type { JobPayload, SentSeat, SentTask, Unpacker } from "../queue/payload.js";
import type { Task } from "../tasks/find.js";
import type { Seat } from "../team/seat.js";
import type { Batch } from "./batch.js";

export interface TaskJob {
  readonly task: Task;
  readonly repeat: number;
}

export interface TeamBatch extends Batch {
  readonly team: readonly Seat[];
  readonly pool?: Pool;
  readonly track: Track;
  readonly conditions?: Conditions;
  readonly seed: number;
  readonly jobs: readonly TaskJob[];
  /** The model clients, if the team has a model. Such a team plays in the command's own thread. */
  readonly models?: Models;
}

interface SentTerms extends Pick<TeamBatch, "pool" | "track" | "conditions" | "seed"> {
  readonly team: readonly SentSeat[];
  readonly plugins?: readonly PluginRecord[];
}

export interface PackedTeamBatch {
  /** The name of the blob that all the command's batches share. */
  readonly terms: string;
  readonly jobs: readonly { readonly task: SentTask; readonly repeat: number }[];
}

export function packTeamBatch(batch: TeamBatch, payload: JobPayload): PackedTeamBatch {
  const { pool, track, conditions, seed } = batch;
  const [team, plugins] = [batch.team.map((seat) => payload.seat(seat)), payload.plugins(batch.plugins)];
  return {
    terms: payload.terms({ team, plugins, pool, track, conditions, seed } satisfies SentTerms),
    jobs: batch.jobs.map(({ task, repeat }) => ({ task: payload.task(task), repeat })),
  };
}

export async function unpackTeamBatch({ terms, jobs }: PackedTeamBatch, unpacker: Unpacker): Promise<TeamBatch> {
  const { team, plugins, pool, track, conditions, seed } = await unpacker.fetch<SentTerms>(terms);
  return {
    ...{ pool, track, conditions, seed },
    team: await Promise.all(team.map((seat) => unpacker.seat(seat))),
    plugins: unpacker.plugins(plugins),
    jobs: await Promise.all(jobs.map(async ({ task, repeat }) => ({ task: await unpacker.task(task), repeat }))),
  };
}
