import type { Metrics } from "../../server/formats/training-folder.js";
import type { Experience, TrainingStep } from "./trajectory.js";

/** On-policy experience, with an advantage for each step. */
export interface WeightedExperience<Own extends TrainingStep = TrainingStep> extends Experience<Own> {
  readonly advantages: readonly number[];
  /** The critic's estimate for each step, and the return that it is trained towards. */
  readonly values?: readonly number[];
  readonly targets?: readonly number[];
}

export interface UpdateBatch<Own extends TrainingStep = TrainingStep> {
  readonly weighted: readonly WeightedExperience<Own>[];
  /** Off-policy experience, which is only ever imitated. */
  readonly examples: readonly Experience<Own>[];
  readonly iteration: number;
}

/** An update met a number that is not finite. The learner must not be used, or saved, after it. */
export class Diverged extends Error {}

/** The named arrays and files from which a learner resumes exactly. */
export interface LearnerState {
  readonly arrays: Readonly<Record<string, Float32Array>>;
  /** Data that is too large for checkpoint.json, and is saved beside it. */
  readonly files: Readonly<Record<string, Uint8Array>>;
}

/** What is trained: the network or a language model. It is only given steps in the form that its own actor records. */
export interface Learner<Own extends TrainingStep = TrainingStep> {
  readonly version: string;
  /** The log-probability of each step's choice. */
  score(experiences: readonly Experience<Own>[]): Promise<number[][]>;
  /** The critic's value of each step, and last of the episode's end. Only a learner with a critic has this. */
  values?(experiences: readonly Experience<Own>[]): Promise<number[][]>;
  update(lesson: UpdateBatch<Own>): Promise<Partial<Metrics>>;
  /** The files needed to play the present policy, by their paths in a training folder. */
  policy(): Record<string, Uint8Array>;
  state(): Promise<LearnerState>;
  restore(state: LearnerState): Promise<void>;
  close(): Promise<void>;
}
