import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { featureNames } from "../../../agents/features/encoder.js";
import { parsePool } from "../../../agents/harness/pool.js";
import { encodeNetwork } from "../../../server/network/model-file.js";
import { randomNetwork } from "../../../server/network/network.js";
import { Random } from "../../../sim/random.js";
import { identityOf } from "../../../trainer/harnesses/edit.js";
import { type Evolution, evolvePool, widestCover } from "../../../trainer/harnesses/evolve.js";
import { openSearchSetup, type SearchSetup } from "../../../trainer/harnesses/search-setup.js";
import { splitTasks } from "../../../trainer/harnesses/splits.js";
import { folderWith } from "../../cli/support.js";
import { citesIn, flats, modelOf, quitters } from "./support.js";

let setup: SearchSetup;

beforeAll(async () => {
  const network = randomNetwork(featureNames(), 4, Random.of("even"));
  network.weights.fill(0);
  const folder = folderWith({ ...flats(12), "even.onnx": encodeNetwork(network) });
  setup = await openSearchSetup({
    scenario: join(folder, "tasks"),
    team: [`onnx:${join(folder, "even.onnx")}`],
    out: folder,
  });
});

function evolve(terms: Partial<Evolution>) {
  const [trainTasks, valTasks] = splitTasks(setup.plan.tasks, [6, 6]);
  return evolvePool({ ...setup, analyst: quitters(), trainTasks, valTasks, seed: 0, ...terms });
}

describe("a pool", () => {
  it("has distinct children that repair the cause with biases, solve more, and are counted", async () => {
    let rollouts = 0;
    const trial: SearchSetup["trial"] = (harness, tasks, how) => {
      rollouts += tasks.length;
      return setup.trial(harness, tasks, how);
    };
    const pool = await evolve({ trial, children: 5 });
    const { siblings, trials } = pool;
    expect(siblings.length).toBeGreaterThanOrEqual(8);
    expect(new Set(siblings.map(({ harness }) => identityOf(harness))).size).toBe(siblings.length);
    expect(siblings[0]).toMatchObject({ round: 1, parent: "base", cause: "stopped_early" });
    expect(siblings[0].harness.hooks).toMatchObject([{ when: { skill: "Done" }, action: "bias", by: -3 }]);
    for (const { harness, tasks } of siblings) {
      expect(harness.hooks.map(({ action }) => action)).not.toContain("hide");
      expect(tasks).toBeGreaterThanOrEqual(2);
    }
    expect(siblings.some(({ parent }) => parent !== "base")).toBe(true);
    const solved = (scores: number[]) => scores.filter((score) => score === 1).length;
    expect(solved(trials.map(({ scores }) => Math.max(...scores)))).toBeGreaterThan(
      solved(trials.map(({ base }) => base)),
    );
    expect(pool.rollouts).toBe(rollouts);
    expect(parsePool(JSON.parse(JSON.stringify(pool)))).toEqual(pool);
  });

  it("hides what was blamed for agents that ignore biases", async () => {
    const { siblings } = await evolve({ rounds: 1, steering: "hide" });
    expect(siblings.map(({ harness }) => harness.hooks)).toMatchObject([[{ when: { skill: "Done" }, action: "hide" }]]);
  });

  it("has no child for a cause that one task alone shows, or that a partner is blamed for", async () => {
    const once = { ...quitters() };
    once.diagnose = async (trace) => ({
      diagnoses:
        trace.replay.scenario.id === "flat0" ? [0, 0].map((step) => ({ class: "idling", step, evidence: "" })) : [],
      dropped: 0,
    });
    const elsewhere: SearchSetup["trial"] = async (...given) =>
      (await setup.trial(...given)).map((each) => ({ ...each, seats: [1] }));
    expect((await evolve({ rounds: 1, analyst: once })).siblings).toEqual([]);
    expect((await evolve({ rounds: 1, trial: elsewhere })).siblings).toEqual([]);
  });

  it("keeps only a model's edits that are valid and borne out", async () => {
    const model = modelOf((prompt) => {
      const cites = citesIn(prompt);
      const edit = (why: string, hook: object, rest = {}) => ({
        why,
        cites,
        addHooks: [{ when: { skill: "Done" }, action: "bias", by: -4, ...hook }],
        ...rest,
      });
      const edits = [
        edit("miscited", { by: -1 }, { cites: cites.map((cite) => ({ ...cite, command: "Wait[]" })) }),
        edit("one task", { by: -2 }, { cites: cites.slice(0, 1) }),
        edit("no such fact", { when: { tired: true } }),
        edit("no such skill", { when: { skill: "Fly" } }),
        edit("hides", { action: "hide", by: undefined }),
        edit("sound", {}),
      ];
      return `Here you are:\n\`\`\`json\n${JSON.stringify({ edits })}\n\`\`\``;
    });
    const { siblings, dropped } = await evolve({ rounds: 1, children: 1, analyst: quitters(model) });
    expect({ repairs: siblings.map(({ repair }) => repair), dropped }).toEqual({ repairs: ["sound"], dropped: 5 });
  });
});

describe("the next parents", () => {
  it("cover the most tasks, not the most each", () => {
    const scores = [
      [1, 1, 1, 0, 0],
      [1, 1, 0.4, 0, 0],
      [0, 0, 0, 1, 0],
      [1, 1, 0, 0, 0],
    ];
    expect(widestCover(scores, 2)).toEqual([0, 2]);
    expect(widestCover(scores, 9)).toEqual([0, 2, 1, 3]);
  });
});
