import { copyFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { beforeAll, describe, expect, it } from "vitest";
import { POOL_FORMAT } from "../../../agents/harness/pool.js";
import type { Harness } from "../../../agents/harness/schema.js";
import { withAnalystFlags } from "../../../cli/flags/analyst.js";
import { withModelFlags } from "../../../cli/flags/model.js";
import { whyAsText } from "../../../cli/reports/why.js";
import { readReplay } from "../../../server/disk/files.js";
import { analysisFileOf, readAnalysis } from "../../../server/formats/analysis-file.js";
import { MANIFEST_FILE, type Manifest } from "../../../server/formats/run-folder.js";
import { replaysToVerify } from "../../../server/replays/verify.js";
import { init } from "../../../sim/index.js";
import { openAnalyst } from "../../../trainer/analyst/open.js";
import { SavedEpisodes } from "../../../trainer/analyst/saved.js";
import { explainEpisodes, type WhyReport } from "../../../trainer/analyst/why.js";
import { cohabit, folderWith, json, readJson } from "../../cli/support.js";
import { standIn } from "../../server/models/stand-in.js";
import { muddle } from "../../viewer/episodes.js";

const home = folderWith({
  "quitter.mjs": 'export default ({ observation }) => (observation.tick < 30 ? "Wait[]" : "Done[]");',
  "homely.yaml": "tools: { without: [Wander] }",
});
let first: string;

beforeAll(async () => {
  await init();
  const { episodes } = await json(
    home,
    "run transport-small --episodes 3 --workers 1 --team js:quitter.mjs --harness homely.yaml --out run",
  );
  first = episodes[0]!.replay;
});

const explain = async (...files: string[]) => explainEpisodes(files, await openAnalyst(), { concurrency: 1 });
const muddles = (count: number): string =>
  folderWith(
    Object.fromEntries(
      Array.from({ length: count }, (_, index) => [
        `${index}.json`,
        JSON.stringify(muddle(undefined, `News ${index}`)),
      ]),
    ),
  );

describe("cohabit why", () => {
  it("names a run's flaw, with an example, and writes the diagnoses beside the replays", async () => {
    const report = await json<WhyReport>(home, "why run --episodes 2");
    expect(report).toMatchObject({
      analyst: "rules",
      teams: ["js:quitter.mjs"],
      episodes: 2,
      failed: 2,
      dropped: 0,
      problems: [],
    });
    const { example, worse } = report.classes.find((each) => each.class === "stopped_early")!;
    expect(worse).toEqual({ share: 1, perEpisode: 1 });
    const replay = readReplay(join(home, example.replay));
    expect(replay.decisions[example.decision]).toMatchObject({ command: "Done[]", tick: example.tick });
    expect(readAnalysis(analysisFileOf(join(home, example.replay)), replay).diagnoses!.claims).toContainEqual({
      class: "stopped_early",
      step: example.decision,
      evidence: example.evidence,
    });
    expect(replaysToVerify(join(home, "run"))).toHaveLength(3);
  });

  it("takes a harness from the manifest, and says so when a loose replay has to do without", async () => {
    expect((await new SavedEpisodes().traceOf(first)).steps[0]!.options).not.toContain("Wander[]");
    const loose = join(folderWith(), "loose.json");
    copyFileSync(first, loose);
    expect((await new SavedEpisodes().traceOf(loose)).steps[0]!.options).toContain("Wander[]");
    expect((await explain(loose)).problems).toEqual([expect.stringMatching(/"homely" is in no manifest/)]);
  });

  it("takes a routed episode's harness from the run's pool", async () => {
    const manifest = readJson<Manifest>(home, "run", MANIFEST_FILE);
    const base = manifest.team[0]!.harness as Harness;
    const harness = { ...base, name: "restless", tools: { ...base.tools, without: ["Explore"] } };
    const siblings = [{ round: 1, parent: base.name, cause: "", tasks: 2, repair: "", harness }];
    const pool = {
      format: POOL_FORMAT,
      version: 1,
      analyst: "rules",
      seed: 0,
      rollouts: 0,
      dropped: 0,
      base,
      siblings,
      trials: [],
    };
    const replay = readReplay(first);
    const decisions = replay.decisions.map((decision) => ({ ...decision, harness: "restless" }));
    const run = folderWith({ [MANIFEST_FILE]: JSON.stringify({ ...manifest, pool }) });
    const { steps } = await new SavedEpisodes().traceOf(join(run, "replays", "a.json"), { ...replay, decisions });
    expect(steps[0]!.options.filter((option) => /^(Explore|Wander)/.test(option))).toEqual(["Wander[]"]);
  });

  it("passes over a bad file among good ones, and leaves out what a server cut off", async () => {
    const folder = muddles(1);
    const [good, bad, cut] = ["0", "bad", "cut"].map((name) => join(folder, `${name}.json`));
    writeFileSync(bad!, "{");
    writeFileSync(cut!, JSON.stringify({ ...muddle(), interrupted: { reason: "left" } }));
    const report = await explain(bad!, good!, cut!);
    expect(report).toMatchObject({
      episodes: 1,
      interrupted: 1,
      problems: [expect.stringMatching(/bad\.json is cut short/)],
    });
    expect(whyAsText(report).join("\n")).toMatch(
      /failed 1 of 1 episode.*cut off.*no better episode.*0\.json, decision 0, tick 0: Grasp\[ghost\]/s,
    );
    await expect(explain(bad!)).rejects.toThrow(/bad\.json is cut short/);
  });

  it("asks a model, and counts its dropped claims and unreadable replies", async () => {
    const claims = ["refused_command", "stopped_early"].map((kind) => ({
      step: 0,
      class: kind,
      evidence: "Grasp[ghost]",
    }));
    const server = await standIn(({ messages }) =>
      messages[1]!.content.includes("News 1") ? "Who can say?" : JSON.stringify(claims),
    );
    const folder = muddles(3);
    const { code, stdout, stderr } = await cohabit(
      folder,
      "why . --analyst llm:m --no-llm-cache --llm-url",
      server.url,
    ).finally(server.close);
    expect(code, stderr).toBe(0);
    expect(stdout).toMatch(
      /llm:m found 2 errors. Dropped: 2 claims.*1 episode on which the analyst's reply could not be read/s,
    );
    expect(stderr).toContain("in 3 requests");
    expect([0, 1, 2].map((index) => existsSync(join(folder, `${index}.analysis`)))).toEqual([true, false, true]);
  });

  it("refuses an analyst that there is not, and a model without a server", async () => {
    const quiet = new Command().exitOverride().configureOutput({ writeErr: () => {} });
    expect(() => withAnalystFlags(quiet).parse(["--analyst", "llm:"], { from: "user" })).toThrow(/Give rules, or llm:/);
    await expect(openAnalyst("llm:m")).rejects.toThrow(/needs a server/);
  });

  it("has flags that can join a command's model flags", () => {
    const flagsOf = ({ options }: Command) => options.map(({ long }) => long).sort();
    expect(flagsOf(withAnalystFlags(withModelFlags(new Command())))).toEqual(flagsOf(withAnalystFlags(new Command())));
  });
});
