// The tokens of a request and of its reply.
import type { Tokens, ToolCall } from "../../sim/replay/format.js";
import { estimateTokens, MESSAGE_TOKENS } from "../prompt/tokens.js";
import type { ChatReply, ChatRequest } from "./model.js";

type Prompted = Pick<ChatRequest, "messages" | "tools" | "image">;

const callTokens = (calls: readonly ToolCall[] = []): number =>
  calls.reduce((sum, call) => sum + estimateTokens(call.function.name + call.function.arguments) + MESSAGE_TOKENS, 0);

/** Many models spend a token on each square of this many pixels, and some charge a flat 258 for a small picture. */
const PATCH_SIDE = 28;
const MIN_IMAGE_TOKENS = 258;

const imageTokens = ({ width, height }: NonNullable<Prompted["image"]>): number =>
  Math.max(MIN_IMAGE_TOKENS, Math.ceil(width / PATCH_SIDE) * Math.ceil(height / PATCH_SIDE));

/** An estimate of a request's prompt tokens. */
export function promptTokensOf({ messages, tools, image }: Prompted): number {
  return messages.reduce(
    (sum, { content, reasoning_content = "", tool_calls }) =>
      sum + estimateTokens(content + reasoning_content) + callTokens(tool_calls) + MESSAGE_TOKENS,
    (tools ? estimateTokens(JSON.stringify(tools)) : 0) + (image ? imageTokens(image) : 0),
  );
}

/** The tokens that a request used: the server's count, or else an estimate. */
export function tokensUsed(request: Prompted, { tokens, text, reasoning = "", toolCalls }: ChatReply): Tokens {
  if (tokens) return tokens;
  return {
    prompt: promptTokensOf(request),
    reply: estimateTokens(text + reasoning) + callTokens(toolCalls),
    estimated: true,
  };
}
