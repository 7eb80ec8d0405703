// How hosted services depart from the common protocol. The messages are the services' own.
import { readerReply } from "./reader.js";
import { type Asked, type Behaviour, completion, send } from "./stand-in.js";

const refusal = (message: string, rest = {}) => ({ error: { message, type: "invalid_request_error", ...rest } });

/** It thinks for 900 tokens, which count against any cap. */
export const openAiReasoning: Behaviour = (asked, { response }) => {
  if ("max_tokens" in asked) {
    const message =
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
    return send(response, 400, refusal(message, { param: "max_tokens", code: "unsupported_parameter" }));
  }
  if ((asked.temperature ?? 1) !== 1) {
    const message = `Unsupported value: 'temperature' does not support ${asked.temperature} with this model. Only the default (1) value is supported.`;
    return send(response, 400, refusal(message, { param: "temperature", code: "unsupported_value" }));
  }
  if (Number(asked.max_completion_tokens) <= 900) return send(response, 200, completion({ content: "" }, {}, "length"));
  const details = { reasoning_tokens: 900 };
  const usage = { prompt_tokens: 100, completion_tokens: 910, total_tokens: 1010, completion_tokens_details: details };
  return send(response, 200, completion({ content: readerReply(asked) }, { usage }));
};

export const gemini: Behaviour = (asked, { response }) => {
  const unknown = ["frequency_penalty", "seed"].filter((field) => field in asked);
  if (unknown.length === 0) return readerReply(asked);
  const lines = unknown.map((field) => `Invalid JSON payload received. Unknown name "${field}": Cannot find field.`);
  return send(response, 400, [{ error: { code: 400, message: lines.join("\n"), status: "INVALID_ARGUMENT" } }]);
};

/** It answers in prose, whatever response_format asks for. */
export const anthropic: Behaviour = (asked, { response }) =>
  "temperature" in asked
    ? send(response, 400, refusal("`temperature` is deprecated for this model."))
    : readerReply(asked);

export const AZURE_ROUTE = "/openai/deployments/m/chat/completions?api-version=2024-10-21";

export const azure: Behaviour = (asked, { response, headers }) =>
  headers["api-key"] === "azure-secret"
    ? readerReply(asked)
    : send(response, 401, { error: { code: "401", message: "Access denied due to invalid subscription key." } });

export const azurePromptFilter: Behaviour = (_, { response }) => {
  const message = "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.";
  return send(response, 400, refusal(message, { param: "prompt", code: "content_filter" }));
};

/** The text before the break would read as a command. */
export const endingIn =
  (reason: string): Behaviour =>
  (_, { response }) =>
    send(response, 200, completion({ content: "Action: Done[]" }, {}, reason));

export const openRouterBusy: Behaviour = (_, { response }) => {
  const error = { code: 402, message: "Budget in use", metadata: { limit_source: "openrouter_in_flight_budget" } };
  return send(response, 402, { error }, { "retry-after": "0" });
};

export const openRouterOutOfCredit: Behaviour = (_, { response }) =>
  send(response, 402, { error: { code: 402, message: "Insufficient credits" } });

export const xAi: Behaviour = (asked, { response }) => {
  const details = { reasoning_tokens: 300 };
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 410, completion_tokens_details: details };
  return send(response, 200, completion({ content: readerReply(asked) }, { usage }));
};

export const llamaCppOverloaded: Behaviour = (_, { response }) =>
  send(response, 500, { error: { code: 500, message: "Context size has been exceeded.", type: "server_error" } });

export const calling = (name: string, given: unknown, content: string | null = null): object =>
  completion({ content, tool_calls: [{ type: "function", function: { name, arguments: given } }] }, {}, "tool_calls");

export const gptOss: Behaviour = (asked, { response }) => {
  const [, skill, target] = /(\w+)\[(.*)\]$/.exec(readerReply(asked))!;
  return send(response, 200, calling(`${skill}<|channel|>commentary`, JSON.stringify(target ? { target } : {})));
};

/** Fails the first request, and plays well from then on. */
export const once =
  (failure: Behaviour): Behaviour =>
  (asked: Asked, exchange) =>
    exchange.count === 1 ? failure(asked, exchange) : readerReply(asked);

export const callOf = (id: string | undefined, name: string, given: unknown) => ({
  id,
  type: "function",
  function: { name, arguments: typeof given === "string" ? given : JSON.stringify(given) },
});

/** Why the strictest services would refuse a conversation with tool calls. Undefined if none would. */
export function conversationFault(messages: Asked["messages"]): string | undefined {
  const [seen, unanswered] = [new Set(), [] as string[]];
  for (const [index, { role, content, tool_calls = [], tool_call_id }] of messages.entries()) {
    const before = messages[index - 1]?.role ?? "system";
    if (role === "tool" ? unanswered.shift() !== tool_call_id : unanswered.length > 0) return `${index}: unpaired call`;
    if (role === "user" && !["system", "assistant"].includes(before)) return `${index}: a user follows ${before}`;
    if (role === "assistant" && !["user", "tool"].includes(before)) return `${index}: an assistant follows ${before}`;
    if (content === "" || (content === null && tool_calls.length === 0)) return `${index}: no content`;
    for (const { id, function: call } of tool_calls) {
      if (!id || seen.has(id) || !/^[\w-]{1,64}$/.test(call.name)) return `${index}: bad id or name`;
      if (JSON.parse(call.arguments)?.constructor !== Object) return `${index}: bad arguments`;
      seen.add(id);
      unanswered.push(id);
    }
  }
  return unanswered.length > 0 || messages.at(-1).role === "assistant" ? "nothing to answer" : undefined;
}
