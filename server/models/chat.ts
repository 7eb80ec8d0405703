// The part of the chat-completions protocol that vLLM, llama.cpp, Ollama and hosted services share.
import { z } from "zod";
import { type ChatReply, type ChatRequest, type SentMessage, withImage } from "../../agents/llm/model.js";
import { quote } from "../../sim/errors.js";
import type { Tokens } from "../../sim/replay/format.js";
import { DEFAULT_TEMPERATURE } from "./settings.js";

const OWN_FIELDS = ["model", "messages", "stream", "n"];

export const samplingSchema = z.strictObject({
  temperature: z.number().min(0).max(2).optional(),
  maxTokens: z.int().min(1).max(1_000_000).optional(),
  topP: z.number().gt(0).max(1).optional(),
  /** Further fields for the request body. A null value removes that field. */
  extra: z
    .record(z.string(), z.json())
    .refine((extra) => OWN_FIELDS.every((field) => !(field in extra)), `Cohabit sets these: ${OWN_FIELDS.join(", ")}.`)
    .optional(),
});

export type Sampling = z.output<typeof samplingSchema>;

export type Body = Readonly<Record<string, unknown>>;

const withoutNulls = (body: Body): Body =>
  Object.fromEntries(Object.entries(body).filter(([, value]) => value != null));

/** The protocol has null for the text of a message that only calls tools, and some services refuse an empty one. */
const messageToSend = (message: SentMessage): object =>
  message.tool_calls && !message.content ? { ...message, content: null } : message;

export function requestBody(model: string, sampling: Sampling, request: ChatRequest): Body {
  const { messages, image, schema, seed, tools, requiresCall } = request;
  const { temperature = DEFAULT_TEMPERATURE, maxTokens, topP, extra } = sampling;
  return withoutNulls({
    model,
    messages: withImage(messages, image?.url).map(messageToSend),
    temperature,
    max_tokens: maxTokens,
    top_p: topP,
    seed,
    response_format: schema && { type: "json_schema", json_schema: { name: "decision", strict: true, schema } },
    tools: tools?.map((each) => ({ type: "function", function: each })),
    tool_choice: requiresCall ? "required" : undefined,
    ...extra,
  });
}

/** The fields of a request body that Cohabit added itself. Only these may be dropped if the server refuses them. */
export function addedFields(body: Body, { temperature, extra }: Sampling): string[] {
  const set = withoutNulls({ temperature, ...extra });
  return ["temperature", "seed", "response_format", "tool_choice"].filter((field) => field in body && !(field in set));
}

// Values of finish_reason. Gemini adds a cause, as in "content_filter: RECITATION", and gateways pass on a provider's own word.
const FILTERED = /filter|safety|recitation|prohibited|blocklist|refusal|sensitive|guardrail/i;
const FAILED = /insufficient|error|abort|cancel|timeout|overload/i;
const CUT_OFF = /length|max_(?:output_)?tokens|context_window/i;

const someText = z.string().nullish().catch(undefined);
const count = z.int().min(0).max(1e9);
const parts = z.array(z.object({ text: someText })).transform((list) => list.map(({ text }) => text ?? "").join(""));

const spoken = z.object({ text: someText, message: someText });

/** Turns a tool call into text for the reply parser. Some models call a skill although they were offered no tools. */
function textOfCall(name: string, given: string): string {
  // Unwrap a Talk call's text, or the JSON itself would be spoken as the message.
  const { text, message } = spoken.safeParse(parsed(given)).data ?? {};
  if (name === "Talk" && (text ?? message)) return `Talk[${text ?? message}]`;
  if (name.includes("[")) return name;
  return given.startsWith("{") ? `${name} ${given}` : `${name}[${given}]`;
}

const toolCall = z.object({
  id: z.string().catch(""),
  type: z.literal("function").catch("function"),
  function: z.object({
    // gpt-oss's namespace and channel marker can reach the name, as in "functions.Explore<|channel|>commentary".
    name: z
      .string()
      .transform((name) => name.replace(/^functions\.|<\|.*/gs, "").trim())
      .catch(""),
    // The protocol specifies a JSON string here, but some servers send the object itself.
    arguments: z
      .unknown()
      .optional()
      .transform((given) => (typeof given === "string" ? given.trim() : JSON.stringify(given ?? {})) || "{}"),
  }),
  extra_content: z.unknown().optional(),
});

const usageSchema = z
  .object({
    prompt_tokens: count.min(1),
    completion_tokens: count,
    total_tokens: count.catch(0),
    completion_tokens_details: z.object({ reasoning_tokens: count }).catch({ reasoning_tokens: 0 }),
    prompt_tokens_details: z.object({ cached_tokens: count }).catch({ cached_tokens: 0 }),
    /** DeepSeek's name for the cached tokens. */
    prompt_cache_hit_tokens: count.catch(0),
  })
  .transform((usage): Tokens => {
    const { prompt_tokens: prompt, completion_tokens: said, total_tokens: total } = usage;
    // xAI and Gemini leave thinking out of completion_tokens, and OpenAI does not. The total always has it.
    const thought = usage.completion_tokens_details.reasoning_tokens;
    const reply = Math.max(said, total - prompt, thought > said ? said + thought : 0);
    const reasoning = thought || reply - said;
    const cached = Math.min(prompt, usage.prompt_tokens_details.cached_tokens || usage.prompt_cache_hit_tokens);
    return { prompt, reply, ...(cached > 0 && { cached }), ...(reasoning > 0 && { reasoning }) };
  });

const completionSchema = z.object({
  choices: z
    .array(
      z.object({
        message: z.object({
          content: z.union([z.string(), parts]).nullish(),
          reasoning: someText,
          reasoning_content: someText,
          tool_calls: z.array(toolCall).catch([]),
          reasoning_details: z.array(z.unknown()).optional().catch(undefined),
        }),
        finish_reason: someText,
      }),
    )
    .min(1),
  usage: usageSchema.optional().catch(undefined),
});

/** Reads only how a completion ended, since a filtered one may have no message at all. */
const endingSchema = z.object({
  choices: z.array(z.object({ finish_reason: someText, error: z.unknown().optional() })),
});

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Why a completion with status 200 is unusable (filtered or aborted). Undefined if it is the model's own reply. */
export function faultIn(body: string): string | undefined {
  const { finish_reason, error } = endingSchema.safeParse(parsed(body)).data?.choices[0] ?? {};
  const reason = finish_reason ?? "";
  const said = `finish_reason ${quote(reason)}`;
  if (FILTERED.test(reason)) return `it filtered the reply (${said})`;
  if (!FAILED.test(reason) && !error) return undefined;
  const cause = errorMessage.safeParse(error).data;
  return `it could not finish the reply (${said}${cause ? `, ${quote(cause)}` : ""})`;
}

/** Parses a chat completion. Undefined if the body is not one. */
export function replyIn(body: string, offersTools = false): ChatReply | undefined {
  const { data } = completionSchema.safeParse(parsed(body));
  if (!data) return undefined;
  const { message, finish_reason } = data.choices[0]!;
  const { content, tool_calls: toolCalls, reasoning_content, reasoning_details } = message;
  const asText = offersTools ? [] : toolCalls.map((call) => textOfCall(call.function.name, call.function.arguments));
  const carried = { reasoning_content: reasoning_content ?? undefined, reasoning_details };
  return {
    text: [content, ...asText].filter(Boolean).join("\n"),
    ...(offersTools && toolCalls.length > 0 && { toolCalls, carried }),
    reasoning: message.reasoning || message.reasoning_content || undefined,
    isCutOff: CUT_OFF.test(finish_reason ?? "") || undefined,
    tokens: data.usage,
  };
}

/** How llama.cpp, Ollama and Groq report a tool call that they could not parse. The model is at fault, and not the server. */
const MALFORMED_CALL = /Failed to parse (?:input|tool call)|error parsing tool call|tool_use_failed/i;

export const isMalformedCall = (body: string): boolean => MALFORMED_CALL.test(body);

const ollamaSchema = z.object({
  system_fingerprint: z.literal("fp_ollama"),
  usage: z.object({ prompt_tokens: count }),
});
const MIN_OLLAMA_LIMIT = 1024;

/**
 * Whether Ollama cut the prompt to fit its context, which it does without an error. The only sign is the length that it
 * reports: the context's, which is a power of two, or in later versions half of that plus 2.
 */
export function wasPromptTruncated(body: string): boolean {
  const tokens = ollamaSchema.safeParse(parsed(body)).data?.usage.prompt_tokens ?? 0;
  return [tokens, tokens - 2].some((length) => length >= MIN_OLLAMA_LIMIT && Number.isInteger(Math.log2(length)));
}

const listSchema = z.object({ data: z.array(z.object({ id: z.string(), aliases: z.array(z.string()).catch([]) })) });

/** Parses a /models response into each model's id and aliases. Empty if the body is not such a list. */
export function modelsIn(body: string): string[][] {
  return listSchema.safeParse(parsed(body)).data?.data.map(({ id, aliases }) => [id, ...aliases]) ?? [];
}

const errorMessage = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);
const errorSchema = z.union([
  z.object({ error: errorMessage }).transform(({ error }) => error),
  z.object({ detail: errorMessage }).transform(({ detail }) => detail),
  errorMessage,
]);

/** Extracts the message from an error body, whose shape differs from server to server. */
export function errorMessageIn(body: string): string {
  // Gemini puts its error inside an array.
  const [error] = [parsed(body)].flat();
  return errorSchema.safeParse(error).data ?? body;
}
