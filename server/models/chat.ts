// The part of the chat-completions protocol that vLLM, llama.cpp, Ollama and hosted services share.
import { z } from "zod";
import type { ChatReply, ChatRequest } from "../../agents/llm/model.js";

const OWN_FIELDS = ["model", "messages", "stream", "n"];

export const samplingSchema = z.strictObject({
  temperature: z.number().min(0).max(2).optional(),
  maxTokens: z.int().min(1).max(1_000_000).optional(),
  topP: z.number().gt(0).max(1).optional(),
  /** Further fields of the request. Null takes one out. */
  extra: z
    .record(z.string(), z.json())
    .refine((extra) => OWN_FIELDS.every((field) => !(field in extra)), `Cohabit sets these: ${OWN_FIELDS.join(", ")}.`)
    .optional(),
});

export type Sampling = z.output<typeof samplingSchema>;

export const USUAL_SAMPLING = { temperature: 0.7, maxTokens: 512 } as const;

export function requestBody(model: string, sampling: Sampling, { messages, schema, seed }: ChatRequest): object {
  const { temperature, maxTokens, topP, extra } = { ...USUAL_SAMPLING, ...sampling };
  const format = schema && { type: "json_schema", json_schema: { name: "decision", strict: true, schema } };
  const body = { model, messages, temperature, max_tokens: maxTokens, top_p: topP, seed, response_format: format };
  return Object.fromEntries(Object.entries({ ...body, ...extra }).filter(([, value]) => value != null));
}

const someText = z.string().nullish().catch(undefined);
const count = z.int().min(0).max(1e9);
const parts = z.array(z.object({ text: someText })).transform((list) => list.map(({ text }) => text ?? "").join(""));

const completionSchema = z.object({
  choices: z
    .array(
      z.object({
        message: z.object({
          content: z.union([z.string(), parts]).nullish(),
          reasoning: someText,
          reasoning_content: someText,
        }),
        // Some gateways report a failed generation here, with status 200.
        finish_reason: someText.refine((reason) => reason !== "error" && reason !== "abort"),
      }),
    )
    .min(1),
  usage: z
    .object({ prompt_tokens: count.min(1), completion_tokens: count })
    .optional()
    .catch(undefined),
});

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined if the body is no chat completion. */
export function replyIn(body: string): ChatReply | undefined {
  const { data } = completionSchema.safeParse(parsed(body));
  if (!data) return undefined;
  const { message, finish_reason } = data.choices[0]!;
  return {
    text: message.content ?? "",
    reasoning: message.reasoning || message.reasoning_content || undefined,
    isCutOff: finish_reason === "length" || undefined,
    tokens: data.usage && { prompt: data.usage.prompt_tokens, reply: data.usage.completion_tokens },
  };
}

const listSchema = z.object({ data: z.array(z.object({ id: z.string(), aliases: z.array(z.string()).catch([]) })) });

/** Each model's names. Empty if the body is no such list. */
export function modelsIn(body: string): string[][] {
  return listSchema.safeParse(parsed(body)).data?.data.map(({ id, aliases }) => [id, ...aliases]) ?? [];
}

const complaint = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);
const errorSchema = z.union([
  z.object({ error: complaint }).transform(({ error }) => error),
  z.object({ detail: complaint }).transform(({ detail }) => detail),
  complaint,
]);

/** What an error's body says, in whichever server's shape. */
export function complaintIn(body: string): string {
  return errorSchema.safeParse(parsed(body)).data ?? body;
}
