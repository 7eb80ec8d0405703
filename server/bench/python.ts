// Times Python's vector environment beside a run of the `random` agent, which makes the same kind of decisions.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { WorkError } from "../../scenarios/disk/errors.js";
import { moduleFlags, python } from "../process/python.js";
import { PACKAGE_FOLDER } from "../process/version.js";
import type { BenchRequest } from "./bench.js";
import { type Child, lastLineOf, pinning, timeRun } from "./child.js";
import { median } from "./median.js";

export const ENVIRONMENTS = 64;

interface VectorRequest extends Pick<BenchRequest, "scenario" | "plugin"> {
  readonly decisions: number;
  /** The number of the server's threads. */
  readonly workers: number;
}

/** Each speed is the median of the rounds, in decisions a second with `Continue[]` counted. */
export interface PythonResult {
  readonly decisions: number;
  readonly run: number;
  readonly python: number;
  readonly ratios: readonly number[];
  readonly ratio: number;
}

/** The decisions a second of `SeatVectorEnv` on a fresh server. `child.pin` holds for both, so they share its CPU. */
export async function timeVector(request: VectorRequest, child: Child): Promise<number> {
  const { scenario = "transport", plugin = [], decisions, workers } = request;
  const flags = `--json --quiet --no-save --until-stdin-closes --turn-timeout 0 --workers ${workers}`.split(" ");
  const serve = ["serve", ...flags, ...plugin.map((path) => `--plugin=${path}`), "--", scenario];
  const [command, ...words] = [...child.pin, process.execPath, join(PACKAGE_FOLDER, "dist/cli/main.js"), ...serve];
  const server = spawn(command!, words, { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(server, "exit");
  try {
    const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    if (!line) throw new WorkError("The server to be timed did not start.");
    const client = [python(), ...moduleFlags("cohabit._vector_bench"), JSON.parse(line).url, ENVIRONMENTS, decisions];
    const advice = 'It needs the environments. In a checkout: pip install "./python[envs]"';
    const fail = (why: string): Error => new WorkError(`Python failed (${why}). ${advice}`);
    return Number(await lastLineOf(client.map(String), child, fail));
  } finally {
    server.stdin.destroy();
    await exited;
  }
}

export async function benchPython(
  { scenario, episodes, plugin, rounds }: BenchRequest,
  { signal, onNotice }: { signal: AbortSignal; onNotice(text: string): void },
): Promise<PythonResult> {
  const child = { pin: pinning(), signal };
  const [runs, vectors]: [number[], number[]] = [[], []];
  let decisions = 0;
  while (runs.length < rounds) {
    onNotice(`Round ${runs.length + 1} of ${rounds}…`);
    const { turns, seconds } = await timeRun({ scenario, episodes, plugin, team: ["random"] }, child);
    decisions = turns;
    runs.push(decisions / seconds);
    vectors.push(await timeVector({ scenario, plugin, decisions, workers: 1 }, child));
  }
  const ratios = vectors.map((speed, round) => speed / runs[round]!);
  return { decisions, run: median(runs), python: median(vectors), ratios, ratio: median(ratios) };
}
