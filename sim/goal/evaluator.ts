import type { Goal } from "../scenario/schema.js";
import { type GoalState, lossesOf, type Track } from "./history.js";
import { countOf, isClustered, matchesOf, objectsIn, satisfying, type Test, testOf } from "./matching.js";
import { type Dependency, rulesOf } from "./rules.js";
import type { Scene } from "./scene.js";

export { countOf, type GoalState };

const testsByGoal = new WeakMap<Goal, readonly Test[]>();

function testsOf(goal: Goal): readonly Test[] {
  let tests = testsByGoal.get(goal);
  if (!tests) {
    tests = Array.from(goal.propositions, testOf);
    testsByGoal.set(goal, tests);
  }
  return tests;
}

const RELATIONS: Record<Dependency["relation"], (track: Track, copies: number) => boolean> = {
  while_satisfied: ({ holding }, copies) => holding === copies,
  after_satisfied: ({ firstAt }, copies) => firstAt.length === copies,
  after_unsatisfied: ({ lapsed }) => lapsed,
  before_satisfied: ({ firstAt }, copies) => firstAt.length < copies,
};

/** Sets the gates for the next tick from the history so far, and says whether any moved. */
function moveGates({ propositions, dependencies }: Goal, { tracks }: GoalState): boolean {
  if (dependencies.length === 0) return false;
  const shut = new Set<number>();
  for (const { propositions: gated, on, relation, mode } of dependencies) {
    const isMet = (index: number): boolean => RELATIONS[relation](tracks[index]!, countOf(propositions[index]!));
    if (!(mode === "all" ? on.every(isMet) : on.some(isMet))) for (const index of gated) shut.add(index);
  }
  let moved = false;
  tracks.forEach((track, index) => {
    moved ||= track.gatedOff !== shut.has(index);
    track.gatedOff = shut.has(index);
  });
  return moved;
}

export function startGoal(goal: Goal): GoalState {
  const tracks = Array.from(
    goal.propositions,
    (): Track => ({ gatedOff: false, holding: 0, lapsed: false, firstAt: [], firstWith: [] }),
  );
  const state = { tracks };
  moveGates(goal, state);
  return state;
}

/**
 * Adds a tick to the history. Call it at tick 0 and on each tick when an object or a state changed, at most once a tick.
 * True means that a gate moved, so that it must be called on the next tick too.
 */
export function evaluateGoal(goal: Goal, state: GoalState, scene: Scene, tick: number): boolean {
  const tests = testsOf(goal);
  const { isCompared } = rulesOf(goal);
  for (let index = 0; index < tests.length; index++) {
    const test = tests[index]!;
    const track = state.tracks[index]!;
    const { grouped } = test.predicate;
    const matches = track.gatedOff || grouped ? [] : matchesOf(test, scene);
    const found = grouped && !track.gatedOff ? Number(isClustered(test, scene)) : objectsIn(matches, test.same);
    const holding = Math.min(found, test.number);
    if (track.holding === test.number && holding < test.number) track.lapsed = true;
    track.holding = holding;
    while (track.firstAt.length < holding) {
      track.firstAt.push(tick);
      if (isCompared[index]) track.firstWith.push(satisfying(matches, track.firstAt.length, test.same));
    }
  }
  return moveGates(goal, state);
}

/** For each proposition, how many of its copies would count were the episode to end now. */
export function standingOf(goal: Goal, state: GoalState): number[] {
  const standing = state.tracks.map(({ firstAt }) => firstAt.length);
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
