// Times the stages of the default recipe's iterations.
import { join } from "node:path";
import { bareTicksPerSecond, processorSeconds } from "../../server/bench/bare-simulator.js";
import { inScratch } from "../../server/bench/child.js";
import { readReplay } from "../../server/disk/files.js";
import { POLICY_FILE } from "../../server/formats/training-folder.js";
import type { Device } from "../../server/network/devices.js";
import { planRun } from "../../server/runs/plan.js";
import { playRun } from "../../server/runs/run.js";
import type { Replay } from "../../sim/replay/format.js";
import { sumOf } from "../statistics.js";
import { planTraining } from "./plan.js";
import { train } from "./train.js";

export interface TrainingTimes {
  readonly iterations: number;
  readonly episodesPerSecond: number;
  readonly decisionsPerSecond: number;
  /** The ticks of training episodes for each second of processor time, over all threads. */
  readonly ticksPerProcessorSecond: number;
  /** The same for the simulator alone, given the commands of the trained network. */
  readonly bareTicksPerProcessorSecond: number;
  /** The mean time of each stage in an iteration. `save` is the remainder. */
  readonly milliseconds: Readonly<Record<"collect" | "advantage" | "update" | "evaluate" | "save", number>>;
}

/** How many episodes of the trained network the bare simulator is timed on. */
const BARE_EPISODES = 100;

async function replaysOf(scenario: string, network: string, out: string, signal: AbortSignal): Promise<Replay[]> {
  const team = [`onnx:${network}`, `onnx:${network}`];
  const plan = await planRun({ scenario, team, episodes: BARE_EPISODES, out });
  const { episodes } = await playRun(plan, { workers: 1, signal });
  signal.throwIfAborted();
  return episodes.map(({ replay }) => readReplay(join(out, replay)));
}

/** Trains for two validation periods, and times only the second, since the first includes warming up. */
export function benchTraining(
  scenario: string,
  device: Device | undefined,
  signal: AbortSignal,
): Promise<TrainingTimes> {
  return inScratch(async (folder) => {
    const out = join(folder, "training");
    const plan = await planTraining({ scenarios: [scenario], out });
    const iterations = plan.recipe.validateEvery;
    const processorTimes: number[] = [];
    const onIteration = (): void => void processorTimes.push(processorSeconds());
    const rows = await train(plan, { iterations: 2 * iterations, device, signal, onIteration });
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
    const ticks = sumOf(
      rows.slice(iterations + 1).map((row, index) => row.ticks! * (row.episodes - rows[iterations + index]!.episodes)),
    );
    const replays = await replaysOf(scenario, join(out, POLICY_FILE), join(folder, "run"), signal);
    return {
      iterations,
      episodesPerSecond: (last.episodes - first.episodes) / seconds,
      decisionsPerSecond: (last.decisions - first.decisions) / seconds,
      ticksPerProcessorSecond: ticks / (processorTimes.at(-1)! - processorTimes[iterations]!),
      bareTicksPerProcessorSecond: bareTicksPerSecond(replays),
      milliseconds: { ...stages, save: (1000 * seconds) / iterations - sumOf(Object.values(stages)) },
    };
  });
}
