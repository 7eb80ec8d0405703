// The options that `playRun` and `train` share. Each is named after the command's flag, and is checked as the flag is,
// so that a misspelt or impossible option is refused for callers without types too.
import { z } from "zod";
import { DEVICES } from "../../server/network/devices.js";
import { conditionsSchema } from "../../sim/scenario/conditions.js";

export const name = z.string().min(1);
export const names = z.array(name).min(1).readonly();
export const episodeCount = z.int().min(1).max(1_000_000);

export const listener = <Value>(): z.ZodType<(value: Value) => void, (value: Value) => void> =>
  z.custom((value) => typeof value === "function", "Give a function.");

export const sharedOptions = z
  .strictObject({
    seed: z.int().min(0),
    /** A shipped harness's name, or a YAML file. */
    harness: name,
    laws: name,
    /** Changes to sight, talk and control. */
    conditions: conditionsSchema,
    /** The paths of plugins to load. */
    plugin: z.array(name).readonly(),
    /** Declares that models, plugins and your own agents are unchanged, so that stored work may be continued. */
    resume: z.boolean(),
    workers: z.int().min(1).max(256),
    device: z.enum(DEVICES),
    llmUrl: name,
    temperature: z.number().min(0).max(2),
    maxTokens: z.int().min(1).max(1_000_000),
    concurrency: z.int().min(1).max(1024),
    tokenBudget: z.int().min(0),
    /** A file of the models' prices, and the most dollars to spend at them. */
    prices: name,
    costBudget: z.number().min(0),
    /** Aborting it rejects the call. What was finished stays in the folder, from which the work can be resumed. */
    signal: z.custom<AbortSignal>((value) => value instanceof AbortSignal, "Give an AbortSignal."),
  })
  .partial();
