// Chooses a device for a network by timing it on each one that this machine has.
import type { Provider } from "./devices.js";
import type { Runner } from "./runner.js";
import { resultsAgree, sampleDecisions } from "./trial.js";

const GPU_PROVIDERS = ["cuda", "webgpu"] as const;
/** As many decisions as a run with a policy server has in flight. */
const BATCH = 32;
const TIMINGS = 3;

interface Timed {
  readonly runner: Runner;
  readonly results: Float32Array[];
  readonly milliseconds: number;
}

async function timed(runner: Runner, width: number): Promise<Timed> {
  const decisions = sampleDecisions(BATCH, width, runner.stateSize);
  // The first call is not timed, since a GPU compiles its programs then.
  const results = await runner.score(decisions);
  let milliseconds = Infinity;
  for (let timing = 0; timing < TIMINGS; timing++) {
    const start = performance.now();
    await runner.score(decisions);
    milliseconds = Math.min(milliseconds, performance.now() - start);
  }
  return { runner, results, milliseconds };
}

/** Returns the fastest runner that gives the CPU's results, and closes the others. A device that fails is left out. */
export async function openFastest(open: (device: Provider) => Promise<Runner>, width: number): Promise<Runner> {
  const cpu = await open("cpu");
  const opened = await Promise.all(GPU_PROVIDERS.map((device) => open(device).catch(() => [])));
  const runners = [cpu, ...opened.flat()];
  if (runners.length === 1) return cpu;
  const timings: (Timed | undefined)[] = [];
  for (const runner of runners) timings.push(await timed(runner, width).catch(() => undefined));
  const [onCpu] = timings;
  const [fastest] = timings
    .flatMap((each) => (each && (!onCpu || resultsAgree(onCpu.results, each.results, cpu.stateSize)) ? each : []))
    .sort((a, b) => a.milliseconds - b.milliseconds);
  const chosen = fastest?.runner ?? cpu;
  await Promise.all(runners.filter((runner) => runner !== chosen).map((runner) => runner.close()));
  return chosen;
}
