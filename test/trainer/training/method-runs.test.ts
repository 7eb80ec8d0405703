import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { readReplay } from "../../../server/disk/files.js";
import { readAnalysis } from "../../../server/formats/analysis-file.js";
import { readMetrics } from "../../../server/formats/training-folder.js";
import { readNetwork } from "../../../server/network/model-file.js";
import { readLaws } from "../../../server/team/harness.js";
import { planTraining } from "../../../trainer/training/plan.js";
import { train } from "../../../trainer/training/train.js";
import { flat, folderWith, json, readJson } from "../../cli/support.js";

/** In these two rooms, random weights sometimes succeed. */
const flats = folderWith(
  Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((number) => [`flat-${number}.yaml`, flat(`flat-${number}`).replace("900", "450")]),
  ),
);
const home = folderWith();
const SMALL = {
  episodes: 48,
  group: 4,
  valEpisodes: 1,
  valReplays: 1,
  validateEvery: 2,
  hidden: 16,
  reward: "outcome",
  talk: 0,
  entropy: 0,
};

async function trained(name: string, recipe: object, iterations = 2, scenario = flats) {
  const method = join(folderWith({ "recipe.json": JSON.stringify({ ...SMALL, ...recipe }) }), "recipe.json");
  const out = join(home, name);
  await train(await planTraining({ scenarios: [scenario], out, method }), { iterations, workers: 1 });
  return { out, rows: readMetrics(out), network: readNetwork(join(out, "policy.onnx")) };
}

function analysisIn(out: string) {
  const file = join(out, "checkpoints", "000002", "training-1");
  return readAnalysis(`${file}.analysis`, readReplay(`${file}.json`));
}

describe("with an outcome that random weights never reach", () => {
  it("GRPO learns nothing, and DARS does", async () => {
    const [grpo, dars] = [
      await trained("idle", { extends: "grpo", episodes: 8 }, 2, "transport-small"),
      await trained("dars", { extends: "dars", episodes: 8 }, 2, "transport-small"),
    ];
    expect(grpo.rows.map(({ policyVersion }) => policyVersion)).toEqual(Array(3).fill(dars.rows[0].policyVersion));
    expect(grpo.rows[1]).toMatchObject({ sameOutcomeGroups: 1, signalCoverage: 0 });
    expect(dars.rows[1]).toMatchObject({ sameOutcomeGroups: 1, signalCoverage: 1 });
    expect(dars.rows[2].policyVersion).not.toBe(dars.rows[0].policyVersion);
    const { graph, credit } = analysisIn(dars.out);
    expect(graph.nodes).toHaveLength(13);
    expect(credit.steps.some(({ advantage }) => advantage !== 0)).toBe(true);
  });
});

describe("from a policy that sometimes succeeds", { timeout: 400_000 }, () => {
  let grpo: Awaited<ReturnType<typeof trained>>;
  beforeAll(async () => {
    grpo = await trained("grpo", { extends: "grpo" });
  });

  it("FAULT finds a signal in groups with one outcome, and resumes with its prices", async () => {
    const fault = await trained("fault", { extends: "fault" });
    expect(fault.rows[1].sameOutcomeGroups).toBe(grpo.rows[1].sameOutcomeGroups);
    expect(fault.rows[1].signalCoverage).toBeGreaterThan(grpo.rows[1].signalCoverage);
    expect(analysisIn(fault.out).diagnoses.analyst).toBe("rules");
    await trained("halves", { extends: "fault" }, 1);
    expect((await trained("halves", { extends: "fault" })).network).toEqual(fault.network);
  });

  it("SHARPO learns to read a reference, and combines with the others", async () => {
    const { network, rows } = await trained("all", { extends: "dars", fault: true, sharpo: { mix: 0.1 } });
    const column = network.features.indexOf("reference.took");
    expect(network.weights.subarray(column * 16, (column + 1) * 16).some((weight) => weight !== 0)).toBe(true);
    expect(rows[1]).toMatchObject({
      success: grpo.rows[1].success,
      diagnoses: expect.any(Number),
      imitationLoss: expect.any(Number),
    });
  });

  it("Harness-S plays failed groups again under siblings, and counts those episodes", async () => {
    const { rows, out } = await trained("rescue", { extends: "harness-s", rescue: { tasks: 6 } }, 1);
    expect(rows[0].setupEpisodes).toBeGreaterThan(8);
    expect(rows[1].failedGroups).toBeGreaterThan(0);
    expect(rows[1].episodes).toBeCloseTo(48 * (1 + rows[1].failedGroups), 2);
    const control = await trained("resample", { extends: "harness-s", rescue: { source: "resample" } }, 1);
    expect(control.rows[1]).toMatchObject({ episodes: rows[1].episodes });
    expect(control.rows[1].policyVersion).not.toBe(rows[1].policyVersion);
    expect(readdirSync(out)).toContain("pool.json");
  });

  it("LLawCo writes its laws, and trains a network that then follows a law it never saw", async () => {
    const { out } = await trained(
      "llawco",
      { extends: "llawco", learningRate: 0.01, llawco: { episodes: 16 }, validateEvery: 100 },
      10,
    );
    expect(readLaws(join(out, "laws.yaml"))).toEqual(readJson(out, "checkpoint.json").memory.laws);
    const cwd = folderWith({
      "flat.yaml": flat(),
      "law.yaml": "laws: [{ text: Never wander., avoid: { skill: Wander } }]",
    });
    const chanceOfWandering = async (policy: string, ...more: string[]): Promise<number> => {
      const { episodes } = await json(cwd, "run flat.yaml --team", `onnx:${policy}`, ...more);
      const { decisions, optionTexts } = readReplay(episodes[0].replay);
      return decisions[0].probabilities[decisions[0].options.indexOf(optionTexts.indexOf("Wander[]"))];
    };
    const [before, after] = [join(out, "checkpoints", "000000", "policy.onnx"), join(out, "policy.onnx")];
    expect(await chanceOfWandering(before, "--laws", "law.yaml")).toBe(await chanceOfWandering(before));
    expect(await chanceOfWandering(after, "--laws", "law.yaml")).toBeLessThan(0.5 * (await chanceOfWandering(after)));
  });

  it("measures blame at chance for GRPO, whose steps all have one advantage", async () => {
    const { rows } = await trained("blame", { extends: "grpo", blameTasks: 30 }, 0);
    expect(rows[0].blameTrials).toBeGreaterThan(0);
    expect(rows[0].blameMrr).toBe(rows[0].blameChance);
  });
});
