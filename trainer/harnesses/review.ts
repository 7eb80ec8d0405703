// What an analyst found in some episodes, grouped by cause.
import type { Analyst, Diagnosis, ErrorClass } from "../analyst/analyst.js";
import type { Trace, TraceStep } from "../analyst/trace.js";
import { groupBy } from "../statistics.js";
import type { Tried } from "./trial.js";

export interface Blamed extends Diagnosis {
  /** An index into the review's episodes, each of which is of another task. */
  readonly episode: number;
}

export interface Review {
  /** With the steps of the agents under study. */
  readonly episodes: readonly { readonly trace: Trace; readonly steps: readonly TraceStep[] }[];
  /** The cause that is seen in the most tasks comes first. */
  readonly causes: readonly (readonly [ErrorClass, readonly Blamed[]])[];
  readonly dropped: number;
}

/** A cause that is seen in fewer may be that task's own. */
export const LEAST_TASKS = 2;

export const tasksIn = (blamed: readonly { episode: number }[]): number =>
  new Set(blamed.map(({ episode }) => episode)).size;

export const stepOf = ({ episodes }: Review, { episode, step }: Blamed): TraceStep =>
  episodes[episode]!.trace.steps[step]!;

/** Only the episodes that `isBlamed` go to the analyst. The others show what sound play looks like. */
export async function review(
  tried: readonly Tried[],
  analyst: Analyst,
  isBlamed: (episode: Tried) => boolean,
): Promise<Review> {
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
  const causes = ([...groupBy(blamed, (each) => each.class)] as [ErrorClass, Blamed[]][])
    .filter(([, group]) => tasksIn(group) >= LEAST_TASKS)
    .sort(([, a], [, b]) => tasksIn(b) - tasksIn(a));
  return { episodes, causes, dropped: findings.reduce((sum, found) => sum + (found?.dropped ?? 0), 0) };
}
