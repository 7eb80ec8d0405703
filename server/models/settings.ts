import { EventEmitter } from "node:events";

/** How a command uses model servers. None of it changes what a model is asked. */
export interface ModelSettings {
  /** The most requests, and the most episodes, in flight. */
  readonly concurrency?: number;
  /** How long to wait for a reply, in seconds. */
  readonly llmTimeout?: number;
  readonly llmRetries?: number;
  /** The most tokens to use. Cached replies do not count. */
  readonly tokenBudget?: number;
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
  /** Replies from the cache. */
  cached: number;
  /** Replies, cached or not, that stopped at the token limit. */
  cutOff: number;
}
