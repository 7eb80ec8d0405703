import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { beforeAll, describe, expect, it } from "vitest";
import { readReplay } from "../../server/disk/files.js";
import { readRows } from "../../server/formats/run-folder.js";
import { isKept } from "../../server/runs/storage.js";
import { listEpisodeFiles, ReplayIndex } from "../../server/viewer/replay-index.js";
import { routesOf } from "../../server/viewer/serve.js";
import { cohabit, expectRefusal, flat, folderWith, hashesOf, json, type RunOutput, readJson } from "./support.js";

const RUN = "run transport-small --episodes 2 --repeats 2 --team scripted,random";
const home = folderWith();
const filesOf = (run: string, cwd = home) => readdirSync(join(cwd, run, "replays"));
const bytesOf = (run: string, name: string) => readFileSync(join(home, run, name));

async function viewed(path: string, url: string) {
  const replayIndex = new ReplayIndex(join(home, path));
  const { entries } = replayIndex.list();
  const response = await routesOf(replayIndex)({ url: `${url}?key=${entries[0].key}` });
  return { entries, body: JSON.parse(`${response[2]}`) };
}

let whole: RunOutput;
beforeAll(async () => {
  whole = await json(home, `${RUN} --out whole`);
  await json(home, `${RUN} --out zipped --compress`);
  await json(home, `${RUN} --out bare --keep none`);
});

describe("--compress", () => {
  it("stores the same bytes in at most a quarter of the space", () => {
    const plain = readRows(join(home, "whole"));
    for (const [index, { replay, bytes }] of readRows(join(home, "zipped")).entries()) {
      expect(replay).toBe(`${plain[index].replay}.gz`);
      expect(bytes).toBe(statSync(join(home, "zipped", replay)).size);
      expect(bytes).toBeLessThan(plain[index].bytes / 4);
      expect(gunzipSync(bytesOf("zipped", replay)).equals(bytesOf("whole", plain[index].replay))).toBe(true);
    }
  });

  it("resumes, and lists the replays that a killed run left without rows", async () => {
    const before = readRows(join(home, "zipped"));
    rmSync(join(home, "zipped", "episodes.jsonl"));
    await json(home, `${RUN} --out zipped`);
    expect(readRows(join(home, "zipped"))).toEqual(before);
  });

  it("refuses a file that is cut short, and does not take it for a stray", () => {
    const cut = bytesOf("zipped", `replays/${filesOf("zipped")[0]}`).subarray(0, 900);
    const folder = folderWith({ "a.json.gz": cut });
    expect(() => readReplay(join(folder, "a.json.gz"))).toThrow(/a\.json\.gz is cut short or damaged/);
    writeFileSync(join(folder, "b.json.gz"), bytesOf("zipped", `replays/${filesOf("zipped")[0]}`));
    expect(() => listEpisodeFiles(folder, () => {})).toThrow(/cut short/);
    writeFileSync(join(folder, "a.json.gz"), gzipSync("{}"));
    expect(listEpisodeFiles(folder, () => {})).toEqual([join(folder, "b.json.gz")]);
  });

  it("refuses a file that unzips to more than the limit", () => {
    const folder = folderWith({ "a.json.gz": Buffer.concat(Array(260).fill(gzipSync(Buffer.alloc(1e6, " ")))) });
    expect(() => readReplay(join(folder, "a.json.gz"))).toThrow(/too large: unzipped, it has over 256 MB/);
  });
});

describe.each(["zipped", "bare"])("the %s run", (run) => {
  const first = () => join(run, readRows(join(home, run))[0].replay);
  const original = () => readJson(whole.episodes[0].replay);

  it("verifies, and exports the original replay", async () => {
    expect(await json(home, `verify ${run}`)).toEqual({ ok: true, replays: 4, failures: [] });
    await json(home, `export ${first()} --format replay --out one.json`);
    expect(readJson(home, "one.json")).toEqual(original());
  });

  it("gives other commands what the whole run does", async () => {
    const sft = async (path: string) => {
      await json(home, `export ${path} --format sft --out rows.jsonl`);
      return readFileSync(join(home, "rows.jsonl"), "utf8");
    };
    expect(await sft(first())).toBe(await sft(whole.episodes[0].replay));
    const { episodes, diagnoses } = await json(home, "why whole --episodes 1");
    expect(await json(home, `why ${run} --episodes 1`)).toMatchObject({ episodes, diagnoses, problems: [] });
    await json(home, `fork ${first()} --decision 1 --out ${run}-fork.json`);
  });

  it("is shown by the viewer, as a run or by one replay's path", async () => {
    expect((await viewed(run, "/replay")).body).toEqual(original());
    expect((await viewed(first(), "/replay")).entries).toHaveLength(1);
    expect((await viewed(run, "/analysis")).body).toHaveProperty("analysis.diagnoses");
  });
});

describe("--keep", () => {
  it("samples by seed, and a larger share includes a smaller", () => {
    const rows = Array.from({ length: 4000 }, (_, seed) => ({ seed, success: seed % 4 > 0 }));
    const kept = (failures: boolean, share: number) => rows.filter((row) => isKept(row, { keep: { failures, share } }));
    expect(kept(false, 0.1).length / 4000).toBeCloseTo(0.1, 1.5);
    expect(kept(false, 0.2)).toEqual(expect.arrayContaining(kept(false, 0.1)));
    expect(kept(true, 0)).toEqual(rows.filter(({ success }) => !success));
    expect([kept(false, 0), kept(false, 1)]).toEqual([[], rows]);
  });

  it("gathers shards, plays nothing twice, and saves the rest when more is asked for", async () => {
    for (const shard of ["1/2", "2/2"]) await json(home, `${RUN} --out parts --keep none --shard ${shard}`);
    expect(hashesOf(await json(home, `${RUN} --out parts --keep none`))).toEqual(hashesOf(whole));
    expect(
      readFileSync(join(home, "parts", "episodes.jsonl"), "utf8")
        .trim()
        .split("\n"),
    ).toHaveLength(4);
    expect(filesOf("parts")).toEqual([]);
    await json(home, `${RUN} --out parts`);
    expect(readRows(join(home, "parts"))).toEqual(readRows(join(home, "whole")));
  });

  it("rebuilds a network's episode on a task file, until the file or the outcome has changed", async () => {
    const cwd = folderWith({ "flat.yaml": flat() });
    await json(cwd, "run flat.yaml --team trained --keep none --out run");
    expect(await json(cwd, "verify run")).toMatchObject({ ok: true });
    const [row] = readRows(join(cwd, "run"));
    appendFileSync(join(cwd, "run", "episodes.jsonl"), `${JSON.stringify({ ...row, hash: "0" })}\n`);
    await expectRefusal(cohabit(cwd, "export run --format replay --out a.json"), /again gives another episode/);
    writeFileSync(join(cwd, "flat.yaml"), flat("flat", "other"));
    await expectRefusal(cohabit(cwd, "export run --format replay --out a.json"), /flat\.yaml has changed since/);
  });

  it("says that a user's agent's replays cannot be rebuilt, and never plays them again", async () => {
    const cwd = folderWith({ "flat.yaml": flat(), "done.mjs": 'export default () => ({ command: "Done[]" });' });
    const line = "run flat.yaml --team js:done.mjs --out run";
    expect((await cohabit(cwd, `${line} --keep none`)).stderr).toMatch(/js:done\.mjs .* cannot be rebuilt/);
    await expectRefusal(
      cohabit(cwd, "export run --format poses --out a"),
      /js:done\.mjs may not make the same choices/,
    );
    await json(cwd, `${line} --resume`);
    expect(filesOf("run", cwd)).toEqual([]);
  });

  it("verifies and diagnoses those of a user's agent's replays that it kept, and counts the others", async () => {
    const cwd = folderWith({ "flat.yaml": flat(), "done.mjs": 'export default () => ({ command: "Done[]" });' });
    await json(cwd, "run flat.yaml --team js:done.mjs --out run --repeats 6 --keep 50%");
    const kept = filesOf("run", cwd).length;
    const stderr = `Skipping ${6 - kept} of 6 episodes, whose replays were not kept and cannot be rebuilt.\n`;
    expect(await cohabit(cwd, "verify run")).toMatchObject({ code: 0, stderr });
    const why = await cohabit(cwd, "why run --json");
    expect([why.stderr, JSON.parse(why.stdout).episodes]).toEqual([stderr, kept]);
  });

  it.each(["some", "0.05", "101%", "2,5%", "all,none", "-1%", ""])("refuses %j", (which) =>
    expectRefusal(cohabit(home, `${RUN} --keep`, which), /Give (all, none|only one)/),
  );
});
