// A change to a harness, as the rules or a model propose it.
import { z } from "zod";
import { checkHarness, type Harness, hookSchema } from "../../agents/harness/schema.js";
import { InputError } from "../../sim/errors.js";

const section = z.record(z.string(), z.unknown()).optional();

export const editSchema = z.object({
  why: z
    .string()
    .trim()
    .min(1)
    .transform((text) => text.slice(0, 300)),
  addHooks: z.array(hookSchema).optional(),
  /** Indices into the harness's hooks. */
  removeHooks: z.array(z.int().min(0)).optional(),
  /** Sections are merged key by key, and lists are replaced. */
  set: z
    .strictObject({
      prompt: section,
      memory: section,
      tools: section,
      deliberation: section,
    })
    .optional(),
});

export type Edit = z.output<typeof editSchema>;

/** Applies an edit. Undefined if the result is not a valid harness. */
export function edited(harness: Harness, edit: Edit, name: string): Harness | undefined {
  const { addHooks = [], removeHooks = [], set: sections = {} } = edit;
  if (removeHooks.some((index) => index >= harness.hooks.length)) return undefined;
  const kept = harness.hooks.filter((_, index) => !removeHooks.includes(index));
  const hooks = [...new Map([...kept, ...addHooks].map((hook) => [JSON.stringify(hook), hook])).values()];
  const merged = Object.entries(sections).map(([key, changes]) => [
    key,
    { ...harness[key as keyof typeof sections], ...changes },
  ]);
  try {
    return checkHarness({ ...harness, ...Object.fromEntries(merged), name, hooks });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** A key that is equal for two harnesses that differ only in their names, or in the order of their hooks. */
export function identityOf({ name, hooks, ...rest }: Harness): string {
  return JSON.stringify([hooks.map((hook) => JSON.stringify(hook)).sort(), rest]);
}

/** Names a variant of a harness, such as `base-7`, within the limit on a name's length. */
export const numbered = ({ name }: Harness, number: number): string => `${name.slice(0, 70)}-${number}`;
