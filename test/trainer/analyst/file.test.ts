import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { type Analysis, analysisFileOf, readAnalysis, writeAnalysis } from "../../../server/formats/analysis-file.js";
import { replaysToVerify } from "../../../server/replays/verify.js";
import { episodeFiles, openReplayIndex } from "../../../server/viewer/replay-index.js";
import { init, type Replay } from "../../../sim/index.js";
import { folderWith } from "../../cli/support.js";
import { cottage, muddle } from "../../viewer/episodes.js";

const diagnoses = { analyst: "rules", claims: [{ class: "idling", step: 1, evidence: "It waited." }], dropped: 2 };
const credit = { method: "fault", steps: [{ decision: 0, reward: 0, advantage: -0.5 }] };
let replay: Replay;

beforeAll(async () => {
  await init();
  replay = muddle();
});

function saved(parts: Analysis = { diagnoses }): { home: string; file: string; beside: string } {
  const home = folderWith({ "a.json": JSON.stringify(replay) });
  const file = join(home, "a.json");
  writeAnalysis(file, replay, parts);
  return { home, file, beside: analysisFileOf(file) };
}

const edited = (change: object) => (text: string) => JSON.stringify({ ...JSON.parse(text), ...change });

describe("the analysis beside a replay", () => {
  it("keeps its other parts when one is written", () => {
    const { file, beside } = saved();
    writeAnalysis(file, replay, { credit, diagnoses: undefined });
    expect(readAnalysis(beside, replay)).toEqual({ diagnoses, credit });
  });

  it("keeps nothing of another episode's, or of a damaged one", () => {
    const { file, beside } = saved();
    const other = muddle(cottage(), "Other news.");
    writeAnalysis(file, other, { credit });
    expect(readAnalysis(beside, other)).toEqual({ credit });
    writeFileSync(beside, '{"format":"cohabit-ana');
    writeAnalysis(file, replay, { diagnoses });
    expect(readAnalysis(beside, replay)).toEqual({ diagnoses });
  });

  it("is not written over a later version's, nor with a step that the replay lacks", () => {
    const { file, beside } = saved();
    const steps = [{ decision: replay.decisions.length, reward: 0, advantage: 0 }];
    expect(() => writeAnalysis(file, replay, { credit: { ...credit, steps } })).toThrow(/There is no decision/);
    const later = edited({ version: 2 })(readFileSync(beside, "utf8"));
    writeFileSync(beside, later);
    expect(() => writeAnalysis(file, replay, { credit })).toThrow(/version 2/);
    expect(readFileSync(beside, "utf8")).toBe(later);
  });

  it("is taken for a replay by nothing", () => {
    const { home, file, beside } = saved();
    expect(replaysToVerify(home)).toEqual([{ file }]);
    expect(episodeFiles(home)).toEqual([file]);
    expect(() => openReplayIndex(beside)).toThrow(/is an analysis. Give the replay beside it/);
  });

  it.each<[string, (text: string) => string, RegExp]>([
    ["stale", edited({ hash: "0" }), /^a\.analysis: It is of another episode/],
    ["cut short", (text) => text.slice(0, 50), /^a\.analysis is cut short/],
    ["empty", () => "", /^a\.analysis is empty/],
    ["foreign", () => "null", /not a cohabit-analysis file/],
    ["short of a node", edited({ graph: { nodes: ["a"], edges: [[0, 1]], changes: [], potential: [] } }), /no node 1/],
  ])("gives the viewer a reason, and no error, when it is %s", async (_, damage, reason) => {
    const { home, beside } = saved();
    const { replayIndex } = openReplayIndex(home);
    expect(await replayIndex.analysisOf("a.json")).toEqual({ analysis: { diagnoses } });
    writeFileSync(beside, damage(readFileSync(beside, "utf8")));
    expect(await replayIndex.analysisOf("a.json")).toEqual({ problem: expect.stringMatching(reason) });
  });

  it("is not served through a link that leads out of the folder", async () => {
    const home = folderWith({ "a.json": JSON.stringify(replay) });
    const { replayIndex } = openReplayIndex(home);
    expect(await replayIndex.analysisOf("a.json")).toEqual({});
    symlinkSync(saved().beside, join(home, "a.analysis"));
    expect(await replayIndex.analysisOf("a.json")).toEqual({ problem: expect.stringContaining("leads out") });
    expect(await replayIndex.analysisOf("a.analysis")).toBeUndefined();
  });
});
