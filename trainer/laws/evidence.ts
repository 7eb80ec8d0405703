// Counts how often a law was broken, so that a reader can judge it whichever analyst proposed it.
import type { Law } from "../../agents/harness/laws.js";
import type { Trace } from "../analyst/trace.js";
import { sumOf } from "../statistics.js";
import { baselineCosts, costOf } from "./regret.js";
import { verdictsOn } from "./verdicts.js";

/** How many decisions a law applied to, and how many of them broke it. */
export interface BreakCount {
  readonly tested: number;
  readonly broken: number;
}

export interface LawBreaks extends BreakCount {
  readonly episodes: number;
  readonly episodesBroken: number;
  /** The counts in the better and the worse half of the episodes, each episode measured against others of its task or house. */
  readonly better: BreakCount;
  readonly worse: BreakCount;
  /** The first break in the worst episode that has one. */
  readonly example?: { readonly task: string; readonly step: number; readonly command: string };
}

const countOf = (counts: readonly BreakCount[]): BreakCount => ({
  tested: sumOf(counts.map(({ tested }) => tested)),
  broken: sumOf(counts.map(({ broken }) => broken)),
});

export function lawBreaksOf(law: Law, traces: readonly Trace[], seats?: readonly number[]): LawBreaks {
  const baseline = baselineCosts(traces.map(({ replay }) => replay));
  const episodes = traces
    .map((trace, index) => {
      const own = verdictsOn(trace, [law]).flatMap((verdict, step) =>
        !seats || seats.includes(trace.steps[step]!.seat) ? { ...verdict, step } : [],
      );
      const breaks = own.filter(({ broken }) => broken.length > 0);
      const tested = breaks.length + own.filter(({ kept }) => kept.length > 0).length;
      const { replay } = trace;
      return {
        replay,
        tested,
        broken: breaks.length,
        step: breaks[0]?.step,
        excess: costOf(replay) - baseline[index]!,
      };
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
