// Times the stages of the default recipe's iterations.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writing } from "../../scenarios/disk/errors.js";
import type { Device } from "../../server/network/devices.js";
import { sumOf } from "../statistics.js";
import { planTraining } from "./plan.js";
import { train } from "./train.js";

export interface TrainingTimes {
  readonly iterations: number;
  readonly episodesPerSecond: number;
  readonly decisionsPerSecond: number;
  /** The mean time of each stage in an iteration. `save` is the remainder. */
  readonly milliseconds: Readonly<Record<"collect" | "advantage" | "update" | "evaluate" | "save", number>>;
}

/** Trains for two validation periods, and times only the second, since the first includes warming up. */
export async function benchTraining(
  scenario: string,
  device: Device | undefined,
  signal: AbortSignal,
): Promise<TrainingTimes> {
  const out = writing(tmpdir(), () => mkdtempSync(join(tmpdir(), "cohabit-")));
  try {
    const plan = await planTraining({ scenarios: [scenario], out });
    const iterations = plan.recipe.validateEvery;
    const rows = await train(plan, { iterations: 2 * iterations, device, signal });
    signal.throwIfAborted();
    const [first, last] = [rows[iterations]!, rows.at(-1)!];
    const seconds = last.seconds - first.seconds;
    const spent = (stage: "collect" | "advantage" | "update" | "evaluate"): number =>
      (1000 * sumOf(rows.slice(iterations + 1).map((row) => row[`${stage}Seconds`] ?? 0))) / iterations;
    const stages = {
      collect: spent("collect"),
      advantage: spent("advantage"),
      update: spent("update"),
      evaluate: spent("evaluate"),
    };
    return {
      iterations,
      episodesPerSecond: (last.episodes - first.episodes) / seconds,
      decisionsPerSecond: (last.decisions - first.decisions) / seconds,
      milliseconds: { ...stages, save: (1000 * seconds) / iterations - sumOf(Object.values(stages)) },
    };
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}
