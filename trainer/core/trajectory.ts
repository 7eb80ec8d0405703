// What an episode leaves for the trainer.
import type { ChatMessage } from "../../agents/llm/model.js";
import type { Sampled } from "../../agents/network.js";
import type { Payment, Rewarded, Trajectory } from "../../scenarios/plugin/stages.js";
import type { EpisodeResult, Replay } from "../../sim/replay/format.js";
import type { Trace } from "../analyst/trace.js";

/** What an actor knows of one choice. */
export interface ActionRecord {
  readonly command: string;
  /** The log-probability under the weights that chose the command. It is meaningless for an imitated command. */
  readonly logProbability: number;
  /** The index of the option that a teacher would have chosen, if one was asked and had such an option. */
  readonly advised?: number;
}

export interface TrainingStep extends ActionRecord {
  readonly tick: number;
  readonly anchor: string;
  /** Whether this step is a fatal error that was planted to measure blame. */
  readonly isFatal: boolean;
  readonly isRefused?: boolean;
  /** The critic's input, if the recipe has one. */
  readonly state?: Float32Array;
}

/** A network's choice. */
export interface NetworkAction extends ActionRecord, Sampled {
  /** The indices of the options that are `Talk` commands. */
  readonly talks: readonly number[];
  /** The command of each option, if a method needs them. `Continue[]` is replaced by the command in progress. */
  readonly options: readonly string[] | undefined;
}

export type NetworkStep = TrainingStep & NetworkAction;

/** One reply, with the request that it answered. */
export interface SampledReply {
  readonly ask: { readonly messages: readonly ChatMessage[] };
  readonly tokens: readonly number[];
  readonly logs: readonly number[];
}

export interface ImitationExample {
  readonly messages: readonly ChatMessage[];
  readonly text: string;
}

export interface ModelAction extends ActionRecord {
  /** Every reply that the model wrote for the decision, including drafts, thinkers' answers and replies that had to be retried. */
  readonly samples: readonly SampledReply[];
  /** The prompt and reply to imitate. Undefined if no reply could be used. */
  readonly example?: ImitationExample;
  /** The reasoning behind the command. Undefined if the harness does not ask for a thought. */
  readonly reasoning?: string;
  /** The indices of the checkable laws that the command kept and broke. */
  readonly laws?: { readonly kept: readonly number[]; readonly broken: readonly number[] };
}

export type ModelStep = TrainingStep & ModelAction;

export interface Experience<Own extends TrainingStep = TrainingStep> extends Trajectory {
  readonly steps: readonly Own[];
  /** Equal for experiences that may be compared, which have the same seat, task, team and start. */
  readonly group: string;
  /** The version of the weights that chose every step, if one did. The experience is on-policy while the learner has that version. */
  readonly policyVersion: string | undefined;
  /** The critic's input at the end, if the episode was cut off, so that its value can be bootstrapped. */
  readonly finalState?: Float32Array;
}

export type NetworkExperience = Experience<NetworkStep>;

export interface Rollout<Own extends TrainingStep = TrainingStep> {
  readonly result: EpisodeResult;
  /** An experience for each seat that is learned from. */
  readonly experiences: readonly Experience<Own>[];
  readonly replay?: Replay;
  readonly trace?: Trace;
  /** What the `annotate` hook of each method returned, by the method's name. */
  readonly annotations?: Readonly<Record<string, unknown>>;
}

/** On-policy experience with its rewards. */
export interface RewardedExperience extends Experience, Pick<Rewarded, "rewards"> {
  readonly episode: Rollout;
  readonly payments: readonly Payment[];
  /** The part of each step's reward that is shaping, and so does not count towards the episode's return. */
  readonly shaping?: readonly number[];
}
