// Reports faults in a task file in the author's terms, at the place in the file that caused them.
import { InvalidDocument } from "../../sim/errors.js";
import type { Path } from "../../sim/scenario/problem-list.js";

const MAX_NAMES_PER_SENTENCE = 60;
export const PLUGIN_ADVICE = "For one that a plugin adds, pass --plugin.";

export function refuse(path: Path, message: string): never {
  throw new InvalidDocument([{ path, message }]);
}

/** "a, b, c", cut short if it is long. */
export function commaList(items: Iterable<string>): string {
  const all = [...new Set(items)];
  const rest = all.length > MAX_NAMES_PER_SENTENCE ? ` and ${all.length - MAX_NAMES_PER_SENTENCE} more` : "";
  return all.slice(0, MAX_NAMES_PER_SENTENCE).join(", ") + rest;
}

/** Where each part of an expanded scenario came from in the author's file. */
export class Origins {
  private readonly paths = new Map<string, Path>();

  note(expanded: Path, authored: Path): void {
    this.paths.set(JSON.stringify(expanded), authored);
  }

  /** The path in the author's file for a path in the scenario. A path with no recorded origin is returned as it is. */
  of(path: Path): Path {
    for (let depth = path.length; depth > 0; depth--) {
      const origin = this.paths.get(JSON.stringify(path.slice(0, depth)));
      if (origin) return origin;
    }
    return path;
  }

  /** Runs `work`, and rewrites the paths of any faults that it throws into paths in the author's file. */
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
