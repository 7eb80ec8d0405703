import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, it, onTestFinished, vi } from "vitest";
import { QueueClient } from "../../../server/queue/client.js";
import { JobPayload } from "../../../server/queue/payload.js";
import { QUEUE_NAME } from "../../../server/queue/redis.js";
import { findHarness } from "../../../server/team/harness.js";
import { cohabit, expectRefusal, flat, folderWith, hashesOf, json, MAIN, outcomeOf, start } from "../../cli/support.js";
import { freePort } from "../../support/ports.js";
import { describeWithRedis, startRedis, startRefusingWorker, startWorker } from "./support.js";

const PATIENCE = { timeout: 100_000, interval: 20 };
const FLATS = { "flats/a.yaml": flat("a"), "flats/b.yaml": flat("b") };
const PLUGIN = readFileSync("docs/watering.mjs", "utf8");
const AGENT = "export default ({ options }) => ({ command: options[0] });";
/** The first worker to load it stops for ever in its first decision, and says so in a file. */
const STALLING = `import { existsSync, writeFileSync } from "node:fs";
export default () => {
  if (existsSync("stall")) { writeFileSync("stalled", ""); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); }
  return { command: "Done[]" };
};`;

const filesIn = (folder: string): string[] =>
  readdirSync(folder).map((name) => `${name} ${readFileSync(join(folder, name), "utf8")}`);
const rowsIn = (folder: string): string[] =>
  existsSync(join(folder, "episodes.jsonl"))
    ? readFileSync(join(folder, "episodes.jsonl"), "utf8").trim().split("\n")
    : [];

function heard(child, pattern: RegExp): Promise<void> {
  return new Promise((resolve) => child.stderr.on("data", (text) => pattern.test(text) && resolve()));
}

function connect(url: string): Redis {
  const redis = new Redis(url).on("error", () => {});
  onTestFinished(() => redis.disconnect());
  return redis;
}

describeWithRedis("rollouts on a queue", () => {
  it("give the replays of a local run, byte for byte, with files, networks, agents and plugins", async () => {
    const { url } = await startRedis();
    const modules = { "theirs.mjs": AGENT, "plug.mjs": PLUGIN };
    const worker = await startWorker(url, "--agent theirs.mjs --plugin plug.mjs", modules);
    const cwd = folderWith({ ...FLATS, "mine.mjs": AGENT, "watering.mjs": PLUGIN });
    const lines = [
      "household --episodes 3 --team trained,scripted --talk scrambled",
      "flats --repeats 3 --team js:mine.mjs,scripted --plugin watering.mjs",
    ];
    for (const [index, line] of lines.entries()) {
      const [local, queued] = [`local${index}`, `queued${index}`];
      const expected = await json(cwd, `run ${line} --out ${local}`);
      expect(hashesOf(await json(cwd, `run ${line} --queue ${url} --out ${queued}`))).toEqual(hashesOf(expected));
      expect(filesIn(join(cwd, queued, "replays"))).toEqual(filesIn(join(cwd, local, "replays")));
      expect(rowsIn(join(cwd, queued)).sort()).toEqual(rowsIn(join(cwd, local)).sort());
    }
    worker.child.kill("SIGTERM");
    expect(await worker.outcome).toMatchObject({ code: 143, stderr: "Played 9 episodes.\n" });
    expect(readdirSync(worker.cwd).sort()).toEqual(["plug.mjs", "theirs.mjs"]);
  });

  it("are played by a user's agent as it is now, though a file that it imports was edited after the worker began", async () => {
    const { url } = await startRedis();
    const agent = 'import { command } from "./choice.mjs"; export default () => ({ command });';
    const files = { "agent.mjs": agent, "choice.mjs": 'export const command = "Done[]";' };
    const worker = await startWorker(url, "--agent agent.mjs", files);
    const cwd = folderWith({ ...FLATS, ...files });
    const decisions = async () =>
      (await json(cwd, `run flats/a.yaml --team js:agent.mjs --queue ${url}`)).summary.decisions;
    expect(await decisions()).toBe(1);
    writeFileSync(join(worker.cwd, "choice.mjs"), 'export const command = "Wait[]";');
    expect(await decisions()).toBeGreaterThan(1);
  });

  it("give a harness search the pool that it finds in one thread", async () => {
    const { url } = await startRedis();
    const worker = await startWorker(url);
    const cwd = folderWith();
    const line = "harness evolve transport-small --team random --episodes 2 --val-episodes 2 --rounds 1 --children 1";
    const [local, queued] = [
      await json(cwd, `${line} --out a.json`),
      await json(cwd, `${line} --out b.json --queue ${url}`),
    ];
    expect(readFileSync(join(cwd, "b.json"), "utf8")).toBe(readFileSync(join(cwd, "a.json"), "utf8"));
    worker.child.kill("SIGTERM");
    expect((await worker.outcome).stderr).toBe(`Played ${local.rollouts} episodes.\n`);
    expect(queued.rollouts).toBeGreaterThan(0);
  });

  it("train to the same weights, and give a study the same table", async () => {
    const { url } = await startRedis();
    const worker = await startWorker(url);
    const recipe = { episodes: 8, group: 4, valEpisodes: 2, fault: true, partners: ["self", "trained"] };
    const study = {
      scenarios: "flats",
      episodes: 16,
      seeds: 1,
      rows: ["dars"],
      recipe,
      evaluations: [{ name: "val" }],
    };
    const cwd = folderWith({ ...FLATS, "study.json": JSON.stringify(study) });
    const local = await json(cwd, "study study.json --workers 1 --out local");
    expect((await json(cwd, `study study.json --queue ${url} --out queued`)).evaluations).toEqual(local.evaluations);
    const line = `train flats --method local/recipes/dars.json --episodes 16 --queue ${url} --out trained`;
    await json(cwd, line);
    const last = (folder: string): string[] => filesIn(join(cwd, folder, "checkpoints/000002"));
    for (const folder of ["trained", "queued/trainings/dars-seed0"])
      expect(last(folder)).toEqual(last("local/trainings/dars-seed0"));
    worker.child.kill("SIGTERM");
    // Each training has 16 episodes and two validations of 2, and the study evaluates 2 tasks 3 times.
    expect((await worker.outcome).stderr).toBe("Played 46 episodes.\n");
  });

  it("lose no episode and count none twice when a worker is killed with a job in hand", async () => {
    const { url } = await startRedis();
    const doomed = await startWorker(url, "--agent a.mjs", { "a.mjs": STALLING, stall: "" });
    const cwd = folderWith({ ...FLATS, "a.mjs": STALLING });
    const line = "run flats --repeats 20 --team js:a.mjs,scripted";
    const run = start(cwd, `${line} --queue ${url} --out queued --json`);
    const [queued, alone] = [outcomeOf(run), heard(run, /Waiting for a worker/)];
    await vi.waitFor(() => readFileSync(join(doomed.cwd, "stalled")), PATIENCE);
    doomed.child.kill("SIGKILL");
    await alone;
    await startWorker(url, "--agent a.mjs", { "a.mjs": STALLING });
    expect(hashesOf(await json(cwd, `${line} --out local`))).toEqual(hashesOf(JSON.parse((await queued).stdout)));
    expect(rowsIn(join(cwd, "queued"))).toHaveLength(40);
  });

  it("go to the other workers when one refuses them, or is stopped with an agent that never answers", async () => {
    const { url } = await startRedis();
    const stuck = await startWorker(url, "--agent a.mjs", { "a.mjs": STALLING, stall: "" });
    const cwd = folderWith({ ...FLATS, "a.mjs": STALLING });
    const run = start(cwd, `run flats --repeats 20 --team js:a.mjs,scripted --queue ${url} --out queued`);
    const [outcome, refused] = [outcomeOf(run), heard(run, /refused, and goes to the other workers.*lacks this/)];
    await vi.waitFor(() => readFileSync(join(stuck.cwd, "stalled")), PATIENCE);
    await startWorker(url);
    await refused;
    await startWorker(url, "--agent a.mjs", { "a.mjs": STALLING });
    // Its first job can be had only once it has gone.
    stuck.child.kill("SIGTERM");
    expect((await stuck.outcome).code).toBe(143);
    const { code, stderr } = await outcome;
    expect(code, stderr).toBe(0);
    expect(rowsIn(join(cwd, "queued"))).toHaveLength(40);
  });

  it("wait for a worker that has not refused them, however often another does", async () => {
    const { url } = await startRedis();
    const able = await startWorker(url);
    able.child.kill("SIGSTOP");
    await startRefusingWorker(url);
    const cwd = folderWith();
    const run = start(cwd, `run transport-small --episodes 1 --queue ${url} --out queued`);
    const outcome = outcomeOf(run);
    await Promise.race([outcome, heard(run, /have not refused \(1 of 2\)/)]);
    able.child.kill("SIGCONT");
    expect(await outcome).toMatchObject({ code: 0, stderr: expect.stringContaining("goes to the other workers") });
    expect(rowsIn(join(cwd, "queued"))).toHaveLength(1);
  });

  it("stop once every worker has refused them, whatever workers another database has", async () => {
    const { url } = await startRedis();
    await Promise.all([startWorker(url), ...[1, 2, 3].map(() => startRefusingWorker(`${url}/1`))]);
    const line = `run transport-small --episodes 1 --queue ${url}/1`;
    await expectRefusal(cohabit(folderWith(), line), /error: On the worker .*: Not here/);
  });

  it("lose none and count none twice when Redis restarts empty", async () => {
    const redis = await startRedis();
    const cwd = folderWith();
    const line = "run transport-small --episodes 20 --repeats 6 --team trained,scripted";
    const worker = await startWorker(redis.url);
    const run = start(cwd, `${line} --queue ${redis.url} --out queued --json`);
    const [outcome, away] = [outcomeOf(run), heard(run, /is away/)];
    await vi.waitFor(() => expect(rowsIn(join(cwd, "queued"))).not.toEqual([]), PATIENCE);
    // So that the run cannot finish first.
    worker.child.kill("SIGSTOP");
    await redis.stop();
    await away;
    expect(rowsIn(join(cwd, "queued")).length).toBeLessThan(120);
    worker.child.kill("SIGCONT");
    await redis.begin();
    const { code, stdout } = await outcome;
    expect(code).toBe(0);
    expect(hashesOf(JSON.parse(stdout))).toEqual(hashesOf(await json(cwd, `${line} --workers 1 --out local`)));
    expect(rowsIn(join(cwd, "queued"))).toHaveLength(120);
  });

  it.each(["run transport", "train transport"])("let %s say that it has no worker, and stop tidily", async (line) => {
    const { url } = await startRedis();
    const child = start(folderWith(), `${line} --queue ${url} --out waiting`);
    const outcome = outcomeOf(child);
    await heard(child, /Waiting for a worker/);
    const redis = connect(url);
    const queued = async (): Promise<number> =>
      (await redis.zcard(`bull:${QUEUE_NAME}:prioritized`)) + (await redis.llen(`bull:${QUEUE_NAME}:wait`));
    expect(await queued()).toBeGreaterThan(0);
    child.kill("SIGINT");
    expect(await outcome).toMatchObject({ code: 130, stderr: expect.stringContaining("same command again") });
    expect(await queued()).toBe(0);
  });

  it("can be stopped while Redis is away, and by being idle", async () => {
    const redis = await startRedis();
    const idle = await startWorker(redis.url, "--idle 1");
    expect(await idle.outcome).toMatchObject({ code: 0, stderr: "Played 0 episodes.\n" });
    const run = start(folderWith(), `run transport --queue ${redis.url}`);
    const outcome = outcomeOf(run);
    await heard(run, /Waiting for a worker/);
    run.kill("SIGSTOP");
    const worker = await startWorker(redis.url);
    const away = Promise.all([heard(run, /is away/), heard(worker.child, /is away/)]);
    await redis.stop();
    run.kill("SIGCONT");
    await away;
    for (const child of [run, worker.child]) child.kill("SIGINT");
    expect([(await outcome).code, (await worker.outcome).code]).toEqual([130, 130]);
  });

  it("stop with the cause, and nothing corrupt, when the disk or Redis is full", async () => {
    const { url } = await startRedis();
    await startWorker(url);
    const cwd = folderWith();
    const line = `run transport-small --episodes 3 --queue ${url} --out full`;
    const limited = spawn("sh", ["-c", `ulimit -f 20; exec "$0" "$1" ${line}`, process.execPath, MAIN], { cwd });
    expect(await outcomeOf(limited)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Cannot write.*Make room/),
    });
    expect(readdirSync(join(cwd, "full/replays"))).toEqual([]);
    await connect(url).config("SET", "maxmemory", "1");
    expect(await cohabit(cwd, line)).toMatchObject({ code: 1, stderr: expect.stringMatching(/says: OOM/) });
    await connect(url).config("SET", "maxmemory", "0");
    expect((await json(cwd, line)).episodes).toHaveLength(3);
    expect((await cohabit(cwd, "verify full")).code).toBe(0);
  });

  it("never make a worker load code or read a file that it was not given", async () => {
    const { url } = await startRedis();
    await startWorker(url, "", { "mine.mjs": AGENT, ...FLATS });
    const cwd = folderWith({ "mine.mjs": AGENT, "watering.mjs": PLUGIN });
    const line = `run transport-small --episodes 1 --queue ${url}`;
    await expectRefusal(cohabit(cwd, `${line} --team js:mine.mjs`), /lacks this version of mine.mjs.*--agent/);
    await expectRefusal(cohabit(cwd, `${line} --plugin watering.mjs`), /lacks this version of watering.mjs.*--plugin/);
    const client = await QueueClient.open(url, {});
    onTestFinished(() => client.close());
    const payload = new JobPayload();
    const terms = payload.terms({ team: [{ policy: "idle", harness: findHarness("base") }], track: "guided", seed: 0 });
    const task = { index: 0, file: "flats/a.yaml", scenario: terms };
    const work = { terms, jobs: [{ task, repeat: 0 }] };
    await expect(client.call(() => ({ kind: "run", work, payload }))).rejects.toThrow(/not a cohabit-scenario/);
    await expect(client.call(() => ({ kind: "later", work, payload }))).rejects.toThrow(/Install the same on both/);
    const broken = { kind: "run", work: { terms }, payload };
    await expect(client.call(() => broken)).rejects.toThrow(/failed 3 times/);
  });

  it("refuse a wrong URL or password, and never print a password", async () => {
    const { url } = await startRedis("--requirepass", "sesame");
    const cwd = folderWith();
    const run = (queue: string, more = "") => cohabit(cwd, `run transport --episodes 1 --queue ${queue} ${more}`);
    await expectRefusal(run("127.0.0.1:6379"), /as in redis:\/\//);
    await expectRefusal(run(`redis://127.0.0.1:${await freePort()}`), /ECONNREFUSED.*server is running/);
    await expectRefusal(run(url), /COHABIT_QUEUE_PASSWORD/);
    await expectRefusal(run(url.replace("//", "//:wrong@")), /^(?!.*wrong@).*COHABIT_QUEUE_PASSWORD/);
    await expectRefusal(run(url.replace("//", "//:50%off@")), /stray %/);
    await expectRefusal(run(url, "--team remote"), /cannot play on a queue's workers/);
    expect(readdirSync(join(cwd, "runs"))).toEqual([]);
    vi.stubEnv("COHABIT_QUEUE_PASSWORD", "sesame");
    onTestFinished(() => void vi.unstubAllEnvs());
    await startWorker(url);
    expect((await run(url.replace("//", "//:sesame@"))).code).toBe(0);
  });
});
