// Laws against leaving out a step of cooperation. The search cannot find these, since it learns only from choices that a team sometimes makes.
import type { Condition } from "../../agents/harness/condition.js";
import type { Law } from "../../agents/harness/laws.js";
import { usesCooperation } from "../../sim/cooperation.js";
import type { ErrorClass } from "../analyst/analyst.js";
import { evidenceFor } from "../analyst/classes.js";
import type { Trace } from "../analyst/trace.js";
import { TraceIndex } from "../analyst/trace-index.js";
import { verdictsOn } from "./verdicts.js";
import { sentenceFor } from "./wording.js";

/** A law needs its error in at least this many tasks, and in this share of them, both in learning and in validation. */
const MIN_TASKS = 2;
const MIN_SHARE = 0.1;

/** Each class of error that is an omission, with the options that were omitted. The more basic come first. */
const OMISSIONS: readonly (readonly [ErrorClass, Condition])[] = [
  ["withheld_secret", { skill: "Talk", saysSecret: { min: 1 } }],
  ["missed_handover", { handsOver: true }],
  ["left_waiting", { awaited: true }],
  ["never_asked", { skill: "Talk", asksSecret: true }],
];

const tasksIn = (traces: readonly Trace[]): number => new Set(traces.map(({ replay }) => replay.scenario.id)).size;

/** The laws that the team broke, in enough failed tasks, at the very steps that the analyst blames. */
export function lawsFromOmissions(
  traces: readonly Trace[],
  validation: readonly Trace[],
  seats?: readonly number[],
): Law[] {
  const failures = [...traces, ...validation].filter(
    ({ replay }) => !replay.result.success && usesCooperation(replay.scenario),
  );
  const indexes = new Map(failures.map((trace) => [trace, new TraceIndex(trace)]));
  return OMISSIONS.flatMap(([kind, prefer]) => {
    const law = { text: sentenceFor("prefer", prefer), prefer };
    const showsIt = (trace: Trace): boolean =>
      indexes.has(trace) &&
      verdictsOn(trace, [law]).some(
        ({ broken }, step) =>
          broken.length > 0 &&
          (seats?.includes(trace.steps[step]!.seat) ?? true) &&
          evidenceFor(indexes.get(trace)!, kind, step),
      );
    const isCommon = (some: readonly Trace[]): boolean =>
      tasksIn(some.filter(showsIt)) >= Math.max(MIN_TASKS, MIN_SHARE * tasksIn(some));
    return isCommon(traces) && isCommon(validation) ? law : [];
  });
}
