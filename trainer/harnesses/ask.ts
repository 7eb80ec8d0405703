// Asking a model for JSON.
import type { z } from "zod";
import type { Model } from "../../agents/llm/model.js";
import { objectIn, separate } from "../../agents/llm/reply.js";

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
  return schema.safeParse(objectIn(separate(await model({ messages, seed })).answer)).data;
}
