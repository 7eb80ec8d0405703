import type { Entry } from "../../../server/viewer/listing.js";
import { capitalised, spaced } from "../../common/text.js";

export type TableColumn = "success" | "id" | "run" | "team" | "tags" | "progress" | "ticks" | "decisions" | "messages";

export interface TableQuery {
  readonly words: string;
  readonly outcome: "all" | "failed" | "succeeded";
  readonly column: TableColumn;
  readonly isDescending: boolean;
}

export const FAILURES_FIRST: TableQuery = { words: "", outcome: "all", column: "success", isDescending: false };

const { compare } = new Intl.Collator("en", { numeric: true });

/** How an episode ended, in words. Success is tested first, since a household success is recorded as `agents_done`. */
export const endingOf = ({ success, reason, interrupted }: Entry): string =>
  interrupted ? "Interrupted" : success ? "Success" : capitalised(spaced(reason ?? "unfinished"));

export const hasFailed = ({ success, interrupted }: Entry): boolean => !success && !interrupted;

/** Filters entries by the query's words and outcome, and sorts by its column. Ties put the least progress first. */
export function filterAndSort(
  entries: readonly Entry[],
  { words, outcome, column, isDescending }: TableQuery,
): Entry[] {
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
