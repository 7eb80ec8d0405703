// Asking a model for JSON.
import type { z } from "zod";
import type { Model } from "../../agents/llm/model.js";

export interface Question {
  readonly system: string;
  readonly user: string;
  readonly seed: number;
}

/** Undefined if the reply holds no object of that form. Words or a fence around it do no harm. */
export async function askFor<Answer>(
  schema: z.ZodType<Answer>,
  model: Model,
  { system, user, seed }: Question,
): Promise<Answer | undefined> {
  const messages = [
    { role: "system", content: system },
    { role: "user", content: user },
  ] as const;
  const text = (await model({ messages, seed })).text.split("</think>").at(-1)!;
  try {
    return schema.safeParse(JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1))).data;
  } catch {
    return undefined;
  }
}
