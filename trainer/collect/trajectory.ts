// What an episode leaves for the trainer.
import type { Trajectory } from "../../scenarios/plugin/stages.js";
import type { EpisodeResult, Replay } from "../../sim/replay/format.js";
import type { Trace } from "../analyst/trace.js";
import type { TaskGraph } from "../methods/dars.js";

export interface Step {
  readonly tick: number;
  readonly command: string;
  readonly anchor: string;
  /** The network's input, and the option that was taken. */
  readonly features: Float32Array;
  readonly chosen: number;
  /** The options that say something. */
  readonly talks: readonly number[];
  /** Of that option, under the weights that chose it. 0 if no network did. */
  readonly logProbability: number;
  /** What the harness added to each option's logit. */
  readonly biases: readonly number[] | undefined;
  /** For SHARPO: the command of each option, with `Continue[]` as what it carries on with. */
  readonly options: readonly string[] | undefined;
  /** It was planted to test the blame. */
  readonly isFatal: boolean;
  /** The critic's input, if the recipe has one. */
  readonly state: Float32Array | undefined;
}

export interface Experience extends Trajectory {
  readonly steps: readonly Step[];
  /** Those that may be compared have the same: one seat, task, team and start. */
  readonly group: string;
  /** The weights that chose every step, if any did. It is on-policy for as long as they are the learner's. */
  readonly policyVersion: string | undefined;
  /** The critic's input where the episode was cut off. */
  readonly finalState: Float32Array | undefined;
}

export interface Played {
  readonly result: EpisodeResult;
  /** One for each seat that is learned from. */
  readonly experiences: readonly Experience[];
  readonly replay?: Replay;
  readonly trace?: Trace;
  readonly graph?: TaskGraph;
}
