// A household goal, arranged for the questions that are asked of it at every decision.
import type { GoalBrief, PropositionBrief, Selection } from "../../sim/goal/brief.js";
import { ancestorsOf } from "../../sim/goal/rules.js";

/** The skills that change a state, and what each leaves it as. Pouring leaves what is held empty. */
export const CHANGES = {
  Clean: { predicate: "is_clean", state: "is_clean", value: true },
  Fill: { predicate: "is_filled", state: "is_filled", value: true },
  Pour: { predicate: "is_empty", state: "is_filled", value: false },
  PowerOn: { predicate: "is_powered_on", state: "is_powered_on", value: true },
  PowerOff: { predicate: "is_powered_off", state: "is_powered_on", value: false },
} as const;

export type ChangeSkill = keyof typeof CHANGES;

export const isChange = (skill: string): skill is ChangeSkill => Object.hasOwn(CHANGES, skill);

const PLACES = ["is_on_top", "is_inside", "is_in_room", "is_on_floor"];
const LINKS = ["is_next_to", "is_clustered"];

/** A `same` or `different` constraint, as one of its propositions sees it. */
export interface Tie {
  readonly type: "same" | "different";
  readonly arg: "objects" | "targets";
  readonly others: readonly { readonly step: number; readonly arg: "objects" | "targets" }[];
}

/** One proposition. It is `unknown` if no built-in skill brings it about. */
export interface Step extends PropositionBrief {
  readonly index: number;
  readonly kind: "place" | "link" | "change" | "unknown";
  readonly skill: ChangeSkill | undefined;
  readonly isTerminal: boolean;
  /** Doing it before these have been done spoils the task for good. */
  readonly ancestors: readonly number[];
  readonly gates: GoalBrief["dependencies"];
  /** Those that count only while this one holds. */
  readonly upholds: readonly number[];
  readonly isAwaited: boolean;
  readonly ties: readonly Tie[];
}

export interface Agenda {
  readonly steps: readonly Step[];
  /** All that the goal speaks of. */
  readonly mentioned: Selection;
}

export function selects({ classes, names }: Selection, thing: { name: string; class: string }): boolean {
  return classes.includes(thing.class) || names.includes(thing.name);
}

export const targetsOf = ({ targetClasses, targets }: PropositionBrief): Selection => ({
  classes: targetClasses,
  names: targets,
});

function tiesOf({ constraints }: GoalBrief, index: number): Tie[] {
  return constraints.flatMap((constraint) => {
    if (!("args" in constraint)) return [];
    const parties = constraint.propositions.map((step, place) => ({ step, arg: constraint.args[place]! }));
    const own = parties.find(({ step }) => step === index);
    return own ? [{ type: constraint.type, arg: own.arg, others: parties.filter((party) => party !== own) }] : [];
  });
}

function arrange(goal: GoalBrief): Agenda {
  const { propositions, dependencies, constraints } = goal;
  const parents = propositions.map(() => new Set<number>());
  for (const each of constraints) if (each.type === "order") for (const [a, b] of each.edges) parents[b]!.add(a);
  for (const { propositions: gated, on, relation } of dependencies) {
    if (relation === "before_satisfied") for (const later of on) for (const first of gated) parents[later]!.add(first);
  }
  const ancestors = ancestorsOf(parents);
  const steps = propositions.map((proposition, index): Step => {
    const { predicate, classes, names, targetClasses, targets, number, same, threshold, groups } = proposition;
    const skill = Object.keys(CHANGES)
      .filter(isChange)
      .find((name) => CHANGES[name].predicate === predicate);
    const dependants = dependencies.filter(({ on }) => on.includes(index));
    const spatial = PLACES.includes(predicate) ? "place" : LINKS.includes(predicate) ? "link" : "unknown";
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
      kind: skill ? "change" : spatial,
      skill,
      isTerminal: constraints.some((each) => each.type === "terminal" && each.propositions.includes(index)),
      ancestors: [...ancestors[index]!].filter((other) => other !== index),
      gates: dependencies.filter((each) => each.propositions.includes(index)),
      upholds: dependants.flatMap((each) => (each.relation === "while_satisfied" ? each.propositions : [])),
      isAwaited: dependants.length > 0 || parents.some((own) => own.has(index)),
      ties: tiesOf(goal, index),
    };
  });
  const selections = steps.flatMap((step) => [
    step,
    ...(step.kind === "place" ? [] : [targetsOf(step)]),
    ...(step.groups ?? []),
  ]);
  const all = (key: keyof Selection): string[] => [...new Set(selections.flatMap((selection) => selection[key]))];
  return { steps, mentioned: { classes: all("classes"), names: all("names") } };
}

const known = new WeakMap<GoalBrief, Agenda>();

export function agendaOf(goal: GoalBrief): Agenda {
  if (!known.has(goal)) known.set(goal, arrange(goal));
  return known.get(goal)!;
}
