// What a training method declares. The hooks are those of the plugin interface, over the trainer's own types.

import type { z } from "zod";
import type { HookContext, RecipeProblem, TrainingMethod } from "../../scenarios/plugin/methods.js";
import type { Analysis } from "../../server/formats/analysis-file.js";
import type { Replay } from "../../sim/replay/format.js";
import { groupsOf } from "../core/advantages.js";
import type { TrainingContext, TrainingMemory } from "../core/context.js";
import type { EpisodeJob } from "../core/jobs.js";
import type { WeightedExperience } from "../core/learner.js";
import type { Recipe, RecipeInput } from "../core/recipe.js";
import type { Experience, RewardedExperience, Rollout } from "../core/trajectory.js";

export type CreditedExperience = RewardedExperience & WeightedExperience;

/** What a built-in method's hook is given. Its `state` is the whole of the checkpoint's memory. */
export type MethodRun<Settings = unknown, Saved = unknown> = TrainingContext &
  HookContext<Settings, TrainingMemory & Partial<Saved>>;

/** What the trainer provides only when a method asks, because it costs time or restricts the recipe. */
export type Need =
  | "groups" // Two or more episodes of each task.
  | "critic" // A value network, and its input at every step.
  | "traces" // The analyst's trace of every training episode.
  | "options" // The command of every option at every step.
  | "analyst" // The analyst that --analyst names.
  | "pool" // The harnesses that --pool names.
  | "validation"; // Validation tasks to fit on, which therefore must not come from a test split.

/** Turns rewards into advantages. A recipe chooses exactly one, by its `advantage` key. */
export interface Estimator {
  readonly name: string;
  estimate(batch: readonly RewardedExperience[], run: MethodRun): CreditedExperience[] | Promise<CreditedExperience[]>;
}

/** A recipe turns a method on by setting its `key`, or by choosing its `estimator`. */
export interface Method<Settings = unknown, Saved = unknown>
  extends TrainingMethod<MethodRun<Settings, Saved>, EpisodeJob, Rollout, Experience & Partial<RewardedExperience>> {
  readonly recipe?: RecipeInput;
  /** Further changes to the preset when a language model is trained. */
  readonly modelRecipe?: RecipeInput;
  /** The recipe key that holds the method's `settings`. */
  readonly key?: string;
  readonly settings?: z.ZodType<Settings>;
  readonly estimator?: Estimator;
  readonly needs?: readonly Need[];
  /** Inputs that the method adds to the network. */
  readonly features?: readonly string[];
  /** Whether the payments of `reward` are shaping: credited to steps, but left out of the episode's return. */
  readonly isShaping?: boolean;
  check?(recipe: Recipe, settings: Settings): RecipeProblem | undefined;
  /** Runs in the thread that played an episode. The result comes back in `Played.annotations`, and the replay does not. */
  annotate?(replay: Replay, settings: Settings): unknown;
  /** What the viewer should show beside a training episode that is saved with a checkpoint. */
  analysis?(episode: Rollout, run: MethodRun<Settings, Saved>): Analysis;
  /** Text files to keep in the training folder. */
  files?(state: TrainingMemory & Partial<Saved>): [name: string, text: string][];
}

/** An estimator that looks at one group at a time. */
export const groupEstimator = (
  name: string,
  weigh: (group: readonly RewardedExperience[], recipe: Recipe) => readonly (readonly number[])[],
): Estimator => ({
  name,
  estimate: (batch, { plan }) =>
    groupsOf(batch).flatMap((group) => {
      const advantages = weigh(group, plan.recipe);
      return group.map((paid, index) => ({ ...paid, advantages: advantages[index]! }));
    }),
});
