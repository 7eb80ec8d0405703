// The interface of a training method. Built-in methods implement it too, with the trainer's own types as its parameters.
import { z } from "zod";
import { InputError, parseWith, quote } from "../../sim/errors.js";
import type { Random } from "../../sim/random.js";
import { callback } from "./guard.js";
import { type Payment, type Rewarded, stageName, type Trajectory } from "./stages.js";

type Awaitable<Value> = Value | Promise<Value>;

/** What a hook is told about the training. */
export interface HookContext<Settings = Record<string, number | string | boolean>, Saved = Record<string, unknown>> {
  readonly settings: Settings;
  /** The method's own state, changed in place. It is saved as JSON after every iteration, and restored on resuming. */
  readonly state: Saved;
  /** The iteration's number: 0 in `prepare`, and then from 1 up. */
  readonly iteration: number;
  /** Numbers put here are added to the iteration's line in metrics.jsonl. */
  readonly metrics: Record<string, number | undefined>;
}

export interface GroupedTrajectory extends Trajectory {
  /** A key that is equal for trajectories that may be compared: those of one seat in one task. */
  readonly group: string;
}

export interface WithAdvantages extends Rewarded {
  /** The advantage of each step. */
  readonly advantages: readonly number[];
}

/** A training method: a preset recipe, and hooks that the loop calls in this order whenever a recipe turns the method on. */
export interface TrainingMethod<Run, Job, Episode, Own extends GroupedTrajectory> {
  /** The method's name, as given to `--method`. */
  readonly name: string;
  /** The method whose preset this one starts from. */
  readonly extends?: string;
  /** The recipe keys that differ from that preset. */
  readonly recipe?: Readonly<Record<string, unknown>>;
  /** Runs once, before the first iteration. */
  prepare?(run: Run): Awaitable<void>;
  /** Chooses the episodes to learn from. Without this hook, they are `play(jobs)`. */
  collect?(jobs: readonly Job[], play: (jobs: readonly Job[]) => Promise<Episode[]>, run: Run): Promise<Episode[]>;
  /** Returns further payments for each trajectory. */
  reward?(batch: readonly (Own & Rewarded)[], run: Run): Awaitable<readonly (readonly Payment[])[]>;
  /** Returns new advantages: a number for each step of each trajectory. */
  advantage?(batch: readonly (Own & WithAdvantages)[], run: Run): Awaitable<readonly (readonly number[])[]>;
  /** Returns the trajectories to imitate. Without this hook, they are `offPolicy`. */
  examples?(
    offPolicy: readonly Own[],
    onPolicy: readonly (Own & WithAdvantages)[],
    run: Run,
  ): Awaitable<readonly Own[]>;
  /** Runs after the weights have been updated. */
  afterUpdate?(run: Run): Awaitable<void>;
}

/** A reason to refuse a recipe, and the recipe key that is at fault. */
export interface RecipeProblem {
  readonly key: string;
  readonly message: string;
}

export interface CustomHookContext extends HookContext {
  /** Seeded for this hook and iteration. Draw from nothing else, or the training will not repeat. */
  readonly random: Pick<Random, "between" | "integer" | "chance" | "pick" | "shuffled">;
}

/** One episode to play. A group's episodes share a task, and each `repeat` plays it with another seed. */
export interface EpisodeRequest {
  readonly group: string;
  readonly repeat: number;
}

type CustomHooks = TrainingMethod<CustomHookContext, EpisodeRequest, Pick<Trajectory, "result">, GroupedTrajectory>;

export interface CustomMethod extends CustomHooks {
  /** The default of each setting. A recipe changes them under the method's name, to values of the same type. */
  readonly settings?: HookContext["settings"];
  check?(recipe: Readonly<Record<string, unknown>>, settings: HookContext["settings"]): RecipeProblem | undefined;
}

/** The methods that plugins have added to this thread, each with its plugin's name for messages. */
export const customMethods = new Map<string, { readonly plugin: string; readonly method: CustomMethod }>();

const hook = callback<never>().optional();
const methodSchema = z.strictObject({
  name: stageName,
  extends: z.string().optional(),
  recipe: z.record(z.string(), z.json()).optional(),
  settings: z.record(z.string(), z.union([z.number(), z.string(), z.boolean()])).optional(),
  ...{ check: hook, prepare: hook, collect: hook, reward: hook, advantage: hook, examples: hook, afterUpdate: hook },
});

export function addMethod(plugin: string, given: unknown): void {
  const method: CustomMethod = parseWith(methodSchema, given, ["addMethod"]);
  if (customMethods.has(method.name))
    throw new InputError(`There is already a method named ${quote(method.name)}. Rename yours.`);
  customMethods.set(method.name, { plugin, method });
}
