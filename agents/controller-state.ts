import type { RandomState } from "../sim/random.js";
import type { Planning } from "./harness/planning.js";
import type { Sought } from "./harness/seeking.js";
import type { Attempt, Memory } from "./memory.js";
import type { Notes } from "./notes.js";

/** All that a seat carries from one decision to the next. It survives structuredClone. */
export interface ControllerState {
  memory: Memory;
  random: RandomState;
  /** The seed from which a language model's sampling seeds are derived. */
  readonly seed: number;
  policy: unknown;
  /** The agent's latest commands with their results, oldest first. */
  history: Attempt[];
  /** How many of the agent's commands have ended, including those that `history` has dropped. */
  attempts: number;
  /** How often the seat has decided, and how many of those were new commands. */
  decisions: number;
  commands: number;
  /** How many of the agent's latest commands in a row were refused. */
  refusals: number;
  /** The remaining steps of the macro in progress. */
  steps: string[];
  /** Set while the steps are those of a command on hearsay. `isFound` once only the command itself is left to give. */
  seeking?: Sought & { isFound?: boolean };
  planning: Planning | undefined;
  /** Kept only under a harness that shows them. */
  notes: Notes | undefined;
  /** Under a harness with a camera: the names of the things that have had a mark. The first is #1. */
  marked?: string[];
}
