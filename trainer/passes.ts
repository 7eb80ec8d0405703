// pass@k and pass^k: the chances that at least one of k tries at a task succeeds, and that all k do.
import type { Run } from "../server/formats/run-folder.js";
import { type Estimate, groupBy, Sample } from "./statistics.js";

/** The unbiased estimate of pass^k: the chance that `k` of the `tries`, drawn without replacement, are all among the `successes`. */
export function passAll(k: number, tries: number, successes: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, successes - drawn) / (tries - drawn);
  return chance;
}

/** The unbiased estimate of pass@k: the chance that those `k` are not all failures. */
export function passAt(k: number, tries: number, successes: number): number {
  return 1 - passAll(k, tries, tries - successes);
}

export interface Passes {
  readonly k: number;
  readonly passAtK: Estimate;
  readonly passAllK: Estimate;
}

/** Both figures, with k as the run's number of repeats. Null if that is 1, or if the run holds only a part of its repeats. */
export function passesOf({ manifest: { repeats: k, only, shard }, episodes }: Run): Passes | null {
  if (k < 2 || only || shard) return null;
  const tasks = [...groupBy(episodes, ({ scenario }) => scenario).values()]
    .filter((rows) => rows.length === k)
    .map((rows) => ({ ...rows[0]!, successes: rows.filter(({ success }) => success).length }));
  if (tasks.length === 0) return null;
  const sample = new Sample(tasks);
  return {
    k,
    passAtK: sample.share(({ successes }) => successes > 0),
    passAllK: sample.share(({ successes }) => successes === k),
  };
}
