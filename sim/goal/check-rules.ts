import type { Path, ProblemList } from "../scenario/problem-list.js";
import type { Goal } from "../scenario/schema.js";
import { ancestorsOf, type Comparison, type Dependency, parentsOf } from "./rules.js";

function checkIndices({ propositions, dependencies, constraints }: Goal, found: ProblemList): boolean {
  const before = found.problems.length;
  const last = propositions.length - 1;
  const check = (indices: readonly number[], ...path: Path): void => {
    indices.forEach((index, i) => {
      if (index > last) found.add(["goal", ...path, i], `There is no proposition ${index}. They go from 0 to ${last}.`);
    });
  };
  dependencies.forEach((dependency, i) => {
    check(dependency.propositions, "dependencies", i, "propositions");
    check(dependency.on, "dependencies", i, "on");
  });
  constraints.forEach((constraint, i) => {
    if (constraint.type !== "order") check(constraint.propositions, "constraints", i, "propositions");
    else for (const [j, edge] of constraint.edges.entries()) check(edge, "constraints", i, "edges", j);
  });
  return found.problems.length === before;
}

/** The shortest way from `from` to `to` along the order edges, both included. There must be one. */
function chainOf(parents: readonly ReadonlySet<number>[], from: number, to: number): number[] {
  const chains = new Map([[to, [to]]]);
  for (const [index, chain] of chains) {
    for (const parent of parents[index]!) if (!chains.has(parent)) chains.set(parent, [parent, ...chain]);
  }
  return chains.get(from)!;
}

function checkOrder({ constraints }: Goal, parents: readonly ReadonlySet<number>[], found: ProblemList): boolean {
  const ancestors = ancestorsOf(parents);
  // Report the edge that was written last, since it is the likeliest mistake.
  for (const [i, constraint] of [...constraints.entries()].reverse()) {
    if (constraint.type !== "order") continue;
    const j = constraint.edges.findLastIndex(([first, second]) => ancestors[first]!.has(second));
    if (j < 0) continue;
    const [first, second] = constraint.edges[j]!;
    const cycle = [...chainOf(parents, second, first), second].join(" → ");
    found.add(["goal", "constraints", i, "edges", j], `The order has a cycle: ${cycle}. Remove one of these edges.`);
    return false;
  }
  return true;
}

const waits = ({ relation }: Dependency): boolean => relation !== "before_satisfied";

/** Reports dependencies that wait for a proposition which, through other dependencies or the order, waits for them. */
function checkOpening({ dependencies }: Goal, parents: readonly ReadonlySet<number>[], found: ProblemList): boolean {
  const possible = new Set<number>();
  const isPossible = (index: number): boolean => possible.has(index);
  const isShut = ({ on, mode }: Dependency): boolean => !(mode === "all" ? on.every(isPossible) : on.some(isPossible));
  let shut = dependencies.filter(waits);
  for (let size = -1; size < possible.size; ) {
    size = possible.size;
    shut = shut.filter(isShut);
    const gated = new Set<number>();
    for (const { propositions } of shut) for (const index of propositions) gated.add(index);
    parents.forEach((own, index) => {
      if (!gated.has(index) && [...own].every(isPossible)) possible.add(index);
    });
  }
  for (const dependency of shut) {
    const place = dependency.on.findIndex((index) => !isPossible(index));
    found.add(
      ["goal", "dependencies", dependencies.indexOf(dependency), "on", place],
      `This can never open: proposition ${dependency.on[place]} is held up by a loop of dependencies or order. Break the loop.`,
    );
  }
  return shut.length === 0;
}

/** Reports `before_satisfied` dependencies that are sure to block their proposition by the time that it must hold. */
function checkClosing(goal: Goal, parents: readonly ReadonlySet<number>[], found: ProblemList): void {
  const { dependencies, constraints, endsOnSuccess } = goal;
  if (dependencies.every(waits)) return;
  const earlier = parents.map((own) => new Set(own));
  for (const { propositions, on, mode } of dependencies.filter(waits)) {
    if (mode === "any" && on.length > 1) continue;
    for (const index of new Set(propositions)) for (const other of on) earlier[index]!.add(other);
  }
  const ancestors = ancestorsOf(earlier);
  const terminal = new Set(constraints.flatMap((each) => (each.type === "terminal" ? each.propositions : [])));
  dependencies.forEach((dependency, i) => {
    if (waits(dependency)) return;
    const { propositions, on, mode } = dependency;
    propositions.forEach((index, j) => {
      const path = ["goal", "dependencies", i, "propositions", j];
      const comesFirst = (other: number): boolean => ancestors[index]!.has(other);
      if (mode === "all" ? on.some(comesFirst) : on.every(comesFirst)) {
        const other = on.find(comesFirst);
        found.add(path, `Proposition ${index} must come both before and after proposition ${other}. Drop one rule.`);
      } else if (terminal.has(index) && !endsOnSuccess) {
        found.add(
          path,
          `Proposition ${index} is terminal, but is false from the time that before_satisfied shuts. Drop one rule.`,
        );
      }
    });
  });
}

function checkComparison(goal: Goal, { type, propositions, args }: Comparison, path: Path, found: ProblemList): void {
  if (args.length !== propositions.length) {
    found.add([...path, "args"], `Give one for each of the ${propositions.length} propositions, not ${args.length}.`);
    return;
  }
  const before = found.problems.length;
  const lists = propositions.map((index, i) => new Set(goal.propositions[index]![args[i]!]));
  propositions.forEach((index, i) => {
    if (propositions.indexOf(index) < i)
      found.add([...path, "propositions", i], `Proposition ${index} is listed twice.`);
    if (lists[i]!.size === 0) found.add([...path, "args", i], `Proposition ${index} has no "${args[i]}" to compare.`);
  });
  if (found.problems.length > before) return;
  if (type === "same") {
    const canLead = (list: ReadonlySet<string>): boolean => {
      const names = [...list];
      return lists.every((other) => names.some((name) => other.has(name)));
    };
    if (!lists.some(canLead)) found.add(path, "These cannot use the same thing, since their lists share no name.");
    return;
  }
  const listed = new Set(lists.flatMap((list) => [...list])).size;
  const needed = propositions.reduce(
    (sum, index, i) => sum + (args[i] === "objects" ? goal.propositions[index]!.number : 1),
    0,
  );
  if (needed > listed) found.add(path, `These need ${needed} different things, and their lists name only ${listed}.`);
}

/** Reports dependencies and constraints that refer to no proposition, or that cannot be met. */
export function checkRules(goal: Goal, found: ProblemList): void {
  if (goal.dependencies.length + goal.constraints.length === 0 || !checkIndices(goal, found)) return;
  const parents = parentsOf(goal);
  if (checkOrder(goal, parents, found) && checkOpening(goal, parents, found)) checkClosing(goal, parents, found);
  goal.constraints.forEach((constraint, i) => {
    if ("args" in constraint) checkComparison(goal, constraint, ["goal", "constraints", i], found);
  });
}
