// Which classes of error set a team's worse episodes apart from its better ones.
import type { EpisodeResult } from "../../sim/replay/format.js";
import { ERROR_CLASSES, type ErrorClass } from "./analyst.js";

export interface ErrorExample {
  readonly replay: string;
  readonly decision: number;
  readonly tick: number;
  readonly agent: string;
  readonly command: string;
  readonly evidence: string;
}

/** All that is kept of a diagnosed episode: how often each class occurs, and its first occurrence. */
export interface EpisodeErrorCounts extends Pick<EpisodeResult, "success" | "progress"> {
  readonly errors: ReadonlyMap<ErrorClass, { readonly count: number; readonly first: ErrorExample }>;
}

interface Incidence {
  /** The share of the episodes that have at least one error of the class. */
  readonly share: number;
  readonly perEpisode: number;
}

export interface RankedClass {
  readonly class: ErrorClass;
  /**
   * Cliff's delta, from −1 to 1. Over all pairs of a worse and a better episode, it is the share in which the worse has
   * more of these errors, minus the share in which it has fewer.
   */
  readonly contrast: number | null;
  readonly worse: Incidence | null;
  readonly better: Incidence | null;
  readonly example: ErrorExample;
}

export interface Ranking {
  /** How episodes were divided into worse and better. With `all_failed` and `none_failed`, there is only one side. */
  readonly split: "outcome" | "progress" | "all_failed" | "none_failed";
  readonly worse: number;
  readonly better: number;
  /** How many of the worse episodes have no diagnosis. */
  readonly unexplained: number;
  readonly classes: readonly RankedClass[];
}

/** The progress that divides the episodes into a worse and a better half, as evenly as ties allow. */
function dividingProgress(episodes: readonly EpisodeErrorCounts[]): number | undefined {
  const sorted = episodes.map(({ progress }) => progress).sort((a, b) => a - b);
  const cuts = [...sorted.keys()].filter((index) => sorted[index]! > sorted[index - 1]!);
  const imbalance = (cut: number): number => Math.abs(cut - sorted.length / 2);
  return sorted[cuts.sort((a, b) => imbalance(a) - imbalance(b))[0]!];
}

function splitOf(
  episodes: readonly EpisodeErrorCounts[],
): [Ranking["split"], (episode: EpisodeErrorCounts) => boolean] {
  if (episodes.some(({ success }) => success)) {
    return [episodes.every(({ success }) => success) ? "none_failed" : "outcome", ({ success }) => !success];
  }
  const least = dividingProgress(episodes);
  return least === undefined ? ["all_failed", () => true] : ["progress", ({ progress }) => progress < least];
}

/** Cliff's delta. Unlike a difference of means, it does not favour a class of error that occurs many times in an episode. */
function contrastOf(worse: readonly number[], better: readonly number[]): number | null {
  if (worse.length === 0 || better.length === 0) return null;
  const times = new Map<number, number>();
  for (const count of better) times.set(count, (times.get(count) ?? 0) + 1);
  let lead = 0;
  for (const count of worse) for (const [other, often] of times) lead += Math.sign(count - other) * often;
  return lead / (worse.length * better.length);
}

function incidenceOf(counts: readonly number[]): Incidence | null {
  if (counts.length === 0) return null;
  const total = counts.reduce((sum, count) => sum + count, 0);
  return { share: counts.filter(Boolean).length / counts.length, perEpisode: total / counts.length };
}

export function rankClasses(episodes: readonly EpisodeErrorCounts[]): Ranking {
  const [split, isWorse] = splitOf(episodes);
  const [worse, better] = [episodes.filter(isWorse), episodes.filter((episode) => !isWorse(episode))];
  const worstFirst = episodes.toSorted((a, b) => a.progress - b.progress);
  const classes = ERROR_CLASSES.flatMap((kind): RankedClass[] => {
    const example = worstFirst.find(({ errors }) => errors.has(kind))?.errors.get(kind)?.first;
    if (!example) return [];
    const countsIn = (side: readonly EpisodeErrorCounts[]): number[] =>
      side.map(({ errors }) => errors.get(kind)?.count ?? 0);
    const [inWorse, inBetter] = [countsIn(worse), countsIn(better)];
    const contrast = contrastOf(inWorse, inBetter);
    return [{ class: kind, contrast, worse: incidenceOf(inWorse), better: incidenceOf(inBetter), example }];
  });
  const usual = (each: RankedClass): Incidence => each.worse ?? each.better!;
  classes.sort(
    (a, b) =>
      (b.contrast ?? 0) - (a.contrast ?? 0) ||
      usual(b).share - usual(a).share ||
      usual(b).perEpisode - usual(a).perEpisode,
  );
  const unexplained = worse.filter(({ errors }) => errors.size === 0).length;
  return { split, worse: worse.length, better: better.length, unexplained, classes };
}
