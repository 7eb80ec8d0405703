// The list of training methods. To add one, write its file and add it here.

import type { TrainingContext } from "../core/context.js";
import type { Recipe, RecipeInput } from "../core/recipe.js";
import { dagger } from "./dagger.js";
import { dars } from "./dars.js";
import { fault } from "./fault.js";
import { gigpo } from "./gigpo.js";
import { grpo } from "./grpo.js";
import { gspo } from "./gspo.js";
import { harnessS } from "./harness-s.js";
import { imitate } from "./imitate.js";
import { llawco } from "./llawco.js";
import { mappo } from "./mappo.js";
import type { Method, MethodRun, Need } from "./method.js";
import { pluginMethods } from "./plugins.js";
import { sharpo } from "./sharpo.js";

/** When a recipe combines methods, their hooks run in this order. */
const BUILT_IN: readonly Method[] = [imitate, mappo, dagger, grpo, gspo, gigpo, dars, fault, sharpo, harnessS, llawco];

export const allMethods = (): Method[] => [...BUILT_IN, ...pluginMethods(BUILT_IN)];

/** The methods that `--method` can name. A plugin's bare advantage has no preset, so it is not one of them. */
const presets = (): Method[] => allMethods().filter(({ recipe }) => recipe);
export const methodNames = (): string[] => presets().map(({ name }) => name);
export const findMethod = (name: string): Method | undefined => presets().find((method) => method.name === name);

/** MAPPO needs a critic, which a language model does not have. */
export const defaultMethod = (isModel: boolean): string => (isModel ? grpo : mappo).name;

/** A method's preset on top of those that it extends. The `recipe` also turns the method on. */
export function presetOf(name: string, part: "recipe" | "modelRecipe"): RecipeInput {
  const { extends: parent, key, [part]: own } = findMethod(name)!;
  return { ...(parent && presetOf(parent, part)), ...(key && part === "recipe" && { [key]: true }), ...own };
}

export const settingsIn = (recipe: Recipe, { key }: Method): unknown => key && (recipe as Record<string, unknown>)[key];

export const activeMethods = (recipe: Recipe): Method[] =>
  allMethods().filter((method) => settingsIn(recipe, method) || method.estimator?.name === recipe.advantage);

export const needs = (recipe: Recipe, need: Need): boolean =>
  activeMethods(recipe).some((method) => method.needs?.includes(need));

/** Pairs each active method with the argument for its hooks. They all write to the one `metrics`. */
export function methodRuns(
  context: TrainingContext,
  iteration: number,
  metrics: MethodRun["metrics"],
): [Method, MethodRun][] {
  const { plan, memory: state } = context;
  return activeMethods(plan.recipe).map((method) => [
    method,
    { ...context, state, iteration, metrics, settings: settingsIn(plan.recipe, method) },
  ]);
}
