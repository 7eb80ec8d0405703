// What a seat has seen, heard and done, in order, for the prompts that show it as notes.
import type { AgentView } from "../sim/observation.js";

export interface Note {
  /** A sighting is `needed` if the task or the agent has a use for the thing, and otherwise `clutter`. */
  readonly kind: "command" | "message" | "needed" | "clutter";
  readonly tick: number;
  /** How many notes were written before this one. */
  readonly number: number;
  /** The whole line of a command or a message, or the thing that was seen. */
  readonly text: string;
  /** For a sighting: where the thing is, or what state it is in. */
  readonly fact?: string;
  /** For a sighting: what it is about. A new note on the same subject removes the old one. */
  readonly subject?: string;
}

/** Plain data, so that it can be copied into a snapshot. */
export interface Notes {
  lines: Note[];
  written: number;
  /** The partners that the agent has seen since it gave its latest command, each as last seen. */
  passed: Map<string, AgentView>;
  wasBusy: boolean;
}
