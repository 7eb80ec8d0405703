// Native tool calls: reads a reply's calls as a command, and keeps the conversation in the order that services demand,
// where every call in an assistant's message is followed by a result with the same id.
import { quote } from "../../sim/errors.js";
import type { ChatMessage, ToolCall } from "../../sim/replay/format.js";
import type { Decision } from "../policy.js";
import { firstTokens, lastTokens } from "../prompt/tokens.js";
import { attemptLine } from "../prompt/words.js";
import { maskFor } from "../vision/withholding.js";
import type { ChatReply } from "./model.js";
import { PROBLEMS, type Reading, readCommand, readMarks } from "./reading.js";
import { separate } from "./reply.js";
import { callableTools, commandOfCall } from "./tools.js";
import { promptTokensOf } from "./usage.js";
import { Vocabulary } from "./vocabulary.js";

/** The most tokens of a reply's text, and of its reasoning, that are sent back in later requests. */
const MAX_ECHO_TOKENS = 150;
const MAX_CALLS_KEPT = 4;
const MAX_ARGUMENTS_LENGTH = 2000;
const QUOTED_ARGUMENT_TOKENS = 40;

const OPENING = "Carry out the task. The latest result ends with your present situation.";
const NOT_RUN = "Not run: only the first call of a reply is carried out.";
const IN_PROGRESS = "Still in progress.";

/** An earlier reply whose command was played. */
export interface Exchange {
  readonly message: ChatMessage;
  /** The seat's `attempts` when the reply was given. Later attempts, up to the next exchange, are its results. */
  readonly attempts: number;
}

/** The object that a call's arguments spell out. Undefined if they are not a JSON object. */
function argumentsOf({ function: { arguments: text } }: ToolCall): object | undefined {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    return typeof value === "object" && !Array.isArray(value) ? (value ?? {}) : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a reply's first call. A reply without one is read as text, as under any other harness. */
export function readCall(reply: ChatReply, decision: Decision, menu: readonly string[]): Reading {
  const [call] = reply.toolCalls ?? [];
  if (!call) {
    const reading = readCommand(reply, decision, menu);
    return reading.problem === PROBLEMS.none ? { ...reading, problem: "Your reply called no tool." } : reading;
  }
  const { thinking, answer } = separate(reply);
  const reasoning = [thinking, answer].filter(Boolean).join("\n\n") || undefined;
  const given = argumentsOf(call);
  if (!given) {
    const text = quote(firstTokens(call.function.arguments, QUOTED_ARGUMENT_TOKENS));
    return { problem: reply.isCutOff ? PROBLEMS.cutOff : `The arguments ${text} are not a JSON object.`, reasoning };
  }
  const vocabulary = new Vocabulary(decision, menu);
  const tool = vocabulary.tool(call.function.name);
  const { command, problem } = commandOfCall(callableTools(decision), tool?.name ?? call.function.name, given);
  if (command === undefined) return { problem, reasoning };
  // Names may be spelt as loosely as in a reply in text. A message is kept as it is.
  const inside = command.slice(tool!.name.length + 1, -1);
  return readMarks(decision, tool!.name === "Talk" ? command : vocabulary.fromText(tool!, inside), reasoning);
}

/** A reply as text, with a line for each call, for a replay's record. */
export function replyText({ text, toolCalls = [] }: ChatReply): string {
  return [text, ...toolCalls.map((call) => `${call.function.name} ${call.function.arguments}`)]
    .filter(Boolean)
    .join("\n");
}

/**
 * A reply as the message to send back. Services refuse a conversation with a call whose id is missing or repeated, whose
 * name has odd characters or whose arguments are not JSON, so those are replaced. `seed` is the request's.
 */
export function echoOf(reply: ChatReply, seed: number, earlier: readonly Exchange[] = []): ChatMessage {
  const content = lastTokens(separate(reply).answer, MAX_ECHO_TOKENS);
  if (!reply.toolCalls?.length) return { role: "assistant", content: content || "…" };
  const taken = new Set(["", ...earlier.flatMap(({ message }) => (message.tool_calls ?? []).map(({ id }) => id))]);
  const calls = reply.toolCalls.slice(0, MAX_CALLS_KEPT).map((call, index) => {
    // Mistral takes only ids of nine letters and digits.
    const id = taken.has(call.id) ? `${seed.toString(36)}${index}`.padStart(9, "0") : call.id;
    taken.add(id);
    const name = call.function.name.replace(/[^\w-]/g, "_").slice(0, 64) || "_";
    const given = call.function.arguments.length <= MAX_ARGUMENTS_LENGTH && argumentsOf(call);
    return { ...call, id, function: { name, arguments: JSON.stringify(given || {}) } };
  });
  const { reasoning_content: reasoning, reasoning_details } = reply.carried ?? {};
  return {
    role: "assistant",
    content,
    tool_calls: calls,
    ...(reasoning !== undefined && { reasoning_content: lastTokens(reasoning, MAX_ECHO_TOKENS) }),
    ...(reasoning_details && { reasoning_details }),
  };
}

/** An assistant's message, followed by what answers it: a result for each call, or a user's message if it made none. */
export function answered(message: ChatMessage, result: string): ChatMessage[] {
  const results = message.tool_calls?.map(
    ({ id }, index): ChatMessage => ({ role: "tool", tool_call_id: id, content: index === 0 ? result : NOT_RUN }),
  );
  return [message, ...(results ?? [{ role: "user", content: result }])];
}

/**
 * The latest exchanges that fit in `tokens`, each whole with its results. The returned decision's history has only the
 * attempts from before them, so that the situation does not repeat what the conversation shows.
 */
export function recentConversation(
  decision: Decision,
  exchanges: readonly Exchange[],
  tokens: number,
): { messages: ChatMessage[]; decision: Decision } {
  const { history, attempts } = decision.seat;
  const forgotten = attempts - history.length;
  let messages: ChatMessage[] = [];
  let end = history.length;
  const mask = maskFor(decision);
  for (const exchange of exchanges.toReversed()) {
    const start = exchange.attempts - forgotten;
    if (start < 0) break;
    const result = mask(history.slice(start, end).map(attemptLine).join("\n")) || IN_PROGRESS;
    const longer = [...answered(exchange.message, result), ...messages];
    if (promptTokensOf({ messages: longer }) > tokens) break;
    [messages, end] = [longer, start];
  }
  return { messages, decision: { ...decision, seat: { ...decision.seat, history: history.slice(0, end) } } };
}

/** The messages after the system's. The situation ends the last result, since some services refuse a user's message there. */
export function withSituation(conversation: readonly ChatMessage[], situation: string): ChatMessage[] {
  const last = conversation.at(-1);
  if (!last) return [{ role: "user", content: situation }];
  const ending = { ...last, content: `${last.content}\n\n${situation}` };
  return [{ role: "user", content: OPENING }, ...conversation.slice(0, -1), ending];
}

/** The tokens that a conversation adds to a prompt besides its own messages. */
export const OPENING_TOKENS = promptTokensOf({ messages: [{ role: "user", content: OPENING }] });
