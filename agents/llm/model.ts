// All that the language-model policy knows of a model. Whoever runs it hands it one of these functions.
import type { FieldChanges, Tokens } from "../../sim/replay/format.js";

export interface ChatMessage {
  readonly role: "system" | "user" | "assistant";
  readonly content: string;
}

export interface ChatRequest {
  readonly messages: readonly ChatMessage[];
  /** A JSON Schema for the reply, if it is to be constrained. */
  readonly schema?: object;
  /** Different for each sample. */
  readonly seed: number;
}

export interface ChatReply {
  readonly text: string;
  /** What the model thought, where the server keeps that apart. */
  readonly reasoning?: string;
  /** It stopped at the limit on its length. */
  readonly isCutOff?: boolean;
  readonly tokens?: Tokens;
  /** How often the request ran out of time before this reply came. */
  readonly timeouts?: number;
  /** How the request was changed, because the server refused it as it was. */
  readonly changedFields?: FieldChanges;
}

export type Model = (request: ChatRequest) => Promise<ChatReply>;

/** A model throws this to be asked again more briefly. */
export class PromptTooLong extends Error {}
