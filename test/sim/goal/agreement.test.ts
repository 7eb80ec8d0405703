import { describe, expect, it } from "vitest";
import { InvalidDocument } from "../../../sim/errors.js";
import { evaluateGoal, progressOf, satisfiedCounts, startGoal } from "../../../sim/goal/evaluator.js";
import { explainGoal } from "../../../sim/goal/explain.js";
import type { Thing } from "../../../sim/goal/scene.js";
import { Random } from "../../../sim/random.js";
import type { Goal, Scenario } from "../../../sim/scenario/schema.js";
import { NaiveEvaluator } from "./naive.js";
import { at, CUPS, type Facts, type GoalInput, homeWith, type PropositionInput, sceneOf } from "./support.js";

const TABLES = ["table_1", "table_2"];
const ROOMS = ["kitchen", "bedroom"];
const THINGS = [...CUPS, "plate", "lamp"];
const RELATIONS = ["while_satisfied", "after_satisfied", "after_unsatisfied", "before_satisfied"] as const;

const some = <Item>(random: Random, items: readonly Item[], least = 1): Item[] =>
  random.shuffled(items).slice(0, random.integer(least, items.length));

function propositionOf(random: Random): PropositionInput {
  const counted = (pool: string[]) => {
    const objects = some(random, pool);
    return {
      objects: [...objects, ...objects.slice(0, random.integer(0, 1))],
      number: random.integer(1, objects.length),
    };
  };
  const related = (predicate: string, pool: string[]) => ({
    predicate,
    ...counted(CUPS),
    targets: some(random, pool),
    same: random.chance(0.4),
  });
  const threshold = random.pick([undefined, 0.25, 1]);
  return random.pick([
    related("is_on_top", TABLES),
    related("is_on_top", TABLES),
    related("is_inside", ["fridge"]),
    related("is_in_room", ROOMS),
    { ...related("is_next_to", THINGS), threshold },
    { predicate: "is_clustered", groups: [counted(CUPS), counted(THINGS.slice(2))], threshold },
    { predicate: random.pick(["is_on_floor", "is_delivered"]), ...counted(CUPS) },
    { predicate: random.pick(["is_clean", "is_dirty", "is_filled", "is_empty"]), ...counted(CUPS) },
    { predicate: random.pick(["is_powered_on", "is_powered_off"]), objects: ["lamp"] },
  ]);
}

function goalOf(random: Random): GoalInput {
  const propositions = Array.from({ length: random.integer(2, 5) }, () => propositionOf(random));
  const indices = [...propositions.keys()];
  const few = () => some(random, indices).slice(0, 2);
  const constraints = Array.from({ length: random.integer(0, 3) }, () => {
    const type = random.pick(["order", "terminal", "same", "different"] as const);
    const chosen = some(random, indices, 2).slice(0, 3);
    if (type === "order") return { type, edges: chosen.slice(1).map((second, i) => [chosen[i]!, second] as const) };
    if (type === "terminal") return { type, propositions: chosen };
    const arg = random.pick(["objects", "targets"] as const);
    return { type, propositions: chosen, args: chosen.map(() => (random.chance(0.1) ? "objects" : arg)) };
  });
  const dependencies = Array.from({ length: random.integer(0, 2) }, () => ({
    propositions: few(),
    on: few(),
    relation: random.pick(RELATIONS),
    mode: random.pick(["all", "any"] as const),
  }));
  return { propositions, constraints, dependencies, dropOff: { furniture: "bed" } };
}

/** Draws until validation accepts one. */
function scenarioOf(random: Random): Scenario {
  for (;;) {
    try {
      return homeWith(goalOf(random));
    } catch (error) {
      if (!(error instanceof InvalidDocument)) throw error;
    }
  }
}

function factOf(random: Random): Partial<Thing> {
  const [is_clean, is_filled, is_powered_on] = [random.chance(0.5), random.chance(0.5), random.chance(0.5)];
  const own = { states: { is_clean, is_filled, is_powered_on }, delivered: random.chance(0.3) };
  if (random.chance(0.2)) return own;
  const support = random.pick([...TABLES.map((on) => ({ on })), { within: "fridge" }, { isOnFloor: true }]);
  const box = at(random.integer(0, 6) / 4, random.pick([0, 0, 0.3125, 0.5]), random.integer(0, 3) / 4);
  return { ...own, ...support, ...box, room: random.pick(ROOMS) };
}

/** A scene for each tick. One that is the very same object as the last stands for a tick without change. */
function historyOf(random: Random): Facts[] {
  const change = (facts: Facts, names: string[]) => ({
    ...facts,
    ...Object.fromEntries(names.map((name) => [name, factOf(random)])),
  });
  const history = [change({}, random.chance(0.5) ? THINGS : [])];
  while (history.length < 30) {
    const last = history.at(-1)!;
    history.push(random.chance(0.5) ? last : change(last, some(random, THINGS).slice(0, random.pick([1, 1, 2]))));
  }
  return history;
}

/** The standing after each tick, with the evaluator called only when it must be, and its state cloned on the way. */
function run(goal: Goal, history: readonly Facts[]) {
  let state = startGoal(goal);
  let again = false;
  const standings = history.map((facts, tick) => {
    if (again || facts !== history[tick - 1]) again = evaluateGoal(goal, state, sceneOf(facts), tick);
    if (tick === 15) state = structuredClone(state);
    return satisfiedCounts(goal, state);
  });
  return { state, standings };
}

function cases(purpose: string, count: number): { seed: number; scenario: Scenario; history: Facts[] }[] {
  return Array.from({ length: count }, (_, seed) => {
    const random = Random.of(purpose, seed);
    return { seed, scenario: scenarioOf(random), history: historyOf(random) };
  });
}

describe("on random goals and histories, the evaluator", () => {
  it("agrees on every tick with a naive one, and explains exactly what is missing", () => {
    const seen = new Map<string, number>();
    const note = (what: string) => seen.set(what, (seen.get(what) ?? 0) + 1);
    for (const { seed, scenario, history } of cases("agreement", 1000)) {
      const { goal } = scenario;
      const naive = new NaiveEvaluator(goal);
      const expected = history.map((facts) => {
        naive.see(sceneOf(facts));
        return naive.standing();
      });
      const { state, standings } = run(goal, history);
      expect(standings, `seed ${seed}`).toEqual(expected);

      const last = standings.at(-1)!;
      const failures = explainGoal(scenario, state, { scene: sceneOf(history.at(-1)!), events: [], tick: 29 });
      const short = [...last.keys()].filter((index) => last[index]! < goal.propositions[index]!.number);
      expect([...new Set(failures.map(({ proposition }) => proposition))], `seed ${seed}`).toEqual(short);
      expect(progressOf(goal, last) === 1).toBe(failures.length === 0);
      for (const { fault } of failures) note(fault);
      for (const { relation } of goal.dependencies) note(relation);
      for (const { type } of goal.constraints) note(type);
      if (failures.length === 0) note("success");
    }
    // Four faults, four relations, four constraints and success: the draw must have tried them all.
    expect(seen.size).toBe(13);
    expect(Math.min(...seen.values())).toBeGreaterThan(20);
  });

  it("gives the same standing whatever the order of the propositions and the rules", () => {
    for (const { seed, scenario, history } of cases("order", 300)) {
      const { propositions, dependencies, constraints } = scenario.goal;
      const order = Random.of("shuffle", seed).shuffled([...propositions.keys()]);
      const moved = (index: number) => order.indexOf(index);
      const shuffled: Goal = {
        ...scenario.goal,
        propositions: order.map((index) => propositions[index]!),
        dependencies: dependencies
          .map((each) => ({ ...each, propositions: each.propositions.map(moved), on: each.on.map(moved) }))
          .reverse(),
        constraints: constraints.toReversed().map((each) => {
          if (each.type === "order")
            return { ...each, edges: each.edges.map(([a, b]) => [moved(a), moved(b)] as const) };
          const indices = each.propositions.map(moved).reverse();
          return { ...each, propositions: indices, ...("args" in each && { args: each.args.toReversed() }) };
        }),
      };
      const expected = run(scenario.goal, history).standings.map((standing) => order.map((index) => standing[index]));
      expect(run(shuffled, history).standings, `seed ${seed}`).toEqual(expected);
    }
  });
});
