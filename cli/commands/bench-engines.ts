// The part of `cohabit bench` that times other engines in the same houses.
import type { BenchRequest } from "../../server/bench/bench.js";
import { note, plural, print } from "../terminal/output.js";
import { type BenchPart, whole } from "./bench-networks.js";

export async function enginesPart(request: BenchRequest, signal: AbortSignal): Promise<BenchPart> {
  const result = await (await import("../../server/bench/engines.js")).benchEngines(request, {
    signal,
    onNotice: note,
  });
  const head = ["engine", "ticks a second", "Cohabit is this many times as fast", "objects lost"];
  const rows = result.others.map(({ engine, version, stepsPerTick, ticksPerSecond, ratio, ratios, lost }) => [
    `${engine} ${version}, ${plural(stepsPerTick, "step")} a tick`,
    whole(ticksPerSecond),
    `${ratio.toFixed(1)}, from ${Math.min(...ratios).toFixed(1)} to ${Math.max(...ratios).toFixed(1)}`,
    `${lost} of ${result.objects}`,
  ]);
  return {
    json: { engines: result },
    async print() {
      print(
        `Cohabit plays ${whole(result.ticksPerSecond)} ticks a second, with everything counted.`,
        `The others only step the houses and walks of its first ${plural(result.scenes, "episode")}.`,
        "",
        (await import("../terminal/tables.js")).textTable([head, ...rows], [1]),
      );
    },
  };
}
