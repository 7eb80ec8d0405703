import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { applyPlugin } from "../../../scenarios/plugin/index.js";
import { customMethods } from "../../../scenarios/plugin/methods.js";
import { readLaws } from "../../../server/team/harness.js";
import { allMethods } from "../../../trainer/methods/index.js";
import { planTraining } from "../../../trainer/training/plan.js";
import { findRecipe } from "../../../trainer/training/recipe.js";
import { train } from "../../../trainer/training/train.js";
import { flat, folderWith, json, readJson } from "../../cli/support.js";
import { describeWithRedis, startRedis, startWorker } from "../../server/queue/support.js";

const TINY = { episodes: 4, group: 2, mostSteps: 12, valEpisodes: 1, valReplays: 0, hidden: 4 };
const NOVELTY = resolve("docs/novelty.mjs");
const task = join(folderWith({ "flat.yaml": flat().replace("900", "150") }), "flat.yaml");
const recipeFile = (recipe) => join(folderWith({ "own.json": JSON.stringify({ ...TINY, ...recipe }) }), "own.json");

async function trained(recipe, { iterations = 2, out = join(folderWith(), "out"), plugin = [] } = {}) {
  const plan = await planTraining({ scenarios: [task], out, method: recipeFile(recipe), plugin, resume: true });
  const rows = await train(plan, { iterations, workers: 1 });
  return { out, rows, last: rows.at(-1) };
}

let added = 0;
async function trainedWith(method, recipe = {}) {
  const name = `own-${added++}`;
  await applyPlugin(({ addMethod }) => addMethod({ name, ...method }), "own.mjs");
  return trained({ extends: name, ...recipe }, { iterations: 1 }).finally(() => customMethods.delete(name));
}

it("no source outside trainer/methods branches on a method", () => {
  const names = allMethods().flatMap(({ name, key, estimator }) => [name, key ?? [], estimator?.name ?? []].flat());
  const keys = `(${allMethods()
    .flatMap(({ key }) => key ?? [])
    .join("|")})\\b`;
  const forms = [
    `"(${names.filter((name) => name !== "group").join("|")})"`,
    'advantage [!=]== "group"',
    `recipe\\??\\.${keys}`,
    `recipe: \\{[^}]*\\b${keys}`,
    `\\b${keys}[^{};]*\\}( = [\\w.]*recipe|: Recipe)`,
  ];
  const branch = new RegExp(forms.join("|"));
  const sources = readdirSync("trainer", { recursive: true })
    .map((file) => join("trainer", file))
    .filter((file) => file.endsWith(".ts") && !file.startsWith(join("trainer", "methods")));
  expect([...sources, "cli/commands/train.ts"].filter((file) => branch.test(readFileSync(file, "utf8")))).toEqual([]);
  for (const line of ["if (recipe.dars)", "const { sharpo } = recipe", 'advantage === "gae"'])
    expect(line).toMatch(branch);
});

describe("the manual's method", () => {
  it("changes what is learned, and gives the same weights when resumed in worker threads", async () => {
    const plugin = [NOVELTY];
    const whole = await trained({ extends: "novelty" }, { plugin });
    const control = await trained({ extends: "novelty", novelty: { bonus: 0 } }, { plugin });
    expect(whole.last.policyVersion).not.toBe(control.last.policyVersion);
    expect(whole.last["novelty.states"]).toBeGreaterThan(1);

    const { out } = await trained({ extends: "novelty" }, { plugin, iterations: 1 });
    const flags = ["--plugin", NOVELTY, "--method", recipeFile({ extends: "novelty" }), "--out", out];
    const { metrics } = await json(out, "train --resume --iterations 2 --workers 2", task, ...flags);
    expect(metrics.policyVersion).toBe(whole.last.policyVersion);
    expect(readJson(out, "checkpoint.json").memory).toEqual(readJson(whole.out, "checkpoint.json").memory);
  });

  it.each([
    [{ novelty: { bonus: -1 } }, /novelty: Give a bonus of 0 or more/],
    [{ novelty: { bonus: "big" } }, /novelty\.bonus/],
    [{ novelty: { bonsu: 1 } }, /bonsu/],
    [{ extends: "imitate", novelty: true }, /imitation has none/],
  ])("refuses the recipe %j", (recipe, message) =>
    expect(trained(recipe, { plugin: [NOVELTY] })).rejects.toThrow(message),
  );
});

describeWithRedis("the manual's method on a queue", () => {
  it("gives the same weights as in one thread", async () => {
    const { url } = await startRedis();
    await startWorker(url, "--plugin novelty.mjs", { "novelty.mjs": readFileSync(NOVELTY, "utf8") });
    const flags = ["--plugin", NOVELTY, "--method", recipeFile({ extends: "novelty" }), "--queue", url];
    const { metrics } = await json(folderWith(), "train --iterations 2 --out out", task, ...flags);
    const { last } = await trained({ extends: "novelty" }, { plugin: [NOVELTY] });
    expect(metrics.policyVersion).toBe(last.policyVersion);
  });
});

describe("a plugin's hooks", () => {
  it("run in order, and decide what is played, weighed and imitated", async () => {
    const calls = [];
    const noting = (name, hook) => (first, second, third) => {
      calls.push(name);
      return hook?.(first, second, third);
    };
    const { last } = await trainedWith({
      prepare: noting("prepare"),
      collect: noting("collect", async (jobs, play) => {
        await play(jobs);
        return play(jobs.map(({ group, repeat }) => ({ group, repeat: repeat + 2 })));
      }),
      reward: noting("reward", (batch) => batch.map(() => [{ tick: 1, value: 100 }])),
      advantage: noting("advantage", (batch) => batch.map(({ steps }) => steps.map(() => 1))),
      examples: noting("examples", (_, onPolicy) => onPolicy.slice(0, 1)),
      afterUpdate: noting("afterUpdate"),
    });
    expect(calls).toEqual(["prepare", "collect", "reward", "advantage", "examples", "afterUpdate"]);
    expect(last).toMatchObject({ episodes: 8, signalCoverage: 1, imitationLoss: expect.any(Number) });
    expect(last.reward).toBeGreaterThanOrEqual(100);
  });

  it.each([
    [{ reward: () => [] }, /own\.mjs: The reward hook of own-\d+ failed: .*payments for each trajectory/],
    [{ advantage: (batch) => batch.map(() => []) }, /advantage hook .* a number for each step/],
    [{ examples: () => [{}] }, /examples hook .* the very objects/],
    [{ collect: (_, play) => play([{ group: "none", repeat: 0 }]) }, /collect hook .*group/],
    [{ prepare: ({ state }) => Object.assign(state, { seen: new Map() }) }, /prepare hook .*state\.seen/],
    [{ afterUpdate: ({ metrics }) => Object.assign(metrics, { loss: Number.NaN }) }, /metrics\.loss/],
    [{ extends: "ppo" }, /extends "ppo"\. Choose from: imitate/],
  ])("are refused by name when they go wrong: %#", (method, message) =>
    expect(trainedWith(method)).rejects.toThrow(message),
  );

  it.each(["grpo", "rescue", "episodes"])("cannot take the name %s", async (name) => {
    await applyPlugin(({ addMethod }) => addMethod({ name }), "own.mjs");
    expect(() => findRecipe("mappo", {})).toThrow(/own\.mjs: There is already a method or recipe key/);
    customMethods.delete(name);
  });
});

describe("a training that an earlier release began", () => {
  it.each(["fault", "harness-s", "llawco"])("goes on with the state that %s saved", async (name) => {
    const home = folderWith();
    cpSync(join(import.meta.dirname, "fixtures"), home, { recursive: true });
    const out = join(home, name);
    const before = readJson(out, "checkpoint.json").memory;
    const plan = await planTraining({ scenarios: [join(home, "flats")], out, method: `${out}.json` });
    const rows = await train(plan, { iterations: 2, workers: 1 });
    expect(rows[2].policyVersion).not.toBe(rows[1].policyVersion);
    const after = readJson(out, "checkpoint.json").memory;
    if (name === "fault") expect(after.pairs.slice(0, before.pairs.length)).toEqual(before.pairs);
    else expect(after).toEqual(before);
    if (name === "harness-s") expect(readJson(out, "pool.json")).toEqual(before.pool);
    if (name === "llawco") expect(readLaws(join(out, "laws.yaml"))).toEqual(before.laws);
  });
});
