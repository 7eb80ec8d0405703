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

  it("multiply the tick limit once, in a run that is resumed, rebuilt, verified and forked", async () => {
    const cwd = folderWith({ "flat.yaml": flat() });
    const flags = "--team random,random --talk swapped --talk-messages 3 --talk-range None --share-secrets";
    const { summary } = await json(cwd, `run flat.yaml ${flags} --ticks 0.50X`);
    const again = await json(cwd, `run flat.yaml ${flags} --ticks .5x --repeats 2`);
    const conditions = { talk: "swapped", talkMessages: 3, talkRange: "none", shareSecrets: true, ticks: "0.5x" };
    expect(again.summary).toMatchObject({ folder: summary.folder, conditions });
    const { replay, hash } = again.episodes[1]!;
    expect(await json(cwd, "verify", summary.folder)).toMatchObject({ ok: true });
    expect(await json(cwd, "fork --decision 1 --out fork.json", replay)).toMatchObject({ hash });
    for (const { scenario } of [readJson<Replay>(replay), readJson<Replay>(cwd, "fork.json")])
      expect(scenario.limits.ticks).toBe(450);
    const longer = cohabit(cwd, `run flat.yaml ${flags} --ticks 2x --out`, summary.folder);
    await expectRefusal(longer, /0\.5x ticks.* are now .*2x ticks/);
  });

  it("keep oracle to seats that know every secret, and others out of its seat", async () => {
    const secret = flat()
      .replace("is_delivered, objects: [apple]", "is_on_top, objects: [apple], targets: [bed]")
      .replace("  dropOff: { furniture: bed }", "secrets: [{ knownTo: [Ann], propositions: [0] }]");
    const cwd = folderWith({ "flat.yaml": secret });
    const played = async (flags) => (await json(cwd, `run flat.yaml --sight full ${flags}`)).episodes[0]!.replay;
    const fork = (team, replay) => cohabit(cwd, `fork --decision 0 --out fork.json --team ${team}`, replay);
    await expectRefusal(fork("idle,oracle", await played("--team idle,idle")), /Ben: one is told every secret/);
    await expectRefusal(fork("idle,idle", await played("--team idle,oracle")), /Ben: one is told every secret/);
    expect((await fork("idle,oracle", await played("--team idle,idle --share-secrets"))).stderr).toBe("");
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
    ["run transport --ticks 0x", /such as 2x/],
    ["run transport --talk-loss 20", /from 0 to 1, or none/],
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
