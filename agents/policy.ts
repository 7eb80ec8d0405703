import type { Picture } from "../sim/camera/picture.js";
import type { Observation } from "../sim/observation.js";
import type { Random } from "../sim/random.js";
import type { DecisionNotes, Mark } from "../sim/replay/format.js";
import type { ControllerState } from "./controller-state.js";
import type { Facts } from "./facts/facts.js";
import type { Harness } from "./harness/schema.js";
import type { Attempt } from "./memory.js";
import type { Situation } from "./situation.js";

/** One agent's turn. All of it comes from that agent's own observations and memory. */
export interface Decision {
  readonly observation: Observation;
  /** The commands on offer under the harness. On the open track, only those that the harness adds. */
  readonly options: readonly string[];
  /** The named facts about a command, offered or not. */
  facts(command: string): Facts;
  /** The seat's own random stream. A policy that uses any other randomness makes episodes unrepeatable. */
  readonly random: Random;
  /** What this policy last returned as `state` for this seat, or undefined. */
  readonly state: unknown;
  readonly harness: Harness;
  /** Under centralised control only: the other seats, and what each is doing or has just been told to do. */
  readonly team?: readonly Teammate[];
  /** Under a harness with a `camera`: what the agent sees now. */
  readonly picture?: Picture;
  /** @internal With `picture`: the things in it that have marks. */
  readonly marks?: readonly Mark[];
  /** @internal With `picture`: its colours with the marks drawn on, as a data URL. It is encoded at the first call. */
  readonly image?: () => string;
  /** @internal */
  readonly situation: Situation;
  /** @internal */
  readonly seat: Readonly<ControllerState>;
}

export interface Teammate {
  readonly observation: Observation;
  readonly command: string | null;
  /** @internal */
  readonly history: readonly Attempt[];
}

export interface Choice extends Omit<DecisionNotes, "options" | "heard" | "harness" | "laws" | "macro"> {
  /** Any text. It need not be one of the options. */
  readonly command: string;
  /** Plain data to get back at this seat's next decision. If left out, the previous state is kept. */
  readonly state?: unknown;
  /** @internal The command has been through a harness in another process, and these are its notes. */
  readonly recorded?: DecisionNotes;
}

/** Answers decisions. It keeps nothing between calls, so one policy can play any number of seats and episodes. */
export interface Policy {
  /** True if the policy cannot play without the guided track's options and goal. */
  readonly needsGuidance?: boolean;
  /** The most decisions in one call of `decide`. With 1, no episode waits for another episode's answer. */
  readonly maxBatch?: number;
  /** @internal True for Cohabit's own policies, whose choices are not validated. */
  readonly isBuiltIn?: boolean;
  /** @internal True if its `state` depends only on the decisions that it saw, and so holds whichever commands were played. */
  readonly isRecurrent?: boolean;
  /** One choice for each decision, in order. */
  decide(decisions: readonly Decision[]): Promise<readonly Choice[]>;
}

type Choose = (decision: Decision) => Choice;

const immediate = new WeakMap<Policy, Choose>();

/** Makes a guided-track policy from a function that answers one decision synchronously. */
export function guidedPolicy(choose: Choose): Policy {
  const policy: Policy = { needsGuidance: true, isBuiltIn: true, decide: async (decisions) => decisions.map(choose) };
  immediate.set(policy, choose);
  return policy;
}

/** The synchronous function behind a policy made by `guidedPolicy`. Undefined for any other policy. */
export function atOnce(policy: Policy): Choose | undefined {
  return immediate.get(policy);
}
