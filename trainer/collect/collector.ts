// Shares out jobs between threads. The handfuls are the same however many there are, and so is every number that comes back.
import pLimit from "p-limit";
import { Piscina } from "piscina";
import type { QueueClient } from "../../server/queue/client.js";
import type { Job, NetworkTerms } from "./jobs.js";
import { collectOnQueue } from "./queued.js";
import type { Played } from "./trajectory.js";
import { allOf, type Handful, type Outcome, playedIn, rest, work } from "./worker.js";

/** Enough to batch, and few enough to keep every thread busy to the end. */
export const HANDFUL = 4;

export interface Collector {
  collect(jobs: readonly Job[], terms: NetworkTerms): Promise<Played[]>;
  close(): Promise<void>;
}

/** With a queue, its workers play. Saved episodes are on this disk, so they are still gone through here. */
export function openCollector(workers: number, queue?: QueueClient): Collector {
  const filename = new URL("./worker.js", import.meta.url).href;
  const threads =
    workers > 1 && new Piscina<Handful, Outcome>({ filename, name: "work", minThreads: workers, maxThreads: workers });
  const inTurn = pLimit(1);
  const run = async (handful: Handful): Promise<readonly Played[]> =>
    queue && handful.jobs.every((job) => "task" in job)
      ? collectOnQueue(queue, handful)
      : playedIn(await (threads ? threads.run(handful) : inTurn(work, handful)));
  return {
    async collect(jobs, terms) {
      const handfuls = Array.from({ length: Math.ceil(jobs.length / HANDFUL) }, (_, index) =>
        run({ ...terms, jobs: jobs.slice(index * HANDFUL, (index + 1) * HANDFUL) }),
      );
      return (await allOf(handfuls)).flat();
    },
    close: () => (threads ? threads.destroy() : rest()),
  };
}
