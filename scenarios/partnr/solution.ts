// Finds one way to meet a goal before there is a house. A house is then chosen in which that solution works.
import { InputError } from "../../sim/errors.js";
import type { Random } from "../../sim/random.js";
import type { SourceEpisode } from "./episode.js";
import { type Fact, isNearness, isSupport, type Needs, needsOf } from "./needs.js";
import { type Timing, timingOf } from "./timing.js";

export interface Solution extends Needs {
  readonly facts: readonly Fact[];
  readonly stages: Timing["stages"];
}

const DRAFTS = 12;
/** Bounds the work on a goal that is huge, or that cannot be met. It counts facts, each time that they are checked. */
const MAX_WORK = 500_000;

/** The cost of a solution: how many pieces must stand side by side, since such pieces are hard to find in a house. */
function costOf({ gatherings }: Needs): number {
  return gatherings.reduce((sum, { supports, anchors }) => sum + Math.max(0, supports.length + anchors.length - 1), 0);
}

/** Whether no proposition asks for the object to be moved, though some may put others next to it. */
export function staysPut({ logic }: SourceEpisode, object: string): boolean {
  const moves = (predicate: string): boolean => isSupport({ predicate }) || /^is_(in_room|next_to)$/.test(predicate);
  return !logic.propositions.some(({ predicate, objects }) => moves(predicate) && objects.includes(object));
}

/** The starting places of landmarks: objects that stay where they are, for others to be put next to. */
function landmarksOf(episode: SourceEpisode): Fact[] {
  return [...episode.objects].flatMap(([subject, { start }]) =>
    start && staysPut(episode, subject) ? [{ predicate: "is_on_top", subject, target: start }] : [],
  );
}

/** A greedy try: it adds the cheapest fact that agrees with those so far, until every proposition is met. */
class Draft {
  private readonly facts: Fact[] = [];
  private readonly moments: readonly ReadonlySet<number>[];
  private readonly landmarks: readonly Fact[];
  private needs: Needs = { rooms: new Map(), gatherings: [] };

  constructor(
    private readonly episode: SourceEpisode,
    private readonly timing: Timing,
    asIntended: boolean,
    private readonly random: Random,
    private readonly work: { done: number },
  ) {
    this.moments = asIntended ? [...timing.required, ...timing.intended] : timing.required;
    this.landmarks = asIntended && episode.logic.propositions.some(isNearness) ? landmarksOf(episode) : [];
  }

  complete(): Solution | undefined {
    const { propositions } = this.episode.logic;
    const freedom = (index: number): number => propositions[index]!.targets.length;
    const order = this.random.shuffled([...propositions.keys()]).sort((a, b) => freedom(a) - freedom(b));
    if (!order.every((index) => (propositions[index]!.groups ? this.gather(index) : this.meet(index))))
      return undefined;
    return { ...this.needs, facts: this.facts, stages: this.timing.stages };
  }

  private meet(proposition: number): boolean {
    const { predicate, objects, targets, number, same, threshold } = this.episode.logic.propositions[proposition]!;
    let subjects = this.random.shuffled(objects);
    let options = targets.length > 0 ? this.random.shuffled(targets) : [""];
    for (let count = 0; count < number; count++) {
      const fact = this.addBest(subjects, options, { predicate, proposition, threshold });
      if (!fact) return false;
      subjects = subjects.filter((subject) => subject !== fact.subject);
      if (same) options = [fact.target];
    }
    return true;
  }

  /** Meets `is_clustered` with a chain of objects, each next to the one before. */
  private gather(proposition: number): boolean {
    const { predicate, groups, threshold } = this.episode.logic.propositions[proposition]!;
    const members: string[] = [];
    for (const { objects, number } of groups!) {
      while (members.filter((member) => objects.includes(member)).length < number) {
        const others = this.random.shuffled(objects.filter((name) => !members.includes(name)));
        const last = members.at(-1);
        const next = last ? this.addBest(others, [last], { predicate, proposition, threshold })?.subject : others[0];
        if (next === undefined) return false;
        members.push(next);
      }
    }
    return true;
  }

  private addBest(subjects: string[], targets: string[], rest: Omit<Fact, "subject" | "target">): Fact | undefined {
    let best: { fact: Fact; needs: Needs; cost: number } | undefined;
    const least = costOf(this.needs);
    search: for (const subject of subjects) {
      for (const target of targets) {
        this.work.done += (this.facts.length + this.landmarks.length + 1) * this.moments.length;
        if (this.work.done > MAX_WORK) return undefined;
        const fact = { ...rest, subject, target };
        const needs = subject !== target && this.isAllowed(fact) ? this.needsWith(fact) : undefined;
        if (!needs) continue;
        const cost = costOf(needs);
        if (!best || cost < best.cost) best = { fact, needs, cost };
        if (cost <= least) break search;
      }
    }
    if (!best) return undefined;
    this.facts.push(best.fact);
    this.needs = best.needs;
    return best.fact;
  }

  private needsWith(fact: Fact): Needs | undefined {
    const facts = [...this.facts, fact];
    return needsOf(
      this.moments.map((moment) => [...this.landmarks, ...facts.filter((each) => moment.has(each.proposition!))]),
      (name) => this.episode.objects.has(name),
    );
  }

  private isAllowed(fact: Fact): boolean {
    const holdsThings = (name: string): boolean => this.episode.objects.get(name)?.holds !== undefined;
    // The simulator puts no container in another.
    if (isSupport(fact) && holdsThings(fact.subject) && holdsThings(fact.target)) return false;
    if (fact.predicate === "is_dirty" && this.episode.states?.get("is_clean")?.get(fact.subject)) return false;
    if (this.facts.some((other) => this.isDirtyAfterClean(fact, other) || this.isDirtyAfterClean(other, fact)))
      return false;
    return this.episode.logic.constraints.every((constraint) => {
      if (!("args" in constraint) || !constraint.propositions.includes(fact.proposition!)) return true;
      const compared = ({ proposition, subject, target }: Fact): string[] => {
        const list = constraint.args[constraint.propositions.indexOf(proposition!)];
        return list ? [list === "objects" ? subject : target] : [];
      };
      const used = this.facts.filter((other) => other.proposition !== fact.proposition).flatMap(compared);
      return used.length === 0 || used.includes(compared(fact)[0]!) === (constraint.type === "same");
    });
  }

  /** Whether the goal wants one thing clean and later dirty, which no skill can bring about. */
  private isDirtyAfterClean(clean: Fact, dirty: Fact): boolean {
    if (clean.predicate !== "is_clean" || dirty.predicate !== "is_dirty" || clean.subject !== dirty.subject)
      return false;
    return this.timing.stages[clean.proposition!]! < this.timing.stages[dirty.proposition!]!;
  }
}

/** With `asIntended`, it first looks for a way in which each stage holds as a whole and landmarks stay where they are. */
export function solve(episode: SourceEpisode, asIntended: boolean, random: Random): Solution {
  const work = { done: 0 };
  let fault = new InputError("No way was found to meet all of its propositions and constraints together.");
  for (const isStrict of asIntended ? [true, false] : [false]) {
    let best: Solution | undefined;
    for (let draft = 0; draft < DRAFTS && (!best || costOf(best) > 0); draft++) {
      try {
        const found = new Draft(episode, timingOf(episode.logic, random), isStrict, random, work).complete();
        if (found && (!best || costOf(found) < costOf(best))) best = found;
      } catch (error) {
        // A cycle may be due to this draft's choice among the alternatives of an `any` dependency, so others are tried.
        if (!(error instanceof InputError) || episode.logic.dependencies.every(({ mode }) => mode === "all"))
          throw error;
        fault = error;
      }
    }
    if (best) return best;
  }
  throw fault;
}
