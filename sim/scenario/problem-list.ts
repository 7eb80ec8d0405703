import { type Problem, quote, suggestion } from "../errors.js";

export type Path = Problem["path"];

/** Only this many problems get a "Did you mean", because each suggestion searches every name. */
const MAX_SUGGESTIONS = 20;

/** The faults found in a document so far. */
export class ProblemList {
  readonly problems: Problem[] = [];

  add(path: Path, message: string): void {
    this.problems.push({ path, message });
  }

  addUnknown(path: Path, kind: string, given: string, known: Iterable<string>): void {
    const hint = this.problems.length < MAX_SUGGESTIONS ? suggestion(given, [...known]) : "";
    this.add(path, `There is no ${kind} named ${quote(given)}.${hint}`);
  }
}
