// An analyst diagnoses the errors in an episode. It is either the built-in rules or a language model.
import type { Model } from "../../agents/llm/model.js";
import type { Usage } from "../../server/models/meter.js";
import type { Trace } from "./trace.js";

/** New classes go at the end, since FAULT's checkpoints count errors by their place in this list. */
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
  "withheld_secret",
  "never_asked",
  "unused_secret",
  "missed_handover",
  "left_waiting",
  "let_go_early",
] as const;
export type ErrorClass = (typeof ERROR_CLASSES)[number];

/** A claim whose evidence has been checked against the record. */
export interface Diagnosis {
  readonly class: ErrorClass;
  /** An index into the trace's steps, and so into the replay's decisions. */
  readonly step: number;
  /** A sentence that says what the trace shows. */
  readonly evidence: string;
}

export interface DiagnosisReport {
  readonly diagnoses: readonly Diagnosis[];
  /** How many claims were dropped because the trace did not support them. */
  readonly dropped: number;
  /** A model's reply could not be read, so nothing is known of the episode. */
  readonly isUnreadable?: boolean;
}

export interface Analyst {
  /** `rules` or `llm:MODEL`. */
  readonly name: string;
  /** The model behind an `llm` analyst. Methods also ask it for laws, edits, verdicts and votes. */
  readonly model?: Model;
  /** The model's requests and tokens so far. */
  readonly usage?: Usage;
  diagnose(trace: Trace): Promise<DiagnosisReport>;
  close(): Promise<void>;
}
