import { beforeAll, describe, expect, it } from "vitest";
import { firstChoice, type Pool, parsePool } from "../../../agents/harness/pool.js";
import { taskConditions } from "../../../agents/harness/task-conditions.js";
import { scenarioOf, type Task } from "../../../server/tasks/find.js";
import { init } from "../../../sim/index.js";
import { Random } from "../../../sim/random.js";
import { buildRouter, route } from "../../../trainer/harnesses/router.js";
import { madeUpTrial, modelOf, quitters, tasksOf } from "./support.js";

beforeAll(init);

const NAMES = ["carrier", "keeper", "useless", "spare", "extra"];
const DATA = {
  format: "cohabit-pool",
  version: 1,
  analyst: "rules",
  seed: 0,
  rollouts: 0,
  dropped: 0,
  base: { name: "base" },
  siblings: NAMES.map((name) => ({
    round: 1,
    parent: "base",
    cause: "idling",
    tasks: 2,
    repair: name,
    harness: { name },
  })),
  trials: [],
};
const POOL: Pool = parsePool(DATA);

const [TRANSPORT, HOUSEHOLD] = [tasksOf("transport-small", 3), tasksOf("household", 3)];
const TASKS = [...TRANSPORT.slice(1), ...HOUSEHOLD.slice(1)];

/** The base and `carrier` solve transport, and `keeper` solves housework. */
const specialists = () =>
  madeUpTrial(({ name }, task) => (TRANSPORT.includes(task) ? ["base", "carrier"].includes(name) : name === "keeper"));

async function namesFor(router, task: Task, k: number, routing = {}): Promise<string[]> {
  return (await route(router, scenarioOf(task), k, { random: Random.of("route"), ...routing })).map(({ name }) => name);
}

describe("a router", () => {
  it("ranks first the sibling that solved similar tasks, and says where each helps and hurts", async () => {
    const router = JSON.parse(JSON.stringify(await buildRouter(POOL, specialists(), TASKS, 0)));
    expect(await namesFor(router, TRANSPORT[0], 2)).toEqual(["carrier", "keeper"]);
    expect(await namesFor(router, HOUSEHOLD[0], 2)).toEqual(["keeper", "carrier"]);
    expect((await namesFor(router, HOUSEHOLD[0], 8)).sort()).toEqual(NAMES.toSorted());
    expect(firstChoice({ ...POOL, trials: router.trials }, taskConditions(scenarioOf(HOUSEHOLD[0]))).name).toBe(
      "keeper",
    );
    const [carrier, keeper] = router.profiles;
    expect([carrier.helps, carrier.hurts]).toEqual([[], []]);
    expect(keeper.hurts).toContain("predicate is_delivered");
    expect(keeper.helps).not.toEqual([]);
    expect(router.rollouts).toBe(6 * 4);
  });

  it("keeps within a bound on rollouts, and renews its oldest trials first", async () => {
    const trial = specialists();
    const first = await buildRouter(POOL, trial, TASKS, 0, 20);
    expect([first.rollouts, trial.played.length, first.trials.length]).toEqual([18, 18, 3]);
    const second = await buildRouter({ ...POOL, trials: first.trials }, trial, TASKS, 1, 12);
    expect(second.trials.map(({ task }) => task)).toEqual([1, 2, 3, 0].map((place) => scenarioOf(TASKS[place]).id));
    expect((await buildRouter(POOL, trial, TASKS, 2, 5)).rollouts).toBe(6);
  });

  it("adds up a model's ballots at 1, 0.75, 0.5 and 0.25, and drops what is not in the pool", async () => {
    const router = await buildRouter(POOL, specialists(), TASKS, 0);
    // spare has 1.75, useless 1.5, keeper 1.25 and extra 1. A fifth place is worth nothing.
    const ballots = [
      ["useless", "spare", "keeper", "nobody", "carrier"],
      ["spare", "keeper", "useless", "useless"],
      ["extra"],
    ];
    const analyst = quitters(modelOf(() => ({ ranking: ballots.shift() })));
    const names = await namesFor(router, TRANSPORT[0], 5, { analyst });
    expect(names).toEqual(["spare", "useless", "keeper", "extra", "carrier"]);
    expect(await namesFor(router, TRANSPORT[0], 1, { analyst: quitters(modelOf(() => "No idea.")) })).toEqual([
      "carrier",
    ]);
  });

  it("knows nothing of where things are, of objects that the goal leaves out, or of a task's labels", () => {
    for (const task of [TRANSPORT[0], HOUSEHOLD[0]]) {
      const scenario = scenarioOf(task);
      const moved = scenario.objects.map((object) => ({ ...object, position: [0, 0, 0] as const })).reverse();
      const objects = [...moved, { ...moved[0], name: "stray", class: "stray" }];
      expect(taskConditions({ ...scenario, id: "other", tags: {}, agents: [], objects })).toEqual(
        taskConditions(scenario),
      );
    }
  });
});

describe("a pool's file", () => {
  const withSibling = (harness: object) => ({ ...DATA, siblings: [{ ...DATA.siblings[0], harness }] });

  it.each([
    [{ ...DATA, version: 2 }, /Upgrade Cohabit/],
    [{ name: "a harness" }, /not a cohabit-pool file/],
    [withSibling({ name: "a", hooks: [{ when: {}, action: "bias" }] }), /siblings\[0\]\.harness\.hooks\[0\]/],
    [withSibling({ name: "base" }), /has this name/],
    [withSibling({ name: "a", laws: ["Be quick."] }), /keeps the laws/],
    [{ ...DATA, trials: [{ task: "t", conditions: [], base: 0, scores: [1] }] }, /each of the 5 siblings/],
  ])("is refused with the cause, case %#", (data, message) => expect(() => parsePool(data)).toThrow(message));
});
