// A bounded load test: a server in its own process, and built-in agents here that play every seat.
// npm run measure:server -- [SCENARIO] [AGENT]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { createHistogram } from "node:perf_hooks";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { member } from "../agents/index.js";
import { type AgentRunner, runnerOf } from "../server/client/agent-runner.js";
import { connect } from "../server/client/index.js";

/** Some are always starting or ending, so it takes more than 200 to have 200 in play. */
const EPISODES = 240;
const CONNECTIONS = 20;
const WARM_UP_SECONDS = 10;
const SECONDS = 30;
const [scenario = "transport", agent = "scripted"] = process.argv.slice(2);

const out = mkdtempSync(join(tmpdir(), "cohabit-load-"));
const server = spawn(
  process.execPath,
  ["dist/cli/main.js", "serve", scenario, "--team", "remote,remote", "--out", out, "--json", "--quiet"],
  {
    stdio: ["ignore", "pipe", "inherit"],
  },
);
const [line] = await once(createInterface({ input: server.stdout }), "line");
const clients = await Promise.all(Array.from({ length: CONNECTIONS }, () => connect(JSON.parse(line).url)));

const microseconds = createHistogram();
const lastAnswers = new Map<string, number>();
let [decisions, finished, isOver] = [0, 0, false];

function timed(): AgentRunner {
  const { player, answer } = runnerOf(member(agent));
  return {
    player,
    async answer(turn, seating) {
      const last = lastAnswers.get(turn.episode);
      if (last) microseconds.record(Math.max(1, Math.round((performance.now() - last) * 1000)));
      const given = await answer(turn, seating);
      lastAnswers.set(turn.episode, performance.now());
      decisions++;
      return given;
    },
  };
}

/** The two seats of an episode are on different connections, and a new episode starts as soon as one ends. */
async function keepPlaying(lane: number): Promise<void> {
  while (!isOver) {
    const episode = await clients[lane % CONNECTIONS].open();
    await Promise.all([0, 1].map((seat) => clients[(lane + seat) % CONNECTIONS].playWith(timed(), { episode, seat })));
    lastAnswers.delete(episode);
    finished++;
  }
}

const lanes = Array.from({ length: EPISODES }, (_, lane) =>
  keepPlaying(lane).catch((error) => {
    if (!isOver) throw error;
  }),
);
await setTimeout(WARM_UP_SECONDS * 1000);
microseconds.reset();
[decisions, finished] = [0, 0];
const start = performance.now();
const held: number[] = [];
while (performance.now() - start < SECONDS * 1000) {
  await setTimeout(1000);
  held.push(lastAnswers.size);
}
const seconds = (performance.now() - start) / 1000;
isOver = true;
const peak =
  process.platform === "linux" && /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))![1];
console.log(
  `${agent} on ${scenario}, ${EPISODES} episodes on ${CONNECTIONS} connections for ${SECONDS} s; ${cpus().length} × ${cpus()[0].model}`,
);
console.table({
  "decisions a second": Math.round(decisions / seconds),
  "episodes finished and saved": finished,
  "episodes in play, least of each second": Math.min(...held),
  ...Object.fromEntries(
    [50, 90, 99].map((rank) => [
      `ms from a command to its episode's next turn, ${rank}th percentile`,
      Math.round(microseconds.percentile(rank) / 1000),
    ]),
  ),
  "server's peak memory, MB": peak ? Math.round(Number(peak) / 1024) : "measured on Linux only",
});
server.kill();
await Promise.all([once(server, "exit"), ...lanes]);
rmSync(out, { recursive: true });
