import { join } from "node:path";
import { planRun } from "../runs/plan.js";
import { playRun } from "../runs/run.js";
import type { BenchRequest } from "./bench.js";

/** One episode for each house of a family's val split. */
const MAX_EPISODES = 20;

/** Plays a benchmark's first episodes into the folder `out`, and returns the paths of their replays. */
export async function firstReplays(request: BenchRequest, out: string, signal: AbortSignal): Promise<string[]> {
  const plan = await planRun({ ...request, out, episodes: Math.min(MAX_EPISODES, request.episodes ?? Infinity) });
  const { episodes } = await playRun(plan, { workers: 1, signal });
  return episodes.map(({ replay }) => join(out, replay));
}
