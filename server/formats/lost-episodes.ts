// The episodes of a run that an outage or a timeout dropped. They are never scored, so a score alone would flatter an
// agent whose worst episodes are the ones that time out. The record stays when such an episode is played again.
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { writing } from "../../scenarios/disk/errors.js";
import { readJsonLines } from "../disk/json-lines.js";
import type { EpisodeKey, Run } from "./run-folder.js";

export const LOST_FILE = "lost.jsonl";

const lossSchema = z.object({ id: z.string(), index: z.int().min(0), repeat: z.int().min(0), cause: z.string() });

export interface Losses {
  /** How many episodes were lost at least once. `unscored` is how many of them still have no score. */
  readonly episodes: number;
  readonly unscored: number;
  /** The episodes that were scored or lost, and the share of them that were lost. */
  readonly tried: number;
  readonly share: number;
}

export function recordLoss(folder: string, { id, index, repeat }: EpisodeKey, cause: string): void {
  const path = join(folder, LOST_FILE);
  writing(path, () => appendFileSync(path, `${JSON.stringify({ id, index, repeat, cause })}\n`));
}

/** Moves a shard's record of lost episodes into its run's folder. */
export function moveLosses(shard: string, folder: string): void {
  const path = join(shard, LOST_FILE);
  for (const loss of readJsonLines(path, lossSchema)) recordLoss(folder, loss, loss.cause);
  writing(path, () => rmSync(path, { force: true }));
}

/** The ids of the episodes that were lost at least once. */
export function lostIds({ folder, manifest }: Run): Set<string> {
  // Count only the planned episodes, since a command may ask for fewer than its folder holds.
  const asked = [...readJsonLines(join(folder, LOST_FILE), lossSchema)].filter(
    ({ index, repeat }) => index < manifest.episodes && repeat < manifest.repeats,
  );
  return new Set(asked.map(({ id }) => id));
}

export function lossesOf(run: Run): Losses {
  const { episodes } = run;
  const lost = lostIds(run);
  const unscored = lost.size - episodes.filter(({ id }) => lost.has(id)).length;
  const tried = episodes.length + unscored;
  return { episodes: lost.size, unscored, tried, share: lost.size / Math.max(1, tried) };
}
