import type { Goal } from "../scenario/schema.js";
import { countOf, type Match, objectsIn } from "./matching.js";
import { type Comparison, rulesOf } from "./rules.js";

/** A change in how many copies of a proposition hold, and what caused it. */
export interface GoalChange {
  readonly tick: number;
  /** When the subjects moved or changed state. It is before `tick` if they did so by opening or shutting a gate. */
  readonly causedAt: number;
  readonly subjects: readonly string[];
}

/**
 * The history of one proposition. A proposition about n objects is scored as n copies, and copy `k`, from 0, holds when
 * `k + 1` objects qualify.
 */
export interface History {
  /** Whether an unmet dependency makes the proposition count as false on the next tick. */
  gatedOff: boolean;
  /** How many of the proposition's copies hold now. */
  holding: number;
  /** Whether the whole proposition has held and then stopped holding. */
  lapsed: boolean;
  /** The tick on which each copy first held, for those that have. */
  firstAt: number[];
  /** What satisfied each copy then. Kept only if a `same` or `different` constraint will ask. */
  firstWith: (readonly Match[])[];
  /** The change by which each copy first held. */
  firstBy: GoalChange[];
  /** What qualified at the last evaluation, to tell which things caused the next change. */
  matches: readonly Match[];
  lastChange: GoalChange | null;
  /** The last change that took the count of copies below its highest value so far. */
  undoneBy: GoalChange | null;
  /** The change in another proposition that has just opened or shut this one's gate. */
  gateMovedBy: GoalChange | null;
}

/** All that matters of an episode's history, as plain data. */
export interface GoalState {
  histories: History[];
}

/** A copy that has been satisfied, and a reason why it does not count. `other` is the proposition that it clashes with. */
export type Loss = { readonly proposition: number; readonly copy: number } & (
  | { readonly broke: "terminal" }
  | { readonly broke: "order"; readonly other: number }
  | { readonly broke: "same" | "different"; readonly other: number; readonly used: readonly string[] }
);

/** A proposition in a comparison, and the tick on which it first used each name in the compared list. */
interface Party {
  readonly proposition: number;
  readonly arg: keyof Match;
  readonly history: History;
  readonly usedAt: ReadonlyMap<string, number>;
}

function partiesOf({ propositions, args }: Comparison, { histories }: GoalState): Party[] {
  const parties = propositions.map((proposition, place) => {
    const arg = args[place]!;
    const history = histories[proposition]!;
    const usedAt = new Map<string, number>();
    history.firstWith.forEach((matches, copy) => {
      for (const match of matches) if (!usedAt.has(match[arg])) usedAt.set(match[arg], history.firstAt[copy]!);
    });
    return { proposition, arg, history, usedAt };
  });
  return parties.filter(({ usedAt }) => usedAt.size > 0);
}

/** In a `same` constraint, the proposition that was begun first fixes the names, and the others may use only those. */
function addSameLosses(goal: Goal, parties: readonly Party[], losses: Loss[]): void {
  const start = Math.min(...parties.map(({ history }) => history.firstAt[0]!));
  for (const { proposition: other, usedAt } of parties.filter(({ history }) => history.firstAt[0] === start)) {
    for (const { proposition, arg, history } of parties) {
      if (proposition === other) continue;
      // Three objects cannot all be the same as one.
      const mostShared = arg === "objects" ? goal.propositions[other]!.number : Number.POSITIVE_INFINITY;
      history.firstWith.forEach((matches, copy) => {
        const allowed = matches.filter((match) => usedAt.has(match[arg]));
        if (objectsIn(allowed, goal.propositions[proposition]!.same) >= Math.min(copy + 1, mostShared)) return;
        const used = matches.map((match) => match[arg]).filter((name) => !usedAt.has(name));
        losses.push({ proposition, copy, broke: "same", other, used });
      });
    }
  }
}

/**
 * In a `different` constraint, a name belongs to the proposition that used it strictly first, and no other may use it.
 */
function addDifferentLosses(goal: Goal, parties: readonly Party[], losses: Loss[]): void {
  for (const { proposition, arg, history, usedAt } of parties) {
    const rivals = new Map<string, number>();
    for (const [name, tick] of usedAt) {
      const rival = parties.find(
        (each) => each.proposition !== proposition && (each.usedAt.get(name) ?? tick + 1) <= tick,
      );
      if (rival) rivals.set(name, rival.proposition);
    }
    history.firstWith.forEach((matches, copy) => {
      const allowed = matches.filter((match) => !rivals.has(match[arg]));
      if (objectsIn(allowed, goal.propositions[proposition]!.same) > copy) return;
      const taken = matches.map((match) => match[arg]).filter((name) => rivals.has(name));
      const other = rivals.get(taken[0]!)!;
      const used = taken.filter((name) => rivals.get(name) === other);
      losses.push({ proposition, copy, broke: "different", other, used });
    });
  }
}

/** The tick on which the whole of a proposition first held, or infinity. */
export function doneAt(goal: Goal, { histories }: GoalState, index: number): number {
  return histories[index]!.firstAt[countOf(goal.propositions[index]!) - 1] ?? Number.POSITIVE_INFINITY;
}

/** Every way in which a constraint takes a satisfied copy away, were the episode to end now. */
export function lossesOf(goal: Goal, state: GoalState): Loss[] {
  const { ancestors, isTerminal, comparisons } = rulesOf(goal);
  const losses: Loss[] = [];
  state.histories.forEach(({ firstAt, holding }, proposition) => {
    if (firstAt.length === 0) return;
    let other = -1;
    let latest = -1;
    for (const ancestor of ancestors[proposition]!) {
      const tick = doneAt(goal, state, ancestor);
      if (tick <= latest) continue;
      latest = tick;
      other = ancestor;
    }
    firstAt.forEach((tick, copy) => {
      if (tick <= latest) losses.push({ proposition, copy, broke: "order", other });
      if (isTerminal[proposition] && copy >= holding) losses.push({ proposition, copy, broke: "terminal" });
    });
  });
  for (const comparison of comparisons) {
    const addLosses = comparison.type === "same" ? addSameLosses : addDifferentLosses;
    addLosses(goal, partiesOf(comparison, state), losses);
  }
  return losses;
}
