// Faults in a file that a person wrote, in words and at places that the person will know.
import { z } from "zod";
import { InvalidDocument, type Problem, quote, suggestion } from "../../sim/errors.js";
import type { Path } from "../../sim/scenario/findings.js";

const LONGEST_LIST = 60;
const MOST_UNKNOWN_KEYS = 5;

export function refuse(path: Path, message: string): never {
  throw new InvalidDocument([{ path, message }]);
}

/** "a, b, c", cut short if it is long. */
export function commaList(items: Iterable<string>): string {
  const all = [...new Set(items)];
  const rest = all.length > LONGEST_LIST ? ` and ${all.length - LONGEST_LIST} more` : "";
  return all.slice(0, LONGEST_LIST).join(", ") + rest;
}

function unknownKey(key: string, known: readonly string[]): string {
  const advice = suggestion(key.toLowerCase(), known) || ` The keys here are: ${commaList(known)}.`;
  return `There is no key ${quote(key)} here.${advice}`;
}

const TYPES: Readonly<Record<string, string>> = {
  string: "text (in quotes, if it looks like a number)",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list, in [ ] or with - before each item",
  object: "keys with values, as in { key: value }",
};

function wordsFor(issue: z.core.$ZodRawIssue): string | undefined {
  // Only here are the known keys to be had. problemsOf splits the lines again.
  if (issue.code === "unrecognized_keys" && issue.inst instanceof z.ZodObject) {
    const known = Object.keys(issue.inst.shape).filter((key) => key !== "$schema");
    const shown = issue.keys.slice(0, MOST_UNKNOWN_KEYS);
    return shown.map((key) => unknownKey(key, known)).join("\n");
  }
  if (issue.code !== "invalid_type" || !TYPES[issue.expected]) return undefined;
  return `${issue.input === undefined ? "This is missing. " : ""}Give ${TYPES[issue.expected]}.`;
}

function problemsOf(issue: z.core.$ZodIssue, root: Path = []): Problem[] {
  const path = [...root, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    return issue.message.split("\n").map((message, i) => ({ path: [...path, issue.keys[i]!], message }));
  }
  const isOtherForm = (fault: z.core.$ZodIssue): boolean => fault.code === "invalid_type" && fault.path.length === 0;
  const meant = issue.code === "invalid_union" && issue.errors.find((faults) => !faults.some(isOtherForm));
  return meant ? meant.flatMap((fault) => problemsOf(fault, path)) : [{ path, message: issue.message }];
}

/** As parseWith, with suggestions for misspelt keys. These come first, since they are why other keys are missing. */
export function parseKindly<Schema extends z.ZodType>(schema: Schema, data: unknown): z.output<Schema> {
  const result = schema.safeParse(data, { error: wordsFor });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => problemsOf(issue));
  const rank = ({ message }: Problem): number => Number(!message.startsWith("There is no key"));
  throw new InvalidDocument(problems.sort((a, b) => rank(a) - rank(b)));
}

/** Where each part of an expanded scenario came from in the author's file. */
export class Origins {
  private readonly paths = new Map<string, Path>();

  note(expanded: Path, authored: Path): void {
    this.paths.set(JSON.stringify(expanded), authored);
  }

  /** A path of which nothing was noted is the same in both. */
  of(path: Path): Path {
    for (let depth = path.length; depth > 0; depth--) {
      const origin = this.paths.get(JSON.stringify(path.slice(0, depth)));
      if (origin) return origin;
    }
    return path;
  }

  /** Runs work on the expanded scenario, and moves the faults that it finds to the author's file. */
  tracing<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof InvalidDocument)) throw error;
      const traced = error.problems.map(({ path, message }) => ({ path: this.of(path), message }));
      throw new InvalidDocument([...new Map(traced.map((problem) => [JSON.stringify(problem), problem])).values()]);
    }
  }
}
