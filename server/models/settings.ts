import { EventEmitter } from "node:events";

/** How a command uses model servers. None of it changes what a model is asked. */
export interface ModelSettings {
  /** The most requests, and the most episodes, in flight. */
  readonly concurrency?: number;
  /** In seconds. */
  readonly llmTimeout?: number;
  readonly llmRetries?: number;
  /** For the replies that are not in the cache. */
  readonly tokenBudget?: number;
  /** A folder, or false for no cache. */
  readonly llmCache?: string | false;
}

export const USUAL_SETTINGS = { concurrency: 64, llmTimeout: 120, llmRetries: 6 } as const;

export const DEFAULT_TEMPERATURE = 0.7;

/** Emits "notice", with a sentence for the user, whichever command is using the model. */
export const modelEvents = new EventEmitter<{ notice: [text: string] }>();

/** What a command asked of model servers. */
export interface Usage {
  /** Replies from servers, and their tokens with those of their prompts. */
  requests: number;
  tokens: number;
  /** Replies from the cache. */
  cached: number;
  /** Replies of either kind that stopped at a limit on their length. */
  cutOff: number;
}
