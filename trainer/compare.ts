import { basename, resolve } from "node:path";
import { type Losses, lossesOf } from "../server/formats/lost-episodes.js";
import { type EpisodeRow, plannedEpisodes, type Run } from "../server/formats/run-folder.js";
import { describeHarness, describeSource, describeTeam, pluginDigests } from "../server/formats/run-terms.js";
import { type Prices, pricesFrom, seatCost } from "../server/models/prices.js";
import { InputError, quote, suggestion } from "../sim/errors.js";
import { describeConditions } from "../sim/scenario/conditions.js";
import { type CrossPlay, crossPlayOf } from "./cross-play/table.js";
import {
  differencesOf,
  type Estimate,
  efficiencyOf,
  groupBy,
  type PairedEpisodes,
  Sample,
  type Scores,
  scoresOf,
  sumOf,
  type Units,
} from "./statistics.js";

const DEFAULT_TAG = "task";
const UNTAGGED = "(none)";

/** How one run did on some episodes. A paired figure is null where there is nothing to pair with. */
export interface RunScores {
  readonly run: string;
  readonly episodes: number;
  readonly units: Units;
  readonly scores: Scores;
  /** The mean number of prompt and reply tokens in an episode. Null if the team has no model. */
  readonly tokens: number | null;
  /** The mean cost of an episode, in dollars. Null without prices. */
  readonly cost: number | null;
  /** This run minus the first run, on the episodes that both played. */
  readonly difference: { readonly pairs: number; readonly units: Units; readonly scores: Scores } | null;
  /** (team − solo) / team on progress, against the one-agent run named. */
  readonly efficiency: (Estimate & { readonly solo: string; readonly pairs: number; readonly units: Units }) | null;
}

export interface RunHeading {
  readonly name: string;
  readonly folder: string;
  readonly team: string;
  readonly scenario: string;
  readonly track: string;
  /** The run's conditions in words. Empty if there are none. */
  readonly conditions: string;
  readonly harness: string;
  readonly seed: number;
}

export interface Comparison {
  readonly runs: readonly RunHeading[];
  readonly overall: readonly (RunScores & { readonly lost: Losses })[];
  /** The tag that `groups` goes by, or null if no episode has the default one. */
  readonly by: string | null;
  readonly groups: readonly { readonly value: string; readonly standings: readonly RunScores[] }[];
  readonly crossPlay: CrossPlay | null;
  /** What a reader should know before trusting the figures. */
  readonly notes: readonly string[];
}

export interface ComparedRun extends Run {
  readonly name: string;
  readonly lost: Losses;
  /** The run's episodes, keyed by the task and repeat that pair them with another run's. */
  readonly byKey: ReadonlyMap<string, EpisodeRow>;
  readonly keyOf: (row: EpisodeRow) => string;
}

/** The shortest kind of name that tells the runs apart. */
function namesOf(runs: readonly Run[]): string[] {
  const kinds = [
    runs.map(({ manifest }) => describeTeam(manifest)),
    runs.map(({ manifest }) => [describeTeam(manifest), describeConditions(manifest.conditions)].join(" ").trim()),
    runs.map(({ manifest }) => `${describeTeam(manifest)} (${describeHarness(manifest)})`),
    runs.map(({ folder }) => basename(resolve(folder))),
    runs.map(({ folder }) => folder),
  ];
  return (
    kinds.find((names) => new Set(names).size === runs.length) ?? runs.map(({ folder }, i) => `${folder} #${i + 1}`)
  );
}

export function comparedRunOf(run: Run, name: string): ComparedRun {
  if (run.episodes.length === 0) throw new InputError(`${run.folder} has no finished episode. Finish the run first.`);
  const { scenario } = run.manifest;
  // A file can be edited and keep its id, and is then another task.
  const digests = new Map("files" in scenario ? scenario.files.map(({ id, digest }) => [id, digest]) : []);
  const keyOf = (row: EpisodeRow): string => JSON.stringify([row.scenario, digests.get(row.scenario), row.repeat]);
  return { ...run, name, lost: lossesOf(run), keyOf, byKey: new Map(run.episodes.map((row) => [keyOf(row), row])) };
}

export function pairsOf(rows: readonly EpisodeRow[], run: ComparedRun, partner: ComparedRun): PairedEpisodes[] {
  return rows.flatMap((row) => {
    const other = partner.byKey.get(run.keyOf(row));
    return other ? [{ house: row.house, scenario: row.scenario, row, other }] : [];
  });
}

/** The one-agent run to hold a team against: that of its own first member if there is one, or else the first. */
function soloFor(run: ComparedRun, runs: readonly ComparedRun[]): ComparedRun | undefined {
  if (run.manifest.team.length === 1) return undefined;
  const solos = runs.filter(({ manifest }) => manifest.team.length === 1);
  return solos.find(({ manifest }) => manifest.team[0]!.policy === run.manifest.team[0]!.policy) ?? solos[0];
}

function differenceFrom(pairs: readonly PairedEpisodes[]): RunScores["difference"] {
  if (pairs.length === 0) return null;
  const sample = new Sample(pairs);
  return { pairs: pairs.length, units: sample.units, scores: differencesOf(sample) };
}

function efficiencyFrom(pairs: readonly PairedEpisodes[], solo: string): RunScores["efficiency"] {
  if (pairs.length === 0) return null;
  const sample = new Sample(pairs);
  const estimate = efficiencyOf(sample);
  return estimate && { ...estimate, solo, pairs: pairs.length, units: sample.units };
}

function tokensOf({ seats = [] }: EpisodeRow): number {
  return seats.reduce((sum, { promptTokens, replyTokens }) => sum + promptTokens + replyTokens, 0);
}

function episodeCost({ seats = [] }: EpisodeRow, { manifest }: Run, prices: Prices): number {
  return sumOf(seats.map((counts, seat) => seatCost(prices, manifest.team[seat]!.policy, counts)));
}

function runScoresOf(
  rows: readonly EpisodeRow[],
  run: ComparedRun,
  runs: readonly ComparedRun[],
  prices: Prices | undefined,
): RunScores {
  const sample = new Sample(rows);
  const solo = soloFor(run, runs);
  return {
    run: run.name,
    episodes: rows.length,
    units: sample.units,
    scores: scoresOf(sample),
    tokens: sample.mean(tokensOf).mean || null,
    cost: prices ? sample.mean((row) => episodeCost(row, run, prices)).mean : null,
    difference: run === runs[0] ? null : differenceFrom(pairsOf(rows, run, runs[0]!)),
    efficiency: solo ? efficiencyFrom(pairsOf(rows, run, solo), solo.name) : null,
  };
}

function notesOnPairing(run: ComparedRun, other: ComparedRun): string[] {
  const both = `${other.name} and ${run.name}`;
  const shared = pairsOf(run.episodes, run, other).length;
  if (shared === 0) return [`${both} share no episode, so they cannot be paired. Play both on the same scenarios.`];
  const notes: string[] = [];
  if (shared < Math.max(run.episodes.length, other.episodes.length)) {
    const sizes = `${other.episodes.length} and ${run.episodes.length}`;
    notes.push(`${both} share only ${shared} of their ${sizes} episodes. Their paired figures use those alone.`);
  }
  for (const term of ["seed", "track", "engine"] as const) {
    const [theirs, ours] = [other.manifest[term], run.manifest[term]];
    if (theirs !== ours) notes.push(`${both} differ in ${term}: ${theirs} and ${ours}.`);
  }
  if (pluginDigests(other.manifest) !== pluginDigests(run.manifest)) {
    notes.push(`${both} differ in their plugins, so tasks with the same id may not be the same.`);
  }
  return notes;
}

export function notesOnLosses({ name, lost: { episodes, unscored, tried } }: ComparedRun): string[] {
  if (episodes === 0) return [];
  const fates = `${unscored} left out of its scores, and ${episodes - unscored} scored on a later try`;
  return [`${name} lost ${episodes} of ${tried} episodes to outages and timeouts (${fates}), which may flatter it.`];
}

function notesOn(runs: readonly ComparedRun[]): string[] {
  return runs.flatMap((run, index) => {
    const planned = plannedEpisodes(run.manifest);
    const solo = soloFor(run, runs);
    return [
      ...(run.episodes.length < planned ? [`${run.name} has ${run.episodes.length} of its ${planned} episodes.`] : []),
      ...notesOnLosses(run),
      ...(run.manifest.only
        ? [`${run.name} has only episodes that failed before, so chance alone would improve on them.`]
        : []),
      ...(index > 0 ? notesOnPairing(run, runs[0]!) : []),
      ...(index > 0 && solo && solo !== runs[0] ? notesOnPairing(run, solo) : []),
    ];
  });
}

function tagToGroupBy(runs: readonly Run[], asked: string | undefined): string | null {
  const tags = [...new Set(runs.flatMap(({ episodes }) => episodes.flatMap(({ tags }) => Object.keys(tags))))];
  if (asked === undefined) return tags.includes(DEFAULT_TAG) ? DEFAULT_TAG : null;
  if (tags.includes(asked)) return asked;
  const remedy = tags.length > 0 ? `Give --by one of: ${tags.join(", ")}.` : "These have no tags, so leave out --by.";
  throw new InputError(`No episode has the tag ${quote(asked)}.${suggestion(asked, tags)} ${remedy}`);
}

function groupsOf(runs: readonly ComparedRun[], tag: string, prices: Prices | undefined): Comparison["groups"] {
  const grouped = runs.map(({ episodes }) =>
    groupBy(episodes, ({ tags }) => (Object.hasOwn(tags, tag) ? tags[tag]! : UNTAGGED)),
  );
  const values = [...new Set(grouped.flatMap((groups) => [...groups.keys()]))];
  return values.sort(new Intl.Collator("en", { numeric: true }).compare).map((value) => ({
    value,
    standings: runs.flatMap((run, index) => {
      const rows = grouped[index]!.get(value);
      return rows ? [runScoresOf(rows, run, runs, prices)] : [];
    }),
  }));
}

/** Scores each run, and pairs it by task and repeat with the first. `priceList` is the models' prices, or their file. */
export function compareRuns(given: readonly Run[], tag?: string, priceList?: string | Prices): Comparison {
  const prices = pricesFrom(priceList);
  const runs = namesOf(given).map((name, index) => comparedRunOf(given[index]!, name));
  const by = tagToGroupBy(runs, tag);
  return {
    runs: runs.map(({ name, folder, manifest }) => ({
      name,
      folder,
      team: describeTeam(manifest),
      scenario: describeSource(manifest.scenario),
      track: manifest.track,
      conditions: describeConditions(manifest.conditions),
      harness: describeHarness(manifest),
      seed: manifest.seed,
    })),
    overall: runs.map((run) => ({ ...runScoresOf(run.episodes, run, runs, prices), lost: run.lost })),
    by,
    groups: by === null ? [] : groupsOf(runs, by, prices),
    crossPlay: crossPlayOf(runs),
    notes: notesOn(runs),
  };
}
