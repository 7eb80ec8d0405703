import { quote } from "../errors.js";
import type { Names } from "../scenario/names.js";
import type { ProblemList } from "../scenario/problem-list.js";
import type { Scenario } from "../scenario/schema.js";
import { knowersOf } from "../scenario/secrets.js";

/** Finds what a secret names that is not in the scenario. */
export function checkSecretNames(scenario: Scenario, names: Names, found: ProblemList): void {
  const { secrets = [], controls = [], agents, goal } = scenario;
  const kinds = [
    { key: "knownTo", kind: "agent", known: new Set(agents.map(({ name }) => name)) },
    { key: "places", kind: "object", known: names.objects },
    { key: "controls", kind: "control", known: new Set(controls.map(({ name }) => name)) },
  ] as const;
  secrets.forEach((secret, index) => {
    for (const { key, kind, known } of kinds) {
      secret[key]?.forEach((name, place) => {
        if (!known.has(name)) found.addUnknown(["secrets", index, key, place], kind, name, known);
      });
    }
    secret.propositions?.forEach((proposition, place) => {
      if (proposition < goal.propositions.length) return;
      found.add(
        ["secrets", index, "propositions", place],
        `The goal has no proposition ${proposition}. They count from 0.`,
      );
    });
  });
}

/** Finds secrets that nobody knows, and those that the rules would give away. */
export function checkSecretsPlayable(scenario: Scenario, found: ProblemList): void {
  const { secrets = [], goal, agents } = scenario;
  secrets.forEach(({ knownTo, propositions }, index) => {
    const path = ["secrets", index, "knownTo"];
    if (knownTo.length === 0)
      found.add(path, `Nobody knows this secret. Name an agent, such as ${quote(agents[0]!.name)}.`);
    if (propositions && goal.dropOff) {
      found.add(
        path,
        "A goal with a drop-off cannot have secrets, since agents see which objects count as delivered. Ask for a place, such as on a piece of furniture.",
      );
    }
  });
  if (secrets.length === 0) return;
  const linked = [
    ...goal.dependencies.map(({ on, propositions }, index) => ({
      path: ["dependencies", index],
      sets: [[...on, ...propositions]],
    })),
    ...goal.constraints.map((constraint, index) => ({
      path: ["constraints", index],
      sets:
        constraint.type === "order"
          ? constraint.edges
          : constraint.type === "terminal"
            ? []
            : [constraint.propositions],
    })),
  ];
  const knowers = goal.propositions.map((_, proposition) => knowersOf(scenario, { proposition }));
  for (const { path, sets } of linked) {
    const isKnown = (set: readonly number[]): boolean =>
      agents.some(({ name }) => set.every((proposition) => knowers[proposition]?.includes(name) ?? true));
    if (!sets.every(isKnown))
      found.add(
        ["goal", ...path],
        "Nobody knows this rule, since no agent knows all the goals that it joins. Let one agent know them all.",
      );
  }
}
