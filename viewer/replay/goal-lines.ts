// The goal's propositions as the lines of a checklist.
import { parentsOf } from "../../sim/goal/rules.js";
import { describeProposition } from "../../sim/goal/words.js";
import type { Goal, Proposition, Scenario } from "../../sim/scenario/schema.js";
import { asSentence, capitalised, listed, spaced } from "../common/text.js";

export interface GoalLine {
  readonly text: string;
  readonly number: number;
  /** The objects or furniture that the proposition is about. */
  readonly subjects: readonly string[];
  readonly targets: readonly string[];
  /** The line's constraints in words, such as "after #1". Lines are numbered from 1. */
  readonly rules: readonly string[];
  /** Indices of the lines that must be met before this one. */
  readonly after: readonly number[];
}

const RELATIONS = {
  while_satisfied: "together with",
  after_satisfied: "after",
  after_unsatisfied: "after doing and undoing",
  before_satisfied: "before",
};
const COMPARISONS = {
  same: { objects: "same object as", targets: "same place as" },
  different: { objects: "not the object of", targets: "not the place of" },
};

const numbers = (indices: readonly number[], conjunction?: string): string =>
  listed(
    indices.toSorted((a, b) => a - b).map((index) => `#${index + 1}`),
    conjunction,
  );

function rulesFor({ dependencies, constraints }: Goal, index: number, parents: readonly number[]): string[] {
  const gates = dependencies.filter(({ propositions }) => propositions.includes(index));
  const isImplied = (parent: number): boolean =>
    gates.some(({ on, relation, mode }) => relation.startsWith("after") && mode === "all" && on.includes(parent));
  const earlier = parents.filter((parent) => !isImplied(parent));
  const comparisons = constraints.flatMap((constraint) => {
    if (!("args" in constraint)) return [];
    const arg = constraint.args[constraint.propositions.indexOf(index)];
    const others = constraint.propositions.filter((other) => other !== index);
    if (!arg || others.length === 0) return [];
    return `${COMPARISONS[constraint.type][arg]} ${numbers(others, constraint.type === "same" ? "and" : "or")}`;
  });
  return [
    ...(earlier.length > 0 ? [`after ${numbers(earlier)}`] : []),
    ...gates.map(({ on, relation, mode }) => `${RELATIONS[relation]} ${numbers(on, mode === "all" ? "and" : "or")}`),
    ...comparisons,
  ];
}

function wording(scenario: Scenario, { predicate, objects }: Proposition, index: number): string {
  const place = scenario.house.furniture.find(({ name }) => name === scenario.goal.dropOff?.furniture);
  if (predicate === "is_delivered" && place) {
    const classes = scenario.objects.filter(({ name }) => objects.includes(name)).map((each) => spaced(each.class));
    return capitalised(`${listed([...new Set(classes)], "or")} to the ${spaced(place.class)}`);
  }
  return asSentence(describeProposition(scenario, index));
}

export function goalLinesOf(scenario: Scenario): GoalLine[] {
  const { goal } = scenario;
  const parents = parentsOf(goal);
  return goal.propositions.map((proposition, index) => {
    const after = [...parents[index]!];
    return {
      text: wording(scenario, proposition, index),
      number: proposition.number,
      subjects: proposition.groups?.flatMap(({ objects }) => objects) ?? proposition.objects,
      targets: proposition.targets,
      rules: rulesFor(goal, index, after),
      after,
    };
  });
}
