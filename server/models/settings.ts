import { EventEmitter } from "node:events";
import type { Meter } from "./meter.js";
import type { Prices } from "./prices.js";

/** How a command uses model servers. None of it changes what a model is asked. */
export interface ModelSettings {
  /** The most requests, and the most episodes, in flight. */
  readonly concurrency?: number;
  /** How long to wait for a reply, in seconds. */
  readonly llmTimeout?: number;
  readonly llmRetries?: number;
  /** The most tokens to use. Cached replies do not count. */
  readonly tokenBudget?: number;
  /** The models' prices, or the path of a file that has them. */
  readonly prices?: string | Prices;
  /** The most dollars to spend, at those prices. Cached replies do not count. */
  readonly costBudget?: number;
  /** @internal For work in several parts: the meter that they share, which replaces the prices and budgets here. */
  readonly meter?: Meter;
  /** The reply cache's folder, or false for no cache. */
  readonly llmCache?: string | false;
}

export const DEFAULT_MODEL_SETTINGS = { concurrency: 64, llmTimeout: 120, llmRetries: 6 } as const;

export const DEFAULT_TEMPERATURE = 0.7;

/** Emits "notice", with a sentence for the user, whichever command is using the model. */
export const modelEvents = new EventEmitter<{ notice: [text: string] }>();

/** What a command asked of model servers. */
export interface Usage {
  /** The number of replies from servers. `tokens` is the total of their prompt and reply tokens. */
  requests: number;
  tokens: number;
  /** How many of those the service read from its prompt cache, and how many were reasoning. Left out if 0. */
  cachedTokens?: number;
  reasoningTokens?: number;
  /** What the requests cost, in dollars. Left out without prices. */
  cost?: number;
  /** Replies from the cache. */
  cached: number;
  /** Replies, cached or not, that stopped at the token limit. */
  cutOff: number;
}
