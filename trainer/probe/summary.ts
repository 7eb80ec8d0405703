import { type Estimate, Sample, type Units } from "../statistics.js";
import { METRICS, type Metric, type ProbeResult } from "./ask.js";
import type { ProbedEpisode } from "./format.js";

const SHARE = [0, 1] as const;

export interface ProbeSummary {
  readonly probes: number;
  readonly units: Units;
  /** The mean number of options. */
  readonly options: number;
  /** The score of an option drawn at random. */
  readonly chance: Estimate;
  /** The score of the recorded agent's command, over the probes at which it was an option. Null if it never was. */
  readonly recorded: (Estimate & { readonly probes: number }) | null;
}

export function summariseProbes(episodes: readonly ProbedEpisode[]): ProbeSummary {
  const probes = episodes.flatMap(({ scenario, steps, probes }) =>
    probes.map(({ decision, options }) => ({
      house: scenario.house.name,
      scenario: scenario.id,
      options,
      taken: options.find(({ command }) => command === steps[decision]!.command),
    })),
  );
  const sample = new Sample(probes);
  const comparable = probes.filter(({ taken }) => taken);
  return {
    probes: probes.length,
    units: sample.units,
    options: sample.mean(({ options }) => options.length).mean,
    chance: sample.mean(({ options }) => options.filter(({ isGood }) => isGood).length / options.length, SHARE),
    recorded:
      comparable.length > 0
        ? { ...new Sample(comparable).share(({ taken }) => taken!.isGood), probes: comparable.length }
        : null,
  };
}

export interface ModelSummary {
  readonly metrics: Readonly<Record<Metric, Estimate & { readonly tokens: number }>>;
  /** Heavy-Vote's score minus that of a plain vote with as many tokens, paired by probe. */
  readonly heavyGain: Estimate;
  /** The score of an option drawn at random from those that the harness showed. */
  readonly menuChance: Estimate;
  readonly voters: number;
  readonly onMenu: number;
}

export function summariseResults(results: readonly ProbeResult[]): ModelSummary {
  const sample = new Sample(results);
  const summaryOf = (metric: Metric): Estimate & { tokens: number } => ({
    ...(metric === "mean" || metric === "heavyMean"
      ? sample.mean(({ scores }) => scores[metric].score, SHARE)
      : sample.share(({ scores }) => scores[metric].score === 1)),
    tokens: sample.mean(({ scores }) => scores[metric].tokens).mean,
  });
  return {
    metrics: Object.fromEntries(METRICS.map((metric) => [metric, summaryOf(metric)])) as ModelSummary["metrics"],
    heavyGain: sample.gain(({ scores }) => scores.heavyVote.score - scores.equalVote.score),
    menuChance: sample.mean(({ menuChance }) => menuChance, SHARE),
    voters: sample.mean(({ voters }) => voters).mean,
    onMenu: sample.mean(({ onMenu }) => onMenu).mean,
  };
}
