import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { inspect } from "../../scenarios/authored/feasibility.js";
import { defineTask } from "../../scenarios/index.js";
import { defineScenario, init } from "../../sim/index.js";
import { rebuilt } from "../scenarios/partnr-rebuilt.js";
import { play } from "./household-support.js";

beforeAll(init);

const FRUIT = ["apple_1", "apple_2", "banana_1"];
const inside = (objects, targets, more = {}) => ({
  predicate: "is_inside",
  objects,
  targets,
  number: objects.length,
  ...more,
});
const onBed = (objects) => ({ predicate: "is_on_top", objects, targets: ["bed_1"], number: objects.length });
const terminal = (...propositions) => ({ type: "terminal", propositions });
const inOrder = { type: "order", edges: [[0, 1]] };

const GOALS = {
  "fills a named basket": [[inside(FRUIT, ["basket_1"])], [terminal(0)]],
  "fills either basket": [[inside(FRUIT, ["basket_1", "basket_2"], { same: true })], [terminal(0)]],
  "fills a basket and moves it": [[inside(FRUIT, ["basket_1"]), onBed(["basket_1"])], [terminal(0, 1)]],
  "moves a basket and then fills it": [
    [onBed(["basket_1"]), inside(FRUIT, ["basket_1"])],
    [inOrder, terminal(0, 1)],
  ],
  "moves fruit from one basket to the other": [
    [inside(FRUIT, ["basket_1"]), inside(FRUIT, ["basket_2"])],
    [inOrder, terminal(1)],
  ],
  "fills a basket that starts shut away": [[inside(FRUIT, ["basket_2"])], [terminal(0)]],
};

function scenarioOf(seed, [propositions, constraints]) {
  const { objects, ...task } = defineTask({
    seed,
    house: { seed: seed % 2, rooms: ["kitchen", "bedroom"] },
    objects: [
      { class: "apple", count: 2 },
      "banana",
      { class: "basket", in: "kitchen" },
      { class: "basket", within: "fridge" },
    ],
    goal: [{ all: ["apple", "banana", "basket"], on: "bed" }],
  });
  return defineScenario({
    ...task,
    objects: objects.map((each) => (each.class === "basket" ? { ...each, capacity: 4, receptacle: "within" } : each)),
    goal: { propositions, constraints, endsOnSuccess: false },
  });
}

describe.each(["oracle", "oracle,oracle", "scripted", "scripted,scripted"])("%s", (team) => {
  it.each(Object.keys(GOALS))("%s", async (name) => {
    for (let seed = 0; seed < 2; seed++) {
      const { failures } = await play(scenarioOf(seed, GOALS[name]), team);
      expect(
        failures.map(({ sentence }) => sentence),
        `seed ${seed}`,
      ).toEqual([]);
    }
  });
});

it("an imported PARTNR goal with a basket passes the checks, and the oracle solves it", async () => {
  const file = new URL("../scenarios/partnr-cases/basket.json", import.meta.url);
  const { scenario } = rebuilt(JSON.parse(readFileSync(file, "utf8")).episodes[0]);
  expect(inspect(scenario).map(({ message }) => message)).toEqual([expect.stringContaining("holds at the start")]);
  expect((await play(scenario, "oracle,oracle")).result.success).toBe(true);
});
