// The interface between the language-model policy and a model. The caller supplies the `Model` function.
import type { ChatMessage, FieldChanges, Tokens, ToolCall } from "../../sim/replay/format.js";
import type { FunctionSchema } from "./tools.js";

export type { ChatMessage };

export interface ChatRequest {
  readonly messages: readonly ChatMessage[];
  /** Under a harness with a camera: the picture for the first user message. `url` is a PNG as a data URL. */
  readonly image?: { readonly url: string; readonly width: number; readonly height: number };
  /** A JSON Schema for the reply, if it is to be constrained. */
  readonly schema?: object;
  /** With native tool calls: the functions on offer, and whether the reply must call one. */
  readonly tools?: readonly FunctionSchema[];
  readonly requiresCall?: boolean;
  /** The sampling seed, which differs for each sample. */
  readonly seed: number;
  /** @internal The reply is to be a plan or the draft of a message, and not a command. */
  readonly wantsMessage?: boolean;
}

/** A message in the chat-completions protocol, where a message with a picture is a list of parts. */
export type SentMessage = Omit<ChatMessage, "content"> & {
  readonly content: string | ({ type: "text"; text: string } | { type: "image_url"; image_url: { url: string } })[];
};

/** Puts the picture into the first user message. It comes after the text, so that a prefix cache can hold the text. */
export function withImage(messages: readonly ChatMessage[], url: string | undefined): SentMessage[] {
  const first = messages.find(({ role }) => role === "user");
  return messages.map((message): SentMessage => {
    if (url === undefined || message !== first) return message;
    return {
      ...message,
      content: [
        { type: "text", text: message.content },
        { type: "image_url", image_url: { url } },
      ],
    };
  });
}

export interface ChatReply {
  readonly text: string;
  /** The model's reasoning, if the server returns it separately from the text. */
  readonly reasoning?: string;
  /** The calls of the request's `tools`. */
  readonly toolCalls?: readonly ToolCall[];
  /** What the server wants sent back with those calls. */
  readonly carried?: Pick<ChatMessage, "reasoning_content" | "reasoning_details">;
  /** The reply stopped at the token limit. */
  readonly isCutOff?: boolean;
  readonly tokens?: Tokens;
  /** How often the request ran out of time before this reply came. */
  readonly timeouts?: number;
  /** How the request was changed, because the server refused it as it was. */
  readonly changedFields?: FieldChanges;
}

export type Model = (request: ChatRequest) => Promise<ChatReply>;

/** Thrown by a model whose context is too small for the prompt. The caller retries with a shorter prompt. */
export class PromptTooLong extends Error {}
