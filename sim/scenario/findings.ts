import { type Problem, quote, suggestion } from "../errors.js";

export type Path = Problem["path"];

/** Each suggestion searches every name, so a huge document of misspellings gets only this many. */
const MOST_SUGGESTIONS = 20;

/** The faults found in a document so far. */
export class Findings {
  readonly problems: Problem[] = [];

  add(path: Path, message: string): void {
    this.problems.push({ path, message });
  }

  addUnknown(path: Path, kind: string, given: string, known: Iterable<string>): void {
    const hint = this.problems.length < MOST_SUGGESTIONS ? suggestion(given, [...known]) : "";
    this.add(path, `There is no ${kind} named ${quote(given)}.${hint}`);
  }
}
