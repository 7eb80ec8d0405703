import { z } from "zod";
import { FACTS, type FactName, type Facts } from "../facts.js";

const range = z.strictObject({ min: z.number().optional(), max: z.number().optional() });
const TESTS = {
  string: z.union([z.string(), z.array(z.string())]),
  boolean: z.boolean(),
  number: z.union([z.number(), range]),
};

type Test = z.output<(typeof TESTS)[keyof typeof TESTS]>;

/** Facts that must all hold: each has a value, one of a list of values, or lies in a range with both ends included. */
export type Condition = { readonly [Name in FactName]?: Test };

export const conditionSchema: z.ZodType<Condition, Condition> = z.strictObject(
  Object.fromEntries(Object.entries(FACTS).map(([name, { type }]) => [name, TESTS[type].optional()])),
);

function passes(value: Facts[FactName], test: Test): boolean {
  if (typeof test !== "object") return value === test;
  if (Array.isArray(test)) return test.includes(String(value));
  return Number(value) >= (test.min ?? -Infinity) && Number(value) <= (test.max ?? Infinity);
}

export function holds(condition: Condition, facts: Facts): boolean {
  return Object.entries(condition).every(([name, test]) => passes(facts[name as FactName], test));
}
