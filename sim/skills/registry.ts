import { InputError, quote } from "../errors.js";
import type { Observation } from "../observation.js";
import { CHANGING_SKILLS } from "./changing.js";
import { addCommands, commandText } from "./command.js";
import { explore } from "./explore.js";
import { navigate, walkTo, wander } from "./going.js";
import { grasp, pick } from "./grasp.js";
import { place, rearrange } from "./placing.js";
import { deliver, putDown, putIn } from "./putting.js";
import type { Skill } from "./skill.js";
import { finish, talk, wait } from "./talking.js";

/** Carries on with the command in progress. It is free, and no skill: every agent has it. */
export const CONTINUE = "Continue[]";

const BUILT_IN: readonly Skill[] = [
  navigate,
  walkTo,
  explore,
  wander,
  grasp,
  putIn,
  putDown,
  deliver,
  pick,
  place,
  rearrange,
  ...CHANGING_SKILLS,
  talk,
  wait,
  finish,
];

const registry = new Map(BUILT_IN.map((skill) => [skill.name, skill]));

export const SKILLS: ReadonlyMap<string, Skill> = registry;

/** Lets agents have a new skill. Add it before defining a scenario that uses it. */
export function addSkill(skill: Skill): void {
  if (registry.has(skill.name) || commandText(skill.name, "") === CONTINUE) {
    throw new InputError(`There is already a skill named ${quote(skill.name)}. Rename yours.`);
  }
  registry.set(skill.name, skill);
}

/** `skills` are those that the observation lists. */
export function optionsFor(observation: Observation, skills: readonly Skill[]): string[] {
  const options = observation.doing === null ? [] : [CONTINUE];
  for (const skill of skills) addCommands(options, skill.name, skill.options(observation));
  return options;
}
