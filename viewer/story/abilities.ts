import type { Scenario } from "../../sim/scenario/schema.js";

/** For each agent, the skills that it has and some partner lacks. */
export function specialSkillsOf({ agents }: Scenario): string[][] {
  return agents.map(({ skills }) => skills.filter((skill) => agents.some((other) => !other.skills.includes(skill))));
}
