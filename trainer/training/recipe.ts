// Reads a recipe: the preset of the method that it extends, with a file's and the flags' changes on top.

import { existsSync } from "node:fs";
import { parse } from "node:path";
import { z } from "zod";
import { BUILT_IN_REWARDS, customRewards } from "../../scenarios/plugin/stages.js";
import { readDocument } from "../../server/disk/files.js";
import { InputError, InvalidDocument, parseWith, quote, suggestion } from "../../sim/errors.js";
import { checkFormat } from "../../sim/validation/define.js";
import { RECIPE_FORMAT, RECIPE_VERSION, type Recipe, type RecipeInput, recipeSchema } from "../core/recipe.js";
import { daggerIn } from "../methods/dagger.js";
import {
  activeMethods,
  allMethods,
  defaultMethod,
  findMethod,
  methodNames,
  presetOf,
  settingsIn,
} from "../methods/index.js";

const MAX_BYTES = 100_000;

/** A language model is far slower than the network, and needs far smaller updates. These override a method's preset. */
const MODEL_DEFAULTS: RecipeInput = {
  ...{ episodes: 16, savedEpisodes: 8, mostSteps: 100, entropy: 0, talk: 0 },
  ...{ epochs: 1, minibatches: 4, learningRate: 5e-5, validateEvery: 5, valEpisodes: 8 },
};

/** Adds a key for each method that has settings: `true` turns the method on with its defaults, and `false` turns it off. */
function schemaWithMethods(): z.ZodType<Recipe> {
  const asSection = (given: unknown): unknown => (typeof given === "boolean" ? (given ? {} : undefined) : given);
  const sections = allMethods().flatMap(({ key, settings }) =>
    key ? [[key, z.preprocess(asSection, settings!.optional()).optional()]] : [],
  );
  return recipeSchema.extend(Object.fromEntries(sections) as Record<never, never>);
}

function requireKnown(key: string, name: string, known: readonly string[], also = ""): void {
  if (known.includes(name)) return;
  const message = `There is none named ${quote(name)}.${suggestion(name, known)} Choose from: ${known.join(", ")}${also}.`;
  throw new InvalidDocument([{ path: [key], message }]);
}

function checkStages(recipe: Recipe): Recipe {
  const also = ", or add yours with --plugin";
  for (const name of Object.keys(recipe.reward))
    requireKnown("reward", name, [...BUILT_IN_REWARDS, ...customRewards.keys()], also);
  const estimators = allMethods().flatMap(({ estimator }) => estimator?.name ?? []);
  requireKnown("advantage", recipe.advantage, [...estimators, "none"], also);
  const refuse = (key: string, message: string): never => {
    throw new InvalidDocument([{ path: [key], message }]);
  };
  for (const method of activeMethods(recipe)) {
    const { name, key, needs = [] } = method;
    if ((method.reward || method.advantage) && recipe.advantage === "none")
      refuse(key ?? name, "This changes advantages, and imitation has none. Extend another method.");
    const problem = method.check?.(recipe, settingsIn(recipe, method));
    if (problem) refuse(problem.key, problem.message);
    const subject = key ?? `The advantage ${recipe.advantage}`;
    if (needs.includes("groups") && recipe.group < 2)
      refuse("group", `${subject} compares episodes of one task. Give a group of 2 or more.`);
  }
  for (const key of ["talk", "blameTasks"] as const)
    if (recipe.lm && recipe[key] > 0) refuse(key, "This is for the network alone. Leave it out.");
  if (recipe.teacher !== undefined && recipe.advantage !== "none" && !daggerIn(recipe)) {
    refuse(
      "teacher",
      "A teacher plays in the learner's place, which only imitation allows. Use imitate or dagger, or give its run with --from.",
    );
  }
  return recipe;
}

const isSection = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Later layers win. A section that has defaults for a language model is merged key by key, so that those survive. */
function layered(...layers: readonly object[]): Record<string, unknown> {
  const all = new Map<string, unknown>();
  const merged = ["lm", ...allMethods().flatMap(({ modelRecipe = {} }) => Object.keys(modelRecipe))];
  for (const [key, value] of layers.flatMap(Object.entries)) {
    const below = all.get(key);
    const isMerged = merged.includes(key) && isSection(value) && isSection(below);
    if (value !== undefined) all.set(key, isMerged ? layered(below, value) : value);
  }
  return Object.fromEntries(all);
}

/**
 * The numeric settings of a stored recipe, which replace today's defaults on resuming. The choice of method is left out, so
 * a command for another method is still refused.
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
  const { extends: method = defaultMethod(Boolean(changes.lm)), ...own } = parseWith(
    z.looseObject({ extends: z.string().optional() }),
    data,
  );
  checkFormat({ format: RECIPE_FORMAT, ...own }, RECIPE_FORMAT, RECIPE_VERSION);
  requireKnown("extends", method, methodNames());
  if (own.lm !== undefined && !changes.lm)
    throw new InvalidDocument([{ path: ["lm"], message: "This is for a language model. Give --learner lm:MODEL." }]);
  const preset = presetOf(method, "recipe");
  const forModel = changes.lm ? { ...MODEL_DEFAULTS, ...presetOf(method, "modelRecipe") } : {};
  const whole = layered({ name }, preset, forModel, storedSettings(stored, preset), own, changes);
  return checkStages(parseWith(schemaWithMethods(), whole));
}

/** Reads the recipe that `name` gives, which is a method or a file, and applies the `changes` from flags. */
export function findRecipe(name: string, changes: RecipeInput, stored?: object): Recipe {
  if (findMethod(name)) return parseRecipe({ extends: name }, name, changes, stored);
  if (existsSync(name))
    return readDocument(name, (data) => parseRecipe(data, parse(name).name.slice(0, 80), changes, stored), MAX_BYTES);
  throw new InputError(
    `There is no method or file named ${JSON.stringify(name)}.${suggestion(name, methodNames())} Give a YAML recipe, or one of: ${methodNames().join(", ")}.`,
  );
}
