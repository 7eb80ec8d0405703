// Whoever looks at episodes for a learning method: the embedded rules, or a language model.
import type { Model } from "../../agents/llm/model.js";
import type { Usage } from "../../server/models/settings.js";
import type { Trace } from "./trace.js";

export const ERROR_CLASSES = [
  "refused_command",
  "repeated_failure",
  "searched_again",
  "ignored_claim",
  "empty_talk",
  "withheld_finding",
  "broken_order",
  "undone_goal",
  "idling",
  "stopped_early",
  "carried_too_little",
] as const;
export type ErrorClass = (typeof ERROR_CLASSES)[number];

/** A claim whose evidence has been checked against the record. */
export interface Diagnosis {
  readonly class: ErrorClass;
  /** An index into the trace's steps, and so into the replay's decisions. */
  readonly step: number;
  /** In words. */
  readonly evidence: string;
}

export interface Findings {
  readonly diagnoses: readonly Diagnosis[];
  /** How many claims the record did not bear out. */
  readonly dropped: number;
  /** A model's reply could not be read, so nothing is known of the episode. */
  readonly isUnreadable?: boolean;
}

export interface Analyst {
  /** `rules` or `llm:MODEL`. */
  readonly name: string;
  /** Of an `llm` analyst, for the methods that ask it for laws, edits, verdicts and votes. */
  readonly model?: Model;
  /** What has been asked of that model so far. */
  readonly usage?: Usage;
  diagnose(trace: Trace): Promise<Findings>;
  close(): Promise<void>;
}
