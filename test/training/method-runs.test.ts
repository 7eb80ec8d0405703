import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { readAnalysis } from "../../server/analysis-file.js";
import { readReplay } from "../../server/files.js";
import { readNetwork } from "../../server/network/model-file.js";
import { readLaws } from "../../server/team/harness.js";
import { readMetrics } from "../../server/training-folder.js";
import { planTraining } from "../../trainer/training/plan.js";
import { train } from "../../trainer/training/train.js";
import { folderWith, json } from "../cli/support.js";

const home = folderWith();
const SMALL = {
  episodes: 16,
  group: 4,
  valEpisodes: 1,
  valReplays: 1,
  validateEvery: 2,
  hidden: 16,
  reward: "outcome",
  talk: 0,
  entropy: 0,
};
const start = join(home, "start", "policy.onnx");

/** In this process, so that the houses are built once. */
async function trained(name: string, recipe: object, iterations = 2, init: string | undefined = start) {
  const method = join(folderWith({ "recipe.json": JSON.stringify({ ...SMALL, ...recipe }) }), "recipe.json");
  const out = join(home, name);
  await train(await planTraining({ scenarios: ["transport-small"], out, method, init: init || undefined }), {
    iterations,
    workers: 1,
  });
  return { out, rows: readMetrics(out), network: readNetwork(join(out, "policy.onnx")) };
}

function analysisIn(out: string) {
  const file = join(out, "checkpoints", "000002", "training-1");
  return readAnalysis(`${file}.analysis`, readReplay(`${file}.json`));
}

// A policy that sometimes succeeds.
beforeAll(() => trained("start", { extends: "imitate", group: 1, learningRate: 0.01, validateEvery: 100 }, 6, ""));

describe("with an outcome that random weights never reach", () => {
  it("GRPO learns nothing, and DARS does", async () => {
    const [grpo, dars] = [
      await trained("idle", { extends: "grpo" }, 2, ""),
      await trained("dars", { extends: "dars" }, 2, ""),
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

describe("from a policy that sometimes succeeds", () => {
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
    const { rows, out } = await trained("rescue", { extends: "harness-s", rescue: { tasks: 4 } }, 1);
    expect(rows[0].setupEpisodes).toBeGreaterThan(8);
    expect(rows[1].failedGroups).toBeGreaterThan(0);
    expect(rows[1].episodes).toBe(16 * (1 + rows[1].failedGroups));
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
    expect(readLaws(join(out, "laws.yaml"))).toBeInstanceOf(Array);
    const cwd = folderWith({ "quiet.yaml": "laws: [{ text: Say nothing., avoid: { skill: Talk } }]" });
    const messages = async (policy: string, more = "") => {
      const { episodes } = await json(
        cwd,
        `run transport-small --episodes 8 --team onnx:${policy},onnx:${policy} ${more}`,
      );
      return episodes.reduce((sum, episode) => sum + episode.messages, 0);
    };
    const policy = join(out, "policy.onnx");
    expect(await messages(policy, "--laws quiet.yaml")).toBeLessThan(0.7 * (await messages(policy)));
  });

  it("measures blame at chance for GRPO, whose steps all have one advantage", async () => {
    const { rows } = await trained("blame", { extends: "grpo", blameTasks: 10 }, 0);
    expect(rows[0].blameTrials).toBeGreaterThan(0);
    expect(rows[0].blameMrr).toBe(rows[0].blameChance);
  });
});
