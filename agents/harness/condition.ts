import { z } from "zod";
import { forEachCustomFact } from "../../scenarios/plugin/vocabulary.js";
import { InvalidDocument, parseWith, quote, suggestion } from "../../sim/errors.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { FACTS, type FactName, type Facts } from "../facts/facts.js";

const range = z
  .strictObject({ min: z.number().optional(), max: z.number().optional() })
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, "No number lies in this range. Put min below max.");
const TESTS = {
  string: z.union([z.string(), z.array(z.string())]),
  boolean: z.boolean(),
  number: z.union([z.number(), range]),
};

type Test = z.output<(typeof TESTS)[keyof typeof TESTS]>;

/** Facts that must all hold: each has a value, one of a list of values, or lies in a range with both ends included. */
export type Condition = { readonly [Name in FactName]?: Test };

/** Whether a condition holds of one command. */
export type Tester = (condition: Condition) => boolean;

const testsOfFacts = (): z.ZodType<Condition, Condition> =>
  z.strictObject(Object.fromEntries(Object.entries(FACTS).map(([name, { type }]) => [name, TESTS[type].optional()])));

let currentTests = testsOfFacts();
forEachCustomFact(() => {
  currentTests = testsOfFacts();
});

/** It looks the facts up as it parses, since a plugin may add some after the schemas that contain it are built. */
export const conditionSchema: z.ZodType<Condition, Condition> = z.custom<Condition>().transform((given, context) => {
  try {
    return parseWith(currentTests, given);
  } catch (error) {
    if (!(error instanceof InvalidDocument)) throw error;
    for (const { path, message } of error.problems) context.addIssue({ code: "custom", path: [...path], message });
    return z.NEVER;
  }
});

/** The error message for an unknown skill in a condition. Unchecked, its hook or law would silently never apply. */
export function skillFault({ skill = [] }: Condition = {}, macros: readonly { name: string }[]): string | undefined {
  const known = [...SKILLS.keys(), "Continue", ...macros.map(({ name }) => name)];
  const stray = [skill]
    .flat()
    .map(String)
    .find((name) => !known.includes(name));
  if (stray === undefined) return undefined;
  return `There is no skill or macro named ${quote(stray)}.${suggestion(stray, known) || ` Use one of: ${known.join(", ")}.`}`;
}

export function passes(value: Facts[FactName], test: Test): boolean {
  if (typeof test !== "object") return value === test;
  if (Array.isArray(test)) return test.includes(String(value));
  return Number(value) >= (test.min ?? -Infinity) && Number(value) <= (test.max ?? Infinity);
}

export function holds(condition: Condition, facts: Facts): boolean {
  return Object.entries(condition).every(([name, test]) => passes(facts[name as FactName], test));
}
