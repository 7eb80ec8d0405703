// What the intervals of a control allow one to conclude. docs/controls.md states these rules.
import type { Passes } from "../passes.js";
import type { Estimate, Scores } from "../statistics.js";
import type { ControlRow } from "./plan.js";

/** A loss of success that is surely smaller than this counts as none. */
const TOLERANCE = 0.1;
/** What "most" means: of the team's successes, or of the episodes. */
const MOST = 0.5;

export type NeedVerdict = "needed" | "partly_needed" | "not_needed" | "harmful" | "team_fails" | "too_few";
export type RecoveryVerdict = "recovered" | "partly_recovered" | "not_recovered" | "no_drop" | "too_few";
export type LevelVerdict = "above" | "below" | "too_few";
export type SpeedVerdict = "slower" | "faster" | "unclear";

export interface ControlFigures extends ControlRow {
  readonly folder: string;
  readonly scores: Scores;
  readonly passes: Passes | null;
  /** The row minus the team, on the same episodes. Null for the team itself. */
  readonly difference: Scores | null;
  /** The row's ticks minus the team's, on the episodes in which both succeeded. Null if there are too few. */
  readonly extraTicks: (Estimate & { readonly pairs: number }) | null;
  readonly verdict: NeedVerdict | RecoveryVerdict | LevelVerdict | null;
  readonly speed: SpeedVerdict;
}

const isAbove = (estimate: Estimate | null, level: number): boolean => (estimate?.low ?? -Infinity) > level;
const isBelow = (estimate: Estimate | null, level: number): boolean => (estimate?.high ?? Infinity) < level;

export interface NeedEvidence {
  /** The team's own success. */
  readonly team: Estimate;
  /** The row's success minus the team's, and divided by the team's. */
  readonly difference: Estimate;
  readonly ratio: Estimate | null;
}

/** Whether what a row takes away is needed for success. */
export function needOf({ team, difference, ratio }: NeedEvidence): NeedVerdict {
  if (isBelow(difference, 0)) return isBelow(ratio, MOST) ? "needed" : "partly_needed";
  if (isAbove(difference, 0)) return "harmful";
  // A team that mostly fails has little to lose, so a small drop would say nothing about the tasks.
  if (isAbove(team, MOST) && isAbove(difference, -TOLERANCE)) return "not_needed";
  return team.mean < MOST && team.low !== null ? "team_fails" : "too_few";
}

/** Whether sharing the secrets wins back what was lost with talk. The estimates are the row's success minus that of each other row. */
export function recoveryOf(talk: NeedVerdict, lessTalkOff: Estimate, lessTeam: Estimate): RecoveryVerdict {
  if (talk !== "needed" && talk !== "partly_needed") return "no_drop";
  if (isAbove(lessTalkOff, 0)) return isAbove(lessTeam, -TOLERANCE) ? "recovered" : "partly_recovered";
  return isBelow(lessTalkOff, TOLERANCE) ? "not_recovered" : "too_few";
}

/** The success above which each reference agent counts as solving the tasks. */
export const LEVELS = { oracle: 0.9, random: TOLERANCE, greedy: MOST } as const;

export function levelOf(success: Estimate, level: number): LevelVerdict {
  return isAbove(success, level) ? "above" : isBelow(success, level) ? "below" : "too_few";
}

/** Whether a row takes longer than the team, from the difference in ticks where both succeeded. */
export function speedOf(ticks: Estimate | null): SpeedVerdict {
  return isAbove(ticks, 0) ? "slower" : isBelow(ticks, 0) ? "faster" : "unclear";
}
