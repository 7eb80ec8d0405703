// Asks a language model for a JSON answer.
import type { z } from "zod";
import type { Model } from "../../agents/llm/model.js";
import { objectIn, separate } from "../../agents/llm/reply.js";

export interface JsonQuestion {
  readonly system: string;
  readonly user: string;
  readonly seed: number;
}

/** Returns the answer, or undefined if the reply has no object of the right shape. Prose or a code fence around it is ignored. */
export async function askFor<Answer>(
  schema: z.ZodType<Answer>,
  model: Model,
  { system, user, seed }: JsonQuestion,
): Promise<Answer | undefined> {
  const messages = [
    { role: "system", content: system },
    { role: "user", content: user },
  ] as const;
  return schema.safeParse(objectIn(separate(await model({ messages, seed })).answer)).data;
}
