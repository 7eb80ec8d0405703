// The request rate of 64 episodes in flight, against a server that takes 200 ms for each reply.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { readerReply } from "../test/server/models/reader.js";
import { standIn } from "../test/server/models/stand-in.js";

const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const [IN_FLIGHT, MILLISECONDS, EPISODES] = [64, 200, 640];
const IDEAL = (IN_FLIGHT * 1000) / MILLISECONDS;

for (const family of ["household", "transport"]) {
  const arrivals: number[] = [];
  const starts: number[] = [];
  const server = await standIn(async (asked) => {
    arrivals.push(performance.now());
    const [system, user] = asked.messages.map(({ content }) => content);
    if (/^You are (?:Alice|robot)/.test(system!) && !/Your last commands|in the middle of/.test(user!))
      starts.push(performance.now());
    return setTimeout(MILLISECONDS, readerReply(asked));
  });
  const folder = mkdtempSync(join(tmpdir(), "cohabit-measure-"));
  const flags = `--team llm:m,llm:m --harness dialog --llm-url ${server.url} --episodes ${EPISODES} --concurrency ${IN_FLIGHT}`;
  await promisify(execFile)(process.execPath, [MAIN, "run", family, ...flags.split(" ")], { cwd: folder });
  await server.close();
  rmSync(folder, { recursive: true });
  const report = (title: string, until: number): void => {
    const count = arrivals.filter((time) => time <= until).length;
    const rate = (1000 * count) / (until - arrivals[0]! + MILLISECONDS);
    console.log(
      `${family}, ${title}: ${count} requests, ${rate.toFixed(0)} a second, ${((100 * rate) / IDEAL).toFixed(0)}% of ${IDEAL}`,
    );
  };
  // After the last episode starts, fewer than 64 are in flight.
  report("until the last episode starts", starts.at(-1)!);
  report("to the end", arrivals.at(-1)!);
}
