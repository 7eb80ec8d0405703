// Plain counts that let a reader weigh a law, whoever proposed it.
import type { Law } from "../../agents/harness/laws.js";
import type { Trace } from "../analyst/trace.js";
import { sumOf } from "../statistics.js";
import { costOf, usualCosts } from "./regret.js";
import { verdictsOn } from "./verdicts.js";

/** Decisions that put a law to the test, and those that broke it. */
export interface Count {
  readonly tested: number;
  readonly broken: number;
}

export interface Tally extends Count {
  readonly episodes: number;
  readonly episodesBroken: number;
  /** In the halves of the episodes that went better and worse than is usual for their task or house. */
  readonly better: Count;
  readonly worse: Count;
  /** The first break in the worst episode that has one. */
  readonly example?: { readonly task: string; readonly step: number; readonly command: string };
}

const countOf = (counts: readonly Count[]): Count => ({
  tested: sumOf(counts.map(({ tested }) => tested)),
  broken: sumOf(counts.map(({ broken }) => broken)),
});

export function tallyOf(law: Law, traces: readonly Trace[], seats?: readonly number[]): Tally {
  const usual = usualCosts(traces.map(({ replay }) => replay));
  const episodes = traces
    .map((trace, index) => {
      const own = verdictsOn(trace, [law]).flatMap((verdict, step) =>
        !seats || seats.includes(trace.steps[step]!.seat) ? { ...verdict, step } : [],
      );
      const breaks = own.filter(({ broken }) => broken.length > 0);
      const tested = breaks.length + own.filter(({ kept }) => kept.length > 0).length;
      const { replay } = trace;
      return { replay, tested, broken: breaks.length, step: breaks[0]?.step, excess: costOf(replay) - usual[index]! };
    })
    .sort((a, b) => a.excess - b.excess);
  const half = Math.ceil(episodes.length / 2);
  const { replay, step } = episodes.findLast(({ broken }) => broken > 0) ?? {};
  return {
    ...countOf(episodes),
    episodes: episodes.length,
    episodesBroken: episodes.filter(({ broken }) => broken > 0).length,
    better: countOf(episodes.slice(0, half)),
    worse: countOf(episodes.slice(half)),
    ...(replay && { example: { task: replay.scenario.id, step: step!, command: replay.decisions[step!]!.command } }),
  };
}
