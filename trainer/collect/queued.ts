// A training's handfuls on the queue. They are the same handfuls as threads get, and give the same numbers.
import { recordsOf } from "../../server/plugins.js";
import type { QueueClient, QueueJob } from "../../server/queue/client.js";
import { JobPayload, type SentSeat, type SentTask } from "../../server/queue/payload.js";
import type { JobHandler } from "../../server/queue/worker.js";
import type { PluginRecord } from "../../sim/replay/format.js";
import type { EpisodeJob, Terms } from "./jobs.js";
import { saveEpisode } from "./play.js";
import type { Played } from "./trajectory.js";
import { type Handful, type Outcome, playedIn } from "./worker.js";

export const HANDFUL_KIND = "handful";

interface SentTerms extends Omit<Terms, "plugins"> {
  readonly plugins?: readonly PluginRecord[];
}

interface SentJob extends Omit<EpisodeJob, "task" | "partner" | "teacher" | "saveIn"> {
  readonly task: SentTask;
  readonly partner?: { readonly seat: SentSeat; readonly lot: number };
  readonly teacher?: SentSeat;
}

interface Work {
  readonly terms: string;
  readonly version: string;
  readonly jobs: readonly SentJob[];
}

function queueJobOf({ harness, conditions, recipe, plugins, network }: Handful, jobs: readonly EpisodeJob[]): QueueJob {
  const payload = new JobPayload();
  const work: Work = {
    terms: payload.terms({ harness, conditions, recipe, plugins: recordsOf(plugins) } satisfies SentTerms),
    version: payload.network(network),
    jobs: jobs.map(({ task, partner, teacher, saveIn, keeps, ...job }) => ({
      ...job,
      task: payload.task(task),
      partner: partner && { ...partner, seat: payload.seat(partner.seat) },
      teacher: teacher && payload.seat(teacher),
      keeps: saveIn ? { ...keeps, replay: true } : keeps,
    })),
  };
  return { kind: HANDFUL_KIND, work, payload };
}

/** Its jobs are all episodes to play. */
export async function collectOnQueue(queue: QueueClient, handful: Handful): Promise<Played[]> {
  const jobs = handful.jobs as readonly EpisodeJob[];
  const played = await queue.call<Played[]>(() => queueJobOf(handful, jobs));
  return played.map((episode, index) => {
    const job = jobs[index]!;
    if (job.saveIn) saveEpisode(job, episode.replay!);
    return job.keeps?.replay ? episode : { ...episode, replay: undefined };
  });
}

export const playSentHandful: JobHandler = async (work: Work, { unpacker, inThread }) => {
  const { harness, conditions, recipe, plugins } = await unpacker.fetch<SentTerms>(work.terms);
  const jobOf = async (job: SentJob): Promise<EpisodeJob> => {
    const { task, partner, teacher, seed, repeat, group, teamSize, mostSteps, harness, keeps, planted } = job;
    return {
      ...{ seed, repeat, group, teamSize, mostSteps, harness, keeps, planted },
      task: await unpacker.task(task),
      partner: partner && { lot: partner.lot, seat: await unpacker.seat(partner.seat) },
      teacher: teacher && (await unpacker.seat(teacher)),
    };
  };
  const handful: Handful = {
    ...{ harness, conditions, recipe, policyServer: undefined },
    plugins: unpacker.plugins(plugins),
    network: await unpacker.network(work.version),
    jobs: await Promise.all(work.jobs.map(jobOf)),
  };
  const result = playedIn(await inThread<Outcome>(new URL("./worker.js", import.meta.url), "work", handful));
  return { result, episodes: result.length };
};
