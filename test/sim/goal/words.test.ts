import { describe, expect, it } from "vitest";
import { briefOf } from "../../../sim/goal/brief.js";
import { explainGoal } from "../../../sim/goal/explain.js";
import { describeProposition } from "../../../sim/goal/words.js";
import {
  CUPS,
  type Facts,
  type GoalInput,
  homeWith,
  onTop,
  type PropositionInput,
  play,
  resting,
  sceneOf,
} from "./support.js";

const TABLES = ["table_1", "table_2"];
const KNIVES = ["knife_1", "knife_2"];

describe("a checklist line", () => {
  it.each<[string, PropositionInput]>([
    ["2 cups on table_1 or table_2", onTop(CUPS, TABLES, { number: 2 })],
    ["2 cups on table_1 or table_2 (the same one)", onTop(CUPS, TABLES, { number: 2, same: true })],
    ["any cup or plate inside fridge", { predicate: "is_inside", objects: [...CUPS, "plate"], targets: ["fridge"] }],
    ["2 butter knives on the floor", { predicate: "is_on_floor", objects: KNIVES, number: 2 }],
    ["2 butter knives and the plate on bed", onTop([...KNIVES, "plate"], "bed", { number: 3 })],
    ["cup_1 or cup_3 clean", { predicate: "is_clean", objects: ["cup_1", "cup_3"] }],
    ["cup_1 and cup_3 filled", { predicate: "is_filled", objects: ["cup_1", "cup_3"], number: 2 }],
    ["2 of cup_1, cup_2 and plate on bed", onTop(["cup_1", "cup_2", "plate"], "bed", { number: 2 })],
    ["lamp switched off", { predicate: "is_powered_off", objects: ["lamp"] }],
    [
      "the plate next to any cup (within 0.2 m)",
      { predicate: "is_next_to", objects: ["plate"], targets: CUPS, threshold: 0.2 },
    ],
    [
      "2 cups and the plate together",
      { predicate: "is_clustered", groups: [{ objects: CUPS, number: 2 }, { objects: ["plate"] }] },
    ],
    ["the plate on table_1, table_2, bed, lamp or 2 more", onTop("plate", [...TABLES, "bed", "lamp", "rug", "fridge"])],
  ])("%s", (line, proposition) => {
    expect(describeProposition(homeWith({ propositions: [proposition] }), 0)).toBe(line);
  });

  it("names a class of furniture only where every piece of it will do", () => {
    const home = homeWith({ propositions: [onTop("plate", TABLES)] });
    const line = (pieces: number, listed: number): string => {
      const names = Array.from({ length: pieces }, (_, index) => `desk_${index + 1}`);
      const furniture = names.map((name) => ({ ...home.house.furniture[0]!, name, class: "desk" }));
      const propositions = [{ ...home.goal.propositions[0]!, targets: names.slice(0, listed) }];
      return describeProposition(
        { ...home, house: { ...home.house, furniture }, goal: { ...home.goal, propositions } },
        0,
      );
    };
    expect(line(3, 3)).toBe("the plate on any desk");
    expect(line(4, 3)).toBe("the plate on desk_1, desk_2 or desk_3");
  });

  it("spells out a predicate whose plugin is not loaded", () => {
    const home = homeWith({ propositions: [onTop("plate", "bed")] });
    const propositions = [{ ...home.goal.propositions[0]!, predicate: "is_tucked_under" }];
    expect(describeProposition({ ...home, goal: { ...home.goal, propositions } }, 0)).toBe(
      "the plate tucked under bed",
    );
  });
});

describe("an explanation", () => {
  const propositions = [onTop("plate", TABLES), onTop(CUPS, TABLES, { number: 2 })];
  const [PLATE, TWO_CUPS] = ["the plate on table_1 or table_2", "2 cups on table_1 or table_2"];
  const plate = resting({ plate: "table_1" });
  const cup = resting({ cup_1: "table_2" });
  const cups = resting({ cup_1: "table_2", cup_2: "table_2" });

  function explain(rules: Partial<GoalInput>, ...scenes: Facts[]): unknown[] {
    const { scenario, state } = play({ propositions, ...rules }, ...scenes);
    return explainGoal(scenario, state, { scene: sceneOf(scenes.at(-1)!), events: [], tick: 0 }).map(
      ({ proposition, fault, sentence }) => [proposition, fault, sentence],
    );
  }

  it("is empty on success", () => {
    expect(explain({}, plate, cups)).toEqual([]);
  });

  it("says what was never done, and how near it came", () => {
    expect(explain({}, cup)).toEqual([
      [0, "never", `Never done: ${PLATE}.`],
      [1, "never", `Never finished: ${TWO_CUPS}. At best 1 of 2.`],
    ]);
  });

  it.each([
    ["while_satisfied", "together with", [cups, {}, plate]],
    ["after_satisfied", "after", [plate, {}, cups]],
    ["after_unsatisfied", "after doing and then undoing", [{ ...cups, ...plate }]],
    ["before_satisfied", "before", [cups, plate]],
  ] as const)("names a gate of %s", (relation, words, scenes) => {
    expect(explain({ dependencies: [{ propositions: [0], on: [1], relation }] }, ...scenes)).toEqual([
      [0, "never", `Never done: ${PLATE}. It counts only ${words} "${TWO_CUPS}".`],
    ]);
  });

  it("says what came out of order, and when", () => {
    const rules: Partial<GoalInput> = { constraints: [{ type: "order", edges: [[0, 1]] }] };
    const start = `Out of order: ${TWO_CUPS}. It was begun at tick 10, but had to come after "${PLATE}", which was`;
    expect(explain(rules, {}, cups, plate)).toEqual([[1, "out_of_order", `${start} done at tick 20.`]]);
    expect(explain(rules, {}, cups)).toContainEqual([1, "out_of_order", `${start} never done.`]);
  });

  it("says what was undone, and how much was left", () => {
    expect(explain({ constraints: [{ type: "terminal", propositions: [0, 1] }] }, plate, cups, cup)).toEqual([
      [0, "undone", `Undone: ${PLATE}. It no longer held at the end.`],
      [1, "undone", `Undone: ${TWO_CUPS}. Only 1 of 2 remained at the end.`],
    ]);
  });

  it("names the wrong thing", () => {
    const compared = (type: "same" | "different"): Partial<GoalInput> => ({
      constraints: [{ type, propositions: [0, 1], args: ["targets", "targets"] }],
    });
    expect(explain(compared("same"), plate, cups)).toEqual([
      [1, "wrong_thing", `Wrong thing: ${TWO_CUPS}. It used table_2, but had to use the same as "${PLATE}".`],
    ]);
    expect(explain(compared("different"), cups, resting({ plate: "table_2" }))).toEqual([
      [0, "wrong_thing", `Wrong thing: ${PLATE}. It used table_2, but had to differ from "${TWO_CUPS}".`],
    ]);
  });
});

describe("the brief", () => {
  const told = (proposition: PropositionInput) => briefOf(homeWith({ propositions: [proposition] })).propositions[0];

  it("gives transport's classes and the kind of drop-off, and no name", () => {
    const propositions = [{ predicate: "is_delivered", objects: CUPS, number: 3 }];
    expect(briefOf(homeWith({ propositions, dropOff: { furniture: "table_1" } }))).toStrictEqual({
      propositions: [
        {
          predicate: "is_delivered",
          classes: ["cup"],
          names: [],
          targetClasses: [],
          targets: [],
          number: 3,
          same: false,
        },
      ],
      dependencies: [],
      constraints: [],
      dropOff: { class: "fitting", radius: 3 },
    });
  });

  it("names every object of a list that leaves out one of their classes' objects", () => {
    expect(told(onTop(["plate", "cup_2"], ["table_2", "bed"]))).toMatchObject({
      classes: [],
      names: ["cup_2", "plate"],
      targets: ["bed", "table_2"],
    });
  });

  it("treats targets and groups alike, with furniture by name", () => {
    expect(told({ predicate: "is_next_to", objects: ["lamp"], targets: ["plate", ...KNIVES, "bed"] })).toMatchObject({
      names: ["lamp"],
      targetClasses: ["butter_knife", "plate"],
      targets: ["bed"],
    });
    const groups = [{ objects: CUPS, number: 2 }, { objects: ["knife_1"] }];
    expect(told({ predicate: "is_clustered", groups, threshold: 1 })).toMatchObject({
      threshold: 1,
      groups: [
        { classes: ["cup"], names: [], number: 2 },
        { classes: [], names: ["knife_1"], number: 1 },
      ],
    });
  });
});
