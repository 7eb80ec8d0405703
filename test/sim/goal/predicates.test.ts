import { describe, expect, it } from "vitest";
import { addPredicate, type Predicate } from "../../../sim/goal/predicates.js";
import { describeProposition } from "../../../sim/goal/words.js";
import { at, CUPS, type Facts, homeWith, onTop, type PropositionInput, play, resting } from "./support.js";

const met = (proposition: PropositionInput, facts: Facts): number =>
  play({ propositions: [proposition], dropOff: { furniture: "bed" } }, facts).standing[0]!;

describe("a predicate of one thing", () => {
  it.each([
    ["is_on_top", ["table_1", "table_2"], { on: "table_2" }, { on: "bed" }],
    ["is_inside", ["fridge"], { within: "fridge" }, { on: "fridge" }],
    ["is_in_room", ["bedroom"], { room: "bedroom" }, { room: "kitchen" }],
    ["is_on_floor", [], { isOnFloor: true }, { on: "table_1" }],
    ["is_delivered", [], { delivered: true }, { on: "bed" }],
  ])("%s holds in one place, and neither elsewhere nor in a hand", (predicate, targets, there, elsewhere) => {
    const proposition = { predicate, objects: ["cup_1"], targets };
    expect([there, elsewhere, {}].map((cup_1) => met(proposition, { cup_1 }))).toEqual([1, 0, 0]);
    expect(met(proposition, { cup_2: there })).toBe(0);
  });

  it.each([
    ["is_clean", "is_dirty", "cup_1"],
    ["is_filled", "is_empty", "cup_1"],
    ["is_powered_on", "is_powered_off", "lamp"],
  ])("%s is the flag and %s its negation", (flag, negation, name) => {
    const both = (value: boolean) =>
      [flag, negation].map((predicate) =>
        met({ predicate, objects: [name] }, { [name]: { states: { [flag]: value } } }),
      );
    expect(both(true)).toEqual([1, 0]);
    expect(both(false)).toEqual([0, 1]);
  });
});

describe("counts", () => {
  const tables = ["table_1", "table_2"];
  const spread = resting({ cup_1: "table_1", cup_2: "table_2", cup_3: "table_2" });

  it("stop at the number asked for", () => {
    expect([1, 2, 3].map((number) => met(onTop(CUPS, tables, { number }), spread))).toEqual([1, 2, 3]);
  });

  it("take the best single target with `same`", () => {
    expect(met(onTop(CUPS, tables, { number: 3, same: true }), spread)).toBe(2);
  });

  it("ignore a name that is listed twice", () => {
    const twice = onTop(["cup_1", "plate", "cup_1"], ["table_1", "table_1"], { number: 2, same: true });
    expect(met(twice, spread)).toBe(1);
  });
});

describe("is_next_to", () => {
  const nextTo = { predicate: "is_next_to", objects: ["cup_1"], targets: ["plate"] };

  it.each([
    ["a gap of exactly 0.5 m", at(0.75), 1],
    ["a gap of 0.51 m", at(0.76), 0],
    ["0.3 m along each axis", at(0.55, 0, -0.55), 1],
    ["0.4 m along each axis", at(0.65, 0, -0.65), 0],
    ["0.09 m above", at(0.3, 0.34), 1],
    ["0.11 m above", at(0.3, 0.36), 0],
    ["0.11 m below", at(0.3, -0.36), 0],
    ["a plate in someone's hand", {}, 0],
  ])("at %s", (_, plate, expected) => {
    expect(met(nextTo, { cup_1: at(0), plate })).toBe(expected);
  });

  it("takes a threshold, and furniture on either side", () => {
    const facts = { lamp: at(0), bed: at(1, 0, 0, 2) };
    const proposition = { ...nextTo, objects: ["lamp"], targets: ["bed"] };
    expect([met(proposition, facts), met({ ...proposition, threshold: 0.8 }, facts)]).toEqual([0, 1]);
  });

  it("does not put a thing next to itself", () => {
    const cups = { ...nextTo, objects: CUPS, targets: CUPS, number: 2 };
    expect(met(cups, { cup_1: at(0), cup_2: at(5) })).toBe(0);
    expect(met(cups, { cup_1: at(0), cup_2: at(0.5) })).toBe(2);
  });
});

describe("is_clustered", () => {
  const cluster = { predicate: "is_clustered", groups: [{ objects: CUPS, number: 2 }, { objects: ["plate"] }] };

  it("follows a chain of neighbours, and counts once", () => {
    expect(met(cluster, { cup_1: at(0), plate: at(0.7), cup_3: at(1.4) })).toBe(1);
  });

  it("does not add up separate clusters, nor link through a thing that it does not list", () => {
    expect(met(cluster, { cup_1: at(0), plate: at(0.7), knife_1: at(1.4), cup_2: at(2.1), cup_3: at(2.8) })).toBe(0);
  });
});

describe("a plugin's predicate", () => {
  const isAbove: Predicate = {
    name: "is_above",
    words: "higher than",
    targets: ["object"],
    holds: ({ bounds }, target, scene) => {
      const other = scene.thing(target).bounds;
      return bounds !== null && other !== null && bounds.min[1] > other.max[1];
    },
  };
  const above = { predicate: "is_above", objects: CUPS, targets: ["plate"], number: 3 };

  it("is refused until it is added, and then counted, checked and described like any other", () => {
    expect(() => met(above, {})).toThrow('There is no predicate named "is_above".');
    addPredicate(isAbove);
    expect(met(above, { plate: at(0), cup_1: at(0, 1), cup_2: at(0, 2), cup_3: at(1) })).toBe(2);
    expect(() => met({ ...above, targets: ["bed"] }, {})).toThrow("is furniture, and is_above needs an object here");
    expect(describeProposition(homeWith({ propositions: [above] }), 0)).toBe("3 cups higher than the plate");
  });

  it("cannot replace another, or lack a part", () => {
    expect(() => addPredicate({ ...isAbove, name: "is_clean" })).toThrow('already a predicate named "is_clean"');
    expect(() => addPredicate({ name: "is_odd" } as Predicate)).toThrow('needs a "name", its "words" and a function');
  });
});
