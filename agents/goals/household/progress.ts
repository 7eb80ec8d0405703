// How far a household goal has come, as far as one agent knows.

import type { Selection } from "../../../sim/goal/brief.js";
import { AttachedMap } from "../../../sim/memoise.js";
import type { Observation } from "../../../sim/observation.js";
import { goalEffectOf } from "../../../sim/skills/registry.js";
import type { Memory, StepHistory } from "../../memory.js";
import { classInName } from "../../talk/statements.js";
import { areNeighbours, bestCluster, shortfall } from "./adjacency.js";
import { type Belief, Beliefs, isClosed, isFloor, isSameSite, type Site } from "./beliefs.js";
import { hasSteps, type Step, selects, stepsOf, targetsOf } from "./steps.js";

/** The name that a `place` step's targets would use for this site: its room or its furniture. */
export const targetAt = ({ predicate }: Step, site: Site): string =>
  predicate === "is_in_room" ? site.room : site.name;

export function fits(step: Step, site: Site | undefined): boolean {
  if (!site || step.kind !== "place") return false;
  if (site.receptacle)
    return (
      selects(targetsOf(step), { name: site.name, class: site.receptacle.class }) || fits(step, site.receptacle.base)
    );
  if (step.predicate === "is_on_floor") return isFloor(site);
  if (step.predicate !== "is_in_room" && (site.relation === "within") !== (step.predicate === "is_inside"))
    return false;
  return step.targets.includes(targetAt(step, site));
}

export class GoalProgress {
  readonly steps: readonly Step[];
  readonly housework: Selection;
  readonly beliefs: Beliefs;
  readonly histories: readonly StepHistory[];
  /** For each step, the known objects that it could be met with, and those of them that satisfy it now. */
  readonly candidates: readonly (readonly Belief[])[];
  readonly satisfiers: readonly (readonly Belief[])[];

  /** Also updates the step histories in `memory`. */
  constructor(
    private readonly observation: Observation,
    private readonly memory: Memory,
  ) {
    const goal = stepsOf(observation.briefing.goal!);
    const { steps, housework } = goal;
    this.steps = steps;
    this.housework = housework;
    this.beliefs = new Beliefs(observation, memory, goal);
    memory.steps ??= [];
    // The goal grows when the agent is told a secret.
    while (memory.steps.length < steps.length)
      memory.steps.push({ isMet: false, hasLapsed: false, objects: [], targets: [], isFirst: false });
    this.histories = memory.steps;
    this.candidates = steps.map((step) => (step.groups ? this.among(...step.groups) : this.among(step)));
    this.satisfiers = steps.map((step) => this.satisfiersOf(step));
    // Repeats until nothing changes, since a step that is met may open the gate of another.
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
    const satisfiers = this.satisfiers[step.index]!;
    return step.groups ? shortfall(step, satisfiers) === 0 : satisfiers.length >= step.number;
  }

  /** Whether a step has yet to be met, or must go on holding. */
  matters({ index, isTerminal, dependants }: Step): boolean {
    if (isTerminal || !this.histories[index]!.isMet) return true;
    return dependants.some((other) => this.steps[other]!.isTerminal || !this.histories[other]!.isMet);
  }

  isPending(step: Step): boolean {
    return this.matters(step) && !(this.holds(step) && this.histories[step.index]!.isMet);
  }

  /** Whether every step that must come before this one has been met. */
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

  /** Whether meeting a step now would break an `order` constraint, which cannot be put right. */
  isPremature({ index, ancestors }: Step): boolean {
    return !this.histories[index]!.isMet && ancestors.some((other) => !this.histories[other]!.isMet);
  }

  breaksOrder(thing: { name: string; class: string }, site: Site): boolean {
    return this.steps.some((step) => selects(step, thing) && fits(step, site) && this.isPremature(step));
  }

  /** The steps that would lose progress if the object were moved. */
  dependentOn(thing: Belief): Step[] {
    const dependent: Step[] = [];
    for (const step of this.steps) if (this.dependsOn(step, thing)) dependent.push(step);
    return dependent;
  }

  private dependsOn(step: Step, thing: Belief): boolean {
    const satisfiers = this.satisfiers[step.index]!;
    if (satisfiers.length === 0 || step.kind === "change" || step.kind === "delivery") return false;
    if (!this.matters(step) || !this.isOpen(step)) return false;
    if (step.groups) return satisfiers.length > 1 && satisfiers.includes(thing);
    if (satisfiers.length > step.number) return false;
    if (satisfiers.includes(thing)) return true;
    const isAnchor = step.kind === "link" && selects(targetsOf(step), thing);
    return isAnchor && satisfiers.some((satisfier) => this.areNeighbours(step, satisfier, thing));
  }

  /** Whether a step may use this object or target, given its `same` and `different` constraints. */
  allows({ comparisons, index }: Step, arg: "objects" | "targets", name: string): boolean {
    if (comparisons.length === 0) return true;
    return comparisons.every((comparison) => {
      if (comparison.arg !== arg) return true;
      if (comparison.type === "same" && arg === "objects" && this.histories[index]!.isFirst) return true;
      const used = comparison.others.flatMap((other) => this.histories[other.step]![other.arg]);
      return used.length === 0 || used.includes(name) === (comparison.type === "same");
    });
  }

  /** Whether delivering an object now would count, and spoil nothing. A delivered object cannot be picked up again. */
  mayDeliver(name: string, objectClass: string): boolean {
    if (isClosed(this.beliefs.things.get(name)?.site)) return false;
    const own = this.steps.filter((step) => selects(step, { name, class: objectClass }));
    const isUnfinished = (step: Step): boolean =>
      step.kind !== "unknown" &&
      this.isPending(step) &&
      !this.satisfiers[step.index]!.some((thing) => thing.name === name) &&
      this.allows(step, "objects", name);
    const deliveries = own.filter((step) => step.kind === "delivery" && isUnfinished(step));
    const comesFirst = (step: Step): boolean =>
      step.kind !== "delivery" && isUnfinished(step) && !deliveries.some(({ index }) => step.ancestors.includes(index));
    return deliveries.some((step) => this.isOpen(step)) && !own.some(comesFirst);
  }

  /** Whether an object is needed for housework instead, and so is neither to be delivered nor used as a container. */
  isExcludedFromDelivery(name: string, objectClass: string): boolean {
    const object = { name, class: objectClass };
    if (!selects(this.housework, object)) return false;
    const thing = this.beliefs.things.get(name);
    if (thing && !this.isDelivered(thing) && this.dependentOn(thing).length > 0) return true;
    return !this.steps.some(
      (step) => step.kind === "delivery" && selects(step, object) && this.allows(step, "objects", name),
    );
  }

  /** Whether the agent has seen the object delivered, or has been told that it is on the drop-off. */
  private isDelivered({ name }: Belief): boolean {
    const { objects, briefing } = this.observation;
    if (objects.some((sighting) => sighting.delivered && sighting.name === name)) return true;
    const site = this.memory.whereabouts.get(name)?.placement.site ?? "";
    return this.beliefs.piece(site)?.isDropOff ?? classInName(site) === briefing.goal!.dropOff!.class;
  }

  private isComparedStepBegun({ comparisons }: Step): boolean {
    return comparisons.some(({ others }) => others.some(({ step, arg }) => this.histories[step]![arg].length > 0));
  }

  private satisfiersOf(step: Step): Belief[] {
    const candidates = this.candidates[step.index]!;
    if (candidates.length === 0) return [];
    if (step.skill) {
      const { state, value } = goalEffectOf(step.skill)!;
      return candidates.filter(({ states }) => states[state] === value);
    }
    if (step.kind === "unknown") return [];
    if (step.kind === "delivery") return candidates.filter((thing) => this.isDelivered(thing));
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

  /** Updates a step's history, and returns whether the step has just been met or has just stopped holding. */
  private record(step: Step): boolean {
    const history = this.histories[step.index]!;
    const holds = this.holds(step);
    if (history.isMet) {
      if (holds || history.hasLapsed) return false;
      history.hasLapsed = true;
      return true;
    }
    if (!this.isGateOpen(step)) return false;
    for (const thing of step.comparisons.length > 0 ? this.satisfiers[step.index]! : []) {
      if (history.objects.includes(thing.name)) continue;
      if (history.objects.length === 0) history.isFirst = !this.memory.playsAsV1 && !this.isComparedStepBegun(step);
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

const latest = new AttachedMap<
  Memory,
  Pick<Observation, "objects" | "furniture"> & { rooms: unknown; revision: number; progress: GoalProgress }
>();

/** The goal's progress, cached until the agent learns something. Undefined if `hasSteps` is false. */
export function progressOf(observation: Observation, memory: Memory): GoalProgress | undefined {
  const { objects, furniture, briefing } = observation;
  if (!hasSteps(briefing)) return undefined;
  const last = latest.get(memory);
  const { revision } = memory;
  const { rooms } = briefing;
  if (last?.objects === objects && last.furniture === furniture && last.rooms === rooms && last.revision === revision)
    return last.progress;
  const progress = new GoalProgress(observation, memory);
  latest.set(memory, { objects, furniture, rooms, revision, progress });
  return progress;
}
