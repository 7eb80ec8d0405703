import { createRequire } from "node:module";
import { cpus } from "node:os";
import { dirname, resolve } from "node:path";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError, quote } from "../../sim/errors.js";
import { type Conditions, describeConditions } from "../../sim/scenario/conditions.js";
import { readBytes } from "../disk/files.js";
import { describeSource, describeTeam } from "../formats/run-terms.js";
import { planRun } from "../runs/plan.js";
import type { RunRequest } from "../runs/request.js";
import { type Child, lastLineOf, pinning, script, timeRun } from "./child.js";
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
export interface BenchResult extends Omit<Round, "ticks" | "decisions" | "turns" | "seconds"> {
  readonly scenario: string;
  readonly team: string;
  /** The conditions, in words. Empty if there are none. */
  readonly conditions: string;
  readonly baseline: string;
  readonly pinned: boolean;
  readonly processor: string;
  readonly node: string;
  readonly episodesPerSecond: number;
  readonly decisionsPerSecond: number;
  readonly rounds: readonly Round[];
}

async function timeBaseline(yardstick: string | undefined, child: Child): Promise<number> {
  const fail = (why: string): Error =>
    yardstick
      ? new InputError(`${yardstick} is no yardstick: ${why}. Give a Node script that prints ticks a second.`)
      : new WorkError(`The baseline failed: ${why}.`);
  // The baseline runs in this package's folder, so that a user's script can import the same Rapier.
  const cwd = dirname(createRequire(import.meta.url).resolve("cohabit/package.json"));
  const line = await lastLineOf(
    yardstick ? [process.execPath, resolve(yardstick)] : script("plain-loop.js"),
    { ...child, cwd },
    fail,
  );
  const ticksPerSecond = Number(line);
  if (ticksPerSecond > 0 && Number.isFinite(ticksPerSecond)) return ticksPerSecond;
  throw fail(`it printed ${quote(line)}`);
}

/** Times the baseline and the run alternately, in fresh processes, so that drift in machine speed affects both. */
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
