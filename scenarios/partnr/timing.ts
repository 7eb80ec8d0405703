// When each proposition must come true, and which must hold together.
import { InputError } from "../../sim/errors.js";
import type { Random } from "../../sim/random.js";
import type { Logic } from "./goal.js";

export interface Timing {
  /** The stage of each proposition, from 0. Those of one stage can be met in one go. */
  readonly stages: readonly number[];
  /** Sets of propositions that the goal needs to hold at once. */
  readonly required: readonly ReadonlySet<number>[];
  /** The whole of each stage: "on the table" and "in the kitchen" are meant together even where neither must last. */
  readonly intended: readonly ReadonlySet<number>[];
}

/** A delay that keeps two propositions in one stage. It is not 0, so that a cycle of such delays is still found. */
const SAME_STAGE_DELAY = 1 / 1024;

type Wait = readonly [first: number, then: number, stages: number];

function stagesOf(count: number, waits: readonly Wait[]): number[] {
  const times = new Array<number>(count).fill(0);
  for (let pass = 0; pass <= count; pass++) {
    const late = waits.filter(([first, then, stages]) => times[then]! < times[first]! + stages);
    if (late.length === 0) return times.map(Math.floor);
    for (const [first, then, stages] of late) times[then] = Math.max(times[then]!, times[first]! + stages);
  }
  throw new InputError("Its order and dependencies go round in a circle, so the goal cannot be met.");
}

/** Where a dependency needs any one of several propositions, `random` chooses which. */
export function timingOf({ propositions, dependencies, constraints }: Logic, random: Random): Timing {
  const terminal = constraints.flatMap((each) => (each.type === "terminal" ? each.propositions : []));
  const waits = constraints
    .flatMap((each) => (each.type === "order" ? each.edges : []))
    .map((edge): Wait => [...edge, 1]);
  const companions = propositions.map(() => new Set<number>());
  for (const { propositions: gated, on, relation, mode } of dependencies) {
    const keys = mode === "all" ? on : [random.pick(on)];
    for (const index of gated) {
      if (relation === "before_satisfied" && terminal.includes(index)) {
        throw new InputError(`Proposition ${index} must hold at the end, but counts only before ${keys[0]} is met.`);
      }
      for (const key of keys) {
        if (relation === "before_satisfied") waits.push([index, key, 1]);
        else waits.push([key, index, relation === "while_satisfied" ? SAME_STAGE_DELAY : 1]);
        if (relation === "while_satisfied") companions[index]!.add(key);
      }
    }
  }
  const withCompanions = (indices: readonly number[]): Set<number> => {
    const all = new Set(indices);
    for (const index of all) for (const other of companions[index]!) all.add(other);
    return all;
  };
  const stages = stagesOf(propositions.length, waits);
  const indices = [...propositions.keys()];
  const end = withCompanions(terminal);
  return {
    stages,
    required: [end, ...indices.filter((index) => !end.has(index)).map((index) => withCompanions([index]))],
    intended: [...new Set(stages)].map((stage) => withCompanions(indices.filter((index) => stages[index] === stage))),
  };
}
