// Finds replay files, including those that a run lists but did not keep.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../sim/errors.js";
import { isFolder } from "../disk/files.js";
import { type EpisodeRow, findRuns, isRun, type Manifest, REPLAYS_FOLDER, ROWS_FILE, readRun } from "./run-folder.js";

/** The ending of a replay's file name, plain or compressed. */
export const REPLAY_ENDING = /\.json(\.gz)?$/i;

export interface UnkeptEpisode {
  readonly folder: string;
  readonly manifest: Manifest;
  readonly row: EpisodeRow;
}

/** The unkept episodes of the run that was last asked about, by file name, so that its rows are read only once. */
let lastRun: { readonly version: string; readonly unkept: ReadonlyMap<string, UnkeptEpisode> } | undefined;

/** The episode whose replay would be at this path, had its run kept it. Undefined for any other path. */
export function unkeptEpisode(file: string): UnkeptEpisode | undefined {
  if (existsSync(file) || basename(dirname(resolve(file))) !== REPLAYS_FOLDER) return undefined;
  const folder = join(dirname(file), "..");
  const rows = isRun(folder) && statSync(join(folder, ROWS_FILE), { throwIfNoEntry: false });
  if (!rows) return undefined;
  const version = [resolve(folder), folder, rows.size, rows.mtimeMs].join();
  if (lastRun?.version !== version) {
    const { manifest, episodes } = readRun(folder);
    const unkept = episodes.filter(({ kept }) => kept === false);
    lastRun = { version, unkept: new Map(unkept.map((row) => [basename(row.replay), { folder, manifest, row }])) };
  }
  return lastRun.unkept.get(basename(file));
}

/** Whether a path names one replay, kept or not, as opposed to a folder. Throws if there is no such path. */
export function isOneReplay(path: string): boolean {
  return unkeptEpisode(path) !== undefined || !isFolder(path);
}

/** The file of the one episode at a path: a replay, or a run that holds just one. */
export function onlyReplayFile(path: string): string {
  if (isOneReplay(path)) return path;
  const files = readRun(path).episodes.map(({ replay }) => join(path, replay));
  if (files.length === 1) return files[0]!;
  const remedy = files[0] ? `Give one replay, such as ${files[0]}.` : "Finish the run first.";
  throw new InputError(`${path} is a run of ${files.length} episodes. ${remedy}`);
}

/** The replay files at a path: the file itself, a run's, or those of the runs in a folder. */
export function replayFiles(path: string): string[] {
  if (isOneReplay(path)) return [path];
  const runs = findRuns(path);
  return (runs.length > 0 ? runs : [path]).flatMap((run) =>
    readRun(run).episodes.map(({ replay }) => join(run, replay)),
  );
}
