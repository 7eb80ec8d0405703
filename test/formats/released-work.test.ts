// Work that version 0.1.0 began goes on by the command that began it, under the settings that it stored.
import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { shippedHarness } from "../../agents/harness/shipped.js";
import { readManifest } from "../../server/formats/run-folder.js";
import { readMetrics } from "../../server/formats/training-folder.js";
import { seatsOf } from "../../server/team/seats.js";
import { earlierSeats } from "../../server/team/stored.js";
import { cohabit, expectRefusal, folderWith, json, readJson } from "../cli/support.js";
import { standIn } from "../server/models/stand-in.js";

function released(): string {
  const folder = folderWith();
  cpSync(join(import.meta.dirname, "fixtures", "0.1.0"), folder, { recursive: true });
  return folder;
}

function edit(file, change) {
  const data = readJson(file);
  change(data);
  writeFileSync(file, JSON.stringify(data));
}

describe("work begun by 0.1.0", () => {
  it("a run of built-in agents goes on in the folder that was named for it", async () => {
    const cwd = released();
    const before = readdirSync(join(cwd, "runs"));
    const { stderr } = await cohabit(cwd, "run transport-small --episodes 2 --team idle");
    expect(stderr).toContain("transport-small-v1-val_idle_6225b3 already has 1 of the 2");
    expect(readdirSync(join(cwd, "runs"))).toEqual(before);
  });

  it("a run of trained goes on with the network that 0.1.0 shipped", async () => {
    const cwd = released();
    const before = readdirSync(join(cwd, "runs"));
    const { episodes } = await json(cwd, "run transport-small --episodes 2 --team trained");
    expect(readdirSync(join(cwd, "runs"))).toEqual(before);
    const former = await json(folderWith(), "run transport-small --episodes 2 --team trained-v1");
    expect(episodes.map(({ hash }) => hash)).toEqual(former.episodes.map(({ hash }) => hash));
  });

  it("a run of trained can rebuild the replays that it drops, and is not taken for one under today's harness", async () => {
    const cwd = released();
    const before = readdirSync(join(cwd, "runs"));
    await json(cwd, "run transport-small --episodes 2 --team trained --keep none");
    const folder = before.find((name) => name.includes("trained"));
    expect(await cohabit(cwd, `verify runs/${folder}`)).toMatchObject({ code: 0 });
    await json(cwd, "run transport-small --episodes 2 --team trained --harness ahead");
    expect(readdirSync(join(cwd, "runs"))).toHaveLength(before.length + 1);
  });

  it("a study of trained keeps its results, and plays that network for further seeds", async () => {
    const study = (agent, seeds) =>
      JSON.stringify({
        scenarios: "transport-small",
        seeds,
        rows: [{ name: "net", agent }],
        evaluations: [{ name: "val", episodes: 2, repeats: 1 }],
      });
    const cwd = folderWith({
      "former.yaml": study("trained-v1", 2),
      "one.yaml": study("trained-v1", 1),
      "two.yaml": study("trained", 2),
    });
    const hashesIn = (out) =>
      [0, 1].map((seed) =>
        readJson(join(cwd, out, `evaluations/val/net-seed${seed}.json`)).episodes.map(({ hash }) => hash),
      );
    await json(cwd, "study former.yaml --workers 1 --out former");
    for (const out of ["old", "new"]) {
      await json(cwd, `study one.yaml --workers 1 --out ${out}`);
      // Version 0.1.0 saved the same results for `trained`, but without its version.
      if (out === "old") edit(join(cwd, "old/evaluations/val/net-seed0.json"), (results) => delete results.cohabit);
      await json(cwd, `study two.yaml --workers 1 --out ${out}`);
    }
    expect(hashesIn("old")).toEqual(hashesIn("former"));
    expect(hashesIn("new")[0]).not.toEqual(hashesIn("former")[0]);
  });

  it("a seat keeps a harness that was chosen, but not the default of another agent", () => {
    const harnessAfter = (policy, harness, next) =>
      seatsOf({ team: [next] }, [{ policy, harness: shippedHarness(harness) }])[0].harness.name;
    expect(harnessAfter("scripted", "base", "trained")).toBe("ahead");
    expect(harnessAfter("trained", "ahead", "scripted")).toBe("base");
    expect(harnessAfter("trained", "base", "trained")).toBe("base");
    expect(harnessAfter("scripted", "compact", "trained")).toBe("compact");
  });

  it("a run of a user's agent goes on with --resume, which finds its folder", async () => {
    const { stderr } = await cohabit(released(), "run transport-small --episodes 2 --team js:agent.mjs --resume");
    expect(stderr).toContain("js-agent-mjs_333ba2 already has 1 of the 2");
  });

  it("a model's run keeps its token cap and the wording of its harness, unless the command sets others", async () => {
    const cwd = released();
    edit(join(cwd, "model-run/manifest.json"), ({ team }) => {
      team[0].harness.prompt.system += "\nAn older wording.";
    });
    const server = await standIn(() => "Done[]");
    const line = `run transport-small --episodes 1 --team llm:m --llm-url ${server.url} --out model-run --resume`;
    try {
      await expectRefusal(cohabit(cwd, `${line} --max-tokens 64`), /the sampling of llm:m/);
      await expectRefusal(cohabit(cwd, `${line} --harness react`), /the harness was dialog and is now react/);
      await expectRefusal(cohabit(cwd, `${line} --harness lean`), /the harness was dialog and is now lean/);
      await json(cwd, line);
    } finally {
      await server.close();
    }
    expect(server.asked).toMatchObject([{ max_tokens: 512, temperature: 0.7 }]);
    expect(server.asked[0].messages[0].content).toContain("An older wording.");
    expect(readManifest(join(cwd, "model-run")).cohabit).toBe("0.1.0");
  });

  it("a new run of its failures, or a fork, does not inherit the token cap that 0.1.0 set by default", () => {
    const manifest = readManifest(join(import.meta.dirname, "fixtures/0.1.0/model-run"));
    expect(earlierSeats("run", manifest)[0].sampling).toEqual({});
    expect(earlierSeats("run", { ...manifest, cohabit: "0.2.0" })[0].sampling).toMatchObject({ maxTokens: 512 });
  });

  it("a training keeps its stored recipe where the defaults differ, but not against the command", async () => {
    const line = "train transport-small --method recipe.yaml --iterations 2 --workers 1 --out training";
    const cwd = released();
    edit(join(cwd, "training/training.json"), ({ recipe }) => {
      recipe.mostSteps = 3;
    });
    await expectRefusal(cohabit(cwd, `${line} --reward outcome`), /see recipe\.reward in its/);
    await json(cwd, line);
    const [, first, second] = readMetrics(join(cwd, "training"));
    expect(second.decisions - first.decisions).toBeLessThan(first.decisions / 2);
  });

  it("a refinement goes on", async () => {
    const cwd = released();
    const flags = "--episodes 2 --val-episodes 2 --iterations 1 --report-episodes 2 --out refinement";
    const { code, stderr } = await cohabit(cwd, `harness refine transport-small --harness cautious.yaml ${flags}`);
    expect(stderr).toContain("refinement already has 1 of the iterations");
    expect(code).toBe(0);
  });

  it("a study keeps the evaluations that it has played", async () => {
    const cwd = released();
    // Git keeps no empty folder.
    mkdirSync(join(cwd, "study/recipes"), { recursive: true });
    expect(await cohabit(cwd, "study agents-study.yaml --out study")).toMatchObject({ code: 0, stderr: "" });
  });
});
