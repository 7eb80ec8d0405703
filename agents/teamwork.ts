// What an agent remembers in a task with secrets, territories, loads or doors. cooperation/hearing.ts fills it in.
import type { PropositionBrief } from "../sim/goal/brief.js";

/** A partner's request to meet, carry or hold a control is taken to stand for this long. */
export const REQUEST_TICKS = 900;

/** A part of the goal that the agent knows only by hearsay. */
export interface ToldGoal {
  readonly proposition: PropositionBrief;
  readonly from: string;
  readonly tick: number;
  /** The `propositionKey` of the proposition that must be met first. */
  readonly after?: string;
  /** True if it is only a step towards something else, such as bringing a partner what it asked for. */
  readonly isErrand?: boolean;
}

export interface Teamwork {
  /** A change replaces the whole list, so that what is worked out from it can be cached. */
  goals: readonly ToldGoal[];
  /** The target that each control is said to have, or null for none. */
  links: Map<string, string | null>;
  /** For each secret, by its key: the agents that have been told it, and those that may have missed it. */
  informed: Map<string, string[]>;
  unconfirmed: Map<string, string[]>;
  /** When the agent last said each thing, by its key, and how often it has. */
  said: Map<string, { tick: number; times: number }>;
  /** Where a partner has asked the agent to be, and by when. A built-in partner manages without it, so its request is not firm. */
  meeting: { readonly subject: string; readonly tick: number; readonly isFirm: boolean } | undefined;
  /** The control, or its door, that a partner has asked the agent to hold. */
  holdRequest: { readonly subject: string; readonly tick: number } | undefined;
  /** The latest request to carry a load together. */
  carryRequest: { readonly subject: string; readonly tick: number } | undefined;
  /** The agent that is to hold the controls, once someone has asked or offered. */
  holder: string | undefined;
  /** When a partner last said that it had opened each door, or pressed its control. */
  opened: Map<string, number>;
  /** The partners that have spoken in words of their own, and so are people or models. */
  freeSpeakers: Set<string>;
  /** With the map unknown: the room in which the agent started. */
  firstRoom?: string;
}

export function emptyTeamwork(): Teamwork {
  return {
    goals: [],
    links: new Map(),
    informed: new Map(),
    unconfirmed: new Map(),
    said: new Map(),
    meeting: undefined,
    holdRequest: undefined,
    carryRequest: undefined,
    holder: undefined,
    opened: new Map(),
    freeSpeakers: new Set(),
  };
}
