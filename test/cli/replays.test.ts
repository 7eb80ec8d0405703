import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import type { EpisodeResult, Replay } from "../../sim/replay/format.js";
import { cohabit, expectRefusal, flat, folderWith, json, readJson } from "./support.js";

const cwd = folderWith({ "flat.yaml": flat(), "quiet.yaml": "name: quiet\ntools: { say: [] }\n" });
const FILE = "runs/talk/replays/transport-small-v1-val-00000.json";
let replay: Replay;

beforeAll(async () => {
  await json(cwd, "run transport-small --episodes 3 --out runs/talk");
  await json(cwd, "run flat.yaml --team random,rhp --harness quiet.yaml --out runs/chance");
  replay = readJson(cwd, FILE);
});

/** A folder with `edited.json`, in which one delivery is a tick late. */
function tampered(): { folder: string; tick: number } {
  const copy = structuredClone(replay);
  const event = copy.events.find(({ type }) => type === "delivered") as { tick: number };
  const tick = event.tick++;
  return { folder: folderWith({ "edited.json": JSON.stringify(copy) }), tick };
}

describe("cohabit verify", () => {
  it("passes a replay, a run, its replays and a folder of runs", async () => {
    for (const [path, replays] of Object.entries({ [FILE]: 1, "runs/talk": 3, "runs/talk/replays": 3, runs: 4 })) {
      expect(await json(cwd, `verify ${path}`)).toEqual({ ok: true, replays, failures: [] });
    }
  });

  it("names the first tick at which a tampered replay differs", async () => {
    const { folder, tick } = tampered();
    const { code, stdout } = await cohabit(folder, "verify edited.json");
    expect(stdout).toContain(`edited.json: first differs at tick ${tick}:`);
    expect(code).toBe(1);
  });

  it("holds a run's rows and manifest to its replays", async () => {
    const copy = folderWith();
    cpSync(join(cwd, "runs/talk"), copy, { recursive: true });
    const edit = (name: string, from: RegExp, to: string): void =>
      writeFileSync(join(copy, name), readFileSync(join(copy, name), "utf8").replace(from, to));
    edit("episodes.jsonl", /"messages":\d+/, '"messages":999');
    edit("manifest.json", /"scripted"/, '"idle"');
    rmSync(join(copy, "replays/transport-small-v1-val-00001.json"));
    const { code, stdout } = await cohabit(copy, "verify . --json");
    expect(JSON.parse(stdout).failures.map(({ description }: { description: string }) => description)).toEqual([
      expect.stringContaining("messages: episodes.jsonl has 999"),
      expect.stringContaining("there is no such file"),
      expect.stringContaining("team: the manifest has"),
    ]);
    expect(code).toBe(1);
  });
});

describe("cohabit export --format poses", () => {
  it("writes every tick, from the starts to the delivery", async () => {
    const { episodes } = await json(cwd, "run flat.yaml --out single");
    await json(cwd, "export single --format poses --out new/poses.jsonl");
    const text = readFileSync(join(cwd, "new/poses.jsonl"), "utf8");
    const lines = JSON.parse(`[${text.trimEnd().replaceAll("\n", ",")}]`);
    expect(lines.map(({ tick }: { tick: number }) => tick)).toEqual([...Array(episodes[0]!.ticks + 1).keys()]);
    expect(lines[0]).toEqual({ tick: 0, agents: { Ann: [3, 0, 3], Ben: [6, 0, 3] }, objects: { apple: [8, 0.04, 1] } });
    const [x, , z] = lines.at(-1).objects.apple;
    expect(Math.hypot(x - 1, z - 1.2)).toBeLessThanOrEqual(3.01);
  });

  it("asks for one replay of a run, and never writes over it", async () => {
    await expectRefusal(cohabit(cwd, "export runs/talk --format poses --out x"), /run of 3 episodes\. Give one replay/);
    await expectRefusal(cohabit(cwd, `export ${FILE} --format poses --out ./${FILE}`), /input, and would be lost/);
    await expectRefusal(cohabit(cwd, `export ${FILE} --format poses --out runs`), /it is a folder/);
    expect(readJson(cwd, FILE)).toEqual(replay);
  });
});

describe("cohabit fork", () => {
  it.each([FILE, "runs/chance/replays/flat.json"])("ends %s the same way if nothing is changed", async (file) => {
    const { decisions, result } = readJson<Replay>(cwd, file);
    for (const decision of [0, decisions.length >> 1, decisions.length - 1]) {
      expect((await json<EpisodeResult>(cwd, `fork ${file} --decision ${decision} --out same.json`)).hash).toBe(
        result.hash,
      );
    }
  });

  it("keeps the past, gives the command, and hands over to the new team", async () => {
    await json(cwd, `fork ${FILE} --decision 6 --team silent,silent --out fork.json --command`, "Talk[Over to you.]");
    const fork = readJson<Replay>(cwd, "fork.json");
    const past = ({ decisions, optionTexts }: Replay): unknown[] =>
      decisions.slice(0, 6).map(({ tick, command, options }) => [tick, command, options?.map((i) => optionTexts[i])]);
    expect(past(fork)).toEqual(past(replay));
    expect(fork.decisions[0]!.policyVersion).toBe("scripted");
    expect(fork.decisions[6]).toMatchObject({ command: "Talk[Over to you.]", policyVersion: "given" });
    expect(fork.decisions.slice(7).filter(({ command }) => command.startsWith("Talk"))).toEqual([]);
    expect(fork.result.progress).toBeGreaterThan(0);
    expect((await cohabit(cwd, "verify fork.json")).code).toBe(0);
  });

  it("says when the command was refused", async () => {
    const { code, stdout } = await cohabit(cwd, `fork ${FILE} --decision 0 --command Explor[x] --out fork.json`);
    expect(stdout).toContain('It was refused: You have no skill named "Explor".');
    expect(code).toBe(0);
  });

  it("refuses what it cannot play on from", async () => {
    const refuse = (line: string, message: RegExp) => expectRefusal(cohabit(cwd, `fork ${line} --out x`), message);
    await refuse(`${FILE} --decision ${replay.decisions.length}`, /has decisions 0 to \d+/);
    await refuse(`${FILE} --decision 1 --team rhp`, /for each of the seats/);
    await refuse(`${FILE} --decision 1 --team rhp,oracle`, /oracle cannot take over from Bob/);
    cpSync(join(cwd, "runs/chance/replays/flat.json"), join(cwd, "moved.json"));
    await refuse("moved.json --decision 1", /harness "quiet"\. Give its file with --harness/);
    const { folder, tick } = tampered();
    const outcome = await cohabit(folder, "fork edited.json --decision 1 --out x");
    expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining(`first differs at tick ${tick}:`) });
  });
});
