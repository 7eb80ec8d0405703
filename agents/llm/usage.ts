// The tokens of a request and of its reply.
import type { Tokens } from "../../sim/replay/format.js";
import { estimateTokens, MESSAGE_TOKENS } from "../prompt/tokens.js";
import type { ChatReply, ChatRequest } from "./model.js";

type Prompted = Pick<ChatRequest, "messages">;

/** An estimate of a request's prompt tokens. */
export function promptTokensOf({ messages }: Prompted): number {
  return messages.reduce((sum, { content }) => sum + estimateTokens(content) + MESSAGE_TOKENS, 0);
}

/** The tokens that a request used: the server's count, or else an estimate. */
export function tokensUsed(request: Prompted, { tokens, text, reasoning = "" }: ChatReply): Tokens {
  return tokens ?? { prompt: promptTokensOf(request), reply: estimateTokens(text + reasoning), estimated: true };
}
