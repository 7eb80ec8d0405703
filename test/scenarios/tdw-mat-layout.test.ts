import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { importTdwMat } from "../../scenarios/tdw-mat/import.js";
import { folderWith } from "./tdw-mat-fixture.js";

const NOT_READ = /older nips_dataset layout, which is not read.*dataset_train and dataset_test/;

function folderHolding(path: string, content = ""): string {
  const folder = folderWith();
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
  return folder;
}

describe("CoELA's older layout", () => {
  it.each([
    ["CoELA/tdw_mat/dataset/nips_dataset", ""],
    ["CoELA/tdw_mat/dataset/nips_dataset", "CoELA"],
    ["CoELA/tdw_mat/dataset/nips_dataset", "CoELA/tdw_mat"],
    ["CoELA/tdw_mat/dataset/nips_dataset", "CoELA/tdw_mat/dataset"],
    ["CoELA/tdw_mat/dataset/nips_dataset", "CoELA/tdw_mat/dataset/nips_dataset/"],
    ["Co-LLM-Agents/envs/tdw_mat/dataset/nips_dataset", ""],
  ])("is named as the cause when it is at %s and --from is ./%s", async (path, from) => {
    const folder = folderHolding(`${path}/test_env.json`);
    await expect(importTdwMat({ from: join(folder, from), split: "test" })).rejects.toThrow(NOT_READ);
  });

  it.each([1, "1"])("is known by a layout of %j when its folder has been renamed", async (layout) => {
    const episodes = JSON.stringify([{ scene: "1a", layout, task: "food" }]);
    const from = folderHolding("CoELA/tdw_mat/dataset/dataset_train/test_env.json", episodes);
    await expect(importTdwMat({ from, split: "train" })).rejects.toThrow(NOT_READ);
  });

  it("is not blamed when the current layout is beside it", async () => {
    const folder = folderHolding("CoELA/tdw_mat/dataset/dataset_train/test_env.json");
    mkdirSync(join(folder, "CoELA/tdw_mat/dataset/nips_dataset"));
    await expect(importTdwMat({ from: join(folder, "CoELA"), split: "train" })).rejects.toThrow(/is missing/);
  });
});
