import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { plannedEpisodes, readRun } from "../../../server/formats/run-folder.js";
import { cohabit, expectRefusal, flat, folderWith, hashesOf, json } from "../../cli/support.js";

const FLATS = { "flats/a.yaml": flat("a"), "flats/b.yaml": flat("b") };

describe("--shard", () => {
  const line = "run flats --repeats 4 --workers 1";

  it("splits a run into parts that the whole gathers, and plays only what no part has", async () => {
    const cwd = folderWith(FLATS);
    const [whole, ...parts] = await Promise.all([
      json(cwd, `${line} --out whole`),
      ...[1, 2].map((own) => json(cwd, `${line} --shard ${own}/3 --out split`)),
    ]);
    const ids = parts.flatMap(({ episodes }) => episodes.map(({ id }) => id));
    expect([ids.length, new Set(ids).size]).toEqual([6, 6]);
    const { stdout, stderr } = await cohabit(cwd, `${line} --out split --json`);
    expect(stderr).toContain("already has 6 of the 8");
    expect(hashesOf(JSON.parse(stdout))).toEqual(hashesOf(whole));
    expect(readRun(join(cwd, "split")).manifest).toEqual(readRun(join(cwd, "whole")).manifest);
    expect(existsSync(join(cwd, "split/shards"))).toBe(false);
  });

  it("loses nothing if gathering was cut short, or asks for fewer episodes", async () => {
    const cwd = folderWith(FLATS);
    await json(cwd, "run flats --episodes 1 --out split");
    await json(cwd, `${line} --shard 2/2 --out split`);
    renameSync(join(cwd, "split/shards/2-of-2/replays/b.r1.json"), join(cwd, "split/replays/b.r1.json"));
    await json(cwd, "run flats --out split");
    const { manifest, episodes } = readRun(join(cwd, "split"));
    expect(episodes.map(({ id }) => id)).toEqual(["a", "a.r1", "a.r3", "b", "b.r1", "b.r3"]);
    expect(manifest).toMatchObject({ episodes: 2, repeats: 4 });
  });

  it("spreads repeats evenly, and lists an episode once if two parts have played it", async () => {
    const cwd = folderWith(FLATS);
    await json(cwd, `${line} --out split`);
    const square = { ...readRun(join(cwd, "split")).manifest, episodes: 20, repeats: 20 };
    const sizes = Array.from({ length: 100 }, (_, own) => plannedEpisodes({ ...square, shard: [own + 1, 100] }));
    expect(new Set(sizes)).toEqual(new Set([4]));
    await json(cwd, `${line} --shard 1/2 --out split`);
    await json(cwd, `${line} --out split`);
    expect(readFileSync(join(cwd, "split/episodes.jsonl"), "utf8").trim().split("\n")).toHaveLength(8);
  });

  it("refuses a part of another run, and a shard that does not exist", async () => {
    const cwd = folderWith(FLATS);
    await json(cwd, `${line} --shard 1/2 --seed 1 --out split`);
    await expectRefusal(cohabit(cwd, `${line} --out split`), /1-of-2 holds a different run: the seed was 1/);
    expect(readdirSync(join(cwd, "split"))).toEqual(["shards"]);
    for (const shard of ["0/2", "3/2", "2"])
      await expectRefusal(cohabit(cwd, `${line} --shard ${shard}`), /from 1 to n/);
    expect((await json(cwd, "run flats --shard 5/5")).episodes).toEqual([]);
  });

  it("splits a study's rows and seeds, and leaves the table to the whole", async () => {
    const rows = ["scripted", "random"].map((agent) => ({ name: agent, agent }));
    const study = { scenarios: "flats", episodes: 0, seeds: 2, rows, evaluations: [{ name: "val", repeats: 1 }] };
    const cwd = folderWith({ ...FLATS, "study.json": JSON.stringify(study) });
    const parts = await Promise.all([1, 2].map((own) => cohabit(cwd, `study study.json --shard ${own}/2 --out split`)));
    expect(parts.map(({ stderr }) => stderr.match(/succeed in val/g)?.length)).toEqual([2, 2]);
    expect(existsSync(join(cwd, "split/table.md"))).toBe(false);
    const { stdout, stderr } = await cohabit(cwd, "study study.json --out split --json");
    expect(stderr).not.toContain("succeed in val");
    expect(JSON.parse(stdout)).toEqual(await json(cwd, "study study.json --out whole"));
  });
});
