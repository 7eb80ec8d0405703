// A script that times the run described by its argument, on one thread, and prints a Timing as JSON.

import { WorkError } from "../../scenarios/disk/errors.js";
import { findFamily } from "../../scenarios/families.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import { tuneEngine } from "../process/tune-engine.js";
import { planRun } from "../runs/plan.js";
import type { RunRequest } from "../runs/request.js";
import { playRun } from "../runs/run.js";
import { median } from "./median.js";
// A run imports this module lazily. Importing it here counts its loading as start-up.
import "../runs/rollout.js";

export interface Timing {
  readonly episodes: number;
  readonly houses: number;
  readonly ticks: number;
  readonly decisions: number;
  /** The decisions, and each `Continue[]`. */
  readonly turns: number;
  /** The time from reading the request to releasing the run folder. */
  readonly seconds: number;
  /** The time before the run: starting Node and loading the code and the engines. */
  readonly startUpSeconds: number;
  /** Median times to make a task and start it. Cold is the first in a house, warm any other. Null if there is none. */
  readonly coldResetMilliseconds: number | null;
  readonly warmResetMilliseconds: number | null;
  readonly peakMegabytes: number;
}

async function timeRun(request: RunRequest): Promise<Timing> {
  tuneEngine();
  await init();
  const houses = new Set<string>();
  const cold: number[] = [];
  const warm: number[] = [];
  let turns = 0;
  const began = performance.now();
  const { episodes } = await playRun(await planRun(request), {
    workers: 1,
    onFinished(finished) {
      for (const { row, resetMilliseconds, turns: own = 0 } of finished) {
        turns += own;
        (houses.has(row.house) ? warm : cold).push(resetMilliseconds!);
        houses.add(row.house);
      }
    },
  });
  const seconds = (performance.now() - began) / 1000;
  return {
    episodes: episodes.length,
    houses: houses.size,
    ticks: episodes.reduce((sum, { ticks }) => sum + ticks, 0),
    decisions: episodes.reduce((sum, { decisions }) => sum + decisions, 0),
    turns,
    seconds,
    startUpSeconds: began / 1000,
    // Scenario files have no cold reset: checking them before play has already built their houses.
    coldResetMilliseconds: findFamily(request.scenario!) ? median(cold) : null,
    warmResetMilliseconds: warm.length > 0 ? median(warm) : null,
    peakMegabytes: (process.resourceUsage().maxRSS * 1024) / 1e6,
  };
}

try {
  console.log(JSON.stringify(await timeRun(JSON.parse(process.argv[2]!))));
} catch (error) {
  if (!(error instanceof InputError || error instanceof WorkError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
