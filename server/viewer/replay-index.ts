import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../sim/errors.js";
import { parseReplay, type Replay } from "../../sim/replay/format.js";
import { type Conditions, describeConditions } from "../../sim/scenario/conditions.js";
import { SCENARIO_FORMAT } from "../../sim/scenario/schema.js";
import { reading } from "../disk/errors.js";
import { isFolder, namesIn, readDocument, readReplay } from "../disk/files.js";
import { ANALYSIS_ENDING, analysisFileOf, readAnalysis } from "../formats/analysis-file.js";
import { replayFiles } from "../formats/replay-files.js";
import { type EpisodeRow, findRuns, isRun, MANIFEST_FILE, ROWS_FILE, readRun, rowOf } from "../formats/run-folder.js";
import { CHECKPOINT_FILE, isTraining, METRICS_FILE, POLICY_FILE, TRAINING_FILE } from "../formats/training-folder.js";
import { inside } from "./inside.js";
import type { AnalysisResult, Entry, Listing } from "./listing.js";
import { PREFERENCES_FILE } from "./preferences.js";
import { refuseTrainings, Trainings } from "./trainings.js";

const MAX_PROBLEMS = 10;
const JSON_FILE = /\.json$/i;
const TRAINING_PARTS = [TRAINING_FILE, METRICS_FILE, POLICY_FILE, CHECKPOINT_FILE];

interface Played {
  readonly team: readonly { policy: string; player?: string }[];
  readonly interrupted?: unknown;
  readonly conditions?: Conditions;
}

function entryOf(key: string, run: string, { team, conditions, interrupted }: Played, row: EpisodeRow): Entry {
  const { id, success, reason, progress, ticks, decisions, messages, hash } = row;
  const tags = Object.entries(row.tags).map(([name, value]) => `${name}=${value}`);
  const names = [
    team.map(({ policy, player }) => (player ? `${policy} (${player})` : policy)).join(" + "),
    describeConditions(conditions),
  ]
    .filter(Boolean)
    .join(" · ");
  const outcome = interrupted ? { success: false, interrupted: true as const } : { success };
  const counts = { progress, ticks, decisions, messages };
  return { key, run, id, team: names, tags: tags.join(" "), ...outcome, reason, hash, ...counts };
}

/** Reads a replay outside a run. If the file is another of Cohabit's kinds, the error says what to give instead. */
function readLooseReplay(file: string): Replay {
  if ([MANIFEST_FILE, ROWS_FILE].includes(basename(file)) && isRun(dirname(file))) {
    throw new InputError(`${file} is part of a run. Give the run's folder, ${dirname(file)}.`);
  }
  if (TRAINING_PARTS.includes(basename(file)) && isTraining(dirname(file))) {
    throw new InputError(`${file} is part of a training. Give the training's folder, ${dirname(file)}.`);
  }
  if (file.endsWith(ANALYSIS_ENDING)) throw new InputError(`${file} is an analysis. Give the replay beside it.`);
  if (/\.html?$/i.test(file)) throw new InputError(`${file} is a page, not a replay. Open it in a browser.`);
  return readDocument(file, (data) => {
    const { format, goal } = (data ?? {}) as { format?: unknown; goal?: unknown };
    if (format === SCENARIO_FORMAT || (format === undefined && goal !== undefined)) {
      throw new InputError("This is a task, not a replay. Play it with cohabit run, then view the run.");
    }
    return parseReplay(data);
  });
}

function attempt(problems: string[], read: () => Entry[]): Entry[] {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems.push(error.message);
    return [];
  }
}

/** Lists the episodes under one path: a replay, a run, a training, or a folder of them. Nothing outside it is read. */
export class ReplayIndex {
  readonly trainings: Trainings;
  private readonly root: string;
  private readonly onlyFile: string | undefined;
  private listed: ReadonlyMap<string, Entry> = new Map();
  /** Entries of replays outside a run. These have no row, so each is parsed, and cached until its file changes. */
  private readonly loose = new Map<string, { changed: number; entry: Entry }>();

  /** Without a path the index is empty, and the viewer shows only files that are dropped on the page. */
  constructor(private readonly path: string | undefined) {
    const real = reading(path ?? ".", () => realpathSync(path ?? "."));
    this.onlyFile = isFolder(real) ? undefined : basename(real);
    this.root = this.onlyFile ? dirname(real) : real;
    this.trainings = new Trainings(path === undefined || this.onlyFile ? undefined : real);
  }

  /** Reads the folder afresh, so that a run in progress shows what it has so far. */
  list(): Listing {
    const { path, root, onlyFile } = this;
    if (path === undefined) return { title: "", entries: [], problems: [] };
    const problems: string[] = [];
    const runs = onlyFile ? [] : findRuns(root);
    const names = onlyFile || isRun(root) || isTraining(root) ? [] : namesIn(root);
    const files = onlyFile ? [onlyFile] : names.filter((name) => JSON_FILE.test(name));
    const entries = [
      ...runs.flatMap((run) => attempt(problems, () => this.entriesOf(run))),
      ...files.flatMap((file) => attempt(problems, () => [this.looseEntry(file)])),
    ];
    this.listed = new Map(entries.map((entry) => [entry.key, entry]));
    const more = problems.splice(MAX_PROBLEMS).length;
    if (more) problems.push(`…and ${more} more`);
    return { title: basename(resolve(path)), entries, problems, trainings: this.trainings.folders.length || undefined };
  }

  /** The replays that a training saved at one iteration. */
  checkpoint(name: string, iteration: number): Listing | undefined {
    const problems: string[] = [];
    const keys = this.trainings.replays(name, iteration);
    const entries = keys?.flatMap((key) => attempt(problems, () => [this.looseEntry(key)]));
    return entries && { title: name, entries, problems };
  }

  /** The file of an entry of the last listing, or of a checkpoint. */
  fileOf(key: string): string | undefined {
    return this.listed.has(key) || this.trainings.hasReplay(key) ? this.inside(join(this.root, key)) : undefined;
  }

  /** An episode's analysis, or undefined if there is no such episode. A bad file is reported in `problem`. */
  analysisOf(key: string, replay?: Replay): AnalysisResult | undefined {
    const replayFile = this.fileOf(key);
    if (!replayFile) return undefined;
    const file = analysisFileOf(replayFile);
    try {
      return existsSync(file) ? { analysis: readAnalysis(this.inside(file), replay ?? readReplay(replayFile)) } : {};
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Hide local paths in the message, since an exported page gets shared.
      return { problem: error.message.replaceAll(file, basename(file)).replaceAll(this.root, "the folder") };
    }
  }

  entry(key: string): Entry | undefined {
    return this.listed.get(key);
  }

  /** Where preferences among these episodes are kept. */
  marksFile(): string {
    const path = join(this.root, PREFERENCES_FILE);
    return existsSync(path) ? this.inside(path) : path;
  }

  private inside(path: string): string {
    return inside(this.root, path);
  }

  private entriesOf(folder: string): Entry[] {
    for (const name of namesIn(this.inside(folder))) {
      if (name === MANIFEST_FILE || name === ROWS_FILE) this.inside(join(folder, name));
    }
    const { manifest, episodes } = readRun(folder);
    const prefix = folder === this.root ? "" : `${basename(folder)}/`;
    return episodes.map((row) => entryOf(prefix + row.replay, basename(folder), manifest, row));
  }

  private looseEntry(name: string): Entry {
    const file = this.inside(join(this.root, name));
    const changed = statSync(file).mtimeMs;
    if (this.loose.get(name)?.changed !== changed) {
      const replay = readLooseReplay(file);
      const row = rowOf({ id: basename(name).replace(JSON_FILE, ""), index: 0, repeat: 0 }, replay, 0);
      this.loose.set(name, { changed, entry: entryOf(name, "", replay, row) });
    }
    return this.loose.get(name)!.entry;
  }
}

/** Indexes a path and lists it. A path with nothing to watch is refused, with the reason. */
export function openReplayIndex(path: string): { replayIndex: ReplayIndex; listing: Listing } {
  const replayIndex = new ReplayIndex(path);
  const listing = replayIndex.list();
  if (listing.entries.length > 0 || (listing.problems.length === 0 && findRuns(path).length > 0))
    return { replayIndex, listing };
  const { trainings, problems } = replayIndex.trainings.list();
  if (trainings.length > 0) return { replayIndex, listing };
  throw new InputError(
    [...listing.problems, ...problems].join("\n") ||
      `${path} holds no run and no replay. Give a folder that cohabit run or cohabit train wrote.`,
  );
}

/** The replay files at a path: the file itself, or those of every episode under a folder. */
export function episodeFiles(path: string): string[] {
  if (!isFolder(path)) return [path];
  if (findRuns(path).length > 0) return replayFiles(path);
  const { entries, problems } = openReplayIndex(path).listing;
  if (problems.length > 0) throw new InputError(problems.join("\n"));
  if (entries.length === 0) refuseTrainings(path);
  return entries.map(({ key }) => join(path, key));
}
