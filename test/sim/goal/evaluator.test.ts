import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { evaluateGoal, startGoal } from "../../../sim/goal/evaluator.js";
import {
  at,
  CUPS,
  type GoalInput,
  homeWith,
  MUG_A,
  MUG_B,
  onTop,
  play,
  resting,
  SHELF_A,
  SHELF_B,
  sceneOf,
} from "./support.js";

const TABLES = ["table_1", "table_2"];
const cup = resting({ cup_1: "table_1" });
const plate = resting({ plate: "table_1" });
const both = { ...cup, ...plate };
const propositions = [onTop("cup_1", "table_1"), onTop("plate", "table_1")];

describe("progress", () => {
  it("is the share of unrolled copies", () => {
    const goal = { propositions: [onTop(CUPS, "table_1", { number: 3 }), onTop("plate", "table_1")] };
    expect(play(goal, both)).toMatchObject({ standing: [1, 1], progress: 0.5 });
  });

  it("keeps what was once true, unless it is terminal", () => {
    const goal: GoalInput = { propositions, constraints: [{ type: "terminal", propositions: [1] }] };
    expect(play(goal, both, {}).standing).toEqual([1, 0]);
    expect(play(goal, both, {}, plate).standing).toEqual([1, 1]);
  });
});

describe("dependencies", () => {
  const gated = (relation: NonNullable<GoalInput["dependencies"]>[number]["relation"]): GoalInput => ({
    propositions,
    dependencies: [{ propositions: [1], on: [0], relation }],
  });
  const histories = [[plate], [both], [cup, plate], [cup, both]];

  it.each([
    // The plate comes on the very tick when the cup leaves, and a gate reads the tick before.
    ["while_satisfied", [0, 1, 1, 1]],
    ["after_satisfied", [0, 1, 1, 1]],
    ["after_unsatisfied", [0, 0, 1, 0]],
    ["before_satisfied", [1, 1, 0, 0]],
  ] as const)("%s", (relation, expected) => {
    expect(histories.map((scenes) => play(gated(relation), ...scenes).standing[1])).toEqual(expected);
  });

  it("while_satisfied shuts again, and after_satisfied does not", () => {
    expect(play(gated("while_satisfied"), cup, {}, plate).standing).toEqual([1, 0]);
    expect(play(gated("after_satisfied"), cup, {}, plate).standing).toEqual([1, 1]);
  });

  it("ask for the next tick only when a gate has moved", () => {
    const { goal } = homeWith(gated("after_satisfied"));
    const state = startGoal(goal);
    const asked = [plate, both, both, {}].map((facts, tick) => evaluateGoal(goal, state, sceneOf(facts), tick));
    expect(asked).toEqual([false, true, false, false]);
  });
});

describe("order", () => {
  const goal: GoalInput = { propositions, constraints: [{ type: "order", edges: [[0, 1]] }] };

  it("is strict, and cannot be repaired", () => {
    expect(play(goal, cup, both).standing).toEqual([1, 1]);
    expect(play(goal, both).standing).toEqual([1, 0]);
    expect(play(goal, plate, cup, both).standing).toEqual([1, 0]);
  });

  it("puts every copy after the whole of each ancestor", () => {
    const counted = [onTop(["knife_1", "knife_2"], "bed", { number: 2 }), onTop(CUPS, "table_1", { number: 2 })];
    const steps = Object.entries({ knife_1: "bed", cup_1: "table_1", knife_2: "bed", cup_2: "table_1" });
    const scenes = steps.map((_, i) => resting(Object.fromEntries(steps.slice(0, i + 1))));
    expect(play({ ...goal, propositions: counted }, ...scenes).standing).toEqual([2, 1]);
  });
});

describe("same and different, with counts", () => {
  const twoCups = [onTop(CUPS, "table_1", { number: 2 }), onTop(CUPS, "table_2", { number: 2 })];
  const compared = (type: "same" | "different"): GoalInput => ({
    propositions: twoCups,
    constraints: [{ type, propositions: [0, 1], args: ["objects", "objects"] }],
  });
  const first = [resting({ cup_1: "table_1" }), resting({ cup_1: "table_1", cup_2: "table_1" })];

  it("same takes the first one's objects in any order, and no other", () => {
    const then = (last: string) => [resting({ cup_2: "table_2" }), resting({ cup_2: "table_2", [last]: "table_2" })];
    expect(play(compared("same"), ...first, ...then("cup_1")).standing).toEqual([2, 2]);
    expect(play(compared("same"), ...first, ...then("cup_3")).standing).toEqual([2, 1]);
  });

  it("a stray object does not take a target from the others", () => {
    const goal: GoalInput = {
      propositions: [onTop(CUPS, TABLES, { number: 2, same: true }), onTop("plate", TABLES)],
      constraints: [{ type: "different", propositions: [0, 1], args: ["targets", "targets"] }],
    };
    const stray = resting({ cup_1: "table_1", cup_2: "table_1", cup_3: "table_2" });
    expect(play(goal, cup, stray, resting({ plate: "table_2" })).standing).toEqual([2, 1]);
  });

  it("different does not hold a proposition's own copies against it", () => {
    const goal: GoalInput = {
      propositions: [onTop(CUPS, TABLES, { number: 2 }), onTop("plate", TABLES)],
      constraints: [{ type: "different", propositions: [0, 1], args: ["targets", "targets"] }],
    };
    expect(play(goal, ...first, resting({ plate: "table_2" })).standing).toEqual([2, 1]);
    expect(play(goal, ...first, plate).standing).toEqual([2, 0]);
    expect(play(goal, both).standing).toEqual([0, 0]);
  });
});

describe("unlike PARTNR, the evaluator", () => {
  const shelves = [SHELF_A, SHELF_B];
  const mugs = [MUG_A, MUG_B];

  it("compares whole names, not their characters", () => {
    const outcome = (type: "same" | "different", second: string) =>
      play(
        {
          propositions: mugs.map((mug) => onTop(mug, shelves)),
          constraints: [{ type, propositions: [0, 1], args: ["targets", "targets"] }],
        },
        resting({ [MUG_A]: SHELF_A }),
        resting({ [MUG_A]: SHELF_A, [MUG_B]: second }),
      ).progress;
    expect(new Set(SHELF_A)).toEqual(new Set(SHELF_B));
    expect([outcome("same", SHELF_A), outcome("same", SHELF_B)]).toEqual([1, 0.5]);
    expect([outcome("different", SHELF_A), outcome("different", SHELF_B)]).toEqual([0.5, 1]);
  });

  it("does not pass an unmet count because the last pair holds", () => {
    const goal = { propositions: [onTop(mugs, shelves, { number: 2 })] };
    expect(play(goal, resting({ [MUG_B]: SHELF_B })).progress).toBe(0.5);
  });

  it("counts objects, not pairs", () => {
    const goal = { propositions: [{ predicate: "is_next_to", objects: mugs, targets: shelves, number: 2 }] };
    expect(play(goal, { [SHELF_A]: at(0), [MUG_A]: at(0.5), [SHELF_B]: at(1) }).progress).toBe(0.5);
  });

  it("gives a dependency to the copy, and to no other proposition", () => {
    const goal: GoalInput = {
      propositions: [onTop("cup_1", SHELF_A), onTop("plate", SHELF_A), onTop(mugs, SHELF_B, { number: 2 })],
      dependencies: [{ propositions: [2], on: [0], relation: "after_satisfied" }],
    };
    expect(play(goal, resting({ plate: SHELF_A, [MUG_A]: SHELF_B })).standing).toEqual([0, 1, 0]);
    expect(play(goal, resting({ cup_1: SHELF_A, [MUG_A]: SHELF_B })).standing).toEqual([1, 0, 1]);
  });

  it("takes one of each list when is_clustered has no numbers", () => {
    const goal = { propositions: [{ predicate: "is_clustered", groups: [{ objects: mugs }, { objects: [SHELF_A] }] }] };
    expect(play(goal, { [MUG_A]: at(9), [MUG_B]: at(0), [SHELF_A]: at(0.5) }).progress).toBe(1);
    expect(play(goal, { [MUG_A]: at(9), [MUG_B]: at(9.5), [SHELF_A]: at(0.5) }).progress).toBe(0);
  });

  it("wants an object to rest on furniture, and places a held one nowhere", () => {
    const goal = {
      propositions: [
        onTop(MUG_A, SHELF_A),
        { predicate: "is_next_to", objects: [SHELF_A], targets: [MUG_A] },
        { predicate: "is_clustered", groups: [{ objects: [MUG_A] }] },
      ],
    };
    const standing = (mug: object) => play(goal, { [SHELF_A]: at(0), [MUG_A]: mug }).standing;
    expect(standing({ ...at(0, 0.25), on: SHELF_A })).toEqual([1, 1, 1]);
    expect(standing(at(0, 0.5))).toEqual([0, 0, 1]);
    expect(standing({})).toEqual([0, 0, 0]);
  });
});

it("judges the manual's example as the manual says", () => {
  const manual = readFileSync(new URL("../../../docs/goals.md", import.meta.url), "utf8");
  const goal: GoalInput = parse(/```yaml\r?\n([^`]*)```/.exec(manual)![1]!);
  const washed = { states: { is_clean: true } };
  const placed = { ...washed, on: "table_2" };
  const finished = { cup_1: placed, cup_3: placed };
  expect(play(goal, { cup_1: washed, cup_3: washed }, finished).standing).toEqual([2, 2]);
  expect(play(goal, { cup_1: placed }, { cup_1: placed, cup_3: washed }, finished).standing).toEqual([2, 1]);
});
