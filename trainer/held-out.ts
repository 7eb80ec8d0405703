// Keeps the tasks that a score is reported on out of what a training learns from.
import { basename, dirname } from "node:path";
import { readReplay } from "../server/disk/files.js";
import { REPLAYS_FOLDER } from "../server/formats/run-folder.js";
import type { Tasks } from "../server/tasks/find.js";

/**
 * Whether a task belongs to a test split, by the split's name that families and the TDW-MAT importer put in its id.
 * Imported PARTNR scenarios do not record their split.
 */
export const isHeldOut = (scenarioId: string): boolean => /-test-/.test(scenarioId);

/** A family's validation tasks without those of the saved episodes that a training learns from. Files stay as they are. */
export function withoutTasksOf(savedFiles: readonly string[], tasks: Tasks): Tasks {
  const { source } = tasks;
  if (!("family" in source)) return tasks;
  const prefix = `${source.family}-${source.split}-`;
  // A run names each replay after its task, and a server does not.
  const idOf = (file: string): string =>
    basename(dirname(file)) === REPLAYS_FOLDER ? basename(file) : readReplay(file).scenario.id;
  const ids = savedFiles.map(idOf).filter((id) => id.startsWith(prefix));
  const learned = [...new Set(ids.map((id) => Number.parseInt(id.slice(prefix.length), 10)))].sort((a, b) => a - b);
  const indexOf = (place: number): number => learned.reduce((index, taken) => index + Number(taken <= index), place);
  return { ...tasks, task: (place) => tasks.task(indexOf(place)), houseKey: (place) => tasks.houseKey(indexOf(place)) };
}
