import { closest, distance } from "fastest-levenshtein";
import type { z } from "zod";

/** Something that the user gave is wrong. The message names the place and the remedy, so it needs no stack trace. */
export class InputError extends Error {
  override readonly name = "InputError";
}

const LONGEST_QUOTE = 80;

/** Someone's text, made safe and short enough to put in a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** ` Did you mean "x"?` when a known name is near the given one, and otherwise nothing. */
export function suggestion(given: string, known: readonly string[]): string {
  if (known.length === 0 || given.length > LONGEST_QUOTE) return "";
  const nearest = closest(given, known);
  return distance(given, nearest) <= Math.max(2, given.length / 3) ? ` Did you mean ${quote(nearest)}?` : "";
}

/** A fault in a document, at a path such as `["objects", 3, "name"]`. */
export interface Problem {
  path: readonly PropertyKey[];
  message: string;
}

const PROBLEMS_SHOWN = 5;

/** A document has faults. They are kept apart so that a file reader can add line numbers. */
export class InvalidDocument extends InputError {
  constructor(readonly problems: readonly Problem[]) {
    const lines = problems.slice(0, PROBLEMS_SHOWN).map(describeProblem);
    if (problems.length > PROBLEMS_SHOWN) lines.push(`…and ${problems.length - PROBLEMS_SHOWN} more`);
    super(lines.join("\n"));
  }
}

export function describeProblem({ path, message }: Problem): string {
  const place = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  return place ? `${place.replace(/^\./, "")}: ${message}` : message;
}

/** Parses with a schema, and throws InvalidDocument with paths under `root`. */
export function parseWith<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  root: readonly PropertyKey[] = [],
): z.output<Schema> {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  throw new InvalidDocument(result.error.issues.map(({ path, message }) => ({ path: [...root, ...path], message })));
}
