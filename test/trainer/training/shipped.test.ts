import { statSync } from "node:fs";
import { expect, it } from "vitest";
import { shippedFile } from "../../../server/network/model-file.js";
import { findRecipe } from "../../../trainer/training/recipe.js";
import { folderWith, json } from "../../cli/support.js";

it("the shipped network is small, and comes with its recipe", () => {
  expect(statSync(shippedFile("trained")).size).toBeLessThan(1_000_000);
  expect(findRecipe(shippedFile("trained").replace(/onnx$/, "yaml"), {})).toMatchObject({
    name: "trained",
    advantage: "gae",
  });
});

// It would fail if a fact came to mean something else.
it.each(["transport-small", "household"])("the shipped team does most of %s, and talks", async (family) => {
  const { episodes } = await json(folderWith(), `run ${family} --team trained,trained --episodes 12`);
  const mean = (measure: string): number =>
    episodes.reduce((sum, episode) => sum + episode[measure], 0) / episodes.length;
  expect(mean("progress")).toBeGreaterThan(0.65);
  expect(mean("messages")).toBeGreaterThan(1);
});
