// Which of a run's replays go to disk (--keep), and whether they are compressed (--compress).
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { writeAtomically } from "../../scenarios/disk/write.js";
import { Random } from "../../sim/random.js";
import { type EpisodeRow, replayPathOf } from "../formats/run-folder.js";

export interface KeepRule {
  /** Whether to keep every episode that did not succeed. */
  readonly failures: boolean;
  /** The share of all episodes to keep as well, from 0 to 1. */
  readonly share: number;
}

export interface ReplayStorage {
  /** By default, every replay is kept. */
  readonly keep?: KeepRule;
  readonly compress?: boolean;
}

/** The sample is drawn from each episode's seed, so it is the same for any team, and a larger share includes a smaller. */
export function isKept({ success, seed }: EpisodeRow, { keep }: ReplayStorage): boolean {
  if (!keep || (keep.failures && !success)) return true;
  return Random.of("keep", seed).chance(keep.share);
}

/** Writes an episode's replay if it is to be kept, and returns its row with the file's name and size. */
export function storeReplay(folder: string, row: EpisodeRow, text: () => string, storage: ReplayStorage): EpisodeRow {
  const replay = replayPathOf(row.id, storage.compress);
  if (!isKept(row, storage)) return { ...row, replay, bytes: 0, kept: false };
  const bytes = writeAtomically(join(folder, replay), storage.compress ? [gzipSync(text())] : text());
  return { ...row, replay, bytes };
}
