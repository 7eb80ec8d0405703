import { InputError, quote } from "../errors.js";
import { carry } from "./built-in/carry.js";
import { deliver } from "./built-in/deliver.js";
import { finish } from "./built-in/done.js";
import { explore } from "./built-in/explore.js";
import { give } from "./built-in/give.js";
import { grasp } from "./built-in/grasp.js";
import { MOVES } from "./built-in/moves.js";
import { navigate } from "./built-in/navigate.js";
import { pick } from "./built-in/pick.js";
import { place } from "./built-in/place.js";
import { press } from "./built-in/press.js";
import { putDown } from "./built-in/put-down.js";
import { putIn } from "./built-in/put-in.js";
import { rearrange } from "./built-in/rearrange.js";
import { release } from "./built-in/release.js";
import { STATE_CHANGES } from "./built-in/state-changes.js";
import { talk } from "./built-in/talk.js";
import { wait } from "./built-in/wait.js";
import { walkTo } from "./built-in/walk-to.js";
import { wander } from "./built-in/wander.js";
import { commandText } from "./command.js";
import type { SkillDeclaration, SkillEffect, SkillKind } from "./declaration.js";
import type { Skill } from "./skill.js";

/** Carries on with the command in progress. It is not a skill: every agent has it, and it does not count as a decision. */
export const CONTINUE = "Continue[]";

/** The skills that no agent has in the `transport` and `household` families. */
export const COOPERATION_SKILLS: readonly Skill[] = [give, press, release, carry];

/** To add a skill, write its file in built-in/ and list it here. The order is that of a network's inputs. */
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
  ...STATE_CHANGES,
  talk,
  wait,
  finish,
  ...COOPERATION_SKILLS,
  ...MOVES,
];

const registry = new Map(BUILT_IN.map((skill) => [skill.name, skill]));

export const SKILLS: ReadonlyMap<string, Skill> = registry;

/** The kind of the skill with this name. Undefined for anything else, such as Continue or a macro. */
export const kindOf = (name: string | null | undefined): SkillKind | undefined => registry.get(name ?? "")?.kind;

/** The state that a skill sets, if a goal can ask for it. */
export function goalEffectOf(name: string | undefined): SkillEffect | undefined {
  const effect = registry.get(name ?? "")?.effect;
  return effect?.predicate ? effect : undefined;
}

export const skillsWhere = (test: (skill: SkillDeclaration) => unknown): string[] =>
  [...registry.values()].filter(test).map(({ name }) => name);

export const isBuiltInSkill = (name: string): boolean => BUILT_IN.some((skill) => skill.name === name);

/** A skill's declaration without its code, to send to a page or to store. */
export function declarationOf(skill: string): SkillDeclaration {
  const { name, kind, parameters, optionalParameters, takesPoint, description, words, cost, walks, effect, faucet } =
    registry.get(skill)!;
  return { name, kind, parameters, optionalParameters, takesPoint, description, words, cost, walks, effect, faucet };
}

/** Lets agents have a new skill. Add it before defining a scenario that uses it. */
export function addSkill(skill: Skill): void {
  if (registry.has(skill.name) || commandText(skill.name, "") === CONTINUE) {
    throw new InputError(`There is already a skill named ${quote(skill.name)}. Rename yours.`);
  }
  const { verb, past } = skill.words;
  const rival = verb && [...registry.values()].find(({ words }) => words.verb === verb || words.past === past);
  if (rival) throw new InputError(`Listeners would mistake ${skill.name} for ${rival.name}. Give it another verb.`);
  registry.set(skill.name, skill);
}
