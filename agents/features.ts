// Facts as numbers, for a network.
import { SKILLS } from "../sim/skills/registry.js";
import { FACTS, type FactName, type Facts } from "./facts.js";
import type { Decision } from "./policy.js";

const SKILL = "skill=";

/** `skill=Explore` and the like, and then every other fact. Later versions and plugins add names. */
export function featureNames(): string[] {
  const skills = new Set(["Continue", ...SKILLS.keys()]);
  return [...[...skills].map((skill) => SKILL + skill), ...Object.keys(FACTS).filter((name) => name !== "skill")];
}

/** A flag is 0 or 1, and a number is left in its own unit. */
export function featuresOf(facts: Facts, names: readonly string[]): number[] {
  return names.map((name) =>
    Number(name.startsWith(SKILL) ? facts.skill === name.slice(SKILL.length) : facts[name as FactName]),
  );
}

/** Gives the features of a decision's options, one option after another. */
export function encoderFor(names: readonly string[]): (decision: Decision) => Float32Array {
  return ({ options, facts }) => Float32Array.from(options.flatMap((option) => featuresOf(facts(option), names)));
}
