// Files as each release wrote them. They are never edited or made again: a new version of a format gets a new folder.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { parseFile, readReplay } from "../../server/disk/files.js";
import { readAnalysis } from "../../server/formats/analysis-file.js";
import { readRun } from "../../server/formats/run-folder.js";
import { readMetrics, readTrainingManifest } from "../../server/formats/training-folder.js";
import { readNetwork } from "../../server/network/model-file.js";
import { versionOf } from "../../server/network/network.js";
import { readScenarioFile } from "../../server/tasks/scenario-files.js";
import { findHarness, readLaws } from "../../server/team/harness.js";
import { readPool } from "../../server/team/routing.js";
import { readTeamFile } from "../../server/team/team-file.js";
import { readMarks } from "../../server/viewer/preferences.js";
import { init, Playback, verifyReplay } from "../../sim/index.js";
import { parseRefinement } from "../../trainer/harnesses/refine/record.js";
import { parseProbes } from "../../trainer/probe/format.js";
import { readStudy } from "../../trainer/study/file.js";
import { findRecipe } from "../../trainer/training/recipe.js";
import { cohabit, expectRefusal, folderWith, json } from "../cli/support.js";

const FIXTURES = join(import.meta.dirname, "fixtures");
const SOURCES = ["sim", "scenarios", "agents", "server", "trainer"];
const EPISODE = "run/replays/transport-small-v1-val-00000";
const TRAIN = "train transport-small --method recipe.yaml --iterations 2 --workers 1 --out training";

const textsUnder = (folder: string, name: RegExp): string[] =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && name.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));

function copyOf(release: string): string {
  const folder = folderWith();
  cpSync(join(FIXTURES, release), folder, { recursive: true });
  return folder;
}

/** For each file: what is read from it, given its path and its release's folder, and what that must hold. */
const SAMPLES: Record<string, [(path: string, folder: string) => unknown, unknown]> = {
  [`${EPISODE}.json`]: [(path) => readReplay(path), { result: { hash: "98b43fbeeb63d482", ticks: 600 } }],
  [`${EPISODE}.analysis`]: [
    (path, folder) => readAnalysis(path, readReplay(join(folder, `${EPISODE}.json`))),
    { diagnoses: { analyst: "rules" } },
  ],
  "run/manifest.json": [(_, folder) => readRun(join(folder, "run")), { episodes: [{ progress: 0.75 }] }],
  "scenario.json": [(path) => readScenarioFile(path, "start").scenario, { format: "cohabit-scenario" }],
  "task.yaml": [(path) => readScenarioFile(path, "goal").scenario, { house: { rooms: { length: 3 } } }],
  "harness.yaml": [(path) => findHarness(path), { name: "sample", hooks: [{ action: "hide" }] }],
  "laws.yaml": [readLaws, [{ avoid: { skill: "Explore", partnerSearched: true } }]],
  "team.yaml": [readTeamFile, { length: 2 }],
  "pool.json": [readPool, { siblings: { length: 1 } }],
  "recipe.yaml": [(path) => findRecipe(path, {}), { hidden: 4, advantage: "gae" }],
  "study.yaml": [readStudy, { rows: [{ name: "sample" }] }],
  "probes.json": [(path) => parseProbes(parseFile(path).data), { episodes: [{ probes: { length: 1 } }] }],
  "preferences.jsonl": [readMarks, [{ better: "b" }]],
  "refinement/refinement.json": [(path) => parseRefinement(parseFile(path).data), { iterations: { length: 1 } }],
  "training/training.json": [(_, folder) => readTrainingManifest(join(folder, "training")), { recipe: { hidden: 4 } }],
};

beforeAll(init);

it("there is a sample of the present version of every format in the source", () => {
  const samples = textsUnder(FIXTURES, /./).join();
  const declared = SOURCES.flatMap((folder) => textsUnder(folder, /\.ts$/)).flatMap((text) => [
    ...text.matchAll(/const (\w*)FORMAT = "(cohabit-\w+)";\n(?:export )?const \1VERSION = (\d+)/g),
  ]);
  expect(declared.length).toBeGreaterThanOrEqual(17);
  const lacking = declared.filter(
    ([, , name, version]) => !new RegExp(`${name}\\W+version\\W+${version}\\b`).test(samples),
  );
  expect(lacking.map(([, , name]) => name)).toEqual([]);
});

describe.each(readdirSync(FIXTURES))("what %s stored", (release) => {
  const folder = join(FIXTURES, release);

  it.each(Object.keys(SAMPLES))("opens, and is refused if it claims a later version: %s", (file) => {
    const [read, expected] = SAMPLES[file];
    expect(read(join(folder, file), folder)).toMatchObject(expected);
    const copy = copyOf(release);
    writeFileSync(join(copy, file), readFileSync(join(folder, file), "utf8").replace(/(version"?: ?)1\b/, "$199"));
    expect(() => read(join(copy, file), copy)).toThrow(/99/);
  });

  it("has a replay that can be watched and verified", () => {
    const replay = readReplay(join(folder, `${EPISODE}.json`));
    const playback = new Playback(replay);
    expect(playback.agentAt(1, 300).position).not.toEqual(playback.agentAt(1, 0).position);
    expect(verifyReplay(replay)).toBeFalsy();
  });

  it("has a model that keeps its weights, and plays beside the harness and the laws", async () => {
    const { policyVersion } = readMetrics(join(folder, "training")).at(-1)!;
    expect(versionOf(readNetwork(join(folder, "training/policy.onnx")))).toBe(policyVersion);
    expect((await json(copyOf(release), "run task.yaml --team team.yaml")).episodes[0].decisions).toBeGreaterThan(0);
  });

  it("has a checkpoint from which training goes on, unless it claims a later version", async () => {
    const [cwd, later] = [copyOf(release), copyOf(release)];
    await json(cwd, TRAIN);
    const metrics = readMetrics(join(cwd, "training"));
    expect(metrics.slice(0, -1)).toEqual(readMetrics(join(folder, "training")));
    expect(metrics.at(-1)).toMatchObject({ iteration: 2, episodes: 4 });
    const checkpoint = join(later, "training/checkpoint.json");
    writeFileSync(checkpoint, readFileSync(checkpoint, "utf8").replace('"version":1', '"version":99'));
    await expectRefusal(cohabit(later, TRAIN), /99/);
  });
});
