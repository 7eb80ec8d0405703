// Turns a goal's propositions into steps, each with the constraints that apply to it. Done once for each goal.

import type { GoalBrief, PropositionBrief, Selection } from "../../../sim/goal/brief.js";
import { ancestorsOf } from "../../../sim/goal/rules.js";
import type { Briefing } from "../../../sim/observation.js";
import { kindOf, skillsWhere } from "../../../sim/skills/registry.js";

const PLACES = ["is_on_top", "is_inside", "is_in_room", "is_on_floor"];
const LINKS = ["is_next_to", "is_clustered"];

/** A `same` or `different` constraint on a step, with the other steps that it is compared with. */
export interface Comparison {
  readonly type: "same" | "different";
  readonly arg: "objects" | "targets";
  readonly others: readonly { readonly step: number; readonly arg: "objects" | "targets" }[];
}

/** One proposition. Its kind is `unknown` if no skill can make it true, as with a plugin's predicate. */
export interface Step extends PropositionBrief {
  readonly index: number;
  readonly kind: "place" | "link" | "change" | "delivery" | "unknown";
  readonly skill: string | undefined;
  readonly isTerminal: boolean;
  /** The steps that must be met first. Meeting this step before them loses it for good. */
  readonly ancestors: readonly number[];
  readonly gates: GoalBrief["dependencies"];
  /** The steps that count only while this one holds. */
  readonly dependants: readonly number[];
  readonly isAwaited: boolean;
  readonly comparisons: readonly Comparison[];
}

export interface GoalSteps {
  readonly steps: readonly Step[];
  /** Every class and name that the goal mentions. */
  readonly mentioned: Selection;
  /** As `mentioned`, without the places to put things and the objects that only have to be delivered. */
  readonly housework: Selection;
}

export const isDelivery = ({ predicate }: PropositionBrief): boolean => predicate === "is_delivered";

/** False if the task is only to deliver objects that lie in the open, in any order, which needs no tracking of steps. */
export function hasSteps({ goal, skills, cooperation }: Briefing): boolean {
  if (!goal) return false;
  if (cooperation) return true;
  const hasRules = goal.dependencies.length > 0 || goal.constraints.some(({ type }) => type !== "terminal");
  return hasRules || !goal.propositions.every(isDelivery) || skills.includes("Open");
}

/** Whether an agent with these skills can carry out a step of housework. PutDown only reaches the floor. */
export function canDo(skills: readonly string[], { kind, skill, predicate }: Step): boolean {
  if (skill) return skills.includes(skill);
  if (kind === "delivery") return false;
  return canPlace(skills) || (skills.includes("PutDown") && predicate !== "is_on_top" && predicate !== "is_inside");
}

export const canPlace = (skills: readonly string[]): boolean => skills.some((skill) => kindOf(skill) === "place");

export function selects({ classes, names }: Selection, thing: { name: string; class: string }): boolean {
  return classes.includes(thing.class) || names.includes(thing.name);
}

export const targetsOf = ({ targetClasses, targets }: PropositionBrief): Selection => ({
  classes: targetClasses,
  names: targets,
});

function comparisonsOf({ constraints }: GoalBrief, index: number): Comparison[] {
  return constraints.flatMap((constraint) => {
    if (!("args" in constraint)) return [];
    const parties = constraint.propositions.map((step, place) => ({ step, arg: constraint.args[place]! }));
    const own = parties.find(({ step }) => step === index);
    return own ? [{ type: constraint.type, arg: own.arg, others: parties.filter((party) => party !== own) }] : [];
  });
}

function buildSteps(goal: GoalBrief): GoalSteps {
  const { propositions, dependencies, constraints } = goal;
  const parents = propositions.map(() => new Set<number>());
  for (const each of constraints) if (each.type === "order") for (const [a, b] of each.edges) parents[b]!.add(a);
  for (const { propositions: gated, on, relation } of dependencies) {
    if (relation === "before_satisfied") for (const later of on) for (const first of gated) parents[later]!.add(first);
  }
  const ancestors = ancestorsOf(parents);
  const steps = propositions.map((proposition, index): Step => {
    const { predicate, classes, names, targetClasses, targets, number, same, threshold, groups } = proposition;
    const [skill] = skillsWhere(({ effect }) => effect?.predicate === predicate);
    const gatesOnThis = dependencies.filter(({ on }) => on.includes(index));
    const spatial = PLACES.includes(predicate) ? "place" : LINKS.includes(predicate) ? "link" : undefined;
    return {
      predicate,
      classes,
      names,
      targetClasses,
      targets,
      number,
      same,
      threshold,
      groups,
      index,
      kind: skill ? "change" : (spatial ?? (isDelivery(proposition) ? "delivery" : "unknown")),
      skill,
      isTerminal: constraints.some((each) => each.type === "terminal" && each.propositions.includes(index)),
      ancestors: [...ancestors[index]!].filter((other) => other !== index),
      gates: dependencies.filter((each) => each.propositions.includes(index)),
      dependants: gatesOnThis.flatMap((each) => (each.relation === "while_satisfied" ? each.propositions : [])),
      isAwaited: gatesOnThis.length > 0 || parents.some((own) => own.has(index)),
      comparisons: comparisonsOf(goal, index),
    };
  });
  const housework = steps.filter(({ kind }) => kind !== "delivery");
  return { steps, mentioned: mentionedBy(steps, true), housework: mentionedBy(housework, false) };
}

function mentionedBy(steps: readonly Step[], withPlaces: boolean): Selection {
  const selections = steps.flatMap((step) => [
    step,
    ...(step.kind === "place" && !withPlaces ? [] : [targetsOf(step)]),
    ...(step.groups ?? []),
  ]);
  const all = (key: keyof Selection): string[] => [...new Set(selections.flatMap((selection) => selection[key]))];
  return { classes: all("classes"), names: all("names") };
}

const known = new WeakMap<GoalBrief, GoalSteps>();

export function stepsOf(goal: GoalBrief): GoalSteps {
  if (!known.has(goal)) known.set(goal, buildSteps(goal));
  return known.get(goal)!;
}
