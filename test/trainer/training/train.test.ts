import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { readMetrics } from "../../../server/formats/training-folder.js";
import { readNetwork } from "../../../server/network/model-file.js";
import { versionOf } from "../../../server/network/network.js";
import { planTraining } from "../../../trainer/training/plan.js";
import { train } from "../../../trainer/training/train.js";
import { cohabit, expectRefusal, flat, folderWith, json, outcomeOf, readJson, start } from "../../cli/support.js";

/** Two rooms, so that an episode is quick. */
const QUICK = "episodes: 8\nvalEpisodes: 4\nvalidateEvery: 4\nvalReplays: 1\nhidden: 16\n";

const setUp = (recipe = QUICK, files = {}): string =>
  folderWith({ "flat.yaml": flat(), "recipe.yaml": recipe, ...files });
const TRAIN = "train flat.yaml --method recipe.yaml";
const weightsIn = (cwd: string, out: string): string => versionOf(readNetwork(join(cwd, out, "policy.onnx")));
const untimed = (cwd: string, out: string): object[] =>
  readMetrics(join(cwd, out)).map((row) => Object.entries(row).filter(([key]) => !/seconds/i.test(key)));

describe("each method", () => {
  it.each(["mappo", "grpo", "gspo", "gigpo", "imitate"])(
    "%s learns to carry the apple, from random weights",
    async (method) => {
      const cwd = setUp(
        `{ extends: ${method}, episodes: 16, valEpisodes: 32, validateEvery: 100, hidden: 32, learningRate: 0.005 }`,
      );
      const { policy } = await json(cwd, `${TRAIN} --iterations 12 --workers 1 --out out`);
      const rows = readMetrics(join(cwd, "out"));
      expect(rows.map(({ iteration }) => iteration)).toEqual([...Array(13).keys()]);
      expect(rows[0].valSuccess).toBeLessThan(0.5);
      expect(rows[12].valSuccess).toBeGreaterThan(0.8);
      expect(rows[12].offPolicyEpisodes).toBe(method === "imitate" ? 16 : 0);
      if (method !== "mappo") return;
      const { episodes } = await json(cwd, `run flat.yaml --repeats 32 --team onnx:${policy},onnx:${policy}`);
      expect(episodes.reduce((sum, { ticks }) => sum + ticks, 0) / 32).toBeCloseTo(rows[12].valTicks, 2);
      // Three of validation, and three of training with their credit.
      expect(await json(cwd, "verify out/checkpoints/000012")).toMatchObject({ ok: true, replays: 6 });
    },
  );
});

describe("resuming", () => {
  it("reaches the same weights and metrics after kills at any moment, on any number of threads", {
    timeout: 400_000,
  }, async () => {
    const cwd = setUp();
    await json(cwd, `${TRAIN} --iterations 12 --workers 1 --out whole`);
    const moments = ["training.json", "checkpoints/000004", "checkpoints/000008/flat.json"];
    for (const [index, moment] of moments.entries()) {
      const child = start(cwd, `${TRAIN} --iterations 12 --workers ${1 + (index % 2)} --out killed`);
      const ended = outcomeOf(child);
      await vi
        .waitUntil(() => existsSync(join(cwd, "killed", moment)), { timeout: 100_000, interval: 2 })
        .finally(() => child.kill("SIGKILL"));
      await ended;
    }
    await json(cwd, `${TRAIN} --iterations 12 --workers 2 --out killed`);
    expect(weightsIn(cwd, "killed")).toBe(weightsIn(cwd, "whole"));
    expect(untimed(cwd, "killed")).toEqual(untimed(cwd, "whole"));
    expect(readJson(cwd, "killed/checkpoint.json").arrays).toEqual(readJson(cwd, "whole/checkpoint.json").arrays);
  });

  it("drops what was written after the checkpoint, and stops tidily on Ctrl-C", async () => {
    const cwd = setUp();
    await json(cwd, `${TRAIN} --iterations 2 --workers 1 --out out`);
    const [early, weights] = [readFileSync(join(cwd, "out/checkpoint.json")), weightsIn(cwd, "out")];
    const child = start(cwd, `${TRAIN} --minutes 10 --workers 2 --out out`);
    const stopped = outcomeOf(child);
    await vi
      .waitUntil(
        () => (child.exitCode ?? child.signalCode) !== null || existsSync(join(cwd, "out/checkpoints/000004")),
        { timeout: 100_000 },
      )
      .finally(() => child.kill("SIGINT"));
    expect(await stopped).toMatchObject({
      code: 130,
      stdout: "",
      stderr: expect.stringContaining("Run the same command again"),
    });
    expect(readMetrics(join(cwd, "out")).at(-1).policyVersion).toBe(weightsIn(cwd, "out"));

    writeFileSync(join(cwd, "out/checkpoint.json"), early);
    writeFileSync(join(cwd, "out/metrics.jsonl"), '{"iteration": 9', { flag: "a" });
    expect(await json(cwd, `${TRAIN} --iterations 2 --workers 1 --out out`)).toMatchObject({
      metrics: { iteration: 2 },
    });
    expect([weightsIn(cwd, "out"), readdirSync(join(cwd, "out/checkpoints"))]).toEqual([weights, ["000000", "000002"]]);
  });

  it("refuses other terms and a damaged checkpoint, and loses nothing", async () => {
    const cwd = setUp();
    const again = (more = "") => cohabit(cwd, `${TRAIN} --iterations 1 --workers 1 --out out ${more}`);
    expect((await again()).code).toBe(0);
    const before = [weightsIn(cwd, "out"), untimed(cwd, "out")];
    await expectRefusal(
      again("--seed 1 --reward gated"),
      /different training: see recipe\.reward, seed in its training\.json/,
    );
    const path = join(cwd, "out/checkpoint.json");
    writeFileSync(path, readFileSync(path, "utf8").replace('"iteration":1', '"iteration":0'));
    await expectRefusal(again(), /checkpoint is damaged/);
    expect([weightsIn(cwd, "out"), untimed(cwd, "out")]).toEqual(before);
  });

  it("writes nothing more once another run has gone on in its folder", async () => {
    const cwd = setUp();
    const out = join(cwd, "out");
    const plan = await planTraining({ scenarios: [join(cwd, "flat.yaml")], method: join(cwd, "recipe.yaml"), out });
    const onIteration = () => writeFileSync(join(out, ".lock-holder"), JSON.stringify({ id: crypto.randomUUID() }));
    await expect(train(plan, { iterations: 2, workers: 1, onIteration })).rejects.toThrow(/Another command has taken/);
    expect(readJson(out, "checkpoint.json").totals.iteration).toBe(0);
  });

  it("stops at a NaN with the last good checkpoint whole", async () => {
    const cwd = setUp(`${QUICK}learningRate: 1e30`);
    const { code, stderr } = await cohabit(cwd, `${TRAIN} --iterations 5 --workers 1 --out out`);
    expect([code, stderr]).toEqual([1, expect.stringContaining("Iteration 1 gave numbers that are not finite")]);
    const { metrics } = await json(cwd, `${TRAIN} --iterations 0 --workers 1 --out out`);
    expect([metrics.iteration, metrics.policyVersion]).toEqual([0, weightsIn(cwd, "out")]);
  });
});

describe("saved episodes", () => {
  it("are imitated alone, or beside the learner's own, and count as on-policy only if its weights played them", async () => {
    const cwd = setUp();
    await json(cwd, "run flat.yaml --repeats 8 --out shown");
    await json(cwd, "train flat.yaml --method imitate --from shown --iterations 4 --workers 1 --out copy");
    const rows = readMetrics(join(cwd, "copy"));
    expect(rows[4]).toMatchObject({ episodes: 32, offPolicyEpisodes: 8 });
    expect(rows[4].imitationLoss).toBeLessThan(rows[1].imitationLoss / 2);

    await json(cwd, "run flat.yaml --team onnx:copy/policy.onnx --repeats 3 --out own");
    await json(cwd, `${TRAIN} --init copy/policy.onnx --from own --iterations 2 --workers 1 --out more`);
    const [begun, first, second] = readMetrics(join(cwd, "more"));
    expect(begun.policyVersion).toBe(weightsIn(cwd, "copy"));
    expect([first.episodes, first.offPolicyEpisodes, first.imitationLoss]).toEqual([11, 0, undefined]);
    expect([second.offPolicyEpisodes, second.imitationLoss]).toEqual([3, expect.any(Number)]);
  });

  it("are refused if none can be learned from", async () => {
    const cwd = setUp("{ extends: imitate, onlySuccessful: true, savedEpisodes: 2, valEpisodes: 1 }");
    await json(cwd, "run flat.yaml --team idle --repeats 3 --out idle");
    await expectRefusal(
      cohabit(cwd, `${TRAIN} --from idle --iterations 5 --workers 1 --out out`),
      /No decision in idle/,
    );
  });

  it("are refused if they are of a test split", async () => {
    const cwd = setUp(QUICK, { "held.yaml": flat("flats-test-001") });
    await json(cwd, "run held.yaml --out held");
    await expectRefusal(
      cohabit(cwd, `${TRAIN} --from held --iterations 1 --workers 1 --out out`),
      /test split, which is never trained on/,
    );
    await expectRefusal(cohabit(cwd, "train held.yaml --out other"), /test split, which is never trained on/);
  });
});

describe("a plugin's stages", () => {
  const plugin = (pay: string, weigh: string): string => `export default (cohabit) => {
    cohabit.addReward({ name: "laziness", pay: ({ steps, result }) => ${pay} });
    cohabit.addAdvantage({ name: "plain", weigh: (group) => ${weigh} });
  };`;
  const PAY = '[{ tick: result.ticks, value: steps[0].command === "Done[]" ? 1 : 0 }]';
  const WEIGH = "group.map(({ rewards }) => rewards)";
  const recipe = `${QUICK}reward: laziness\nadvantage: plain\nlearningRate: 0.02`;
  const line = `${TRAIN} --plugin own.mjs --iterations 12 --workers 1 --out out`;

  it("decide what is learned", async () => {
    const cwd = setUp(recipe, { "own.mjs": plugin(PAY, WEIGH) });
    const { metrics } = await json(cwd, line);
    expect(readMetrics(join(cwd, "out"))[0].valTicks).toBeGreaterThan(100);
    expect([metrics.reward, metrics.valTicks]).toEqual([1, 1]);
  });

  it.each([
    ["[{ tick: 1, value: NaN }]", WEIGH, /own\.mjs: The reward laziness failed: pay\(\)\[0\]\.value/],
    [PAY, "[[1]]", /own\.mjs: The advantage plain failed: It must return a list for each trajectory/],
  ])("are refused when they return %s and %s", (pay, weigh, message) =>
    expectRefusal(cohabit(setUp(recipe, { "own.mjs": plugin(pay, weigh) }), line), message),
  );
});

describe("a bad request", () => {
  it.each([
    ["--method mapo", "", /no method or file named "mapo"\. Did you mean "mappo"\?/],
    ["--method recipe.yaml", "hidden: 8\nlearningrate: 0.1", /recipe\.yaml:2: learningrate: .*learningRate/],
    ["--method recipe.yaml", "extends: grpo\ngroup: 1", /recipe\.yaml:2: group: .* 2 or more/],
    ["--reward speed", "", /reward: There is none named "speed"/],
    ["--teacher scripted", "", /only imitation allows/],
    ["--partners self,remote", "", /give that folder to --from/],
    ["--minutes 1 --iterations 2", "", /cannot be used with/],
    ["--init flat.yaml", "", /flat\.yaml: This is not an ONNX model/],
  ])("is refused before anything is written: %s %s", async (flags, recipe, message) => {
    const cwd = setUp(recipe);
    await expectRefusal(cohabit(cwd, `train flat.yaml --out out ${flags}`), message);
    expect(existsSync(join(cwd, "out"))).toBe(false);
  });
});
