// A recipe names the stages of the training loop and their settings. Each method is one.
import { existsSync } from "node:fs";
import { parse } from "node:path";
import { z } from "zod";
import {
  BUILT_IN_ADVANTAGES,
  BUILT_IN_REWARDS,
  customAdvantages,
  customRewards,
} from "../../scenarios/plugin/stages.js";
import { readDocument } from "../../server/files.js";
import { MOST_HIDDEN } from "../../server/network/network.js";
import { InputError, InvalidDocument, parseWith, quote, suggestion } from "../../sim/errors.js";
import { checkFormat } from "../../sim/scenario/define.js";
import { MAX_AGENTS } from "../../sim/scenario/schema.js";
import { METHODS, type Method, modelDefaults } from "./methods.js";

const RECIPE_FORMAT = "cohabit-recipe";
const RECIPE_VERSION = 1;
const MOST_BYTES = 100_000;
export const SELF = "self";

const whole = (least: number, most: number, usual: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(least).max(most).default(usual);
const share = z.number().min(0).max(1);
const weight = z.number().min(0).max(1000);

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

/** A method's settings. `true` turns it on with the usual ones, and `false` off. */
const stage = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z
    .preprocess(
      (given) => (typeof given === "boolean" ? (given ? {} : undefined) : given),
      z.strictObject(shape).optional(),
    )
    .optional();

const recipeSchema = z.strictObject({
  format: z.literal(RECIPE_FORMAT).default(RECIPE_FORMAT),
  version: z.literal(RECIPE_VERSION).default(RECIPE_VERSION),
  name: z.string().min(1).max(80),
  hidden: whole(1, MOST_HIDDEN, 64),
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

  dars: stage({
    edges: z.enum(["goal", "none", "chain"]).default("goal"),
    decay: weight.default(1),
    clip: weight.default(1),
    weight: weight.default(1),
  }),
  fault: stage({ rate: weight.default(0.1), budget: z.number().positive().max(1000).default(0.5) }),
  sharpo: stage({ mix: share.default(0.2) }),
  rescue: stage({
    source: z.enum(["router", "resample", "random", "always"]).default("router"),
    tasks: whole(2, 1000, 20),
    routerEpisodes: whole(0, 100_000, 150),
  }),
  llawco: stage({
    episodes: whole(2, 10_000, 200),
    most: whole(0, 20, 4),
    filter: z.boolean().default(true),
    tolerance: share.default(0.25),
  }),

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
export type RecipeInput = Partial<z.input<typeof recipeSchema>>;

const METHOD_NAMES = Object.keys(METHODS);
const isMethod = (name: unknown): name is Method => METHOD_NAMES.includes(name as string);

function requireKnown(key: string, name: string, known: readonly string[], also = ""): void {
  if (known.includes(name)) return;
  const message = `There is none named ${quote(name)}.${suggestion(name, known)} Choose from: ${known.join(", ")}${also}.`;
  throw new InvalidDocument([{ path: [key], message }]);
}

function checkStages(recipe: Recipe): Recipe {
  const also = ", or add yours with --plugin";
  for (const name of Object.keys(recipe.reward))
    requireKnown("reward", name, [...BUILT_IN_REWARDS, ...customRewards.keys()], also);
  requireKnown("advantage", recipe.advantage, [...BUILT_IN_ADVANTAGES, "none", ...customAdvantages.keys()], also);
  const refuse = (key: string, message: string): never => {
    throw new InvalidDocument([{ path: [key], message }]);
  };
  if (recipe.group < 2 && ["group", "gigpo"].includes(recipe.advantage)) {
    refuse("group", `The advantage ${recipe.advantage} compares episodes of one task. Give a group of 2 or more.`);
  }
  for (const key of ["dars", "fault", "sharpo", "rescue"] as const) {
    if (recipe[key] && recipe.advantage === "none")
      refuse(key, "This changes advantages, and imitation has none. Extend another method.");
    if (recipe[key] && key !== "dars" && recipe.group < 2)
      refuse("group", `${key} compares episodes of one task. Give a group of 2 or more.`);
  }
  if (recipe.dars && recipe.advantage === "group") {
    refuse(
      "dars",
      "This pays steps, and the advantage group has one number for an episode. Extend dars, or set advantage: gigpo.",
    );
  }
  if (recipe.lm && recipe.advantage === "gae")
    refuse("advantage", "A language model has no critic, so it cannot use mappo. Choose grpo, gspo or gigpo.");
  for (const key of ["talk", "blameTasks"] as const)
    if (recipe.lm && recipe[key] > 0) refuse(key, "This is for the network alone. Leave it out.");
  if (recipe.llawco && recipe.advantage !== "none") refuse("llawco", "This chooses what to imitate. Extend llawco.");
  if (recipe.teacher !== undefined && recipe.advantage !== "none") {
    refuse(
      "teacher",
      "A teacher plays in the learner's place, which only imitation allows. Use imitate, or give its run with --from.",
    );
  }
  return recipe;
}

const isSection = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Later layers win. The settings of a method or of a model are merged key by key. */
function layered(...layers: readonly object[]): Record<string, unknown> {
  const all = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap(Object.entries)) {
    const below = all.get(key);
    const isMerged = ["lm", "llawco", "rescue"].includes(key) && isSection(value) && isSection(below);
    if (value !== undefined) all.set(key, isMerged ? layered(below, value) : value);
  }
  return Object.fromEntries(all);
}

/**
 * The numeric settings of a stored recipe, which stand in for today's defaults. Its choice of stages is left out, so that a
 * command for another method is still refused.
 */
function storedSettings(stored: object, method: Readonly<Record<string, unknown>>): object {
  const isSetting = ([key, value]: [string, unknown]): boolean =>
    key !== "version" &&
    (typeof value === "number" || Array.isArray(value) || (isSection(value) && method[key] === true));
  return Object.fromEntries(Object.entries(stored).filter(isSetting));
}

/**
 * Checks the contents of a recipe file. What it leaves out comes from the method that it `extends`. It is for a language
 * model if the changes have `lm`. `stored` is the recipe of a training that an earlier version began.
 */
export function parseRecipe(data: unknown, name: string, changes: RecipeInput = {}, stored: object = {}): Recipe {
  const { extends: method = changes.lm ? "grpo" : "mappo", ...own } = parseWith(
    z.looseObject({ extends: z.string().optional() }),
    data,
  );
  checkFormat({ format: RECIPE_FORMAT, ...own }, RECIPE_FORMAT, RECIPE_VERSION);
  requireKnown("extends", method, METHOD_NAMES);
  if (own.lm !== undefined && !changes.lm)
    throw new InvalidDocument([{ path: ["lm"], message: "This is for a language model. Give --learner lm:MODEL." }]);
  const usual = [METHODS[method as Method], changes.lm ? modelDefaults(method as Method) : {}];
  return checkStages(
    parseWith(
      recipeSchema,
      layered({ name }, ...usual, storedSettings(stored, layered(METHODS[method as Method])), own, changes),
    ),
  );
}

/** A method's name or a file, with the `changes` that flags make to it. */
export function findRecipe(name: string, changes: RecipeInput, stored?: object): Recipe {
  if (isMethod(name)) return parseRecipe({ extends: name }, name, changes, stored);
  if (existsSync(name))
    return readDocument(name, (data) => parseRecipe(data, parse(name).name.slice(0, 80), changes, stored), MOST_BYTES);
  throw new InputError(
    `There is no method or file named ${JSON.stringify(name)}.${suggestion(name, METHOD_NAMES)} Give a YAML recipe, or one of: ${METHOD_NAMES.join(", ")}.`,
  );
}
