import type { Entry } from "../../server/viewer/listing.js";
import { capitalised, spaced } from "../story/words.js";

export type Column = "success" | "id" | "run" | "team" | "tags" | "progress" | "ticks" | "decisions" | "messages";

export interface Query {
  readonly words: string;
  readonly outcome: "all" | "failed" | "succeeded";
  readonly column: Column;
  readonly isDescending: boolean;
}

export const FAILURES_FIRST: Query = { words: "", outcome: "all", column: "success", isDescending: false };

const { compare } = new Intl.Collator("en", { numeric: true });

/** As the table shows it. A household success has the same recorded reason as a team that gave up. */
export const endingOf = ({ success, reason, interrupted }: Entry): string =>
  interrupted ? "Interrupted" : success ? "Success" : capitalised(spaced(reason ?? "unfinished"));

export const hasFailed = ({ success, interrupted }: Entry): boolean => !success && !interrupted;

/** The entries that hold every word of the query, in its order; among equals, the worst first. */
export function arrange(entries: readonly Entry[], { words, outcome, column, isDescending }: Query): Entry[] {
  const wanted = words.normalize().toLowerCase().split(/\s+/);
  const matches = (entry: Entry): boolean => {
    const { id, run, team, tags, success } = entry;
    const text = `${id} ${run} ${team} ${tags} ${endingOf(entry)}`.normalize().toLowerCase();
    const isKept = { all: true, succeeded: success, failed: hasFailed(entry) }[outcome];
    return isKept && wanted.every((word) => text.includes(word));
  };
  const rankOf = (entry: Entry) => (column === "success" && entry.interrupted ? 0.5 : entry[column]);
  return entries.filter(matches).sort((a, b) => {
    const [first, second] = isDescending ? [rankOf(b), rankOf(a)] : [rankOf(a), rankOf(b)];
    const order = typeof first === "string" ? compare(first, String(second)) : Number(first) - Number(second);
    return order || a.progress - b.progress;
  });
}
