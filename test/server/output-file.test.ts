import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { saveOutput } from "../../server/disk/output-file.js";
import { cohabit, expectRefusal, flat, folderWith, json } from "../cli/support.js";

const REPLAY = "run/replays/transport-small-v1-val-00000.json";
const cwd = folderWith({ "project/manifest.json": "{}", "run/lost.jsonl": "{}", "flat.yaml": flat() });
cpSync(join(import.meta.dirname, "../formats/fixtures/0.1.0"), cwd, { recursive: true });

it.each([
  "run/manifest.json",
  "run/episodes.jsonl",
  "run/lost.jsonl",
  REPLAY,
  "training/checkpoint.json",
  "training/checkpoints/000001/policy.onnx",
  "refinement/refinement.json",
])("an output never replaces %s, by its name or through a link", (name) => {
  const [file, link] = [join(cwd, name), join(folderWith(), "link")];
  const before = readFileSync(file);
  symlinkSync(file, link);
  for (const path of [file, link]) expect(() => saveOutput(path, "lost")).toThrow(/is part of the .* would be lost/);
  expect(readFileSync(file)).toEqual(before);
});

it.each(["run/page.html", "project/manifest.json"])("an output may replace an earlier one, such as %s", (name) => {
  for (const text of ["first", "second"]) saveOutput(join(cwd, name), text, [cwd]);
  expect(readFileSync(join(cwd, name), "utf8")).toBe("second");
});

it("export refuses to write over the run, or the folder of replays, that it reads", async () => {
  cpSync(join(cwd, REPLAY), join(cwd, "served/one.json"));
  await expectRefusal(cohabit(cwd, "export run --format sft --out run/episodes.jsonl"), /would be lost/);
  await expectRefusal(cohabit(cwd, "export served --format html --out served/one.json"), /would be lost/);
});

it("a harness search refuses to write over a task in the folder that it reads", async () => {
  await json(cwd, "check flat.yaml --out tasks/full.json");
  await expectRefusal(cohabit(cwd, "harness evolve tasks --out tasks/full.json"), /is this command's input/);
});
