import { describe, expect, it } from "vitest";
import { instructionFor } from "../../scenarios/household/instruction.js";
import { Random } from "../../sim/random.js";
import type { HouseInput, ScenarioInput } from "../../sim/scenario/schema.js";

type Goal = ScenarioInput["goal"];
type Proposition = Goal["propositions"][number];

const classOf = (name: string): string => name.replace(/_\d+$/, "");
const FURNISHINGS = {
  kitchen_1: ["counter_1", "counter_2", "fridge_1", "chair_1", "chair_2", "chair_3"],
  living_room_1: ["coffee_table_1", "side_table_1", "floor_lamp_1", "chair_4"],
  bedroom_1: ["bed_1", "side_table_2"],
  bedroom_2: ["bed_2", "desk_1"],
};
const house: HouseInput = {
  name: "home",
  rooms: Object.keys(FURNISHINGS).map((name) => ({ name, type: classOf(name), areas: [[0, 0, 1, 1]] })),
  furniture: Object.entries(FURNISHINGS).flatMap(([room, names]) =>
    names.map((name) => ({ name, class: classOf(name), room, position: [0, 0, 0], size: [1, 1, 1] }) as const),
  ),
};
const APPLES = ["apple_1", "apple_2", "apple_3"];
const COUNTERS = ["counter_1", "counter_2"];
const objects = [...APPLES, "mug_1", "bowl_1", "book_1"].map((name) => ({ name, class: classOf(name) }));

/** Always takes the first way of saying a thing, and no chance. */
class Plain extends Random {
  override integer = (low: number): number => low;
  override chance = (): boolean => false;
}

function words(propositions: Proposition[], rest: Partial<Goal> = {}, passing: number[] = []): string {
  const lasting = propositions.map((_, index) => index).filter((index) => !passing.includes(index));
  const constraints = [...(rest.constraints ?? []), { type: "terminal", propositions: lasting } as const];
  return instructionFor(
    { house, objects, goal: { ...rest, propositions, constraints } },
    new Plain(Random.of().state),
    "val",
  );
}

const is = (predicate: string, names: string | string[], targets: string | string[] = [], more = {}): Proposition => ({
  predicate: `is_${predicate}`,
  objects: [names].flat(),
  targets: [targets].flat(),
  ...more,
});
const order = (...edges: [number, number][]): Partial<Goal> => ({ constraints: [{ type: "order", edges }] });
const MUG_ON_DESK = is("on_top", "mug_1", "desk_1");
const LAMP_ON = is("powered_on", "floor_lamp_1");

describe("an instruction", () => {
  it.each([
    [COUNTERS, "a counter"],
    [["counter_2"], "counter_2"],
    [["chair_4"], "the chair in the living room"],
    [["chair_1", "chair_2", "chair_3"], "a chair in the kitchen"],
    [["chair_1", "chair_3"], "chair_1 or chair_3"],
    [["coffee_table_1", "side_table_1"], "a table in the living room"],
    [["bed_2", "desk_1"], "the bed in bedroom_2 or the desk"],
  ])("calls %j %s", (targets, phrase) => {
    expect(words([is("on_top", "mug_1", targets)])).toBe(`Put the mug on ${phrase}.`);
  });

  it.each([
    [is("in_room", APPLES, "kitchen_1", { number: 3 }), "Take the three apples to the kitchen."],
    [is("in_room", APPLES, "bedroom_2", { number: 2 }), "Take two of the apples to bedroom_2."],
    [
      is("in_room", APPLES, ["bedroom_1", "bedroom_2"], { number: 2, same: true }),
      "Take two of the apples to the same bedroom.",
    ],
    [is("inside", ["apple_1", "apple_3"], "fridge_1"), "Put either apple_1 or apple_3 in the fridge."],
    [
      is("on_floor", ["mug_1", "bowl_1", "book_1"], [], { number: 2 }),
      "Put any two out of the mug, the bowl and the book on the floor.",
    ],
    [is("next_to", "mug_1", "bowl_1", { threshold: 0.2 }), "Put the mug within 0.2 m of the bowl."],
    [
      { predicate: "is_clustered", groups: [{ objects: APPLES, number: 2 }, { objects: ["mug_1"] }] },
      "Put two of the apples and the mug close together in one group.",
    ],
    [is("clean", COUNTERS, [], { number: 2 }), "Clean the two counters."],
    [is("dirty", "mug_1"), "Leave the mug dirty."],
    [is("empty", "mug_1"), "Empty the mug."],
    [is("powered_off", "floor_lamp_1"), "Turn off the floor lamp."],
    [is("far_from", "mug_1", "fridge_1"), "Get the mug far from the fridge."],
  ])("words %j", (proposition, sentence) => {
    expect(words([proposition])).toBe(sentence);
  });

  it("merges steps, and says their order", () => {
    const steps = [is("clean", "mug_1"), is("clean", "bowl_1"), MUG_ON_DESK, is("on_top", "bowl_1", "desk_1")];
    const goal = order([0, 2], [0, 3], [1, 2], [1, 3], [0, 4], [1, 4]);
    expect(words([...steps, is("next_to", "mug_1", "bowl_1"), LAMP_ON], goal)).toBe(
      "First, clean the mug and the bowl. Then put them on the desk, next to each other. At any point, turn on the floor lamp.",
    );
  });

  it("claims no more order than there is", () => {
    const steps = [is("clean", "mug_1"), LAMP_ON, MUG_ON_DESK, is("on_floor", "book_1")];
    expect(words(steps, order([0, 2], [1, 2], [1, 3]))).toBe(
      "Clean the mug. Turn on the floor lamp. Put the book on the floor, but only after the floor lamp has been switched on. " +
        "Put the mug on the desk, but only once the mug is clean and after the floor lamp has been switched on.",
    );
  });

  it.each([
    ["while_satisfied", ", but only while the mug is on the desk."],
    ["before_satisfied", ", but only before the mug has ever been on the desk."],
    ["after_unsatisfied", ", but only after the mug has been on the desk and no longer is."],
    ["after_satisfied", "Then turn on the floor lamp."],
  ] as const)("words %s", (relation, ending) => {
    const text = words([MUG_ON_DESK, LAMP_ON], { dependencies: [{ propositions: [1], on: [0], relation }] });
    expect(text.slice(-ending.length)).toBe(ending);
  });

  it("says that a step need not last, unless a later one undoes it", () => {
    expect(words([MUG_ON_DESK, LAMP_ON], {}, [0])).toContain("on the desk (it need not stay there).");
    expect(words([MUG_ON_DESK], {}, [0])).toBe("Put the mug on the desk. Nothing has to stay that way.");
    expect(words([MUG_ON_DESK, is("inside", "mug_1", "fridge_1")], order([0, 1]), [0])).toBe(
      "First, put the mug on the desk. Then put it in the fridge.",
    );
  });

  it.each([
    ["same", "targets", is("on_top", "mug_1", COUNTERS), "Put the mug and one of the apples on the same counter."],
    [
      "different",
      "targets",
      is("on_top", "mug_1", COUNTERS),
      "Put the mug and one of the apples on different counters.",
    ],
    ["same", "objects", is("clean", APPLES), "Clean one of the apples. Put that same apple on a counter."],
    ["different", "objects", is("clean", APPLES), "Clean one of the apples. Put another apple on a counter."],
    [
      "same",
      "targets",
      is("next_to", "mug_1", COUNTERS),
      "Put the mug next to a counter. Put one of the apples on a counter. " +
        "The counter that you put the mug next to and the counter that you put one of the apples on must be one and the same.",
    ],
  ] as const)("words %s %s", (type, arg, first, text) => {
    const constraints = [{ type, propositions: [0, 1], args: [arg, arg] }];
    expect(words([first, is("on_top", APPLES, COUNTERS)], { constraints })).toBe(text);
  });
});
