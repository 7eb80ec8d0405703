import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it, onTestFinished } from "vitest";
import { readReplay } from "../../../server/disk/files.js";
import { cohabit, expectRefusal, folderWith, hashesOf, json, readJson, start } from "../../cli/support.js";
import { rawClient, started } from "./support.js";

/** It plays its options in turn. With STALL in the folder, it says so at its third decision and answers no more. */
const STALLING = `import { existsSync, writeFileSync } from "node:fs";
let asked = 0;
export default async ({ options, observation }) => {
  if (existsSync("STALL") && ++asked === 3) await new Promise(() => writeFileSync("STALLED", ""));
  return observation.tick > 300 ? "Done[]" : observation.options[observation.tick % 3];
};`;

async function killedMidway(cwd: string, line: string): Promise<void> {
  const agent = start(cwd, line);
  onTestFinished(() => void agent.kill("SIGKILL"));
  await expect.poll(() => existsSync(join(cwd, "STALLED")), { timeout: 60_000 }).toBe(true);
  agent.kill("SIGKILL");
  rmSync(join(cwd, "STALL"));
}

describe("a run with remote seats", () => {
  it("gives the hashes of one process, with an agent in a process for each seat", async () => {
    const cwd = folderWith();
    const run = await started(cwd, "run household --episodes 6 --concurrency 4 --team remote,remote --out far --json");
    const agents = await Promise.all([
      json(cwd, `agent scripted --url ${run.url} --seat 0`),
      json(cwd, `agent silent --url ${run.url} --seat 1 --concurrency 2`),
    ]);
    const { code, stdout } = await run.outcome;
    const near = await json(cwd, "run household --episodes 6 --team scripted,silent --out near");
    expect(code).toBe(0);
    expect(hashesOf(JSON.parse(stdout))).toEqual(hashesOf(near));
    for (const { summary } of agents)
      expect(summary).toMatchObject({ episodes: 6, progress: expect.closeTo(near.summary.progress as number) });
    expect(await json(cwd, "verify far")).toMatchObject({ ok: true, replays: 6 });
    // A finished run waits for nobody.
    expect(hashesOf(await json(cwd, "run household --episodes 6 --team remote,remote --out far --resume"))).toEqual(
      hashesOf(near),
    );
  });

  it("sets aside an episode whose agent is killed, and plays it again with the next", async () => {
    const cwd = folderWith({ "agent.mjs": STALLING, STALL: "", "laws.yaml": "- Be kind.\n" });
    const flags = "transport-small --episodes 1 --json";
    const run = await started(cwd, `run ${flags} --team remote,scripted --return-timeout 0.05 --out far`);
    await killedMidway(cwd, `agent js:agent.mjs --url ${run.url}`);
    await json(cwd, `agent js:agent.mjs --url ${run.url} --harness react --laws laws.yaml`);
    const { stdout, stderr } = await run.outcome;
    expect(stderr).toMatch(/did not come back\. It starts again/);
    const near = await json(cwd, `run ${flags} --team js:agent.mjs,scripted --harness react`);
    expect(hashesOf(JSON.parse(stdout))).toEqual(hashesOf(near));
    const [aside] = readdirSync(join(cwd, "far/unfinished"));
    expect(readJson(cwd, "far/unfinished", aside)).toMatchObject({ interrupted: { reason: "disconnected" } });
    expect(await json(cwd, "verify far")).toMatchObject({ ok: true, replays: 1 });
  });

  it("offers neither terms nor watching, and stops tidily", async () => {
    const cwd = folderWith();
    const run = await started(cwd, "run transport-small --team remote,scripted --episodes 1 --out far");
    const raw = await rawClient(run.url);
    const turn = await raw.sit({});
    await raw.act(turn, "Wait[]");
    await raw.next("turn");
    expect(await raw.ask("open")).toMatchObject({ code: "forbidden" });
    expect(await (await rawClient(run.url)).ask("watch", { episode: turn.episode, key: "" })).toMatchObject({
      code: "forbidden",
    });
    run.child.kill("SIGTERM");
    expect((await raw.next("end")).interrupted).toEqual({ reason: "shutdown" });
    expect(await run.outcome).toMatchObject({ code: 143, stderr: expect.stringContaining("0 of 1 episode saved") });
    expect(readdirSync(join(cwd, "far/unfinished"))).toHaveLength(1);
  });
});

describe("cohabit serve", () => {
  it.each(["SIGTERM", "SIGHUP"] as const)("saves what is running on %s, and tells its players", async (signal) => {
    const cwd = folderWith();
    const server = await started(cwd, "serve transport-small --json");
    const raw = await rawClient(server.url);
    for (const _ of [0, 1]) {
      await raw.act(await raw.sit(), "Wait[]");
      await raw.next("turn");
    }
    const gone = new Promise((resolve) => raw.socket.once("disconnect", resolve));
    server.child.kill(signal);
    const { code, stdout } = await server.outcome;
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 0, url: server.url });
    expect(await gone).toBe("io server disconnect");
    for (const _ of [0, 1]) {
      const { replay } = await raw.next("end");
      expect(readReplay(join(cwd, "served", replay)).interrupted).toEqual({ reason: "shutdown" });
    }
    expect(await json(cwd, "verify served")).toMatchObject({ ok: true, replays: 2 });
  });

  it("gives a killed agent its seats back, and stops when its input closes", async () => {
    const cwd = folderWith({ "agent.mjs": STALLING, STALL: "" });
    const server = await started(cwd, "serve transport-small --return-timeout 0 --until-stdin-closes");
    const line = `agent js:agent.mjs --url ${server.url} --episodes 2 --concurrency 1 --resume-key mine`;
    await killedMidway(cwd, line);
    const { episodes } = await json(cwd, line);
    const near = await json(cwd, "run transport-small --episodes 2 --team js:agent.mjs,scripted");
    expect(episodes.map(({ hash }) => hash)).toEqual(near.episodes.map(({ hash }) => hash));
    expect(readdirSync(join(cwd, "served"))).toHaveLength(2);
    const chosen = await json(cwd, `agent js:agent.mjs --url ${server.url} --index 1`);
    expect(chosen.episodes.map(({ hash }) => hash)).toEqual([near.episodes[1].hash]);
    const other = await json(cwd, `${line} --seed 1`);
    expect(hashesOf(other)).not.toEqual(hashesOf(near));
    server.child.stdin!.end();
    expect((await server.outcome).code).toBe(0);
  });

  it("ends only the episode whose partner fails", async () => {
    const cwd = folderWith({ "bad.mjs": "export default () => { throw new Error('private words'); };" });
    const server = await started(cwd, "serve transport-small --team remote,js:bad.mjs");
    const raw = await rawClient(server.url);
    await raw.sit();
    const ending = await raw.next("end");
    expect(ending.interrupted).toEqual({ reason: "error" });
    expect(JSON.stringify(ending)).not.toContain("private words");
    expect(await raw.act(await raw.sit({ open: { team: ["remote"] } }), "Done[]")).toEqual({ ok: true });
    server.child.kill("SIGINT");
    expect((await server.outcome).stderr).toContain("private words");
  });

  it("runs the manual's client", async () => {
    const [, code] = /```ts\n(.*?)```/s.exec(readFileSync("docs/serving.md", "utf8"))!;
    expect(code.trim().split("\n").length).toBeLessThanOrEqual(20);
    const { url } = await started(folderWith(), "serve --no-save");
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", code], {
      env: { ...process.env, COHABIT_URL: url },
    });
    expect(Number(stdout)).toBeGreaterThan(0);
  });
});

it.each([
  ["serve --host 0.0.0.0", /needs a token/],
  ["run transport --team remote --host 0.0.0.0", /needs a token/],
  ["serve --allow-host http://proxy.test/", /is no host/],
  ["run transport --team person,scripted", /cohabit serve/],
  ["agent remote --url http://127.0.0.1:1", /another process/],
  ["agent scripted --url 127.0.0.1:1", /URL that the server printed/],
  ["agent scripted --url http://127.0.0.1:1 --scenario household", /Give --episodes/],
])("refuses %s, and leaves nothing behind", async (line, message) => {
  const cwd = folderWith();
  await expectRefusal(cohabit(cwd, line), message);
  expect(readdirSync(cwd, { recursive: true }).filter((name) => name !== "runs")).toEqual([]);
});
