import type { SceneAgent } from "../../../sim/scenario/schema.js";
import { groupBy } from "../../common/lookup.js";
import { listed } from "../../common/text.js";

interface Team {
  readonly agents: readonly Pick<SceneAgent, "name" | "skills">[];
}

/** For each agent, the skills that it has and some partner lacks. */
export function specialSkillsOf({ agents }: Team): string[][] {
  return agents.map(({ skills }) => skills.filter((skill) => agents.some((other) => !other.skills.includes(skill))));
}

export function Abilities({ scenario }: { scenario: Team }) {
  const able = (skill: string): string =>
    listed(scenario.agents.filter(({ skills }) => skills.includes(skill)).map(({ name }) => name));
  const groups = [...groupBy(new Set(specialSkillsOf(scenario).flat()), able)];
  if (groups.length === 0) return null;
  return <p class="abilities faint">{groups.map(([who, skills]) => `Only ${who} can ${listed(skills)}.`).join(" ")}</p>;
}
