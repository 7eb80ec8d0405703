import type { GoalBrief } from "../sim/goal/brief.js";

/** The goal, arranged for the questions that are asked of it at every decision. */
export interface Wants {
  /** How many objects each proposition asks for. */
  readonly numbers: readonly number[];
  readonly total: number;
  /** The first proposition that an object of each class counts towards. */
  readonly propositionOf: ReadonlyMap<string, number>;
}

const NO_GOAL: GoalBrief = { propositions: [], dependencies: [], constraints: [] };
const known = new WeakMap<GoalBrief, Wants>();

/** The open track gives no goal as data, and then nothing is known to be wanted. */
export function wantsOf(goal = NO_GOAL): Wants {
  let wants = known.get(goal);
  if (!wants) {
    const numbers = goal.propositions.map(({ number }) => number);
    const pairs = goal.propositions.flatMap(({ classes }, index) => classes.map((kind) => [kind, index] as const));
    wants = { numbers, total: numbers.reduce((a, b) => a + b, 0), propositionOf: new Map(pairs.reverse()) };
    known.set(goal, wants);
  }
  return wants;
}
