// The settings that every training method shares. training/recipe.ts adds each method's own, and reads recipe files.
import { z } from "zod";
import { MAX_HIDDEN } from "../../server/network/network.js";
import { MAX_AGENTS } from "../../sim/scenario/schema.js";

export const RECIPE_FORMAT = "cohabit-recipe";
export const RECIPE_VERSION = 1;
export const SELF = "self";

export const whole = (min: number, max: number, initial: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(min).max(max).default(initial);
export const share = z.number().min(0).max(1);
export const weight = z.number().min(0).max(1000);

/** A name, a list of names, or names with their weights. */
const weighted = <Weight extends z.ZodNumber>(each: Weight) =>
  z
    .preprocess(
      (given) =>
        typeof given === "string" || Array.isArray(given)
          ? Object.fromEntries([given].flat().map((name) => [name, 1]))
          : given,
      z.record(z.string(), each),
    )
    .refine(
      (weights) => Object.values(weights).some((value) => value !== 0),
      "Name at least one, with a weight other than 0.",
    );

export const recipeSchema = z.strictObject({
  format: z.literal(RECIPE_FORMAT).default(RECIPE_FORMAT),
  version: z.literal(RECIPE_VERSION).default(RECIPE_VERSION),
  name: z.string().min(1).max(80),
  hidden: whole(1, MAX_HIDDEN, 64),
  lookahead: z.boolean().optional(),
  playTemperature: z.number().min(0.01).max(100).optional(),
  lm: z
    .strictObject({
      rank: whole(1, 256, 16),
      alpha: z.number().positive().max(1000).default(32),
      temperature: z.number().positive("Training needs a temperature above 0.").max(2).default(1),
      maxTokens: whole(1, 1_000_000, 256),
      // Spelled as in a request to vLLM or llama.cpp, and so as in a team file's `sampling.extra`.
      chat_template_kwargs: z.record(z.string(), z.json()).optional(),
    })
    .optional(),

  episodes: whole(1, 4096, 32),
  group: whole(1, 256, 1),
  mostSteps: whole(1, 100_000, 400),
  teamSizes: z.array(z.int().min(1).max(MAX_AGENTS)).min(1).max(100).default([2]),
  partners: weighted(weight).default({ [SELF]: 1 }),
  teacher: z.string().optional(),
  savedEpisodes: whole(1, 4096, 8),
  onlySuccessful: z.boolean().default(false),

  reward: weighted(z.number().min(-1000).max(1000)).default({ progress: 1, outcome: 0.25 }),
  advantage: z.string(),
  discount: share.default(0.99),
  lambda: share.default(0.95),
  stepDiscount: share.default(0.95),
  stepWeight: weight.default(1),

  ratio: z.enum(["step", "sequence"]).default("step"),
  clip: z
    .preprocess((given) => (typeof given === "number" ? [given, given] : given), z.tuple([share, weight]))
    .default([0.2, 0.2]),
  entropy: weight.default(0.01),
  talk: weight.default(0.01),
  kl: weight.default(0),
  imitation: weight.default(0.1),
  epochs: whole(1, 100, 2),
  minibatches: whole(1, 4096, 4),
  learningRate: z.number().positive().default(0.002),
  halfAfter: whole(1, 1_000_000_000, 300),

  validateEvery: whole(1, 1_000_000, 20),
  valEpisodes: whole(1, 10_000, 40),
  blameTasks: whole(0, 10_000, 0),
  valReplays: whole(0, 100, 3),
});

export type Recipe = Readonly<z.output<typeof recipeSchema>>;
export type RecipeInput = Partial<z.input<typeof recipeSchema>> & Readonly<Record<string, unknown>>;
