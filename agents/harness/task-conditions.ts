// Describes a task in a few phrases, such as "4 rooms", by which a router picks a harness for it.
import { briefOf } from "../../sim/goal/brief.js";
import type { Scenario } from "../../sim/scenario/schema.js";

/** The range between two powers of 2 that holds a count, as in "4 to 7". */
function band(count: number): string {
  if (count < 2) return `${count}`;
  const low = 1 << (31 - Math.clz32(count));
  return `${low} to ${2 * low - 1}`;
}

/** Uses only the floor plan and the goal's brief, so that the router learns nothing that agents are not told. */
export function taskConditions(scenario: Scenario): string[] {
  const { propositions, constraints, dependencies } = briefOf(scenario);
  const { rooms, doorways } = scenario.house;
  const objects = propositions.reduce((sum, { number }) => sum + number, 0);
  const conditions = [
    `${rooms.length} rooms`,
    doorways.length >= rooms.length ? "rooms in a loop" : "no rooms in a loop",
    `goal of ${band(propositions.length)} parts`,
    `goal of ${band(objects)} objects`,
    ...propositions.map(({ predicate }) => `predicate ${predicate}`),
    ...propositions.flatMap(({ classes }) => classes.map((name) => `wants ${name}`)),
    ...constraints.map(({ type }) => `constraint ${type}`),
    ...(dependencies.length > 0 ? ["parts that depend on others"] : []),
  ];
  return [...new Set(conditions)];
}
