// How long a training goes on. This file has no heavy imports, since the command's help reads the defaults.
import type { Recipe } from "../core/recipe.js";

export const DEFAULT_MINUTES = 3;
/** A language model's default budget is in iterations, because its first validation alone may take minutes. */
export const DEFAULT_ITERATIONS = 10;

/** These budgets include earlier, resumed work, so repeating a command stops at the same point. */
export interface Budget {
  readonly minutes?: number;
  readonly iterations?: number;
  readonly episodes?: number;
}

/** The budget that was asked for, or else the default one for the recipe's learner. */
export function budgetOf({ minutes, iterations, episodes }: Budget, { lm }: Recipe): Budget {
  if ((minutes ?? iterations ?? episodes) !== undefined) return { minutes, iterations, episodes };
  return lm ? { iterations: DEFAULT_ITERATIONS } : { minutes: DEFAULT_MINUTES };
}
