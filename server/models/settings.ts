import { EventEmitter } from "node:events";
import type { Budgets, Meter } from "./meter.js";

/** How a command uses model servers. None of it changes what a model is asked. */
export interface ModelSettings extends Budgets {
  /** The most requests, and the most episodes, in flight. */
  readonly concurrency?: number;
  /** How long to wait for a reply, in seconds. */
  readonly llmTimeout?: number;
  readonly llmRetries?: number;
  /** @internal For work in several parts: the meter that they share, which replaces the prices and budgets. */
  readonly meter?: Meter;
  /** The reply cache's folder, or false for no cache. */
  readonly llmCache?: string | false;
}

export const DEFAULT_MODEL_SETTINGS = { concurrency: 64, llmTimeout: 120, llmRetries: 6 } as const;

export const DEFAULT_TEMPERATURE = 0.7;

/** Emits "notice", with a sentence for the user, whichever command is using the model. */
export const modelEvents = new EventEmitter<{ notice: [text: string] }>();
