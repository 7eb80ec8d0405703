import { join } from "node:path";
import { InputError } from "../../sim/errors.js";
import type { Replay } from "../../sim/replay/format.js";
import { isFolder, readReplay } from "../disk/files.js";
import { findRuns, readRun } from "./run-folder.js";

/** Reads the one episode at a path: a replay file, or a run that holds just one. */
export function readOnlyReplay(path: string): Replay {
  if (!isFolder(path)) return readReplay(path);
  const files = readRun(path).episodes.map(({ replay }) => join(path, replay));
  if (files.length === 1) return readReplay(files[0]!);
  const remedy = files[0] ? `Give one replay, such as ${files[0]}.` : "Finish the run first.";
  throw new InputError(`${path} is a run of ${files.length} episodes. ${remedy}`);
}

/** The replay files at a path: the file itself, a run's, or those of the runs in a folder. */
export function replayFiles(path: string): string[] {
  if (!isFolder(path)) return [path];
  const runs = findRuns(path);
  return (runs.length > 0 ? runs : [path]).flatMap((run) =>
    readRun(run).episodes.map(({ replay }) => join(run, replay)),
  );
}
