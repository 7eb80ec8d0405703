import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { readRun } from "../../server/formats/run-folder.js";
import type { Replay } from "../../sim/replay/format.js";
import { cohabit, flat, folderWith, hashesOf, json, outcomeOf, readJson, start } from "./support.js";

describe("cohabit run", () => {
  it("gives the same episodes, in the same order, on one worker or two", async () => {
    const cwd = folderWith();
    const line = "run transport-small --episodes 24 --repeats 2";
    const one = await json(cwd, `${line} --workers 1 --out one`);
    const two = await json(cwd, `${line} --workers 2 --out two`);
    expect(hashesOf(two)).toEqual(hashesOf(one));
    expect(one.episodes.slice(0, 3).map(({ id }) => id.slice(-8))).toEqual(["al-00000", "00000.r1", "al-00001"]);
    expect(new Set(one.episodes.map(({ seed }) => seed)).size).toBe(48);
  });

  it("gives an episode the same hash alone as in a batch, and the same seed with any team", async () => {
    const cwd = folderWith();
    const batch = await json(cwd, "run transport-small --episodes 4 --team random,random");
    const last = batch.episodes[3]!;
    const alone = folderWith({ "task.json": JSON.stringify(readJson<Replay>(last.replay).scenario) });
    expect(hashesOf(await json(alone, "run task.json --team random,random"))).toEqual([[last.id, last.hash]]);
    expect((await json(alone, "run task.json --team idle")).episodes[0]!.seed).toBe(last.seed);
    expect((await json(alone, "run task.json --team random,random --seed 1")).episodes[0]!.hash).not.toBe(last.hash);
  });

  it("prints rows that agree with the replays and the folder, and a summary of them", async () => {
    const cwd = folderWith();
    const { summary, episodes } = await json(cwd, "run transport-small --episodes 5 --out run");
    for (const episode of episodes) {
      const { result, events, scenario } = readJson<Replay>(episode.replay);
      expect(episode).toMatchObject(result);
      const early = events.filter(({ type, tick }) => type === "delivered" && tick <= scenario.limits.ticks / 2);
      const wanted = scenario.goal.propositions.reduce((sum, { number }) => sum + number, 0);
      expect(episode.halfwayProgress).toBe(early.length / wanted);
    }
    expect(summary).toMatchObject({ scenario: "transport-small-v1", split: "val", track: "guided", episodes: 5 });
    expect(summary.ticks).toBeCloseTo(episodes.reduce((sum, { ticks }) => sum + ticks, 0) / 5);
    expect(readdirSync(join(cwd, "run")).sort()).toEqual(["episodes.jsonl", "manifest.json", "replays"]);
    expect(readRun(join(cwd, "run")).episodes.map(({ hash }) => hash)).toEqual(episodes.map(({ hash }) => hash));
  });

  it("plays a folder's scenarios in name order, and keeps odd ids inside the run", async () => {
    const cwd = folderWith({
      "in/b.YAML": `\ufeff${flat("../../café").replaceAll("\n", "\r\n")}`,
      "in/a.json": JSON.stringify(parse(flat("zebra"))),
      "in/c.yml": flat("NUL"),
      "in/report.md": "# Not a scenario",
      "in/._a.json": "\0",
    });
    const { episodes } = await json(cwd, "run in --out run");
    expect(episodes.map(({ scenario }) => scenario)).toEqual(["zebra", "../../café", "NUL"]);
    const names = readdirSync(join(cwd, "run", "replays")).map((name) => name.replace(/-[\da-f]{8}\./, "-digest."));
    expect(names.sort()).toEqual(["NUL-digest.json", "cafe-digest.json", "zebra.json"]);
    expect(episodes.every(({ replay, success }) => existsSync(replay) && success)).toBe(true);
  });

  it("plays under a harness file, and keeps its contents in the manifest", async () => {
    const cwd = folderWith({ "flat.yaml": flat(), "quiet.yaml": "name: quiet\ntools: { say: [] }\n" });
    expect((await json(cwd, "run flat.yaml")).episodes[0]!.messages).toBeGreaterThan(0);
    expect((await json(cwd, "run flat.yaml --harness quiet.yaml --out run")).episodes[0]!.messages).toBe(0);
    expect(readRun(join(cwd, "run")).manifest.team[1]!.harness).toMatchObject({ name: "quiet", tools: { say: [] } });
  });

  it("prints the dialogue and scores with no terminal escape, and the same again", async () => {
    const cwd = folderWith({ "flat.yaml": flat().replace(/instruction: .*/, 'instruction: "Go\\e[2J\\x9b1m\\nnow"') });
    const first = await cohabit(cwd, "run flat.yaml --dialogue");
    expect(first.stdout).toContain("Go\\u001b[2J\\u009b1m now");
    expect(first.stdout).toMatch(/tick +\d+ {2}(Ann|Ben): I /);
    expect(first.stdout).toMatch(/guided track[\s\S]*progress +1\.000/);
    const again = await cohabit(cwd, "run flat.yaml --dialogue");
    expect(again).toEqual({ ...first, stderr: expect.stringContaining("already has 1 of the 1 episode") });
    expect((await cohabit(cwd, "run flat.yaml --dialogue --json")).stdout.trim()).not.toMatch(/\p{Cc}/u);
  });

  it("finishes quietly when its reader has gone", async () => {
    const cwd = folderWith({ "flat.yaml": flat() });
    const child = start(cwd, "run flat.yaml --out run --dialogue");
    child.stdout!.destroy();
    expect(await outcomeOf(child)).toMatchObject({ code: 0, stderr: "" });
    expect(readRun(join(cwd, "run")).episodes).toHaveLength(1);
  });
});
