import { minBy } from "../math.js";
import type { Goal } from "../scenario/schema.js";
import { type GoalState, type History, lossesOf } from "./history.js";
import {
  changedThings,
  countOf,
  isClustered,
  matchesOf,
  objectsIn,
  satisfying,
  type Test,
  testOf,
} from "./matching.js";
import { PREDICATES, type Predicate } from "./predicates.js";
import { type Dependency, rulesOf } from "./rules.js";
import type { Scene } from "./scene.js";

const testsByGoal = new WeakMap<Goal, readonly Test[]>();

export function testsOf(goal: Goal): readonly Test[] {
  let tests = testsByGoal.get(goal);
  if (!tests) {
    tests = Array.from(goal.propositions, (proposition) => testOf(proposition));
    testsByGoal.set(goal, tests);
  }
  return tests;
}

/** A copy of a goal that can be evaluated without its plugins: an unknown predicate reads the state of its name. */
export function withStandInPredicates(goal: Goal): Goal {
  const standIn = (name: string): Predicate => ({ name, words: "", holds: ({ states }) => states[name] === true });
  const tests = goal.propositions.map((each) =>
    testOf(each, PREDICATES.get(each.predicate) ?? standIn(each.predicate)),
  );
  const copy = { ...goal };
  testsByGoal.set(copy, tests);
  return copy;
}

const RELATIONS: Record<Dependency["relation"], (history: History, copies: number) => boolean> = {
  while_satisfied: ({ holding }, copies) => holding === copies,
  after_satisfied: ({ firstAt }, copies) => firstAt.length === copies,
  after_unsatisfied: ({ lapsed }) => lapsed,
  before_satisfied: ({ firstAt }, copies) => firstAt.length < copies,
};

/**
 * Sets the gates for the next tick from the history so far, and returns whether any changed. A proposition's gate is
 * shut while one of its dependencies is unmet, and the proposition is then recorded as false.
 */
function moveGates({ propositions, dependencies }: Goal, { histories }: GoalState): boolean {
  if (dependencies.length === 0) return false;
  const shut = new Set<number>();
  for (const { propositions: gated, on, relation, mode } of dependencies) {
    const isMet = (index: number): boolean => RELATIONS[relation](histories[index]!, countOf(propositions[index]!));
    if (!(mode === "all" ? on.every(isMet) : on.some(isMet))) for (const index of gated) shut.add(index);
  }
  let moved = false;
  histories.forEach((history, index) => {
    if (history.gatedOff === shut.has(index)) return;
    moved = true;
    history.gatedOff = shut.has(index);
    const awaited = dependencies.flatMap(({ propositions: gated, on }) => (gated.includes(index) ? on : []));
    const changes = awaited.flatMap((other) => histories[other]!.lastChange ?? []);
    history.gateMovedBy = minBy(changes, ({ tick }) => -tick) ?? null;
  });
  return moved;
}

export function startGoal(goal: Goal): GoalState {
  const histories = Array.from(
    goal.propositions,
    (): History => ({
      gatedOff: false,
      holding: 0,
      lapsed: false,
      firstAt: [],
      firstWith: [],
      firstBy: [],
      matches: [],
      lastChange: null,
      undoneBy: null,
      gateMovedBy: null,
    }),
  );
  const state = { histories };
  moveGates(goal, state);
  return state;
}

/**
 * Adds a tick to the history. Call it at tick 0 and on each tick when an object or a state changed, at most once a
 * tick. Returns true if a gate opened or shut, in which case it must be called on the next tick too.
 */
export function evaluateGoal(goal: Goal, state: GoalState, scene: Scene, tick: number): boolean {
  const tests = testsOf(goal);
  const { isCompared } = rulesOf(goal);
  for (let index = 0; index < tests.length; index++) {
    const test = tests[index]!;
    const history = state.histories[index]!;
    const { grouped } = test.predicate;
    const matches = history.gatedOff || grouped ? [] : matchesOf(test, scene);
    const found = grouped && !history.gatedOff ? Number(isClustered(test, scene)) : objectsIn(matches, test.same);
    const holding = Math.min(found, test.number);
    if (history.holding === test.number && holding < test.number) history.lapsed = true;
    if (holding !== history.holding) {
      const cause = history.gateMovedBy;
      const subjects = cause?.subjects ?? changedThings(test, history.matches, matches);
      history.lastChange = { causedAt: cause?.causedAt ?? tick, subjects, tick };
      if (history.holding === history.firstAt.length && holding < history.holding)
        history.undoneBy = history.lastChange;
    }
    history.holding = holding;
    history.matches = matches;
    history.gateMovedBy = null;
    while (history.firstAt.length < holding) {
      history.firstAt.push(tick);
      history.firstBy.push(history.lastChange!);
      if (isCompared[index]) history.firstWith.push(satisfying(matches, history.firstAt.length, test.same));
    }
  }
  return moveGates(goal, state);
}

/** For each proposition, how many of its copies would count were the episode to end now. */
export function satisfiedCounts(goal: Goal, state: GoalState): number[] {
  const standing = state.histories.map(({ firstAt }) => firstAt.length);
  if (goal.constraints.length === 0) return standing;
  const lost = new Map<number, Set<number>>();
  for (const { proposition, copy } of lossesOf(goal, state)) {
    lost.set(proposition, (lost.get(proposition) ?? new Set<number>()).add(copy));
  }
  for (const [proposition, copies] of lost) standing[proposition]! -= copies.size;
  return standing;
}

/** The share of the goal that is met, from 0 to 1. Success is 1. */
export function progressOf({ propositions }: Goal, standing: readonly number[]): number {
  let met = 0;
  let total = 0;
  for (let index = 0; index < propositions.length; index++) {
    met += standing[index]!;
    total += countOf(propositions[index]!);
  }
  return met / total;
}
