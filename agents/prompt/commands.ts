// Describes an agent's commands with the time that each takes in this scenario.
import { round } from "../../sim/math.js";
import type { Briefing } from "../../sim/observation.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import type { SkillDeclaration, SkillKind } from "../../sim/skills/declaration.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { type Tool, usageOf } from "./rules.js";

/** The kinds of skill that end by putting something down, which takes up to `costs.putDown`. */
const PUTS_DOWN: readonly SkillKind[] = ["place", "drop", "deliver"];
/** The kinds of skill that act on a thing, which must be within reach unless the skill `walks`. */
const REACHES: readonly SkillKind[] = ["pick", "place", "open", "change"];

/** What the skills' own descriptions leave out. */
const REMARKS: Partial<Record<string, string>> = {
  Explore: " It opens nothing.",
  Deliver: " A container left there is used up.",
};

const seconds = (ticks: number): string => `${round(ticks / TICKS_PER_SECOND, 100)} s`;

function describe({ name, kind, description, cost = 0 }: SkillDeclaration, costs: Briefing["costs"]): string {
  const ticks = typeof cost === "string" ? costs[cost] : cost;
  if (kind === "wait") return `Stand still for ${seconds(ticks)}, unless news interrupts.`;
  const text = description + (REMARKS[name] ?? "");
  if (!PUTS_DOWN.includes(kind)) return ticks > 0 ? `${text} (${seconds(ticks)})` : text;
  return `${text} (up to ${seconds(ticks + costs.putDown)}${kind === "deliver" ? " a hand" : ""})`;
}

/** A line for each tool, and then the rules that hold for several. */
export function commandLines(tools: readonly Tool[], { costs }: Briefing): string[] {
  const skills = tools.flatMap(({ name }) => SKILLS.get(name) ?? []);
  const namesOf = (test: (skill: SkillDeclaration) => boolean): string =>
    skills.flatMap((skill) => (test(skill) ? skill.name : [])).join(", ");
  const reaching = namesOf(({ kind, walks }) => REACHES.includes(kind) && !walks);
  const placing = namesOf(({ kind }) => kind === "place");
  return [
    ...tools.map((tool) => {
      const skill = SKILLS.get(tool.name);
      return `- ${usageOf(tool)}: ${skill ? describe(skill, costs) : tool.description}`;
    }),
    `Walking adds to these times: you cover ${round(costs.walkSpeed * TICKS_PER_SECOND, 100)} m a second.`,
    reaching && `Get within reach before you use: ${reaching}.`,
    placing && `To put a thing beside another, end ${placing.replace(", ", " or ")} with ", next_to, the other".`,
  ].filter(Boolean);
}
