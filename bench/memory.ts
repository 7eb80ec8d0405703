// Resident memory in each tenth of a long run, or of a long time serving. Linux only.
// npm run measure:memory -- run [EPISODES] | serve [MINUTES]
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { member } from "../agents/index.js";
import { median } from "../server/bench/median.js";
import { connect } from "../server/client/index.js";
import { finish, megabytes, replaysIn, start } from "./support.js";

const SCENARIOS = ["transport-small", "household", "transport-small", "transport"];
const VISITS_A_SECOND = 2;
/** One visitor in so many leaves in mid-episode. */
const QUITTING = 5;

const samples: { share: number; episodes: number; megabytes: number }[] = [];

async function run(total = 100_000): Promise<void> {
  const child = start(`run transport-small --episodes ${total} --workers 1 --out run`);
  const ended = finish(child);
  let [peak, episodes, lastCount] = [0, 0, performance.now()];
  for (await setTimeout(2000); child.exitCode === null; await setTimeout(50)) {
    peak = Math.max(peak, megabytes(child, "VmHWM"));
    if (performance.now() - lastCount < 5000) continue;
    [episodes, lastCount] = [replaysIn("run"), performance.now()];
    samples.push({ share: episodes / total, episodes, megabytes: megabytes(child) });
  }
  await ended;
  console.log(`Peak, with the final report: ${peak} MB`);
}

async function visit(url: string, number: number): Promise<void> {
  const client = await connect(url);
  const open = { scenario: SCENARIOS[number % SCENARIOS.length] };
  if (number % QUITTING === 0) await new Promise((turn) => client.play(() => new Promise(turn), { open }).catch(turn));
  else await client.play(member("scripted"), { open });
  client.close();
}

async function serve(minutes = 60): Promise<void> {
  const server = start("serve --out served --json --quiet");
  const { url } = JSON.parse((await once(createInterface({ input: server.stdout! }), "line"))[0]);
  const began = performance.now();
  for (let episodes = 1, share = 0; share < 1; episodes++) {
    await visit(url, episodes);
    samples.push({ share, episodes, megabytes: megabytes(server) });
    await setTimeout(Math.max(0, began + (1000 * episodes) / VISITS_A_SECOND - performance.now()));
    share = (performance.now() - began) / (60_000 * minutes);
  }
  server.kill();
  await once(server, "exit");
}

const [mode, size] = process.argv.slice(2);
await { run, serve }[mode ?? "run"](size && Number(size));
const tenths = Array.from({ length: 10 }, (_, tenth) =>
  samples.filter(({ share }) => Math.floor(10 * share) === tenth),
);
console.table(
  tenths.flatMap((own) => {
    const sizes = own.map((sample) => sample.megabytes);
    return own.length > 0
      ? { episodes: own.at(-1)!.episodes, "median MB": median(sizes), "most MB": Math.max(...sizes) }
      : [];
  }),
);
