// Proposes the next revision of a harness, from the verdicts so far and the analyst's diagnoses.
import { isDeepStrictEqual } from "node:util";
import type { FactName } from "../../../agents/facts/facts.js";
import type { Condition } from "../../../agents/harness/condition.js";
import type { Harness } from "../../../agents/harness/schema.js";
import type { Model } from "../../../agents/llm/model.js";
import { CAUSES } from "../causes.js";
import { type Edit, edited, identityOf, numbered } from "../edit.js";
import { proposeEdits } from "../propose.js";
import { describeCondition, repairsByRules, type Steering } from "../repairs.js";
import { type FailureReview, tasksIn } from "../review.js";
import { looseningsOf } from "./loosen.js";
import type { Iteration, Revision } from "./record.js";

const FAILURES_SHOWN = 5;

export interface OptimiserInput {
  readonly first: Harness;
  readonly current: Harness;
  readonly history: readonly Iteration[];
  /** The analyst's findings in the current harness's episodes. */
  readonly found: FailureReview;
  readonly steering: Steering;
}

interface CandidateEdit {
  readonly edit: Edit;
  readonly cause?: string;
}

/** Whether two conditions agree on at least one fact, and contradict each other on none. */
function overlap(one: Condition, other: Condition): boolean {
  const shared = (Object.keys(one) as FactName[]).filter((name) => name in other);
  const agree = (name: FactName): boolean => [one[name]].flat().some((value) => isDeepStrictEqual(value, other[name]));
  return shared.some(agree) && shared.every((name) => agree(name) || typeof other[name] === "object");
}

/**
 * Candidate edits, best first. A repair's weight is the number of tasks to which it applies. Lifting a restriction weighs
 * the failed tasks (a hidden option leaves no step to blame) plus those whose remedy it blocks. Each rejected revision for
 * the same cause halves the weight.
 */
function byRules({ first, current, history, found, steering }: OptimiserInput): CandidateEdit[] {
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

/** A line for each failed episode. It cites the last step, so that a model can refer to a failure with no diagnosed step. */
function failureLines({ episodes }: FailureReview): string[] {
  return episodes.flatMap(({ trace, steps }, episode) => {
    const [last, { result, failures }] = [steps.at(-1), trace.replay];
    if (result.success || !last) return [];
    const cite = { episode, step: trace.steps.indexOf(last), command: last.options[last.chosen] };
    return `- ${JSON.stringify({ ...cite, ending: result.reason, undone: failures[0]?.sentence })}`;
  });
}

function requestOf({ history, steering, found }: OptimiserInput): string {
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
  standing: OptimiserInput,
  model: Model | undefined,
  seed: number,
): Promise<{ revision?: Revision; dropped: number }> {
  const { first, current, history, found } = standing;
  const proposed = model && (await proposeEdits(model, current, found, { request: requestOf(standing), seed }));
  const candidates: readonly CandidateEdit[] = proposed?.edits ?? byRules(standing);
  const tried = new Set([first, ...history.map(({ harness }) => harness)].map(identityOf));
  let dropped = found.dropped + (proposed?.dropped ?? 0);
  for (const { edit, cause } of candidates) {
    const harness = edited(current, edit, numbered(first, history.length + 1));
    if (!harness) dropped++;
    else if (!tried.has(identityOf(harness))) return { revision: { why: edit.why, cause, harness }, dropped };
  }
  return { dropped };
}
