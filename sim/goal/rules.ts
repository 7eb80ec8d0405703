import type { Goal } from "../scenario/schema.js";

export type Dependency = Goal["dependencies"][number];
export type Comparison = Extract<Goal["constraints"][number], { args: unknown }>;

/** What a goal's constraints ask, laid out by proposition. It needs no predicate, so it serves for any replay. */
export interface Rules {
  readonly ancestors: readonly (readonly number[])[];
  readonly isTerminal: readonly boolean[];
  readonly comparisons: readonly Comparison[];
  readonly isCompared: readonly boolean[];
}

/** For each proposition, those that the order edges put directly before it. */
export function parentsOf({ propositions, constraints }: Goal): Set<number>[] {
  const parents = propositions.map(() => new Set<number>());
  for (const constraint of constraints) {
    if (constraint.type === "order") for (const [first, second] of constraint.edges) parents[second]!.add(first);
  }
  return parents;
}

export function ancestorsOf(parents: readonly ReadonlySet<number>[]): Set<number>[] {
  return parents.map((own) => {
    const found = new Set(own);
    for (const ancestor of found) for (const parent of parents[ancestor]!) found.add(parent);
    return found;
  });
}

const cache = new WeakMap<Goal, Rules>();

export function rulesOf(goal: Goal): Rules {
  let rules = cache.get(goal);
  if (!rules) {
    const { propositions, constraints } = goal;
    const terminal = new Set(constraints.flatMap((each) => (each.type === "terminal" ? each.propositions : [])));
    const comparisons = constraints.filter((each) => "args" in each);
    const compared = new Set(comparisons.flatMap((each) => each.propositions));
    rules = {
      ancestors: ancestorsOf(parentsOf(goal)).map((found) => [...found]),
      isTerminal: propositions.map((_, index) => terminal.has(index)),
      comparisons,
      isCompared: propositions.map((_, index) => compared.has(index)),
    };
    cache.set(goal, rules);
  }
  return rules;
}
