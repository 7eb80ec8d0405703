import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { reading } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { parseReplay, REPLAY_FORMAT, type Replay } from "../../sim/replay/format.js";
import { type Conditions, describeConditions } from "../../sim/scenario/conditions.js";
import { SCENARIO_FORMAT } from "../../sim/scenario/schema.js";
import { isFolder, namesIn, readReplay } from "../disk/files.js";
import { ANALYSIS_ENDING, analysisFileOf, readAnalysis } from "../formats/analysis-file.js";
import { isOneReplay, REPLAY_ENDING, replayFiles, unkeptEpisode } from "../formats/replay-files.js";
import {
  type EpisodeRow,
  findRuns,
  isRun,
  MANIFEST_FILE,
  ROWS_FILE,
  RUN_FORMAT,
  readRun,
  rowOf,
} from "../formats/run-folder.js";
import {
  CHECKPOINT_FILE,
  isTraining,
  METRICS_FILE,
  POLICY_FILE,
  TRAINING_FILE,
  TRAINING_FORMAT,
} from "../formats/training-folder.js";
import { loadReplay } from "../rebuild/load-replay.js";
import { inside } from "./inside.js";
import type { AnalysisResult, Entry, Listing } from "./listing.js";
import { currentMarks, type Mark, PREFERENCES_FILE } from "./preferences.js";
import { isStray } from "./stray-files.js";
import { checkpointAt, refuseTrainings, Trainings } from "./trainings.js";

const MAX_PROBLEMS = 10;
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

// Other programs write files called manifest.json and training.json too.
const isOwnRun = (folder: string): boolean =>
  isRun(folder) && (existsSync(join(folder, ROWS_FILE)) || !isStray(join(folder, MANIFEST_FILE), RUN_FORMAT));
const isOwnTraining = (folder: string): boolean =>
  isTraining(folder) &&
  (existsSync(join(folder, METRICS_FILE)) || !isStray(join(folder, TRAINING_FILE), TRAINING_FORMAT));

/** A run or a file that could not be listed, and why. */
interface Skipped {
  readonly path: string;
  readonly why: string;
}

/** Reads a replay outside a run. If the file is another of Cohabit's kinds, the error says what to give instead. */
function readLooseReplay(file: string): Replay {
  if ([MANIFEST_FILE, ROWS_FILE].includes(basename(file)) && isOwnRun(dirname(file))) {
    throw new InputError(`${file} is part of a run. Give the run's folder, ${dirname(file)}.`);
  }
  if (TRAINING_PARTS.includes(basename(file)) && isOwnTraining(dirname(file))) {
    throw new InputError(`${file} is part of a training. Give the training's folder, ${dirname(file)}.`);
  }
  if (file.endsWith(ANALYSIS_ENDING)) throw new InputError(`${file} is an analysis. Give the replay beside it.`);
  if (/\.html?$/i.test(file)) throw new InputError(`${file} is a page, not a replay. Open it in a browser.`);
  return readReplay(file, (data) => {
    const { format, goal } = (data ?? {}) as { format?: unknown; goal?: unknown };
    if (format === SCENARIO_FORMAT || (format === undefined && goal !== undefined)) {
      throw new InputError("This is a task, not a replay. Play it with cohabit run, then view the run.");
    }
    return parseReplay(data);
  });
}

function attempt(skipped: Skipped[], path: string, read: () => Entry[]): Entry[] {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    skipped.push({ path, why: error.message });
    return [];
  }
}

/** Lists the episodes under one path: a replay, a run, a training, or a folder of them. No replay outside it is read. */
export class ReplayIndex {
  readonly trainings: Trainings;
  /** What the last listing left out. */
  skipped: readonly Skipped[] = [];
  private readonly root: string;
  private readonly onlyFile: string | undefined;
  /** For the path of a replay that was not kept: its key in its run, which is then the root. */
  private readonly onlyKey: string | undefined;
  private listed: ReadonlyMap<string, Entry> = new Map();
  /** Entries of replays outside a run. These have no row, so each is parsed, and cached until its file changes. */
  private readonly loose = new Map<string, { changed: number; entry: Entry }>();

  /** Without a path the index is empty, and the viewer shows only files that are dropped on the page. */
  constructor(private readonly path: string | undefined) {
    const unkept = unkeptEpisode(path ?? ".");
    this.onlyKey = unkept?.row.replay;
    const shown = unkept?.folder ?? path ?? ".";
    const real = reading(shown, () => realpathSync(shown));
    this.onlyFile = isFolder(real) ? undefined : basename(real);
    this.root = this.onlyFile ? dirname(real) : real;
    this.trainings = new Trainings(path === undefined || this.onlyFile ? undefined : real);
  }

  /** Reads the folder afresh, so that a run in progress shows what it has so far. */
  list(): Listing {
    const { path, root, onlyFile } = this;
    if (path === undefined) return { title: "", entries: [], problems: [] };
    const skipped: Skipped[] = [];
    const names = onlyFile || isOwnRun(root) || isOwnTraining(root) ? [] : namesIn(root);
    const runs = onlyFile ? [] : [root, ...names.map((name) => join(root, name))].filter(isOwnRun);
    const files = onlyFile ? [onlyFile] : names.filter((name) => REPLAY_ENDING.test(name));
    const entries = [
      ...runs.flatMap((run) => attempt(skipped, run, () => this.entriesOf(run))),
      ...files.flatMap((file) => attempt(skipped, join(root, file), () => [this.looseEntry(file)])),
    ];
    this.listed = new Map(entries.map((entry) => [entry.key, entry]));
    this.skipped = skipped;
    const problems = skipped.map(({ why }) => why);
    const more = problems.splice(MAX_PROBLEMS).length;
    if (more) problems.push(`…and ${more} more`);
    const trainings = this.trainings.folders.length || undefined;
    return { title: basename(resolve(path)), entries, problems, trainings, checkpoint: checkpointAt(root) };
  }

  /** The replays that a training saved at one iteration. */
  checkpoint(name: string, iteration: number): Listing | undefined {
    const skipped: Skipped[] = [];
    const keys = this.trainings.replays(name, iteration);
    const entries = keys?.flatMap((key) => attempt(skipped, key, () => [this.looseEntry(key)]));
    return entries && { title: name, entries, problems: skipped.map(({ why }) => why) };
  }

  /** The file of an entry of the last listing, or of a checkpoint. Read it with `loadReplay`: it may not have been kept. */
  fileOf(key: string): string | undefined {
    if (!this.listed.has(key) && !this.trainings.hasReplay(key)) return undefined;
    const file = join(this.root, key);
    return unkeptEpisode(file) ? join(this.inside(dirname(file)), basename(file)) : this.inside(file);
  }

  /** An episode's analysis, or undefined if there is no such episode. A bad file is reported in `problem`. */
  async analysisOf(key: string, replay?: Replay): Promise<AnalysisResult | undefined> {
    const replayFile = this.fileOf(key);
    if (!replayFile) return undefined;
    const file = analysisFileOf(replayFile);
    try {
      return existsSync(file)
        ? { analysis: readAnalysis(this.inside(file), replay ?? (await loadReplay(replayFile))) }
        : {};
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Hide local paths in the message, since an exported page gets shared.
      return { problem: error.message.replaceAll(file, basename(file)).replaceAll(this.root, "the folder") };
    }
  }

  entry(key: string): Entry | undefined {
    return this.listed.get(key);
  }

  /** The marks in force for the replays with these keys, or else for all that are listed. */
  marks(keys: Iterable<string> = this.listed.keys()): Mark[] {
    return currentMarks(this.root, keys);
  }

  /** The file to which new marks are added. */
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
    const shown = episodes.filter(({ replay }) => replay === (this.onlyKey ?? replay));
    return shown.map((row) => entryOf(prefix + row.replay, basename(folder), manifest, row));
  }

  private looseEntry(name: string): Entry {
    const file = this.inside(join(this.root, name));
    const changed = statSync(file).mtimeMs;
    if (this.loose.get(name)?.changed !== changed) {
      const replay = readLooseReplay(file);
      const row = rowOf({ id: basename(name).replace(REPLAY_ENDING, ""), index: 0, repeat: 0 }, replay);
      this.loose.set(name, { changed, entry: { ...entryOf(name, "", replay, row), task: replay.scenario.id } });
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

/**
 * The replay files at a path: the file itself, or those of every episode under a folder. Other JSON files are skipped,
 * and named to `tell`. A damaged replay is an error, because data would otherwise be missing unnoticed.
 */
export function listEpisodeFiles(path: string, tell: (line: string) => void): string[] {
  if (isOneReplay(path)) return [path];
  if (findRuns(path).some(isOwnRun)) return replayFiles(path);
  const { replayIndex, listing } = openReplayIndex(path);
  const damaged = replayIndex.skipped.filter((each) => !isStray(each.path, REPLAY_FORMAT));
  if (damaged.length > 0) throw new InputError(damaged[0]!.why);
  if (listing.entries.length === 0) refuseTrainings(path);
  for (const { why } of replayIndex.skipped) tell(`Skipped: ${why}`);
  return listing.entries.map(({ key }) => join(path, key));
}

export const episodeFiles = (path: string): string[] => listEpisodeFiles(path, () => {});
