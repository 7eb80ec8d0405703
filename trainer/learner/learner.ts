// All that the training loop knows of what it trains.
import type { Network } from "../../server/network/network.js";
import type { Metrics } from "../../server/training-folder.js";
import type { Experience } from "../collect/trajectory.js";

/** On-policy experience, with a number for each step. */
export interface Weighted extends Experience {
  readonly advantages: readonly number[];
  /** What the critic said, and what it should have. */
  readonly values?: readonly number[];
  readonly targets?: readonly number[];
}

export interface Lesson {
  readonly weighted: readonly Weighted[];
  /** Off-policy experience, which is only ever imitated. */
  readonly examples: readonly Experience[];
  readonly iteration: number;
}

/** An update met a number that is not finite. The learner must not be used, or saved, after it. */
export class Diverged extends Error {}

export interface Learner {
  /** What plays. */
  readonly network: Network;
  /** The log-probability of each step's choice. */
  score(experiences: readonly Experience[]): Promise<number[][]>;
  /** The critic's, for each step and last for the episode's end. */
  values(experiences: readonly Experience[]): Promise<number[][]>;
  update(lesson: Lesson): Promise<Partial<Metrics>>;
  /** All that it needs to go on exactly, by name. */
  state(): Record<string, Float32Array>;
  close(): Promise<void>;
}
