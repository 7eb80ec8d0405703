// Times a run beside other engines' plain loops over the same houses and walks.
import { join } from "node:path";
import { WorkError } from "../../scenarios/disk/errors.js";
import { writeAtomically } from "../../scenarios/disk/write.js";
import { init } from "../../sim/init.js";
import { readReplay } from "../disk/files.js";
import { moduleFlags, python } from "../process/python.js";
import type { BenchRequest } from "./bench.js";
import { inScratch, lastLineOf, pinning, script, timeRun } from "./child.js";
import { firstReplays } from "./first-replays.js";
import { median } from "./median.js";
import { type EngineTiming, sceneOf } from "./scenes.js";

/** Four steps a tick stay within 10 ms, the longest step at which MuJoCo's default contacts keep their stiffness. */
const MUJOCO_STEPS_A_TICK = [4, 1];

export interface EngineResult extends EngineTiming {
  readonly engine: string;
  readonly stepsPerTick: number;
  /** Cohabit's ticks a second divided by this engine's, for each round. */
  readonly ratios: readonly number[];
  readonly ratio: number;
}

export interface EnginesResult {
  readonly scenes: number;
  readonly objects: number;
  readonly ticksPerSecond: number;
  readonly others: readonly EngineResult[];
}

export function benchEngines(
  request: BenchRequest,
  { signal, onNotice }: { signal: AbortSignal; onNotice(text: string): void },
): Promise<EnginesResult> {
  return inScratch(async (folder) => {
    const [file, child] = [join(folder, "scenes.json"), { pin: pinning(), signal }];
    const replays = await firstReplays(request, join(folder, "run"), signal);
    await init();
    const scenes = replays.map((path) => sceneOf(readReplay(path)));
    writeAtomically(file, JSON.stringify(scenes));
    const engines = [{ engine: "Rapier", stepsPerTick: 1, words: [...script("rapier-scenes.js"), file] }];
    const mujoco = [python(), ...moduleFlags("cohabit._mujoco_scenes")];
    await lastLineOf(mujoco, child, (why) => new Error(why)).then(
      () => {
        for (const steps of MUJOCO_STEPS_A_TICK)
          engines.push({ engine: "MuJoCo", stepsPerTick: steps, words: [...mujoco, file, `${steps}`] });
      },
      ({ message }) => onNotice(`MuJoCo is left out (${message}). In a checkout: pip install "./python[bench]"`),
    );
    const own: number[] = [];
    const timings = engines.map((): EngineTiming[] => []);
    while (own.length < request.rounds) {
      onNotice(`Round ${own.length + 1} of ${request.rounds}…`);
      const { ticks, seconds } = await timeRun(request, child);
      own.push(ticks / seconds);
      for (const [index, { engine, words }] of engines.entries()) {
        const line = await lastLineOf(words, child, (why) => new WorkError(`${engine} failed: ${why}`));
        timings[index]!.push(JSON.parse(line));
      }
    }
    const others = engines.map(({ engine, stepsPerTick }, index) => {
      const speeds = timings[index]!.map(({ ticksPerSecond }) => ticksPerSecond);
      const ratios = speeds.map((speed, round) => own[round]! / speed);
      const { version, lost } = timings[index]![0]!;
      return { engine, version, stepsPerTick, lost, ticksPerSecond: median(speeds), ratio: median(ratios), ratios };
    });
    const objects = scenes.reduce((sum, scene) => sum + scene.objects.length, 0);
    return { scenes: scenes.length, objects, ticksPerSecond: median(own), others };
  });
}
