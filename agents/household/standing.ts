// How far a household goal has come, as far as one agent knows.
import type { Selection } from "../../sim/goal/brief.js";
import type { Observation } from "../../sim/observation.js";
import type { Memory } from "../memory.js";
import { agendaOf, CHANGES, type Step, selects, targetsOf } from "./agenda.js";
import { type Belief, Beliefs, isSameSite, type Site } from "./beliefs.js";
import { areNeighbours, bestCluster, shortfall } from "./nearness.js";

/** What is remembered of one step. */
export interface StepHistory {
  isMet: boolean;
  hasLapsed: boolean;
  /** What first satisfied it, for `same` and `different`. */
  objects: string[];
  targets: string[];
}

/** The name by which a `place` step would know this site. */
export const targetAt = ({ predicate }: Step, site: Site): string =>
  predicate === "is_in_room" ? site.room : site.name;

export function fits(step: Step, site: Site | undefined): boolean {
  if (!site || step.kind !== "place") return false;
  if (step.predicate === "is_on_floor") return !site.piece;
  if (step.predicate !== "is_in_room" && (site.relation === "within") !== (step.predicate === "is_inside"))
    return false;
  return step.targets.includes(targetAt(step, site));
}

export class Standing {
  readonly steps: readonly Step[];
  readonly mentioned: Selection;
  readonly beliefs: Beliefs;
  readonly histories: readonly StepHistory[];
  /** For each step, the known things that it could be about, and those of them that satisfy it now. */
  readonly candidates: readonly (readonly Belief[])[];
  readonly holders: readonly (readonly Belief[])[];

  /** Brings the memory's histories up to date too. */
  constructor(
    observation: Observation,
    private readonly memory: Memory,
  ) {
    const { steps, mentioned } = agendaOf(observation.briefing.goal!);
    this.steps = steps;
    this.mentioned = mentioned;
    this.beliefs = new Beliefs(observation, memory, mentioned);
    memory.steps ??= steps.map(() => ({ isMet: false, hasLapsed: false, objects: [], targets: [] }));
    this.histories = memory.steps;
    this.candidates = steps.map((step) => (step.groups ? this.among(...step.groups) : this.among(step)));
    this.holders = steps.map((step) => this.holdersOf(step));
    // A step that is met may open the gate of another.
    while (steps.filter((step) => this.record(step)).length > 0);
  }

  among(...selections: Selection[]): Belief[] {
    const found: Belief[] = [];
    for (const thing of this.beliefs.things.values()) if (selections.some((s) => selects(s, thing))) found.push(thing);
    return found;
  }

  areNeighbours(step: Step, a: Belief, b: Belief): boolean {
    return areNeighbours(this.memory, a, b, step.threshold);
  }

  clusterOf(step: Step, things: readonly Belief[]): Belief[] {
    return bestCluster(this.memory, step, things);
  }

  holds(step: Step): boolean {
    const holders = this.holders[step.index]!;
    return step.groups ? shortfall(step, holders) === 0 : holders.length >= step.number;
  }

  /** Whether it has yet to be done, or has to stay so. */
  matters({ index, isTerminal, upholds }: Step): boolean {
    if (isTerminal || !this.histories[index]!.isMet) return true;
    return upholds.some((other) => this.steps[other]!.isTerminal || !this.histories[other]!.isMet);
  }

  isPending(step: Step): boolean {
    return this.matters(step) && !(this.holds(step) && this.histories[step.index]!.isMet);
  }

  /** Whether its turn has come. */
  isOpen({ ancestors, gates }: Step): boolean {
    if (ancestors.length + gates.length === 0) return true;
    const isMet = (index: number): boolean => this.histories[index]!.isMet;
    return (
      ancestors.every(isMet) &&
      gates.every(
        ({ on, relation, mode }) =>
          !relation.startsWith("after") || (mode === "all" ? on.every(isMet) : on.some(isMet)),
      )
    );
  }

  /** Whether doing it now would spoil the order for good. */
  isPremature({ index, ancestors }: Step): boolean {
    return !this.histories[index]!.isMet && ancestors.some((other) => !this.histories[other]!.isMet);
  }

  breaksOrder(thing: { name: string; class: string }, site: Site): boolean {
    return this.steps.some((step) => selects(step, thing) && fits(step, site) && this.isPremature(step));
  }

  /** The steps that would lose ground if the thing were taken from where it is. */
  restingOn(thing: Belief): Step[] {
    return this.steps.filter((step) => {
      const holders = this.holders[step.index]!;
      if (step.kind === "change" || !this.matters(step) || !this.isOpen(step)) return false;
      if (step.groups) return holders.length > 1 && holders.includes(thing);
      if (holders.length > step.number) return false;
      const isAnchor = step.kind === "link" && selects(targetsOf(step), thing);
      return holders.some((holder) => holder === thing || (isAnchor && this.areNeighbours(step, holder, thing)));
    });
  }

  /** What `same` and `different` leave of a step's objects or targets, given what has been used so far. */
  allows({ ties }: Step, arg: "objects" | "targets", name: string): boolean {
    return ties.every((tie) => {
      if (tie.arg !== arg) return true;
      const used = tie.others.flatMap((other) => this.histories[other.step]![other.arg]);
      return used.length === 0 || used.includes(name) === (tie.type === "same");
    });
  }

  private holdersOf(step: Step): Belief[] {
    const candidates = this.candidates[step.index]!;
    if (candidates.length === 0) return [];
    if (step.skill) {
      const { state, value } = CHANGES[step.skill];
      return candidates.filter(({ states }) => states[state] === value);
    }
    if (step.kind === "unknown") return [];
    if (step.groups) return this.clusterOf(step, candidates);
    if (step.kind === "link") {
      const beside = this.among(targetsOf(step)).map((anchor) =>
        candidates.filter((thing) => this.areNeighbours(step, thing, anchor)),
      );
      return step.same ? longest(beside) : [...new Set(beside.flat())];
    }
    const placed = candidates.filter(({ site }) => fits(step, site));
    if (!step.same) return placed;
    const isWith = (a: Site, b: Site): boolean =>
      step.predicate === "is_in_room" ? a.room === b.room : isSameSite(a, b);
    return longest(placed.map((first) => placed.filter(({ site }) => isWith(site!, first.site!))));
  }

  private isGateOpen({ gates }: Step): boolean {
    return gates.every(({ on, relation, mode }) => {
      const passes = (index: number): boolean => {
        const { isMet, hasLapsed } = this.histories[index]!;
        if (relation === "while_satisfied") return this.holds(this.steps[index]!);
        return relation === "after_unsatisfied" ? hasLapsed : isMet === (relation === "after_satisfied");
      };
      return mode === "all" ? on.every(passes) : on.some(passes);
    });
  }

  /** Says whether the step's history has moved on. */
  private record(step: Step): boolean {
    const history = this.histories[step.index]!;
    const holds = this.holds(step);
    if (history.isMet) {
      if (holds || history.hasLapsed) return false;
      history.hasLapsed = true;
      return true;
    }
    if (!this.isGateOpen(step)) return false;
    for (const thing of step.ties.length > 0 ? this.holders[step.index]! : []) {
      if (history.objects.includes(thing.name)) continue;
      history.objects.push(thing.name);
      if (step.kind === "place") history.targets.push(targetAt(step, thing.site!));
      const anchor = this.among(targetsOf(step)).find((other) => this.areNeighbours(step, thing, other));
      if (step.kind === "link" && anchor) history.targets.push(anchor.name);
    }
    history.isMet = holds;
    return holds;
  }
}

function longest(lists: readonly Belief[][]): Belief[] {
  return lists.reduce((best, list) => (list.length > best.length ? list : best), []);
}

const latest = new WeakMap<
  Memory,
  Pick<Observation, "objects" | "furniture"> & { revision: number; standing: Standing }
>();

/** Undefined unless the agent has been given a household goal as data. It is worked out again only after news. */
export function standingOf(observation: Observation, memory: Memory): Standing | undefined {
  const { objects, furniture, briefing } = observation;
  if (!briefing.goal || briefing.goal.dropOff) return undefined;
  const last = latest.get(memory);
  const { revision } = memory;
  if (last?.objects === objects && last.furniture === furniture && last.revision === revision) return last.standing;
  const standing = new Standing(observation, memory);
  latest.set(memory, { objects, furniture, revision, standing });
  return standing;
}
