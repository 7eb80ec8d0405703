import { z } from "zod";
import { parseWith } from "../../sim/errors.js";
import { checkFormat } from "../../sim/scenario/define.js";
import { STATEMENT_KINDS } from "../talk/statements.js";
import { conditionSchema } from "./condition.js";

const HARNESS_FORMAT = "cohabit-harness";
const HARNESS_VERSION = 1;

const harnessSchema = z.strictObject({
  format: z.literal(HARNESS_FORMAT).default(HARNESS_FORMAT),
  version: z.literal(HARNESS_VERSION).default(HARNESS_VERSION),
  name: z.string().min(1).max(80),
  memory: z
    .strictObject({
      /** How many of the latest messages are kept word for word. */
      messages: z.int().min(0).max(1000).default(20),
      /** Whether what partners say is believed. */
      hearsay: z.boolean().default(true),
      /** For how long a partner's claim stands if they say nothing more. */
      claimTicks: z.int().min(0).default(1200),
    })
    .prefault({}),
  tools: z
    .strictObject({
      /** The kinds of sentence on offer. */
      say: z.array(z.enum(STATEMENT_KINDS)).default([...STATEMENT_KINDS]),
      /** Whether to offer going where a partner said something is. */
      goToHeard: z.boolean().default(true),
    })
    .prefault({}),
  hooks: z
    .array(z.strictObject({ when: conditionSchema, action: z.literal("hide") }))
    .max(100)
    .default([]),
});

/** All that stands between a policy and the simulator, as data. */
export type Harness = Readonly<z.output<typeof harnessSchema>>;

/** Checks a harness and fills in its defaults. `format` and `version` may be left out. */
export function parseHarness(data: unknown): Harness {
  checkFormat({ format: HARNESS_FORMAT, ...(data as object) }, HARNESS_FORMAT, HARNESS_VERSION);
  return parseWith(harnessSchema, data);
}

export const BASE_HARNESS: Harness = parseHarness({ name: "base" });

export const SHIPPED_HARNESSES: ReadonlyMap<string, Harness> = new Map([[BASE_HARNESS.name, BASE_HARNESS]]);
