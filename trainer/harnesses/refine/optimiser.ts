// RHI's optimiser: the next revision of a harness, from the verdicts so far and the analyst's diagnoses.
import { isDeepStrictEqual } from "node:util";
import type { FactName } from "../../../agents/facts/facts.js";
import type { Condition } from "../../../agents/harness/condition.js";
import type { Harness } from "../../../agents/harness/schema.js";
import type { Model } from "../../../agents/llm/model.js";
import { CAUSES } from "../causes.js";
import { type Edit, edited, identityOf, numbered } from "../edit.js";
import { proposeEdits } from "../propose.js";
import { describeCondition, repairsByRules, type Steering } from "../repairs.js";
import { type Review, tasksIn } from "../review.js";
import { looseningsOf } from "./loosen.js";
import type { Iteration, Revision } from "./record.js";

const FAILURES_SHOWN = 5;

export interface Standing {
  readonly first: Harness;
  readonly current: Harness;
  readonly history: readonly Iteration[];
  /** Of the current harness's episodes. */
  readonly found: Review;
  readonly steering: Steering;
}

interface Candidate {
  readonly edit: Edit;
  readonly cause?: string;
}

/** Whether they agree on a fact, and contradict each other on none. */
function overlap(one: Condition, other: Condition): boolean {
  const shared = (Object.keys(one) as FactName[]).filter((name) => name in other);
  const agree = (name: FactName): boolean => [one[name]].flat().some((value) => isDeepStrictEqual(value, other[name]));
  return shared.some(agree) && shared.every((name) => agree(name) || typeof other[name] === "object");
}

/**
 * A repair weighs the tasks to which it applies. A restriction weighs those that failed, since what it hides leaves no
 * step to blame, and those of a cause whose remedy it holds back. Each like revision that was not kept halves a weight.
 */
function byRules({ first, current, history, found, steering }: Standing): Candidate[] {
  const failures = found.episodes.filter(({ trace }) => !trace.replay.result.success).length;
  const loosenings = looseningsOf(current, first).map(({ edit, frees }) => {
    const [, blamed = []] =
      found.causes.find(([cause]) => CAUSES[cause].instead.some(({ when }) => overlap(frees, when))) ?? [];
    return { edit, cause: `restriction on ${describeCondition(frees)}`, tasks: tasksIn(blamed) + failures };
  });
  const setbacks = history.filter(({ isKept }) => !isKept);
  const weightOf = ({ cause, tasks }: { cause: string; tasks: number }): number =>
    tasks / 2 ** setbacks.filter((earlier) => earlier.cause === cause).length;
  return [...loosenings, ...repairsByRules(current, found, steering)]
    .filter(({ edit }) => !setbacks.some(({ why }) => why === edit.why))
    .sort((a, b) => weightOf(b) - weightOf(a));
}

/** A failure in which no step is to blame can still be cited, by its last. */
function failureLines({ episodes }: Review): string[] {
  return episodes.flatMap(({ trace, steps }, episode) => {
    const [last, { result, failures }] = [steps.at(-1), trace.replay];
    if (result.success || !last) return [];
    const cite = { episode, step: trace.steps.indexOf(last), command: last.options[last.chosen] };
    return `- ${JSON.stringify({ ...cite, ending: result.reason, undone: failures[0]?.sentence })}`;
  });
}

function requestOf({ history, steering, found }: Standing): string {
  const lines = history.map(({ why, diff, winRate, isKept, verdicts }) => {
    const reasons = verdicts.flatMap(({ reason }) => reason ?? []).slice(0, 3);
    return `- ${JSON.stringify({ why, diff, winRate, kept: isKept, reasons })}`;
  });
  const failures = failureLines(found);
  return [
    `${failures.length} of ${found.episodes.length} episodes failed. The last steps of some:`,
    ...failures.slice(0, FAILURES_SHOWN),
    lines.length > 0 ? "The revisions so far, each judged against the harness before it:" : "There is no revision yet.",
    ...lines,
    "Propose up to 3 edits, the most promising first. One may add to the harness, or undo what holds the team back.",
    ...(steering === "hide" ? ['Of the hooks, these agents heed only "hide".'] : []),
  ].join("\n");
}

/** The first candidate that is valid and has not been tried, if there is one. */
export async function revise(
  standing: Standing,
  model: Model | undefined,
  seed: number,
): Promise<{ revision?: Revision; dropped: number }> {
  const { first, current, history, found } = standing;
  const proposed = model && (await proposeEdits(model, current, found, { request: requestOf(standing), seed }));
  const candidates: readonly Candidate[] = proposed?.edits ?? byRules(standing);
  const tried = new Set([first, ...history.map(({ harness }) => harness)].map(identityOf));
  let dropped = found.dropped + (proposed?.dropped ?? 0);
  for (const { edit, cause } of candidates) {
    const harness = edited(current, edit, numbered(first, history.length + 1));
    if (!harness) dropped++;
    else if (!tried.has(identityOf(harness))) return { revision: { why: edit.why, cause, harness }, dropped };
  }
  return { dropped };
}
