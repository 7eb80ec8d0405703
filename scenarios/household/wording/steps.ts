import type { Goal, ScenarioInput } from "../../../sim/scenario/schema.js";

export type AnyGoal = ScenarioInput["goal"];

/** A dependency or an order that "then" cannot express. */
export interface StepCondition {
  readonly relation: Goal["dependencies"][number]["relation"] | "order";
  readonly on: readonly InstructionStep[];
  readonly mode: "all" | "any";
}

/** A proposition, with all that the goal says about it. */
export interface InstructionStep {
  readonly index: number;
  readonly predicate: string;
  readonly objects: readonly string[];
  readonly targets: readonly string[];
  readonly number: number;
  /** Whether all the objects must share one target. False if there is only one object or one target. */
  readonly same: boolean;
  readonly threshold: number | undefined;
  readonly groups: readonly { objects: readonly string[]; number: number }[];
  /** Whether the step must still hold at the end. */
  readonly lasts: boolean;
  /** Every step that must come before this one. */
  readonly earlier: Set<InstructionStep>;
  conditions: StepCondition[];
}

/** A `same` or `different` constraint that rules something out. */
export interface Comparison {
  readonly type: "same" | "different";
  readonly steps: readonly InstructionStep[];
  readonly args: readonly ("objects" | "targets")[];
}

const DEFAULT_THRESHOLD = 0.5;
const SPOTS = ["is_on_top", "is_inside", "is_on_floor"];
const OPPOSITES = [
  ["is_filled", "is_empty"],
  ["is_powered_on", "is_powered_off"],
  ["is_clean", "is_dirty"],
];

const distinct = (names: readonly string[] = []): string[] => [...new Set(names)];

export const sameNames = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((name) => b.includes(name));

/** Whether a step asks for every one of its objects, so that "it" or "them" can stand for them. */
export const isDefinite = ({ objects, number }: InstructionStep): boolean => number === objects.length;

export const isNearness = ({ predicate }: InstructionStep): boolean =>
  predicate === "is_next_to" || predicate === "is_clustered";

export const isPlacement = ({ predicate }: InstructionStep): boolean =>
  predicate === "is_in_room" || SPOTS.includes(predicate);

/** Whether doing `later` is sure to undo `step`. */
export function undoes(later: InstructionStep, step: InstructionStep): boolean {
  if (!isDefinite(later) || !step.objects.every((name) => later.objects.includes(name))) return false;
  const both = [later.predicate, step.predicate];
  if (later.predicate === step.predicate) {
    return isPlacement(step) && step.targets.length > 0 && !step.targets.some((name) => later.targets.includes(name));
  }
  return [SPOTS, ...OPPOSITES].some((exclusive) => both.every((predicate) => exclusive.includes(predicate)));
}

export function stepsOf({ propositions, dependencies = [], constraints = [] }: AnyGoal): InstructionStep[] {
  const lasting = new Set(constraints.flatMap((rule) => (rule.type === "terminal" ? rule.propositions : [])));
  const steps = propositions.map(
    ({ predicate, number = 1, same = false, threshold, ...lists }, index): InstructionStep => {
      const targets = distinct(lists.targets);
      return {
        index,
        predicate,
        objects: distinct(lists.objects),
        targets,
        number,
        same: same && number > 1 && targets.length > 1,
        threshold: threshold === DEFAULT_THRESHOLD ? undefined : threshold,
        groups: (lists.groups ?? []).map((group) => ({ objects: distinct(group.objects), number: group.number ?? 1 })),
        lasts: lasting.has(index),
        earlier: new Set(),
        conditions: [],
      };
    },
  );
  for (const rule of constraints) {
    if (rule.type === "order") for (const [first, second] of rule.edges) steps[second]!.earlier.add(steps[first]!);
  }
  for (const dependency of dependencies) {
    const { relation } = dependency;
    const on = dependency.on.map((index) => steps[index]!);
    const mode = on.length > 1 ? (dependency.mode ?? "all") : "all";
    for (const step of dependency.propositions.map((index) => steps[index]!)) {
      const follows =
        relation === "after_satisfied" || (relation === "after_unsatisfied" && on.every((one) => undoes(step, one)));
      if (follows && mode === "all") for (const one of on) step.earlier.add(one);
      else step.conditions.push({ relation, on, mode });
    }
  }
  // A set visits what is added while it is being read, so this reaches every ancestor.
  for (const { earlier } of steps) for (const one of earlier) for (const before of one.earlier) earlier.add(before);
  return steps;
}

export function comparisonsOf({ constraints = [] }: AnyGoal, steps: readonly InstructionStep[]): Comparison[] {
  return constraints.flatMap((rule): Comparison[] => {
    if (rule.type === "order" || rule.type === "terminal" || rule.propositions.length < 2) return [];
    const comparison = { type: rule.type, steps: rule.propositions.map((index) => steps[index]!), args: rule.args };
    const entries = comparison.steps.flatMap((step, i) => step[comparison.args[i]!]);
    const cannotFail = new Set(entries).size === (comparison.type === "same" ? 1 : entries.length);
    return cannotFail ? [] : [comparison];
  });
}

/** Splits steps into stages that each follow all earlier stages. Undefined if their order has another shape. */
function inStages(steps: readonly InstructionStep[]): InstructionStep[][] | undefined {
  const stages: InstructionStep[][] = [];
  for (let done = 0; done < steps.length; done += stages.at(-1)!.length) {
    const before = stages.flat();
    const stage = steps.filter(({ earlier }) => earlier.size === done && before.every((one) => earlier.has(one)));
    if (stage.length === 0) return undefined;
    stages.push(stage);
  }
  return stages;
}

/** Sorts steps into runs of "first this, then that", and the rest. An order of any other shape becomes conditions. */
export function sequence(steps: readonly InstructionStep[]): {
  chains: InstructionStep[][][];
  loose: InstructionStep[];
} {
  const chains: InstructionStep[][][] = [];
  const loose: InstructionStep[] = [];
  const unsorted = new Set(steps);
  for (const seed of unsorted) {
    const linked = new Set([seed]);
    for (const step of linked) {
      unsorted.delete(step);
      for (const other of unsorted) if (step.earlier.has(other) || other.earlier.has(step)) linked.add(other);
    }
    const members = steps.filter((step) => linked.has(step));
    const stages = members.length > 1 ? inStages(members) : undefined;
    if (stages) chains.push(stages);
    else loose.push(...members.sort((a, b) => a.earlier.size - b.earlier.size));
  }
  for (const step of loose) {
    const earlier = [...step.earlier];
    const on = earlier.filter((one) => !earlier.some((other) => other.earlier.has(one)));
    if (on.length > 0) step.conditions.push({ relation: "order", on, mode: "all" });
  }
  return { chains, loose };
}
