// What an episode leaves for the trainer.
import type { Sampled } from "../../agents/network.js";
import type { Trajectory } from "../../scenarios/plugin/stages.js";
import type { EpisodeResult, Replay } from "../../sim/replay/format.js";
import type { Trace } from "../analyst/trace.js";
import type { TaskGraph } from "../methods/dars.js";

/** What an actor knows of one choice. */
export interface Taken {
  readonly command: string;
  /** Under the weights that chose it. It means nothing if none did. */
  readonly logProbability: number;
}

export interface Step extends Taken {
  readonly tick: number;
  readonly anchor: string;
  /** It was planted to test the blame. */
  readonly isFatal: boolean;
  readonly isRefused?: boolean;
  /** The critic's input, if the recipe has one. */
  readonly state?: Float32Array;
}

/** A network's choice. */
export interface Picked extends Taken, Sampled {
  /** The options that say something. */
  readonly talks: readonly number[];
  /** For SHARPO: the command of each option, with `Continue[]` as what it carries on with. */
  readonly options: readonly string[] | undefined;
}

export type PickedStep = Step & Picked;

export interface Experience<Own extends Step = Step> extends Trajectory {
  readonly steps: readonly Own[];
  /** Those that may be compared have the same: one seat, task, team and start. */
  readonly group: string;
  /** The weights that chose every step, if any did. It is on-policy for as long as they are the learner's. */
  readonly policyVersion: string | undefined;
  /** The critic's input where the episode was cut off. */
  readonly finalState?: Float32Array;
}

export interface Played<Own extends Step = Step> {
  readonly result: EpisodeResult;
  /** One for each seat that is learned from. */
  readonly experiences: readonly Experience<Own>[];
  readonly replay?: Replay;
  readonly trace?: Trace;
  readonly graph?: TaskGraph;
}
