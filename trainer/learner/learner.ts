// All that the training loop knows of what it trains.
import type { Law } from "../../agents/harness/laws.js";
import type { Metrics } from "../../server/training-folder.js";
import type { Random } from "../../sim/random.js";
import type { Experience, Step } from "../collect/trajectory.js";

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

/** The parts of methods that differ between a network, which reads facts, and a model, which reads text. */
export interface Forms<Own extends Step = Step> {
  /** SHARPO: the same steps, with a successful rollout in view. */
  withReference(own: Experience<Own>, reference: Experience<Own>): Experience<Own>;
  /** Whether it has to be shown how to use one. */
  readonly learnsToReadReferences: boolean;
  /** LLawCo: what to imitate of these successes. */
  underLaws(successes: readonly Experience<Own>[], laws: readonly Law[], random: Random): Promise<Experience<Own>[]>;
}

/** It is only ever handed steps that its own actor made. */
export interface Learner<Own extends Step = Step> {
  readonly version: string;
  readonly forms: Forms<Own>;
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
