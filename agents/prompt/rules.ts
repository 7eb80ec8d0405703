// The parts of a prompt that say what the agent may do, and how to answer.
import { isMapUnknown, UNSEEN_ROOM } from "../../sim/observation.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { holds } from "../harness/condition.js";
import { usableMacros } from "../harness/macros.js";
import { candidatesFor } from "../harness/options.js";
import type { Harness } from "../harness/schema.js";
import type { Decision } from "../policy.js";
import { cooperationLines } from "./cooperation.js";

const MAP_ADVICE = `You have no floor plan: rooms and furniture are listed once you have seen them, and searching a room finds its doorways. An ${UNSEEN_ROOM} is whatever lies beyond a doorway that you have not seen through. Explore it to find out.`;

export interface Tool {
  readonly name: string;
  readonly parameters: readonly string[];
  readonly optionalParameters?: number;
  readonly description: string;
}

/** The agent's skills that the harness allows, and its macros. Talk is left out if the agent has no partner. */
export function toolsOf({
  observation: { briefing },
  harness: { tools },
}: Pick<Decision, "observation" | "harness">): Tool[] {
  const isOfUse = (skill: string): boolean => skill !== "Talk" || briefing.team.length > 1;
  const skills = briefing.skills.filter((skill) => isOfUse(skill) && !tools.without.includes(skill));
  return [...skills.map((skill) => SKILLS.get(skill)!), ...usableMacros(tools.macros, briefing.skills)];
}

export function usageOf({ name, parameters, optionalParameters = 0 }: Tool): string {
  return `${name}[${parameters.slice(0, parameters.length - optionalParameters).join(", ")}]`;
}

export function toolLine(tool: Tool): string {
  const hasReference = tool.parameters.at(-1)?.startsWith("reference");
  const beside = hasReference ? ` To put it beside something, end with ", next_to, that thing".` : "";
  return `- ${usageOf(tool)}: ${tool.description}${beside}`;
}

/** Says which skills only the partners have, and which only this agent has, and then the rules for working together. */
export function abilityLines({ observation }: Decision): string[] {
  const { briefing, self } = observation;
  const { team, teamSkills, skills } = briefing;
  const differences = team.flatMap((name, index) => {
    if (name === self.name) return [];
    const extra = teamSkills[index]!.filter((skill) => !skills.includes(skill));
    const lacking = skills.filter((skill) => !teamSkills[index]!.includes(skill));
    return [
      ...(extra.length > 0 ? [`Unlike you, ${name} can use: ${extra.join(", ")}.`] : []),
      ...(lacking.length > 0 ? [`Unlike you, ${name} cannot use: ${lacking.join(", ")}.`] : []),
    ];
  });
  return [...differences, ...(isMapUnknown(briefing) ? [MAP_ADVICE] : []), ...cooperationLines(observation)];
}

export function hintLines(decision: Decision): string[] {
  const hooks = decision.harness.hooks.filter(({ action, text }) => action === "hint" || (action === "bias" && text));
  const candidates = hooks.length > 0 ? candidatesFor(decision).map(decision.facts) : [];
  return hooks.filter(({ when }) => candidates.some((facts) => holds(when, facts))).map(({ text }) => `Hint: ${text}`);
}

export function replyFormOf({ prompt: { menu, constrained, thought } }: Harness, usesTools = false): string {
  if (usesTools)
    return `${thought ? "Think in a sentence or two, then call" : "Call"} one tool${menu ? ", for one of the options" : ""}.`;
  if (constrained) return `Reply in JSON: {${thought ? '"thought": a sentence or two, ' : ""}"command": the option}`;
  const action = `Action: ${menu ? "one of the options" : "one command, as Skill[arguments]"}`;
  return thought ? `Reply in this form:\nThought: a sentence or two\n${action}` : `Reply with one line:\n${action}`;
}

export function formatOf(harness: Harness, usesTools = false): string {
  return `${harness.prompt.constrained ? "Choose the best option." : "What do you do next?"} ${replyFormOf(harness, usesTools)}`;
}
