// What an analyst found in some episodes, grouped by cause.
import type { Analyst, Diagnosis, ErrorClass } from "../analyst/analyst.js";
import type { Trace, TraceStep } from "../analyst/trace.js";
import { groupBy } from "../statistics.js";
import type { TrialResult } from "./trial.js";

export interface BlamedStep extends Diagnosis {
  /** An index into the review's episodes. Each episode is of a different task. */
  readonly episode: number;
}

export interface FailureReview {
  /** Each episode's trace, and those of its steps that the agents under study took. */
  readonly episodes: readonly { readonly trace: Trace; readonly steps: readonly TraceStep[] }[];
  /** The cause that is seen in the most tasks comes first. */
  readonly causes: readonly (readonly [ErrorClass, readonly BlamedStep[]])[];
  readonly dropped: number;
}

/** A cause seen in fewer tasks than this may be specific to one task, and is ignored. */
export const MIN_TASKS = 2;

export const tasksIn = (blamed: readonly { episode: number }[]): number =>
  new Set(blamed.map(({ episode }) => episode)).size;

export const stepOf = ({ episodes }: FailureReview, { episode, step }: BlamedStep): TraceStep =>
  episodes[episode]!.trace.steps[step]!;

/** Diagnoses the episodes that satisfy `isBlamed`. The others are kept as examples of good play. */
export async function review(
  tried: readonly TrialResult[],
  analyst: Analyst,
  isBlamed: (episode: TrialResult) => boolean,
): Promise<FailureReview> {
  const episodes = tried.map(({ trace, seats }) => ({
    trace: trace!,
    steps: trace!.steps.filter(({ seat }) => seats?.includes(seat) ?? true),
  }));
  const findings = await Promise.all(tried.map((each) => (isBlamed(each) ? analyst.diagnose(each.trace!) : undefined)));
  const blamed = episodes.flatMap(({ trace, steps }, episode) =>
    (findings[episode]?.diagnoses ?? [])
      .filter(({ step }) => steps.includes(trace.steps[step]!))
      .map((diagnosis) => ({ ...diagnosis, episode })),
  );
  const causes = ([...groupBy(blamed, (each) => each.class)] as [ErrorClass, BlamedStep[]][])
    .filter(([, group]) => tasksIn(group) >= MIN_TASKS)
    .sort(([, a], [, b]) => tasksIn(b) - tasksIn(a));
  return { episodes, causes, dropped: findings.reduce((sum, found) => sum + (found?.dropped ?? 0), 0) };
}
