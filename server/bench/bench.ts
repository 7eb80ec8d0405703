import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { cpus, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, quote } from "../../sim/errors.js";
import { type Conditions, describeConditions } from "../../sim/scenario/conditions.js";
import { WorkError, writing } from "../errors.js";
import { readBytes } from "../files.js";
import { planRun, type RunRequest } from "../run.js";
import { describeSource, describeTeam } from "../run-terms.js";
import { median } from "./median.js";
import type { Timing } from "./timed-run.js";

export interface BenchRequest extends Pick<RunRequest, "scenario" | "team" | "episodes" | "plugin">, Conditions {
  readonly rounds: number;
  /** A Node script that prints ticks a second, to use in place of the plain loop. */
  readonly yardstick?: string;
}

export interface Round extends Timing {
  readonly ticksPerSecond: number;
  readonly baselineTicksPerSecond: number;
  readonly ratio: number;
}

/** Each figure is the median of the rounds, except memory, which is the largest. */
export interface BenchResult extends Omit<Round, "ticks" | "decisions" | "seconds"> {
  readonly scenario: string;
  readonly team: string;
  /** In words. Empty if there are none. */
  readonly conditions: string;
  readonly baseline: string;
  readonly pinned: boolean;
  readonly processor: string;
  readonly node: string;
  readonly episodesPerSecond: number;
  readonly decisionsPerSecond: number;
  readonly rounds: readonly Round[];
}

const sibling = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** What to put before a command to keep it, with its compiler and collector threads, on one CPU. Empty if nothing can. */
function pinning(): string[] {
  if (process.platform !== "linux") return [];
  const { stdout } = spawnSync("taskset", ["-cp", String(process.pid)], { encoding: "utf8" });
  const lastAllowed = /(\d+)\s*$/.exec(stdout ?? "")?.[1];
  return lastAllowed ? ["taskset", "-c", lastAllowed] : [];
}

interface Child {
  readonly pin: readonly string[];
  readonly signal: AbortSignal;
  readonly cwd?: string;
}

/** The last line that a Node script prints. `fail` makes the error if it does not end well. */
function lastLineOf(
  script: readonly string[],
  { pin, ...options }: Child,
  fail: (why: string) => Error,
): Promise<string> {
  const [command, ...args] = [...pin, process.execPath, ...script];
  return new Promise((resolve, reject) => {
    const child = execFile(command!, args, options, (error, stdout, stderr) => {
      const why =
        /^\w*Error\b.*/m.exec(stderr)?.[0] ??
        (stderr.trim().split("\n").at(-1) || `it ended with ${error?.signal ?? error?.code}`);
      // An abort calls back at once, but the child's files can be removed only after it has gone.
      if (options.signal.aborted && child.exitCode === null && child.signalCode === null) {
        child.once("exit", () => reject(fail(why)));
      } else if (error) reject(fail(why));
      else resolve(stdout.trim().split("\n").at(-1)!);
    });
  });
}

async function timeBaseline(yardstick: string | undefined, child: Child): Promise<number> {
  const fail = (why: string): Error =>
    yardstick
      ? new InputError(`${yardstick} is no yardstick: ${why}. Give a Node script that prints ticks a second.`)
      : new WorkError(`The baseline failed: ${why}.`);
  // It runs in this package's folder, so that it can use the same Rapier.
  const cwd = dirname(createRequire(import.meta.url).resolve("cohabit/package.json"));
  const line = await lastLineOf([yardstick ? resolve(yardstick) : sibling("plain-loop.js")], { ...child, cwd }, fail);
  const ticksPerSecond = Number(line);
  if (ticksPerSecond > 0 && Number.isFinite(ticksPerSecond)) return ticksPerSecond;
  throw fail(`it printed ${quote(line)}`);
}

async function timeRun(request: RunRequest, child: Child): Promise<Timing> {
  const out = writing(tmpdir(), () => mkdtempSync(join(tmpdir(), "cohabit-bench-")));
  try {
    const script = [sibling("timed-run.js"), JSON.stringify({ ...request, out })];
    return JSON.parse(await lastLineOf(script, child, (why) => new WorkError(`The timed run failed: ${why}`)));
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

/** Takes turns between the baseline and the run, each in a fresh process, so that a machine's drift falls on both. */
export async function bench(
  { rounds: count, yardstick, ...request }: BenchRequest,
  { signal, onRound }: { signal: AbortSignal; onRound(round: Round, number: number): void },
): Promise<BenchResult> {
  if (yardstick) readBytes(yardstick);
  const { manifest } = await planRun(request);
  const child = { pin: pinning(), signal };
  const rounds: Round[] = [];
  while (rounds.length < count) {
    const baselineTicksPerSecond = await timeBaseline(yardstick, child);
    const timing = await timeRun(request, child);
    const ticksPerSecond = timing.ticks / timing.seconds;
    rounds.push({ ...timing, ticksPerSecond, baselineTicksPerSecond, ratio: ticksPerSecond / baselineTicksPerSecond });
    onRound(rounds.at(-1)!, rounds.length);
  }
  const first = rounds[0]!;
  const middle = (read: (round: Round) => number | null): number => median(rounds.map((round) => read(round)!));
  return {
    scenario: describeSource(manifest.scenario),
    team: describeTeam(manifest),
    conditions: describeConditions(manifest.conditions),
    episodes: first.episodes,
    houses: first.houses,
    baseline: yardstick ?? "plain Rapier loop",
    pinned: child.pin.length > 0,
    processor: cpus()[0]?.model ?? "unknown",
    node: process.version,
    ratio: middle((round) => round.ratio),
    ticksPerSecond: middle((round) => round.ticksPerSecond),
    baselineTicksPerSecond: middle((round) => round.baselineTicksPerSecond),
    episodesPerSecond: middle((round) => round.episodes / round.seconds),
    decisionsPerSecond: middle((round) => round.decisions / round.seconds),
    coldResetMilliseconds: first.coldResetMilliseconds && middle((round) => round.coldResetMilliseconds),
    warmResetMilliseconds: first.warmResetMilliseconds && middle((round) => round.warmResetMilliseconds),
    startUpSeconds: middle((round) => round.startUpSeconds),
    peakMegabytes: Math.max(...rounds.map((round) => round.peakMegabytes)),
    rounds,
  };
}
