// How a run's speed follows its threads, and what an episode costs each party on a queue. It needs redis-server, and Linux.
// npm run measure:workers -- [EPISODES] [threads | queue]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Redis } from "ioredis";
import { median } from "../server/bench/median.js";
import { freePort } from "../test/support/ports.js";
import { finish, processorSeconds, replaysIn, scratch, start } from "./support.js";

const ROUNDS = 3;
const [episodes = "5000", only] = process.argv.slice(2);
const RUN = `run transport --episodes ${episodes} --out run`;

/** From starting Node to its exit. `pin` keeps V8's helper threads on the same one CPU. */
async function secondsOf(line: string, pin = false): Promise<number> {
  rmSync(join(scratch, "run"), { recursive: true, force: true });
  const began = performance.now();
  await finish(start(line, pin));
  return (performance.now() - began) / 1000;
}

async function threads(): Promise<void> {
  const rounds = [];
  while (rounds.length < ROUNDS) {
    const [pinned, one] = [await secondsOf(`${RUN} --workers 1`, true), await secondsOf(`${RUN} --workers 1`)];
    const two = await secondsOf(`${RUN} --workers 2`);
    rounds.push({ pinned, one, two, "pinned / two": pinned / two, "one / two": one / two });
  }
  const medians = Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key]))]);
  console.table({ ...rounds, median: Object.fromEntries(medians) });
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

if (only !== "queue") await threads();
if (only !== "threads") await queue();
