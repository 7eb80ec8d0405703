// A study's results: for each evaluation, each row's scores and their difference from the baseline's.
import { basename } from "node:path";
import type { Losses } from "../../server/formats/lost-episodes.js";
import type { Metrics } from "../../server/formats/training-folder.js";
import { type Prices, seatCost } from "../../server/models/prices.js";
import { describeConditions } from "../../sim/scenario/conditions.js";
import { passAll, passAt } from "../passes.js";
import { type Estimate, groupBy, meanOf, sumOf } from "../statistics.js";
import { Bootstrap, type Sums } from "./bootstrap.js";
import type { Evaluation, Study } from "./file.js";
import type { EvaluationResult } from "./folder.js";
import type { StudyCell } from "./run.js";

const TRIES = 3;

const meanBy = (measure: "success" | "progress" | "ticks" | "messages") => (repeats: readonly EvaluationResult[]) =>
  meanOf(repeats.map((outcome) => Number(outcome[measure])));

const overTries = (estimate: typeof passAt) => (repeats: readonly EvaluationResult[]) =>
  estimate(TRIES, repeats.length, repeats.filter((one) => one.success).length);

/** Each score of one task, computed from its repeats. */
const OF_A_TASK = {
  success: meanBy("success"),
  progress: meanBy("progress"),
  passAt3: overTries(passAt),
  passAll3: overTries(passAll),
  ticks: meanBy("ticks"),
  messages: meanBy("messages"),
};

const logged = (metrics: readonly Metrics[], key: string): number[] =>
  metrics.flatMap((row) => (typeof row[key] === "number" ? row[key] : []));
const meanOrNull = (values: readonly number[]): number | null => (values.length > 0 ? meanOf(values) : null);

const OF_A_TRAINING = {
  rollouts: (metrics: readonly Metrics[]) => metrics.at(-1)?.episodes ?? 0,
  optimiserSteps: (metrics: readonly Metrics[]) => {
    const counts = logged(metrics, "optimiserSteps");
    return counts.length > 0 ? sumOf(counts) : null;
  },
  setupEpisodes: (metrics: readonly Metrics[]) => logged(metrics, "setupEpisodes").at(-1) ?? 0,
  signalCoverage: (metrics: readonly Metrics[]) => meanOrNull(logged(metrics, "signalCoverage")),
  sameOutcomeGroups: (metrics: readonly Metrics[]) => meanOrNull(logged(metrics, "sameOutcomeGroups")),
  blameMrr: (metrics: readonly Metrics[]) => meanOrNull(logged(metrics.slice(-1), "blameMrr")),
  blameChance: (metrics: readonly Metrics[]) => meanOrNull(logged(metrics.slice(-1), "blameChance")),
  blameTrials: (metrics: readonly Metrics[]) => meanOrNull(logged(metrics.slice(-1), "blameTrials")),
};

/** What language models used in an episode, summed over its seats. */
export const USAGES = ["calls", "promptTokens", "cachedTokens", "replyTokens", "reasoningTokens", "cost"] as const;
export type UsageMeasure = (typeof USAGES)[number];

function usedIn({ models = [] }: EvaluationResult, measure: UsageMeasure, prices?: Prices): number {
  return sumOf(
    models.map((seat) => (measure === "cost" ? seatCost(prices!, seat.policy, seat) : (seat[measure] ?? 0))),
  );
}

function lossesIn(outcomes: readonly EvaluationResult[]): RowSummary["lost"] {
  const episodes = outcomes.filter(({ wasLost }) => wasLost).length;
  return { episodes, tried: outcomes.length, share: episodes / outcomes.length };
}

export type Score = keyof typeof OF_A_TASK;
export type Signal = keyof typeof OF_A_TRAINING;
export const SCORES = Object.keys(OF_A_TASK) as Score[];
export const SIGNALS = Object.keys(OF_A_TRAINING) as Signal[];

/** pass@3 and pass^3 are null with fewer than three repeats. */
export type StudyScores = Readonly<Record<Score, Estimate | null>>;

export interface RowSummary {
  readonly row: string;
  readonly scores: StudyScores;
  /** The row that this one is compared with. */
  readonly baseline: string;
  /** The row's scores minus its baseline's. Null for a row that is its own baseline. */
  readonly difference: StudyScores | null;
  readonly successBySeed: readonly number[];
  /** Over all seeds: the episodes that an outage or a timeout dropped, and that were scored on a later try. */
  readonly lost: Omit<Losses, "unscored">;
  /** Means for an episode. Left out for a row without a language model. `cost` is in dollars, and null without prices. */
  readonly usage?: Readonly<Record<UsageMeasure, Estimate | null>>;
}

export interface EvaluationTable {
  readonly name: string;
  /** A description of the evaluation's tasks and conditions. */
  readonly setting: string;
  readonly tasks: number;
  readonly repeats: number;
  /** What the bootstrap resamples besides seeds: houses or, if there is only one, tasks. */
  readonly units: { readonly unit: "house" | "task"; readonly count: number };
  readonly standings: readonly RowSummary[];
}

export interface StudyTable {
  readonly title: string;
  readonly baseline: string;
  /** The seeds that are finished. */
  readonly seeds: readonly number[];
  readonly plannedSeeds: number;
  /** Whether any row is a network that the study trains, and not an agent that it names. */
  readonly hasTraining: boolean;
  /** Means over the seeds. Null where a method has no such measure. */
  readonly training: readonly ({ readonly row: string } & Readonly<Record<Signal, number | null>>)[];
  readonly evaluations: readonly EvaluationTable[];
  /** Evaluations on a test split that have not been asked for. */
  readonly heldBack: readonly string[];
}

/** The baseline of every row, or undefined if the rows have different ones. */
export const sharedBaseline = (standings: readonly RowSummary[]): string | undefined =>
  standings.every(({ baseline }) => baseline === standings[0]!.baseline) ? standings[0]!.baseline : undefined;

const keyed = <Key extends string, Value>(keys: readonly Key[], value: (key: Key) => Value): Record<Key, Value> =>
  Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, Value>;

function settingOf({ scenario, split, harness, partner, routed, conditions }: Evaluation): string {
  const tasks = basename(scenario) === scenario ? `${scenario}, ${split} split` : basename(scenario);
  const others = [harness && `harness ${basename(harness)}`, partner && `partner ${basename(partner)}`];
  return [tasks, ...others, routed && "routed where a row has a pool", describeConditions(conditions)]
    .filter(Boolean)
    .join(", ");
}

/** `played` has each row's outcomes under each seed. */
function evaluationTable(
  study: Study,
  evaluation: Evaluation,
  played: readonly (readonly EvaluationResult[])[][],
  prices: Prices | undefined,
): EvaluationTable {
  const tasks = played[0]![0]!.filter(({ repeat }) => repeat === 0);
  const unit = new Set(tasks.map(({ house }) => house)).size > 1 ? "house" : "task";
  const clusters = [...groupBy(tasks, ({ house, scenario }) => (unit === "house" ? house : scenario)).values()];
  const sumsOf = (seeds: (typeof played)[number], ofTask: (repeats: readonly EvaluationResult[]) => number): Sums =>
    seeds.map((outcomes) => {
      const byTask = groupBy(outcomes, ({ scenario }) => scenario);
      return clusters.map((cluster) => sumOf(cluster.map(({ scenario }) => ofTask(byTask.get(scenario)!))));
    });
  const sums = played.map((seeds) => keyed(SCORES, (score) => sumsOf(seeds, OF_A_TASK[score])));
  const bootstrap = new Bootstrap(
    played[0]!.length,
    clusters.map(({ length }) => length),
  );
  const { name, repeats } = evaluation;
  const scoresOf = (own: Record<Score, Sums>, less?: Record<Score, Sums>): StudyScores =>
    keyed(SCORES, (score) =>
      (score === "passAt3" || score === "passAll3") && repeats < TRIES
        ? null
        : less || score === "ticks" || score === "messages"
          ? bootstrap.estimate(own[score], less?.[score])
          : bootstrap.share(own[score]),
    );
  const usageOf = (seeds: (typeof played)[number]): RowSummary["usage"] => {
    if (!seeds.flat().every(({ models }) => models)) return undefined;
    return keyed(USAGES, (measure) => {
      if (measure === "cost" && !prices) return null;
      return bootstrap.estimate(sumsOf(seeds, (tries) => meanOf(tries.map((each) => usedIn(each, measure, prices)))));
    });
  };
  const sumsFor = (row: string) => sums[study.rows.findIndex((each) => each.name === row)]!;
  const standings = study.rows.map(({ name: row, baseline = study.baseline }, index) => ({
    row,
    scores: scoresOf(sumsFor(row)),
    baseline,
    difference: row === baseline ? null : scoresOf(sumsFor(row), sumsFor(baseline)),
    successBySeed: sumsFor(row).success.map((houses) => sumOf(houses) / tasks.length),
    lost: lossesIn(played[index]!.flat()),
    usage: usageOf(played[index]!),
  }));
  const units = { unit, count: clusters.length } as const;
  return { name, setting: settingOf(evaluation), tasks: tasks.length, repeats, units, standings };
}

/** `cells` must hold every row of each finished seed, in the study's order. */
export function tableOf(study: Study, cells: readonly StudyCell[], prices?: Prices): StudyTable {
  const byRow = study.rows.map((row) => cells.filter((cell) => cell.row === row));
  const training = byRow.map((own, index) => ({
    row: study.rows[index]!.name,
    ...keyed(SIGNALS, (signal) => meanOrNull(own.flatMap(({ metrics }) => OF_A_TRAINING[signal](metrics) ?? []))),
  }));
  const isPlayed = (index: number): boolean => cells.every(({ outcomes }) => outcomes[index]);
  const played = (index: number) => byRow.map((own) => own.map(({ outcomes }) => outcomes[index]!));
  return {
    title: study.title,
    baseline: study.baseline,
    seeds: byRow[0]!.map(({ seed }) => seed),
    plannedSeeds: study.seeds.length,
    hasTraining: study.rows.some(({ recipe }) => recipe),
    training,
    evaluations: study.evaluations.flatMap((each, index) =>
      isPlayed(index) ? evaluationTable(study, each, played(index), prices) : [],
    ),
    heldBack: study.evaluations.flatMap(({ name }, index) => (isPlayed(index) ? [] : name)),
  };
}
