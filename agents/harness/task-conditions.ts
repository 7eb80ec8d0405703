// Describes a task in a few phrases, such as "4 rooms", by which a router picks a harness for it.
import { briefOf } from "../../sim/goal/brief.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { knowersOf, partOfGoal } from "../../sim/scenario/secrets.js";

/** The range between two powers of 2 that holds a count, as in "4 to 7". */
function band(count: number): string {
  if (count < 2) return `${count}`;
  const low = 1 << (31 - Math.clz32(count));
  return `${low} to ${2 * low - 1}`;
}

/** The mechanics of cooperation that a task has. Every agent's briefing shows them. */
function mechanicsOf({ agents, doors = [], talk }: Scenario): string[] {
  const mechanics = {
    territories: agents.some(({ territory }) => territory),
    "limits of strength": agents.some(({ strength }) => strength !== undefined),
    doors: doors.length > 0,
    "agents that cannot hear each other": agents.some(({ hears }) => hears),
    "a budget of talk": (talk.messages ?? talk.characters) !== undefined,
  };
  return Object.entries(mechanics).flatMap(([name, isUsed]) => (isUsed ? name : []));
}

/**
 * Uses only what every agent is told at the start. The chosen harness is given to every seat, so a choice that depended
 * on a secret would give that secret away.
 */
export function taskConditions(scenario: Scenario): string[] {
  const { agents, goal } = scenario;
  const common = [...goal.propositions.keys()].filter((proposition) => {
    const knowers = knowersOf(scenario, { proposition });
    return !knowers || agents.every(({ name }) => knowers.includes(name));
  });
  const { propositions, constraints, dependencies } = briefOf({ ...scenario, goal: partOfGoal(goal, common) });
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
    ...mechanicsOf(scenario),
  ];
  return [...new Set(conditions)];
}
