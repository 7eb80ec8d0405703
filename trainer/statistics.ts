// 95% intervals for episodes that are not independent: repeats share a task, and tasks share a house.
import { createRequire } from "node:module";
import type { EpisodeRow } from "../server/formats/run-folder.js";

// An import would make Node scan all of this large CommonJS file for its exports, at the start of every run.
const jStat: { studentt: { inv(probability: number, degreesOfFreedom: number): number } } = createRequire(
  import.meta.url,
)("jstat");

/** A mean with its 95% interval. The bounds are null if there is only one unit, which says nothing about the spread. */
export interface Estimate {
  readonly mean: number;
  readonly low: number | null;
  readonly high: number | null;
}

/** What the intervals take to be independent, and how many of them there are. */
export interface Units {
  readonly unit: "house" | "task" | "episode";
  readonly count: number;
}

type Clustered = Pick<EpisodeRow, "house" | "scenario">;

export function groupBy<Item, Key = string>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return groups;
}

function sum<Item>(items: readonly Item[], read: (item: Item) => number): number {
  return items.reduce((total, item) => total + read(item), 0);
}

function critical(units: number): number {
  return jStat.studentt.inv(0.975, units - 1);
}

/** Episodes, in clusters of the widest unit that they have more than one of. */
export class Sample<Item extends Clustered> {
  readonly units: Units;
  private readonly clusters: readonly (readonly Item[])[];

  /** Clusters the items, of which there must be at least one. */
  constructor(private readonly items: readonly Item[]) {
    const houses = [...groupBy(items, ({ house }) => house).values()];
    const tasks = [...groupBy(items, ({ scenario }) => scenario).values()];
    const unit = houses.length > 1 ? "house" : tasks.length > 1 ? "task" : "episode";
    this.clusters = { house: houses, task: tasks, episode: items.map((item) => [item]) }[unit];
    this.units = { unit, count: this.clusters.length };
  }

  /** Σ top / Σ bottom, or null if that is undefined. */
  ratio(top: (item: Item) => number, bottom: (item: Item) => number): Estimate | null {
    const { mean, variance } = this.jackknife(top, bottom);
    if (!Number.isFinite(mean)) return null;
    if (!Number.isFinite(variance)) return { mean, low: null, high: null };
    const margin = critical(this.units.count) * Math.sqrt(variance);
    return { mean, low: mean - margin, high: mean + margin };
  }

  /** The mean of a quantity. Its interval is clamped to the quantity's possible range. */
  mean(read: (item: Item) => number, [least, most]: readonly [number, number] = [-Infinity, Infinity]): Estimate {
    const { mean, low, high } = this.ratio(read, () => 1)!;
    return { mean, low: low === null ? null : Math.max(least, low), high: high === null ? null : Math.min(most, high) };
  }

  /** A proportion with Wilson's interval, which is valid near 0 and 1. The sample size is the effective one, given the clustering. */
  share(holds: (item: Item) => boolean): Estimate {
    const { mean, variance } = this.jackknife(
      (item) => Number(holds(item)),
      () => 1,
    );
    if (!Number.isFinite(variance)) return { mean, low: null, high: null };
    const tasks = new Set(this.items.map(({ scenario }) => scenario)).size;
    const spread = mean * (1 - mean);
    // If all episodes agree, the variance gives no effective sample size, so each task counts as one trial.
    const trials = spread > 0 ? Math.min(this.items.length, spread / variance) : Math.max(tasks, this.units.count);
    const t = critical(this.units.count);
    const pull = (t * t) / trials;
    const centre = (mean + pull / 2) / (1 + pull);
    const margin = Math.sqrt(pull * (spread + pull / 4)) / (1 + pull);
    return { mean, low: mean === 0 ? 0 : centre - margin, high: mean === 1 ? 1 : centre + margin };
  }

  /**
   * The difference of two paired proportions; `read` gives 1, 0 or −1. One win and one loss are added, after Bonett and
   * Price. Without them, three wins and seven ties would look significant, and ten ties would give an interval of zero
   * width.
   */
  gain(read: (item: Item) => number): Estimate {
    const { mean, variance } = this.jackknife(read, () => 1);
    if (!Number.isFinite(variance)) return { mean, low: null, high: null };
    const count = this.items.length;
    const centre = (mean * count) / (count + 2);
    const margin = (critical(this.units.count) * Math.sqrt(variance * count ** 2 + 2)) / (count + 2);
    return { mean, low: Math.max(-1, centre - margin), high: Math.min(1, centre + margin) };
  }

  /** A ratio with its jackknife variance, from leaving out each cluster in turn. The variance is NaN if there is only one cluster. */
  private jackknife(top: (item: Item) => number, bottom: (item: Item) => number): { mean: number; variance: number } {
    const parts = this.clusters.map((cluster) => ({ top: sum(cluster, top), bottom: sum(cluster, bottom) }));
    const [allTop, allBottom] = [sum(parts, (part) => part.top), sum(parts, (part) => part.bottom)];
    const without = parts.map((part) => (allTop - part.top) / (allBottom - part.bottom));
    const centre = sum(without, (value) => value) / parts.length;
    const variance = (sum(without, (value) => (value - centre) ** 2) * (parts.length - 1)) / parts.length;
    return { mean: allTop / allBottom, variance };
  }
}

/** The measures that are reported for every run, each with its largest possible value. */
const LARGEST = {
  success: 1,
  progress: 1,
  halfwayProgress: 1,
  ticks: Infinity,
  decisions: Infinity,
  messages: Infinity,
} as const;

export type Measure = keyof typeof LARGEST;
export type Scores = Readonly<Record<Measure, Estimate>>;
export const MEASURES = Object.keys(LARGEST) as readonly Measure[];

function forEachMeasure(estimate: (measure: Measure) => Estimate): Scores {
  return Object.fromEntries(MEASURES.map((measure) => [measure, estimate(measure)])) as Scores;
}

export function scoresOf(sample: Sample<EpisodeRow>): Scores {
  return forEachMeasure((measure) =>
    measure === "success"
      ? sample.share((row) => row.success)
      : sample.mean((row) => row[measure], [0, LARGEST[measure]]),
  );
}

/** The same task and repeat, played in two runs. */
export interface PairedEpisodes extends Clustered {
  readonly row: EpisodeRow;
  readonly other: EpisodeRow;
}

/** The paired differences, `row` minus `other`, in each measure. */
export function differencesOf(sample: Sample<PairedEpisodes>): Scores {
  return forEachMeasure((measure) => {
    const read = ({ row, other }: PairedEpisodes): number => Number(row[measure]) - Number(other[measure]);
    return measure === "success" ? sample.gain(read) : sample.mean(read, [-LARGEST[measure], LARGEST[measure]]);
  });
}

/** (team − solo) / team on progress, where `other` is the solo episode. Null if the team achieved nothing. */
export function efficiencyOf(sample: Sample<PairedEpisodes>): Estimate | null {
  return sample.ratio(
    ({ row, other }) => row.progress - other.progress,
    ({ row }) => row.progress,
  );
}

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);
export const meanOf = (values: readonly number[]): number => sumOf(values) / values.length;
