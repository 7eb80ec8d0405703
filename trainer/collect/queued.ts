// How a training's batches cross a queue. They are the same batches as threads get, and give the same numbers.
import type { JobPayload, SentSeat, SentTask, Unpacker } from "../../server/queue/payload.js";
import type { PluginRecord } from "../../sim/replay/format.js";
import type { EpisodeJob, JobSettings, TrainingBatch } from "../core/jobs.js";
import type { Rollout } from "../core/trajectory.js";
import { saveEpisode } from "./play.js";

interface SentJobSettings extends Omit<JobSettings, "plugins"> {
  readonly plugins?: readonly PluginRecord[];
}

interface SentJob extends Omit<EpisodeJob, "task" | "partner" | "teacher" | "saveIn"> {
  readonly task: SentTask;
  readonly partner?: { readonly seat: SentSeat; readonly lot: number };
  readonly teacher?: SentSeat;
}

export interface PackedTrainingBatch {
  readonly terms: string;
  readonly version: string;
  readonly jobs: readonly SentJob[];
}

/** The batch's jobs are all episodes to play. */
export function pack(
  { harness, conditions, recipe, plugins, network, jobs }: TrainingBatch,
  payload: JobPayload,
): PackedTrainingBatch {
  return {
    terms: payload.terms({ harness, conditions, recipe, plugins: payload.plugins(plugins) } satisfies SentJobSettings),
    version: payload.network(network),
    jobs: (jobs as readonly EpisodeJob[]).map(({ task, partner, teacher, saveIn, keeps, ...job }) => ({
      ...job,
      task: payload.task(task),
      partner: partner && { ...partner, seat: payload.seat(partner.seat) },
      teacher: teacher && payload.seat(teacher),
      keeps: saveIn ? { ...keeps, replay: true } : keeps,
    })),
  };
}

export function receive(played: Rollout[], { jobs }: TrainingBatch): Rollout[] {
  return played.map((episode, index) => {
    const job = jobs[index] as EpisodeJob;
    if (job.saveIn) saveEpisode(job, episode.replay!);
    return job.keeps?.replay ? episode : { ...episode, replay: undefined };
  });
}

export async function unpack(work: PackedTrainingBatch, unpacker: Unpacker): Promise<TrainingBatch> {
  const { harness, conditions, recipe, plugins } = await unpacker.fetch<SentJobSettings>(work.terms);
  const jobOf = async (job: SentJob): Promise<EpisodeJob> => {
    const { task, partner, teacher, seed, repeat, group, teamSize, mostSteps, harness, keeps, planted } = job;
    return {
      ...{ seed, repeat, group, teamSize, mostSteps, harness, keeps, planted },
      task: await unpacker.task(task),
      partner: partner && { lot: partner.lot, seat: await unpacker.seat(partner.seat) },
      teacher: teacher && (await unpacker.seat(teacher)),
    };
  };
  return {
    ...{ harness, conditions, recipe, policyServer: undefined },
    plugins: unpacker.plugins(plugins),
    network: await unpacker.network(work.version),
    jobs: await Promise.all(work.jobs.map(jobOf)),
  };
}
