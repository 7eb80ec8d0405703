// Whatever a js: agent or a plugin does, the command stops when asked, fails when it failed, and keeps --json clean.
import { spawn } from "node:child_process";
import { on } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "vitest";
import { hosted } from "../server/live/support.js";
import { describeWith } from "../support/needs.js";
import { modulesMissing, PYTHON, pythonNeed } from "../support/python.js";
import { cohabit, flat, folderWith, hashesOf, json, MAIN, outcomeOf, start } from "./support.js";

const STICK = `{ writeSync(2, "stuck\\n"); for (;;); }`;
const NOISE = `
import { execFileSync } from "node:child_process";
import { writeSync } from "node:fs";
console.log("by console");
process.stdout.write("by stream\\n");
writeSync(1, "by descriptor\\n");
execFileSync(process.execPath, ["-p", "'by child'"], { stdio: "inherit" });`;
const FILES = {
  "flat.yaml": flat(),
  "team.yaml": "seats:\n  - agent: js:noisy.mjs\n  - agent: idle\n",
  "noisy.mjs": `${NOISE}\nexport default () => "Done[]";`,
  "plugin.mjs": `${NOISE}\nexport default () => {};`,
  "loop-at-import.mjs": `import { writeSync } from "node:fs"; ${STICK}`,
  "loop.mjs": `import { writeSync } from "node:fs"; export default async () => { await 0; ${STICK} };`,
  "third.mjs": `import { writeSync } from "node:fs"; let calls = 0;
    export default () => { if (++calls === 3) ${STICK} return "Done[]"; };`,
  "blocking.py": `import cohabit, time
class Blocking(cohabit.Agent):
    async def act(self, turn):
        print("stuck")
        time.sleep(200)`,
  "never.mjs": "export default () => new Promise(() => {});",
  "never-at-import.mjs": "await new Promise(() => {}); export default () => {};",
  "slow.mjs": `export default () => new Promise((answer) => setTimeout(answer, 1300, "Done[]"));`,
  "exit.mjs": "export default () => process.exit(0);",
  "late.mjs": `export default () => { setTimeout(() => { throw new Error("too late"); }, 500); return "Done[]"; };`,
  "interval.mjs": `setInterval(() => {}, 1000); export default () => "Done[]";`,
};
const RUN = "run flat.yaml --repeats 4 --out run";

async function stuck(line: string, onTestFinished) {
  const cwd = folderWith(FILES);
  const child = start(cwd, line);
  onTestFinished(() => void child.kill("SIGKILL"));
  const outcome = outcomeOf(child);
  for await (const [text] of on(child.stderr!, "data")) if (text.includes("stuck")) break;
  return { cwd, child, outcome };
}

describe.concurrent("an agent that is stuck in a loop", () => {
  it("is stopped by Ctrl-C, with the finished episodes saved", async ({ expect, onTestFinished }) => {
    const { cwd, child, outcome } = await stuck(`${RUN} --team js:third.mjs,idle --concurrency 1`, onTestFinished);
    child.kill("SIGINT");
    const stderr = expect.stringMatching(/may be stuck.\nStopped, with 2 of 4 episodes saved.*\n.* --resume\n/);
    expect(await outcome).toMatchObject({ code: 130, stderr });
    expect(readFileSync(join(cwd, "run/episodes.jsonl"), "utf8").trim().split("\n")).toHaveLength(2);
  });

  it.for([`${RUN} --team js:loop.mjs,idle --workers 2`, "serve flat.yaml --plugin loop-at-import.mjs"])(
    "is stopped by SIGTERM in `%s`",
    async (line, { expect, onTestFinished }) => {
      const { child, outcome } = await stuck(line, onTestFinished);
      child.kill("SIGTERM");
      expect(await outcome).toMatchObject({ code: 143, stderr: expect.stringContaining("Stopped") });
    },
  );

  it("does not outlive a command that is killed", async ({ expect, onTestFinished }) => {
    const { child, outcome } = await stuck(`${RUN} --team js:loop.mjs,idle`, onTestFinished);
    child.kill("SIGKILL");
    // The outcome comes only when every process has closed the pipes.
    expect(await outcome).toMatchObject({ code: null });
  });
});

describe.concurrent("a command", () => {
  it.for<[string, RegExp]>([
    ["--team js:never.mjs,idle", /error: never\.mjs: A decision never finished/],
    ["--team js:never.mjs,idle --workers 2", /error: never\.mjs: A decision never finished/],
    ["--team js:never-at-import.mjs,idle", /error: never-at-import\.mjs: Its top-level await never finished/],
    ["--plugin never.mjs", /error: never\.mjs: Its default function never finished/],
    ["--team js:exit.mjs,idle", /error: .*\(exit code 0\).*must not call process\.exit/],
    ["--team js:exit.mjs,idle --workers 2", /error: .* called process\.exit\(0\)/],
    ["--team js:late.mjs,idle", /too late.*error: The command ended unexpectedly/s],
  ])("fails with %s", async ([flags, message], { expect }) => {
    const outcome = await cohabit(folderWith(FILES), `${RUN} ${flags}`);
    expect(outcome).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  });

  it.for([
    ["waits for a slow agent in a thread", "--team js:slow.mjs,idle --workers 2"],
    ["ends though an agent leaves a timer running", "--team js:interval.mjs,idle"],
  ])("%s", async ([, flags], { expect }) => {
    expect((await json(folderWith(FILES), `${RUN} ${flags}`)).episodes).toHaveLength(4);
  });

  it.for([`${RUN} --team team.yaml --workers 2`, "check flat.yaml --plugin plugin.mjs"])(
    "keeps what the user's code prints out of `%s --json`",
    async (line, { expect }) => {
      const { code, stdout, stderr } = await cohabit(folderWith(FILES), `${line} --json`);
      expect(code, stderr).toBe(0);
      expect(JSON.parse(stdout)).toBeTypeOf("object");
      expect(stderr).toContain("by console\nby stream\nby descriptor\nby child\n");
    },
  );
});

it("cohabit agent fails when its agent's promise never settles", async ({ expect }) => {
  const { url } = await hosted();
  const outcome = await cohabit(folderWith(FILES), `agent js:never.mjs --episodes 1 --url ${url}`);
  expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining("never.mjs: A decision never finished") });
});

const missing = modulesMissing(["cohabit", "socketio"]);
describeWith("a py: agent that blocks", pythonNeed(missing), missing.length > 0 ? undefined : PYTHON, () => {
  it("prints to standard error, and does not outlive a run that is killed", async ({ expect, onTestFinished }) => {
    const { child, outcome } = await stuck(`${RUN} --team py:blocking:Blocking,idle --json`, onTestFinished);
    child.kill("SIGKILL");
    expect(await outcome).toMatchObject({ code: null, stdout: "" });
  });
});

describe.runIf(process.platform === "linux").concurrent("under ulimit -v", () => {
  const limited = (cwd: string, ...args: string[]) =>
    outcomeOf(spawn("sh", ["-c", 'ulimit -v 8000000 && exec "$@"', "sh", process.execPath, ...args], { cwd }));

  it("a run plays the same episodes", async ({ expect }) => {
    const { code, stdout, stderr } = await limited(folderWith(FILES), MAIN, "run", "flat.yaml", "--json");
    expect(code, stderr).toBe(0);
    expect(hashesOf(JSON.parse(stdout))).toEqual(hashesOf(await json(folderWith(FILES), "run flat.yaml")));
  });

  it("the library names the cause and the remedy", async ({ expect }) => {
    const init = new URL("../../dist/sim/init.js", import.meta.url);
    const script = `import("${init}").then(({ init }) => init()).then(() => "Loaded.", String).then(console.log)`;
    const { stdout } = await limited(folderWith(), "-e", script);
    // A Node that turns its trap handler off by itself needs no message.
    expect(stdout).toMatch(/^Loaded|^InputError: .*ulimit -v.*--disable-wasm-trap-handler/);
  });
});
