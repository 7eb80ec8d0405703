// How the speed of a run, a training or Python follows its threads, and what an episode costs each party on a queue.
// It needs Linux, and for a queue redis-server.
// npm run measure:workers -- [EPISODES] [threads | train | python | queue] [ROUNDS]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Redis } from "ioredis";
import { pinning } from "../server/bench/child.js";
import { median } from "../server/bench/median.js";
import { timeVector } from "../server/bench/python.js";
import { freePort } from "../test/support/ports.js";
import { finish, megabytes, processorSeconds, replaysIn, scratch, start } from "./support.js";

interface Measured {
  readonly seconds: number;
  /** The peak resident memory, in MB. */
  readonly peak?: number;
}

const [episodes = "5000", part = "threads", rounds = "3"] = process.argv.slice(2);
const RUN = `run transport --episodes ${episodes} --out run`;
const TRAIN = `train household-v1 --method grpo --episodes ${episodes} --out run`;
/** About as many decisions as `random` makes in an episode of `transport-small`. */
const DECISIONS_IN_AN_EPISODE = 10;

/** From starting Node to its exit. `pin` keeps V8's helper threads on the same one CPU. */
async function timeCommand(line: string, workers: number, pin: boolean): Promise<Measured> {
  rmSync(join(scratch, "run"), { recursive: true, force: true });
  const began = performance.now();
  const child = start(`${line} --workers ${workers}`, pin);
  let peak = 0;
  const watching = setInterval(() => {
    peak = Math.max(peak, megabytes(child, "VmHWM"));
  }, 200);
  child.once("exit", () => clearInterval(watching));
  await finish(child);
  return { seconds: (performance.now() - began) / 1000, peak };
}

async function timePython(workers: number, pin: boolean): Promise<Measured> {
  const decisions = DECISIONS_IN_AN_EPISODE * Number(episodes);
  const child = { pin: pin ? pinning() : [], signal: new AbortController().signal };
  return { seconds: decisions / (await timeVector({ scenario: "transport-small", decisions, workers }, child)) };
}

/** Prints the seconds of one worker pinned to a CPU, one that is not, and two, with their ratios and peak memory. */
async function threads(time: (workers: number, pin: boolean) => Promise<Measured>): Promise<void> {
  const rows = [];
  while (rows.length < Number(rounds)) {
    const [pinned, one, two] = [await time(1, true), await time(1, false), await time(2, false)];
    rows.push({
      ...{ pinned: pinned.seconds, one: one.seconds, two: two.seconds },
      ...{ "pinned / two": pinned.seconds / two.seconds, "one / two": one.seconds / two.seconds },
      ...(one.peak && { "MB, one": one.peak, "MB, two": two.peak }),
    });
  }
  const medians = Object.keys(rows[0]).map((key) => [key, median(rows.map((row) => row[key]))]);
  console.table({ ...rows, median: Object.fromEntries(medians) });
}

/** Between the ends of a run's first and last fifths, so that starting and reporting are left out. */
async function queue(): Promise<void> {
  const port = await freePort();
  const server = spawn("redis-server", ["--port", `${port}`, "--bind", "127.0.0.1", "--save", ""], { cwd: scratch });
  await once(server.stdout, "data");
  const redis = new Redis(port, "127.0.0.1").on("error", () => {});
  await redis.ping();
  const worker = start(`worker --queue redis://127.0.0.1:${port} --workers 1`);
  rmSync(join(scratch, "run"), { recursive: true, force: true });
  const run = start(`${RUN} --queue redis://127.0.0.1:${port}`);
  const ended = finish(run);
  const readingAt = async (share: number): Promise<Record<string, number>> => {
    while (replaysIn("run") < share * Number(episodes)) await setTimeout(100);
    const stats = await redis.info("stats");
    const stat = (name: string): number => Number(new RegExp(`${name}:(\\d+)`).exec(stats)![1]);
    return {
      episodes: replaysIn("run"),
      "worker, ms": 1000 * processorSeconds(worker),
      "run, ms": 1000 * processorSeconds(run),
      "Redis, ms": 1000 * processorSeconds(server),
      "Redis commands": stat("total_commands_processed"),
      "kB into Redis": stat("total_net_input_bytes") / 1000,
      "kB out of Redis": stat("total_net_output_bytes") / 1000,
    };
  };
  const [from, { episodes: last, ...to }] = [await readingAt(0.2), await readingAt(0.8)];
  await ended;
  console.log("For each episode on a queue:");
  console.table(
    Object.fromEntries(Object.keys(to).map((key) => [key, (to[key] - from[key]) / (last - from.episodes)])),
  );
  redis.disconnect();
  for (const child of [worker, server]) child.kill();
}

const PARTS = {
  threads: () => threads((workers, pin) => timeCommand(RUN, workers, pin)),
  train: () => threads((workers, pin) => timeCommand(TRAIN, workers, pin)),
  python: () => threads(timePython),
  queue,
};
if (!Object.hasOwn(PARTS, part)) throw new Error(`Choose from: ${Object.keys(PARTS).join(", ")}.`);
await PARTS[part]();
