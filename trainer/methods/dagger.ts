// DAgger: the learner plays, and a teacher says at each of its decisions what it would have done. The advice fades, so
// that reinforcement takes over and the learner can pass its teacher.
import { z } from "zod";
import { familyNames, findFamily } from "../../scenarios/families.js";
import type { Tasks } from "../../server/tasks/find.js";
import { quote, suggestion } from "../../sim/errors.js";
import { type Recipe, SELF, weight, whole } from "../core/recipe.js";
import type { Method } from "./method.js";

const settings = z.strictObject({
  /** The weight of the loss on the teacher's advice, in the first iteration. */
  weight: weight.default(1),
  /** The weight falls evenly to 0 over this many iterations. The teacher is not asked after that. */
  iterations: whole(1, 1_000_000_000, 100),
  /** The families in which the teacher advises, if not all. In the others the learner may already be better than it. */
  families: z.array(z.string()).min(1).optional(),
});

export type DaggerSettings = z.output<typeof settings>;

export const daggerIn = (recipe: Recipe): DaggerSettings | undefined => (recipe as { dagger?: DaggerSettings }).dagger;

export function adviceWeight(recipe: Recipe, iteration: number): number {
  const own = daggerIn(recipe);
  return own ? own.weight * Math.max(0, 1 - (iteration - 1) / own.iterations) : 0;
}

/** Whether the teacher is asked in an episode of these tasks. */
export function isAdvised(recipe: Recipe, iteration: number, { source }: Tasks): boolean {
  const isNamed = (name: string): boolean => "family" in source && findFamily(name)?.name === source.family;
  return adviceWeight(recipe, iteration) > 0 && (daggerIn(recipe)!.families?.some(isNamed) ?? true);
}

export const dagger: Method<DaggerSettings> = {
  name: "dagger",
  extends: "mappo",
  key: "dagger",
  settings,
  recipe: { teacher: "scripted" },
  check({ lm, advantage, teacher }, { families = [] }) {
    if (lm) return { key: "dagger", message: "This is for the network alone. For a language model, use imitate." };
    if (advantage === "none") return { key: "dagger", message: "This needs an advantage. Extend another method." };
    const unknown = families.find((name) => !findFamily(name));
    if (unknown !== undefined)
      return { key: "dagger", message: `There is no family ${quote(unknown)}.${suggestion(unknown, familyNames())}` };
    if (teacher && teacher !== SELF) return undefined;
    return { key: "dagger", message: "This needs a teacher other than the learner, such as teacher: scripted." };
  },
};
