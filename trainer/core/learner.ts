import type { Metrics } from "../../server/training-folder.js";
import type { Experience, Step } from "./trajectory.js";

/** On-policy experience, with a number for each step. */
export interface Weighted<Own extends Step = Step> extends Experience<Own> {
  readonly advantages: readonly number[];
  /** What the critic said, and what it should have. */
  readonly values?: readonly number[];
  readonly targets?: readonly number[];
}

export interface Lesson<Own extends Step = Step> {
  readonly weighted: readonly Weighted<Own>[];
  /** Off-policy experience, which is only ever imitated. */
  readonly examples: readonly Experience<Own>[];
  readonly iteration: number;
}

/** An update met a number that is not finite. The learner must not be used, or saved, after it. */
export class Diverged extends Error {}

/** All that a learner needs to go on exactly, by name. */
export interface State {
  readonly arrays: Readonly<Record<string, Float32Array>>;
  /** What is too large to go in the checkpoint itself. */
  readonly files: Readonly<Record<string, Uint8Array>>;
}

/** It is only ever handed steps that its own actor made. */
export interface Learner<Own extends Step = Step> {
  readonly version: string;
  /** The log-probability of each step's choice. */
  score(experiences: readonly Experience<Own>[]): Promise<number[][]>;
  /** The critic's, if it has one: for each step, and last for the episode's end. */
  values?(experiences: readonly Experience<Own>[]): Promise<number[][]>;
  update(lesson: Lesson<Own>): Promise<Partial<Metrics>>;
  /** The files that play, by their paths in a training folder. */
  policy(): Record<string, Uint8Array>;
  state(): Promise<State>;
  restore(state: State): Promise<void>;
  close(): Promise<void>;
}
