// What an episode leaves for the trainer.
import type { ChatMessage } from "../../agents/llm/model.js";
import type { Sampled } from "../../agents/network.js";
import type { Payment, Rewarded, Trajectory } from "../../scenarios/plugin/stages.js";
import type { EpisodeResult, Replay } from "../../sim/replay/format.js";
import type { Trace } from "../analyst/trace.js";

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
  /** If a method needs them: the command of each option, with `Continue[]` as what it carries on with. */
  readonly options: readonly string[] | undefined;
}

export type PickedStep = Step & Picked;

/** One reply, with the request that it answered. */
export interface Sample {
  readonly ask: { readonly messages: readonly ChatMessage[] };
  readonly tokens: readonly number[];
  readonly logs: readonly number[];
}

export interface Example {
  readonly messages: readonly ChatMessage[];
  readonly text: string;
}

export interface Spoken extends Taken {
  /** All that the model wrote for the decision: drafts, thinkers and replies that were sent back too. */
  readonly samples: readonly Sample[];
  /** What to imitate of it. Undefined if no reply could be used. */
  readonly example?: Example;
  /** Left out if the reply has no place for a thought. */
  readonly reasoning?: string;
  /** The checkable laws that it put to the test. */
  readonly laws?: { readonly kept: readonly number[]; readonly broken: readonly number[] };
}

export type SpokenStep = Step & Spoken;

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
  /** What the `annotate` hook of each method returned, by the method's name. */
  readonly annotations?: Readonly<Record<string, unknown>>;
}

/** On-policy experience with its rewards. */
export interface Paid extends Experience, Pick<Rewarded, "rewards"> {
  readonly episode: Played;
  readonly payments: readonly Payment[];
  /** The part of each step's reward that is shaping, and so does not count towards the episode's return. */
  readonly shaping?: readonly number[];
}
