import { describe, expect, it } from "vitest";
import { describeProblem, InvalidDocument } from "../../../sim/errors.js";
import type { ScenarioInput } from "../../../sim/scenario/schema.js";
import { referenceProblems, registryProblems } from "../../../sim/validation/references.js";
import { CUPS, type GoalInput, homeWith, onTop, type PropositionInput } from "./support.js";

function faultsOf(goal: GoalInput, more: Partial<ScenarioInput> = {}): string[] {
  try {
    homeWith(goal, more);
    return [];
  } catch (error) {
    if (!(error instanceof InvalidDocument)) throw error;
    return error.problems.map(describeProblem);
  }
}

const plate = onTop("plate", "table_1");
const cluster = { predicate: "is_clustered", groups: [{ objects: CUPS }] };
const clean = { predicate: "is_clean", objects: CUPS };

describe("a proposition", () => {
  it.each<[PropositionInput, string]>([
    [
      { ...plate, predicate: "is_ontop" },
      '.predicate: There is no predicate named "is_ontop". Did you mean "is_on_top"?',
    ],
    [onTop("plat", "bed"), '.objects[0]: There is no object or furniture named "plat". Did you mean "plate"?'],
    [
      onTop("plate", ["bed", "table1"]),
      '.targets[1]: There is no furniture, room or object named "table1". Did you mean "table_1"?',
    ],
    [onTop("lamp", "bed"), '.objects[0]: "lamp" is furniture, and is_on_top needs an object here.'],
    [onTop("plate", "kitchen"), '.targets[0]: "kitchen" is a room, and is_on_top needs furniture here.'],
    [onTop([], "bed"), '.objects: is_on_top needs "objects".'],
    [onTop("plate", []), '.targets: is_on_top needs "targets": furniture.'],
    [{ ...plate, threshold: 1 }, '.threshold: is_on_top takes no "threshold". Remove it.'],
    [{ ...plate, groups: cluster.groups }, '.groups: is_on_top takes no "groups". Remove it.'],
    [{ ...clean, targets: ["bed"] }, '.targets: is_clean takes no "targets". Remove it.'],
    [{ ...clean, same: true }, '.same: is_clean takes no "same". Remove it.'],
    [{ ...cluster, groups: [] }, '.groups: is_clustered needs "groups", each with "objects" and a "number".'],
    [{ ...cluster, objects: CUPS }, '.objects: is_clustered takes no "objects". Remove it.'],
    [{ ...cluster, number: 2 }, '.number: is_clustered takes no "number". Remove it.'],
    [{ ...cluster, groups: [{ objects: CUPS, number: 4 }] }, ".groups[0].number: It asks for 4 of 3 objects."],
    [onTop(["plate", "plate"], "bed", { number: 2 }), ".number: It asks for 2 of 1 objects."],
    [
      { predicate: "is_next_to", objects: CUPS, targets: ["cup_1"], number: 3 },
      '.number: It asks for 3 of 2 objects, since "cup_1" cannot be its own target.',
    ],
    [
      { predicate: "is_dirty", objects: ["cup_1", "plate"] },
      '.objects[1]: "plate" has no state is_clean. Give it one under "states", as true or false.',
    ],
    [
      { ...plate, predicate: "is_inside" },
      '.targets[0]: "table_1" does not open (it lacks "opens: true"), so nothing can be inside it.',
    ],
    [onTop("plate", "rug"), '.targets[0]: "rug" is not solid, so nothing can be on it.'],
    [onTop("plate", "fridge"), '.targets[0]: "fridge" is higher than 1.25 m, so nothing can be on it.'],
    [{ predicate: "is_delivered", objects: CUPS }, ": is_delivered needs goal.dropOff, to say where."],
  ])("is refused for one reason: %#", (proposition, fault) => {
    expect(faultsOf({ propositions: [plate, proposition] })).toEqual([`goal.propositions[1]${fault}`]);
  });

  it("may list unfit furniture beside a piece that serves", () => {
    expect(faultsOf({ propositions: [onTop("plate", ["rug", "fridge", "bed"])] })).toEqual([]);
  });
});

describe("the rules of a goal", () => {
  const propositions = [plate, onTop("plate", "bed"), clean, onTop(CUPS, "table_1", { number: 3 })];
  const order = (...edges: [number, number][]) => ({ type: "order", edges }) as const;
  const after = (gated: number, on: number[], mode?: "any") =>
    ({ propositions: [gated], on, relation: "after_satisfied", mode }) as const;
  const before = (gated: number, on: number[], mode?: "any") =>
    ({ ...after(gated, on, mode), relation: "before_satisfied" }) as const;
  const compare = (type: "same" | "different", indices: number[], ...args: ("objects" | "targets")[]) => ({
    constraints: [{ type, propositions: indices, args }],
  });
  const RANGE = "There is no proposition 4. They go from 0 to 3.";
  const shut = (index: number) =>
    `This can never open: proposition ${index} is held up by a loop of dependencies or order. Break the loop.`;

  it.each<[Partial<GoalInput>, ...string[]]>([
    [
      { dependencies: [after(4, [0, 4])] },
      `dependencies[0].propositions[0]: ${RANGE}`,
      `dependencies[0].on[1]: ${RANGE}`,
    ],
    [{ constraints: [order([0, 1], [1, 4])] }, `constraints[0].edges[1][1]: ${RANGE}`],
    [{ constraints: [{ type: "terminal", propositions: [4] }] }, `constraints[0].propositions[0]: ${RANGE}`],
    [
      { constraints: [order([0, 1], [1, 2]), order([2, 0], [2, 3])] },
      "constraints[1].edges[0]: The order has a cycle: 0 → 1 → 2 → 0. Remove one of these edges.",
    ],
    [
      { constraints: [order([1, 1])] },
      "constraints[0].edges[0]: The order has a cycle: 1 → 1. Remove one of these edges.",
    ],
    [
      { dependencies: [after(0, [2, 1]), after(1, [0])] },
      `dependencies[0].on[1]: ${shut(1)}`,
      `dependencies[1].on[0]: ${shut(0)}`,
    ],
    [{ dependencies: [after(0, [1])], constraints: [order([0, 1])] }, `dependencies[0].on[0]: ${shut(1)}`],
    [
      { dependencies: [before(2, [3, 0]), after(2, [1])], constraints: [order([0, 1])] },
      "dependencies[0].propositions[0]: Proposition 2 must come both before and after proposition 0. Drop one rule.",
    ],
    [
      { dependencies: [before(0, [1])], constraints: [{ type: "terminal", propositions: [0] }], endsOnSuccess: false },
      "dependencies[0].propositions[0]: Proposition 0 is terminal, but is false from the time that before_satisfied shuts. Drop one rule.",
    ],
    [compare("same", [0, 1], "objects"), "constraints[0].args: Give one for each of the 2 propositions, not 1."],
    [compare("same", [0, 0], "objects", "targets"), "constraints[0].propositions[1]: Proposition 0 is listed twice."],
    [
      compare("same", [0, 2], "targets", "targets"),
      'constraints[0].args[1]: Proposition 2 has no "targets" to compare.',
    ],
    [
      compare("same", [0, 1], "targets", "targets"),
      "constraints[0]: These cannot use the same thing, since their lists share no name.",
    ],
    [
      compare("different", [2, 3], "objects", "objects"),
      "constraints[0]: These need 4 different things, and their lists name only 3.",
    ],
  ])("are refused with the place: %#", (rules, ...faults) => {
    expect(faultsOf({ propositions, ...rules })).toEqual(faults.map((fault) => `goal.${fault}`));
  });

  it("may loop where `any` leaves a way out", () => {
    expect(faultsOf({ propositions, dependencies: [after(0, [1, 2], "any"), after(1, [0])] })).toEqual([]);
    expect(faultsOf({ propositions, dependencies: [before(1, [0, 2], "any"), after(1, [0])] })).toEqual([]);
  });
});

describe("the rest of a task", () => {
  const goal = { propositions: [plate] };
  const dish = { name: "plate", class: "plate", position: [1, 0, 3], size: [0.2, 0.02, 0.2] } as const;

  it.each<[Partial<ScenarioInput>, string]>([
    [{ states: { lamb: {} } }, 'states.lamb: There is no object or furniture named "lamb". Did you mean "lamp"?'],
    [
      { states: { bed: { is_open: true } } },
      'states.bed.is_open: "bed" does not open. Only furniture with "opens: true" does.',
    ],
    [
      { objects: [{ ...dish, within: "frige" }] },
      'objects[0].within: There is no furniture named "frige". Did you mean "fridge"?',
    ],
    [{ objects: [{ ...dish, within: "bed" }] }, 'objects[0].within: "bed" does not open. Give it "opens: true".'],
    [{ objects: [dish, { ...dish, name: "bed" }] }, 'objects[1].name: The name "bed" is used twice. Rename one.'],
    [
      { goal: { ...goal, dropOff: { furniture: "bad" } } },
      'goal.dropOff.furniture: There is no furniture named "bad". Did you mean "bed"?',
    ],
  ])("is refused with the place: %#", (more, fault) => {
    expect(faultsOf(goal, { states: {}, ...more })).toEqual([fault]);
  });

  it("needs no plugin to pass the checks for watching", () => {
    const home = homeWith(goal);
    const scenario = {
      ...home,
      agents: [{ ...home.agents[0]!, skills: ["Juggle"] }],
      goal: { ...home.goal, propositions: [{ ...home.goal.propositions[0]!, predicate: "levitates" }] },
    };
    expect(referenceProblems(scenario)).toEqual([]);
    expect(registryProblems(scenario).map(describeProblem)).toEqual([
      'agents[0].skills[0]: There is no skill named "Juggle".',
      'goal.propositions[0].predicate: There is no predicate named "levitates".',
    ]);
  });

  it("is refused for its size alone when the goal is huge", () => {
    const objects = Array.from({ length: 501 }, (_, i) => `bead_${i}`);
    expect(faultsOf({ propositions: [{ ...cluster, groups: [{ objects }] }] })).toEqual([
      "goal: It compares 251001 pairs of things, and the limit is 250000. Shorten its lists.",
    ]);
  });
});
