// Encodes the facts of a decision's options as numbers, for a network.
import { CONTINUE, SKILLS } from "../../sim/skills/registry.js";
import { FACTS, type FactName, OF_THE_SITUATION } from "../facts/facts.js";
import { parseOption } from "../facts/option.js";
import { expand } from "../harness/macros.js";
import type { Decision } from "../policy.js";
import { LAW_FEATURES, markLaws, REFERENCE_FEATURES, SKILL } from "./extras.js";

const EXTRAS: readonly string[] = [...LAW_FEATURES, ...REFERENCE_FEATURES];
/** Features are clamped to this size, because the distance to an unreachable room is infinite. */
const MAX_FEATURE = 1000;

/** The input names: one such as `skill=Explore` for each skill, then every other fact. Plugins add names. */
export function featureNames(): string[] {
  const skills = new Set(["Continue", ...SKILLS.keys()]);
  return [...[...skills].map((skill) => SKILL + skill), ...Object.keys(FACTS).filter((name) => name !== "skill")];
}

/** Whether a network's input can be filled. Any skill is accepted: the column of an unknown one stays at 0. */
export const canEncode = (name: string): boolean =>
  name.startsWith(SKILL) || EXTRAS.includes(name) || featureNames().includes(name);

/**
 * Gives the features of a decision's options, one option after another. A flag is 0 or 1, and a number is left in its
 * own unit. A macro has those of its first step, and `Continue[]` has those of the command in progress beside its own skill.
 */
export function encoderFor(
  names: readonly string[],
): (decision: Decision, options?: readonly string[]) => Float32Array {
  const skills = new Map(
    names.flatMap((name, column) => (name.startsWith(SKILL) ? [[name.slice(SKILL.length), column]] : [])),
  );
  const facts = names.flatMap((name, column) =>
    name.startsWith(SKILL) || EXTRAS.includes(name)
      ? []
      : { column, value: FACTS[name as FactName].value, isShared: name in OF_THE_SITUATION },
  );
  return (decision, options = decision.options) => {
    const { situation, harness, observation } = decision;
    const features = new Float32Array(options.length * names.length);
    options.forEach((option, index) => {
      const start = index * names.length;
      const command = option === CONTINUE ? observation.doing : expand(harness.tools.macros, option)?.[0];
      const reading = parseOption(situation, command ?? option);
      for (const skill of option === CONTINUE ? ["Continue", reading.skill] : [reading.skill]) {
        if (skills.has(skill)) features[start + skills.get(skill)!] = 1;
      }
      for (const { column, value, isShared } of facts) {
        const number = isShared && index > 0 ? features[column]! : Number(value(reading));
        features[start + column] = Math.max(-MAX_FEATURE, Math.min(MAX_FEATURE, number));
      }
    });
    if (harness.laws.length > 0) markLaws(features, names, harness.laws);
    return features;
  };
}
