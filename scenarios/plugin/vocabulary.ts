// The facts and nouns that plugins add for agents. They are kept here because agents/ imports this folder, and not the reverse.
import { z } from "zod";
import { InputError, parseWith, quote } from "../../sim/errors.js";
import type { Observation } from "../../sim/observation.js";
import { taskSchema } from "../../sim/scenario/schema.js";
import { keyOf } from "../authored/names.js";
import { atOnce, callback, guarded } from "./guard.js";

/** One option of one decision. It holds only what the deciding agent knows. */
export interface FactContext {
  readonly skill: string;
  /** The command's arguments. Talk has none here. */
  readonly args: readonly string[];
  /** The room that the command's subject is, or is believed to be in. */
  readonly room: string | undefined;
  readonly observation: Observation;
}

export interface CustomFact {
  /** Small letters and digits, with at least one underscore. No built-in fact has one, so none will ever take this name. */
  readonly name: string;
  readonly type: "boolean" | "number";
  value(context: FactContext): boolean | number | undefined;
}

const factSchema = z.strictObject({
  name: z
    .string()
    .max(40)
    .regex(
      /^[a-z][a-z\d]*(_[a-z\d]+)+$/,
      "Use small letters and digits, with at least one underscore, as in near_baby.",
    ),
  type: z.enum(["boolean", "number"]),
  value: callback<CustomFact["value"]>(),
});

const facts: CustomFact[] = [];
const listeners: ((fact: CustomFact) => void)[] = [];

/** Calls `listener` with each fact that plugins have added to this thread, and with each that they add later. */
export function forEachCustomFact(listener: (fact: CustomFact) => void): void {
  listeners.push(listener);
  for (const fact of facts) listener(fact);
}

export function addFact(plugin: string, given: unknown): void {
  const { name, type, value } = parseWith(factSchema, given, ["addFact"]);
  if (facts.some((fact) => fact.name === name))
    throw new InputError(`There is already a fact named ${quote(name)}. Rename yours.`);
  const checked = (context: FactContext): boolean | number => {
    const found = atOnce(value(context));
    if (type === "boolean") return Boolean(found);
    if (found === undefined || (typeof found === "number" && Number.isFinite(found))) return found ?? 0;
    throw new InputError("It must return a finite number, or nothing.");
  };
  const fact = { name, type, value: guarded(plugin, `The fact ${name}`, checked) };
  facts.push(fact);
  for (const listener of listeners) listener(fact);
}

/** For each class of object or furniture, or type of room, the other nouns that plugins have given it. */
export const customNouns = new Map<string, readonly string[]>();

const noun = z.string().max(40).regex(/\p{L}/u, "Give a noun in the singular, such as infant.");
const wordsSchema = z.record(taskSchema.shape.id, z.array(noun).max(20));

export function addWords(given: unknown): void {
  for (const [word, nouns] of Object.entries(parseWith(wordsSchema, given, ["addWords"]))) {
    const kind = keyOf(word);
    customNouns.set(kind, [...(customNouns.get(kind) ?? []), ...nouns]);
  }
}
