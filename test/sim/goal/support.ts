// A home to set goals in, and scenes made by hand. Names are as long and as alike as PARTNR's handles.
import { evaluateGoal, progressOf, satisfiedCounts, startGoal } from "../../../sim/goal/evaluator.js";
import type { GoalState } from "../../../sim/goal/history.js";
import type { Scene, Thing } from "../../../sim/goal/scene.js";
import type { Vector } from "../../../sim/math.js";
import type { Scenario, ScenarioInput } from "../../../sim/scenario/schema.js";
import { defineHouse, defineScenario } from "../../../sim/validation/define.js";

export type GoalInput = ScenarioInput["goal"];
export type PropositionInput = GoalInput["propositions"][number];

/** These two are made of the same characters, and so are the next two. */
export const MUG_A = "Threshold_Porcelain_Coffee_Mug_:0001";
export const MUG_B = "Threshold_Porcelain_Coffee_Mug_:0010";
export const SHELF_A = "3f9a61c07be24d58a0c3e1f7b9d2648a5c0e7f13_:0000";
export const SHELF_B = "a5c0e7f133f9a61c07be24d58a0c3e1f7b9d2648_:0000";

const piece = (name: string, x: number, more = {}) =>
  ({ name, class: "fitting", room: "kitchen", position: [x, 0, 1], size: [0.8, 0.7, 0.8], ...more }) as const;

const house = defineHouse({
  name: "home",
  rooms: [
    { name: "kitchen", type: "kitchen", areas: [[0, 0, 10, 4]] },
    { name: "bedroom", type: "bedroom", areas: [[0, 4.2, 10, 8]] },
  ],
  furniture: [
    piece("table_1", 1),
    piece("table_2", 2),
    piece("fridge", 3, { opens: true, size: [0.8, 1.8, 0.8] }),
    piece("rug", 4, { solid: false }),
    piece("lamp", 5),
    piece(SHELF_A, 6),
    piece(SHELF_B, 7),
    piece("bed", 8, { class: "bed" }),
  ],
});

export const CUPS = ["cup_1", "cup_2", "cup_3"];
const CLASSES = { cup: CUPS, plate: ["plate"], butter_knife: ["knife_1", "knife_2"], mug: [MUG_A, MUG_B] };

export function homeWith(goal: GoalInput, more: Partial<ScenarioInput> = {}): Scenario {
  return defineScenario({
    id: "home",
    instruction: "Tidy up.",
    house,
    objects: Object.entries(CLASSES).flatMap(([kind, names]) =>
      names.map((name) => ({ name, class: kind, position: [1, 0, 3], size: [0.1, 0.1, 0.1] }) as const),
    ),
    states: {
      ...Object.fromEntries(CUPS.map((name) => [name, { is_clean: false, is_filled: false }])),
      lamp: { is_powered_on: false },
    },
    agents: [{ name: "robot", position: [5, 3], skills: ["Wait"] }],
    goal,
    ...more,
  });
}

/** What is so of some things on one tick. The rest are in someone's hand. */
export type Facts = Readonly<Record<string, Partial<Thing>>>;

const HELD = { bounds: null, room: null, on: null, within: null, isOnFloor: false, delivered: false, states: {} };

export const sceneOf = (facts: Facts): Scene => ({ thing: (name) => ({ name, ...HELD, ...facts[name] }) });

/** A cube with a corner at the place. */
export function at(x: number, y = 0, z = 0, side = 0.25): Partial<Thing> {
  const min: Vector = [x, y, z];
  return { bounds: { min, max: [x + side, y + side, z + side] } };
}

/** Facts that say only what rests on what. */
export const resting = (places: Record<string, string>): Facts =>
  Object.fromEntries(Object.entries(places).map(([name, on]) => [name, { on }]));

export const onTop = (objects: string | string[], targets: string | string[], more = {}): PropositionInput => ({
  predicate: "is_on_top",
  objects: [objects].flat(),
  targets: [targets].flat(),
  ...more,
});

export interface Outcome {
  scenario: Scenario;
  state: GoalState;
  standing: number[];
  progress: number;
}

/** Shows the evaluator a scene every ten ticks, and the ticks between when it asks for them. */
export function play(input: GoalInput, ...scenes: Facts[]): Outcome {
  const scenario = homeWith(input);
  const { goal } = scenario;
  const state = startGoal(goal);
  scenes.forEach((facts, step) => {
    let tick = step * 10;
    while (evaluateGoal(goal, state, sceneOf(facts), tick) && tick < step * 10 + 9) tick++;
  });
  const standing = satisfiedCounts(goal, state);
  return { scenario, state, standing, progress: progressOf(goal, standing) };
}
