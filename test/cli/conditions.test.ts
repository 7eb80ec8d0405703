import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Manifest } from "../../server/formats/run-folder.js";
import type { Replay } from "../../sim/replay/format.js";
import { cohabit, expectRefusal, flat, folderWith, json, readJson } from "./support.js";

const RUN = "run transport-small --episodes 2";

describe("conditions on the command line", () => {
  it("reach every worker, and are kept by the manifest, the replays, verify and fork", async () => {
    const cwd = folderWith();
    const flags = "--sight full --share-sightings --talk off --control centralized";
    const conditions = { sight: "full", shareSightings: true, talk: "off", control: "centralised" };
    const { summary, episodes } = await json(cwd, `${RUN} ${flags} --workers 2 --out run`);
    expect(summary).toMatchObject({ conditions, messages: 0 });
    const manifest = readJson<Manifest>(cwd, "run/manifest.json");
    expect(manifest.conditions).toEqual(conditions);
    for (const { replay } of episodes) expect(readJson<Replay>(replay).conditions).toEqual(conditions);
    expect(await json(cwd, "verify run")).toMatchObject({ ok: true });

    const { replay, hash } = episodes[0]!;
    expect(await json(cwd, "fork --decision 3 --out fork.json", replay)).toMatchObject({ hash });
    expect(readJson<Replay>(cwd, "fork.json").conditions).toEqual(conditions);
    await expectRefusal(cohabit(cwd, "fork --decision 3 --team oracle,rhp --out fork.json", replay), /every seat/);

    writeFileSync(join(cwd, "run/manifest.json"), JSON.stringify({ ...manifest, conditions: undefined }));
    expect((await cohabit(cwd, "verify run")).stdout).toMatch(/conditions: the manifest has none/);
  });

  it("are stated by run and compare, and tell one run from another", async () => {
    const cwd = folderWith();
    const plain = (await json(cwd, RUN)).summary.folder as string;
    const off = (await json(cwd, `${RUN} --talk off`)).summary.folder as string;
    expect(off).not.toBe(plain);
    expect((await cohabit(cwd, `${RUN} --talk off`)).stdout).toContain("seed 0, talk off\n");
    expect((await cohabit(cwd, "compare", plain, off)).stdout).toMatch(/conditions.*\n.* - .*\n.*guided +talk off /);
    await expectRefusal(cohabit(cwd, `${RUN} --out`, off), /conditions were talk off and are now the scenario's own/);
  });

  it.each([
    ["run transport --team scripted,rhp --control centralised", /one agent hold every seat/],
    ["bench --team oracle --sight partial", /oracle sees everything/],
    ["run transport --talk scrambeld", /Did you mean "scrambled"/],
  ])("refuse %s", (line, message) => expectRefusal(cohabit(folderWith(), line), message));
});

describe("a run's report", () => {
  const files = { "in/a.yaml": flat("a", "tidy"), "in/b.yaml": flat("b", "cook"), "in/c.yaml": flat("c", "tidy") };

  it("breaks results down by task, and says what failed", async () => {
    const cwd = folderWith(files);
    const { summary, episodes } = await json(cwd, "run in --team idle");
    expect(summary.byTask).toMatchObject([
      { task: "cook", episodes: 1, success: 0 },
      { task: "tidy", episodes: 2, success: 0 },
    ]);
    const { sentence } = readJson<Replay>(episodes[0]!.replay).failures[0]!;
    expect(episodes[0]!.failures).toEqual([sentence]);
    const { stdout } = await cohabit(cwd, "run in --team idle --dialogue");
    expect(stdout).toMatch(/^tidy +2 +0\.000/m);
    expect(stdout).toContain(`Not met:\n  ${sentence}`);
    expect(stdout).toContain(`3 episodes failed:\n  a: ${sentence}`);
  });

  it("says nothing of failures when there are none", async () => {
    expect((await cohabit(folderWith(files), "run in --dialogue")).stdout).not.toMatch(/failed|Not met/);
  });
});
