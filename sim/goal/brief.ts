import type { Goal, Scenario } from "../scenario/schema.js";
import { hasSecrets, knowersOf, partOfGoal, propositionsKnownTo } from "../scenario/secrets.js";

/** An object qualifies if its class is in `classes`, and anything does if its name is in `names`. */
export interface Selection {
  readonly classes: readonly string[];
  readonly names: readonly string[];
}

export interface PropositionBrief extends Selection {
  readonly predicate: string;
  readonly targetClasses: readonly string[];
  readonly targets: readonly string[];
  readonly number: number;
  readonly same: boolean;
  readonly threshold?: number;
  readonly groups?: readonly (Selection & { readonly number: number })[];
  /** Set if some partner does not know this proposition: the agents that do. */
  readonly knownTo?: readonly string[];
}

/** The goal as an agent is told it: what the instruction says, and no more. */
export interface GoalBrief {
  readonly propositions: readonly PropositionBrief[];
  readonly dependencies: Goal["dependencies"];
  readonly constraints: Goal["constraints"];
  readonly dropOff?: { readonly class: string; readonly radius: number };
}

/**
 * Furniture and rooms go by name. Objects go by class if the list holds every object of their classes, since names
 * would tell how many there are to find, and otherwise by name. So does one object with a colour, which "the red mug" names.
 */
export function selectionOf({ objects }: Scenario, list: readonly string[]): Selection {
  if (list.length === 0) return { classes: [], names: [] };
  const names = new Set(list);
  const listed = objects.filter(({ name }) => names.has(name));
  const classes = new Set(listed.map((object) => object.class));
  const isByColour = listed.length === 1 && listed[0]!.colour !== undefined;
  if (isByColour || objects.some((object) => classes.has(object.class) && !names.has(object.name))) classes.clear();
  else for (const { name } of listed) names.delete(name);
  return { classes: [...classes].sort(), names: [...names].sort() };
}

/** The whole goal, secrets included. */
export function briefOf(scenario: Scenario): GoalBrief {
  const { dependencies, constraints, dropOff } = scenario.goal;
  const propositions = scenario.goal.propositions.map(
    ({ predicate, objects, targets, number, same, threshold, groups }): PropositionBrief => {
      const { classes, names } = selectionOf(scenario, objects);
      const target = selectionOf(scenario, targets);
      return {
        predicate,
        classes,
        names,
        targetClasses: target.classes,
        targets: target.names,
        number,
        same,
        ...(threshold !== undefined && { threshold }),
        ...(groups && {
          groups: groups.map((each) => Object.assign(selectionOf(scenario, each.objects), { number: each.number })),
        }),
      };
    },
  );
  if (!dropOff) return { propositions, dependencies, constraints };
  const furniture = scenario.house.furniture.find(({ name }) => name === dropOff.furniture)!;
  return { propositions, dependencies, constraints, dropOff: { class: furniture.class, radius: dropOff.radius } };
}

/** The part of the goal that one agent knows. */
export function briefFor(scenario: Scenario, agent: string): GoalBrief {
  if (!hasSecrets(scenario)) return briefOf(scenario);
  const known = propositionsKnownTo(scenario, agent);
  const brief = briefOf({ ...scenario, goal: partOfGoal(scenario.goal, known) });
  const propositions = brief.propositions.map((each, index) => {
    const knownTo = knowersOf(scenario, { proposition: known[index]! });
    return knownTo && scenario.agents.some(({ name }) => !knownTo.includes(name)) ? { ...each, knownTo } : each;
  });
  return { ...brief, propositions };
}
