import type { z } from "zod";
import { likelyMeant } from "./spelling.js";

/** Something that the user gave is wrong. The message names the place and the remedy, so it needs no stack trace. */
export class InputError extends Error {
  override readonly name = "InputError";
}

const MAX_QUOTE_LENGTH = 80;

/** Quotes a user's or a model's text for a message, escaped and shortened. */
export function quote(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text);
}

/** ` Did you mean "x"?` when the given name is a misspelling of a known one, or a usual word for it. Otherwise nothing. */
export function suggestion(given: string, known: readonly string[]): string {
  const meant = given.length > MAX_QUOTE_LENGTH ? undefined : likelyMeant(given, known);
  return meant === undefined ? "" : ` Did you mean ${quote(meant)}?`;
}

/** A fault in a document, at a path such as `["objects", 3, "name"]`. */
export interface Problem {
  path: readonly PropertyKey[];
  message: string;
}

const MAX_PROBLEMS_SHOWN = 5;

/** The error for a document with faults. It keeps them as a list, so that a file reader can add line numbers. */
export class InvalidDocument extends InputError {
  constructor(readonly problems: readonly Problem[]) {
    const lines = problems.slice(0, MAX_PROBLEMS_SHOWN).map(describeProblem);
    if (problems.length > MAX_PROBLEMS_SHOWN) lines.push(`…and ${problems.length - MAX_PROBLEMS_SHOWN} more`);
    super(lines.join("\n"));
  }
}

export function describeProblem({ path, message }: Problem): string {
  const place = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  return place ? `${place.replace(/^\./, "")}: ${message}` : message;
}

const MAX_UNKNOWN_KEYS = 5;
const NO_SUCH_KEY = "There is no key";

const TYPES: Readonly<Record<string, string>> = {
  string: "text (in quotes, if it looks like a number)",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list, in [ ] or with - before each item",
  tuple: "a list, as in [a, b]",
  object: "keys with values, as in { key: value }",
  record: "keys with values, as in { key: value }",
};

function unknownKey(key: string, known: readonly string[]): string {
  const advice = suggestion(key.toLowerCase(), known) || ` The keys here are: ${known.join(", ")}.`;
  return `${NO_SUCH_KEY} ${quote(key)} here.${advice}`;
}

function wordsFor(issue: z.core.$ZodRawIssue): string | undefined {
  const missing = issue.input === undefined ? "This is missing. " : issue.input === null ? "This is empty. " : "";
  // Zod exposes the known keys only here, so each unknown key gets a line, which problemsOf later splits apart.
  if (issue.code === "unrecognized_keys" && issue.inst && "shape" in issue.inst._zod.def) {
    const known = Object.keys(issue.inst._zod.def.shape as object).filter((key) => key !== "$schema");
    const shown = issue.keys.slice(0, MAX_UNKNOWN_KEYS);
    return shown.map((key) => unknownKey(key, known)).join("\n");
  }
  if (issue.code === "invalid_value") {
    const known = issue.values.map(String);
    const advice = ["string", "boolean", "number"].includes(typeof issue.input)
      ? suggestion(`${issue.input}`, known)
      : "";
    return `${missing}Choose from: ${known.join(", ")}.${advice}`;
  }
  return issue.code === "invalid_type" && TYPES[issue.expected]
    ? `${missing}Give ${TYPES[issue.expected]}.`
    : undefined;
}

function problemsOf(issue: z.core.$ZodIssue, root: Problem["path"]): Problem[] {
  const path = [...root, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    return issue.message.split("\n").map((message, i) => ({ path: [...path, issue.keys[i]!], message }));
  }
  const isOtherForm = (fault: z.core.$ZodIssue): boolean => fault.code === "invalid_type" && fault.path.length === 0;
  const forms = issue.code === "invalid_union" ? issue.errors.filter((faults) => !faults.some(isOtherForm)) : [];
  // If the value has the type of only one of a union's forms, that is the form that was meant.
  return forms.length === 1
    ? forms[0]!.flatMap((fault) => problemsOf(fault, path))
    : [{ path, message: issue.message }];
}

/** Parses with a schema, and throws InvalidDocument with paths under `root`. */
export function parseWith<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  root: readonly PropertyKey[] = [],
): z.output<Schema> {
  const result = schema.safeParse(data, { error: wordsFor });
  if (result.success) return result.data;
  // Misspelt keys come first, since they are why other keys are missing.
  const rank = ({ message }: Problem): number => Number(!message.startsWith(NO_SUCH_KEY));
  const problems = result.error.issues.flatMap((issue) => problemsOf(issue, root));
  throw new InvalidDocument(problems.sort((a, b) => rank(a) - rank(b)));
}
