// Installs Cohabit outside the checkout, as a user would, and uses it. It needs the npm and PyPI registries, and git.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, describe, expect, it } from "vitest";
import { folderWith, hashesOf, json, outcomeOf } from "../cli/support.js";

const CHECKOUT = process.cwd();
const RUN = "run transport-small --episodes 2";

const PROGRAM = `
import { Match, member } from "cohabit/agents";
import { connect } from "cohabit/client";
import { applyPlugin } from "cohabit/plugin";
import { findFamily } from "cohabit/scenarios";
import { init, type Replay } from "cohabit/sim";

await init();
const replay: Replay = await Match.start(findFamily("household")!.scenario("val", 0), [member("oracle"), member("oracle")]).play();
// @ts-expect-error
const mistake: string = replay.result.ticks;
console.log(replay.result.success, typeof connect, typeof applyPlugin);
`;

const STUDY = `
import { compareRuns, playRun, readRun } from "cohabit/runs";
import { train } from "cohabit/trainer";

const { agent, metrics } = await train({ scenarios: ["transport-small"], method: "short.yaml", iterations: 1, out: "library" });
const run = await playRun({ scenario: "transport-small", episodes: 2, team: [agent, agent], workers: 2 });
// @ts-expect-error
const mistake = () => playRun({ scenario: "transport-small", episodes: "2" });
console.log(metrics.length, compareRuns([readRun("played"), run]).overall[1]?.difference?.pairs);
`;

const AGENT = `
import cohabit

class First(cohabit.Agent):
    def act(self, turn):
        return turn.options[0]

if __name__ == "__main__":
    from cohabit.envs import SeatEnv
    with SeatEnv(scenario="transport-small") as env:
        env.reset(seed=0)
        print(len(env.step(0)), cohabit.__file__)
`;

/** What npm and the tests put in the environment would lead back to the checkout. */
function userEnvironment(node: string): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(npm_|ONNXRUNTIME_|COHABIT_|NODE_ENV|INIT_CWD)/.test(name),
  );
  const path = process.env.PATH!.split(delimiter).filter((folder) => !folder.includes("node_modules"));
  return {
    ...Object.fromEntries(kept),
    PATH: [dirname(node), ...path].join(delimiter),
  };
}

async function shell(cwd: string, env: NodeJS.ProcessEnv, command: string, ...words: string[]): Promise<string> {
  const { code, stdout, stderr } = await outcomeOf(spawn(command, words, { cwd, env }));
  expect(code, stdout + stderr).toBe(0);
  return stdout.trim();
}

async function tarball(): Promise<string> {
  const folder = folderWith();
  await shell(CHECKOUT, process.env, "npm", "pack", "--pack-destination", folder);
  return join(folder, readdirSync(folder)[0]);
}

const gitUrl = async (): Promise<string> =>
  `git+${pathToFileURL(CHECKOUT)}#${await shell(CHECKOUT, process.env, "git", "rev-parse", "HEAD")}`;

describe.concurrent.each([
  ["npm pack", 11, tarball, process.execPath, () => `${resolve("python")}[envs,pandas]`],
  [
    "a git URL",
    10,
    gitUrl,
    process.env.COHABIT_OTHER_NODE ?? process.execPath,
    // Older versions of pip refuse a requirement whose URL has no host.
    async () =>
      `cohabit[envs,pandas] @ ${(await gitUrl()).replace("#", "@").replace("file://", "file://localhost")}#subdirectory=python`,
  ],
])("installed from %s with npm %i", (_, npmMajor, source, node, pythonSource) => {
  const cwd = folderWith({
    "package.json": '{ "private": true }',
    "program.mts": PROGRAM,
    "study.mts": STUDY,
    "first.py": AGENT,
  });
  const env = userEnvironment(node);
  const cohabit = join(cwd, "node_modules/.bin/cohabit");
  const inProject = (command: string, line: string) => shell(cwd, env, command, ...line.split(" "));

  const npm = (...words: string[]) =>
    shell(cwd, env, "npx", "--yes", "--prefer-offline", `npm@${npmMajor}`, ...words, "--prefer-offline");

  beforeAll(async () => {
    await npm("install", await source());
  });

  it.sequential("has ONNX Runtime, and has not downloaded its CUDA provider", () => {
    const files = readdirSync(join(cwd, "node_modules/onnxruntime-node/bin"), { recursive: true }).join();
    expect(files).toContain("onnxruntime_binding.node");
    expect(files).not.toContain("providers_cuda");
  });

  it.sequential("runs, with the checkout's hashes", async () => {
    const played = JSON.parse(await inProject(cohabit, `${RUN} --out played --json`));
    expect(hashesOf(played)).toEqual(hashesOf(await json(folderWith(), RUN)));
    await inProject(cohabit, "check node_modules/cohabit/scenarios/examples/tea-time.yaml");
  });

  it.sequential("serves the viewer, with the run", async ({ onTestFinished }) => {
    const server = spawn(cohabit, ["view", "played", "--json"], { cwd, env });
    onTestFinished(() => void server.kill());
    const { url } = JSON.parse((await once(createInterface(server.stdout), "line"))[0]);
    const page = await (await fetch(url)).text();
    expect(page).toMatch(/<div id="app">.*WebGL/s);
    expect(await (await fetch(new URL("/episodes", url))).text()).toContain("transport-small-v1-val-00001");
  });

  it.sequential("trains in worker threads, and plays the result beside the shipped team", async () => {
    writeFileSync(join(cwd, "short.yaml"), "episodes: 4\nvalEpisodes: 1\n");
    await inProject(cohabit, "train transport-small --method short.yaml --iterations 1 --workers 2 --out trained");
    const { summary } = JSON.parse(await inProject(cohabit, `${RUN} --team onnx:trained/policy.onnx,trained --json`));
    expect(summary.decisions).toBeGreaterThan(0);
  });

  it.sequential("imports with its types", async () => {
    const flags = "--strict --target es2023 --module nodenext program.mts study.mts";
    await inProject(join(CHECKOUT, "node_modules/.bin/tsc"), flags);
    expect(await inProject("node", "program.mjs")).toBe("true function function");
    expect(await inProject("node", "study.mjs")).toBe("2 2");
    expect(readdirSync(join(cwd, "library")).join()).toContain("events.out.tfevents.");
  });

  it.sequential("gives a seat to an MCP client", async ({ onTestFinished }) => {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" } });
    onTestFinished(() => client.close());
    await client.connect(
      new StdioClientTransport({ command: cohabit, args: ["mcp", "transport-small"], cwd, env, stderr: "ignore" }),
    );
    const { content } = await client.callTool({ name: "Done", arguments: {} });
    expect(content[0].text).toContain("The episode is over.");
    await inProject(cohabit, "verify served");
  });

  it.sequential("works with the Python package, installed the same way", async () => {
    await inProject("python3", "-m venv venv");
    const python = join(cwd, "venv/bin/python");
    await shell(cwd, env, python, "-m", "pip", "install", "--no-compile", await pythonSource());
    expect(await inProject(python, "first.py")).toMatch(/^5 .*site-packages/);
    expect(await shell(cwd, env, python, "-c", "import cohabit; print(len(cohabit.read_run('played')))")).toBe("2");
    const words = `${RUN} --team py:first:First,scripted --json`.split(" ");
    const { episodes } = JSON.parse(await shell(cwd, { ...env, COHABIT_PYTHON: python }, cohabit, ...words));
    expect(readFileSync(episodes[0].replay, "utf8")).toContain("py:first:First");
  });

  it.sequential("says how to get ONNX Runtime back, and runs without it", async () => {
    rmSync(join(cwd, "node_modules/onnxruntime-node"), { recursive: true });
    await inProject(cohabit, RUN);
    const outcome = await outcomeOf(spawn(cohabit, `${RUN} --team trained`.split(" "), { cwd, env }));
    expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining("npm install --include=optional") });
  });
});
