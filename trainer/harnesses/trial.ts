// How a search over harnesses has episodes played: by a team from the command line, or by the trainer's learner.
import type { Harness } from "../../agents/harness/schema.js";
import type { Task } from "../../server/tasks/find.js";
import type { EpisodeResult } from "../../sim/replay/format.js";
import type { Trace } from "../analyst/trace.js";

export interface TrialResult {
  readonly result: EpisodeResult;
  /** The tokens in a language model's prompts and replies. */
  readonly tokens: number;
  readonly trace?: Trace;
  /** The seats of the agents under study. By default, all. */
  readonly seats?: readonly number[];
}

/** Plays each task once, in order, with the agents under study in that harness. Two trials with the same seed can be compared pairwise. */
export type HarnessTrial = (
  harness: Harness,
  tasks: readonly Task[],
  how: { readonly seed: number; readonly traces?: boolean },
) => Promise<TrialResult[]>;
