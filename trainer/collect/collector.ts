// Shares out jobs between threads. The handfuls are the same however many there are, and so is every number that comes back.
import pLimit from "p-limit";
import { Piscina } from "piscina";
import { WorkError } from "../../server/errors.js";
import { InputError } from "../../sim/errors.js";
import type { Job, NetworkTerms } from "./jobs.js";
import type { Played } from "./trajectory.js";
import { allOf, type Handful, type Outcome, rest, work } from "./worker.js";

/** Enough to batch, and few enough to keep every thread busy to the end. */
export const HANDFUL = 4;

export interface Collector {
  collect(jobs: readonly Job[], terms: NetworkTerms): Promise<Played[]>;
  close(): Promise<void>;
}

function playedIn(outcome: Outcome): readonly Played[] {
  if ("played" in outcome) return outcome.played;
  throw new (outcome.isBadInput ? InputError : WorkError)(outcome.message);
}

export function openCollector(workers: number): Collector {
  const filename = new URL("./worker.js", import.meta.url).href;
  const threads =
    workers > 1 && new Piscina<Handful, Outcome>({ filename, name: "work", minThreads: workers, maxThreads: workers });
  const inTurn = pLimit(1);
  const run = (handful: Handful): Promise<Outcome> => (threads ? threads.run(handful) : inTurn(work, handful));
  return {
    async collect(jobs, terms) {
      const handfuls = Array.from({ length: Math.ceil(jobs.length / HANDFUL) }, (_, index) =>
        run({ ...terms, jobs: jobs.slice(index * HANDFUL, (index + 1) * HANDFUL) }),
      );
      return (await allOf(handfuls)).flatMap(playedIn);
    },
    close: () => (threads ? threads.destroy() : rest()),
  };
}
