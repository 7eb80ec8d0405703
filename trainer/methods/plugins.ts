// Turns what plugins add into methods. A plugin's hooks get copies, and what they return is checked before it is used.

import { z } from "zod";
import { WorkError } from "../../scenarios/disk/errors.js";
import { atOnce, guarded, pluginFault } from "../../scenarios/plugin/guard.js";
import {
  type CustomHookContext,
  type CustomMethod,
  customMethods,
  type WithAdvantages,
} from "../../scenarios/plugin/methods.js";
import {
  customAdvantages,
  parseAdvantages,
  paymentsSchema,
  plain,
  type Rewarded,
} from "../../scenarios/plugin/stages.js";
import { InputError, parseWith, quote } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import { type Recipe, recipeSchema } from "../core/recipe.js";
import type { Experience, Rollout } from "../core/trajectory.js";
import { grpo } from "./grpo.js";
import { groupEstimator, type Method, type MethodRun } from "./method.js";

const TYPES = { number: z.number(), string: z.string(), boolean: z.boolean() };

/** Makes copies for a plugin, and finds the originals of those that it returns. */
function copier<Original>() {
  const originals = new Map<unknown, Original>();
  return {
    copy<Copy>(original: Original, copy: Copy): Copy {
      originals.set(copy, original);
      return copy;
    },
    restore(copies: unknown): Original[] {
      if (Array.isArray(copies) && copies.every((copy) => originals.has(copy)))
        return copies.map((copy) => originals.get(copy)!);
      throw new InputError("It must return a list of the very objects that it was given.");
    },
  };
}

const grouped = (own: Experience) => ({ ...plain(own), group: own.group });
const rewarded = (own: Experience & Rewarded) => ({ ...grouped(own), rewards: [...own.rewards] });
const credited = (own: Experience & WithAdvantages) => ({ ...rewarded(own), advantages: [...own.advantages] });

function methodFrom(plugin: string, custom: CustomMethod): Method {
  const { name, settings = {}, check, prepare, collect, reward, advantage, examples, afterUpdate } = custom;
  const shape = Object.entries(settings).map(([key, value]) => [
    key,
    (TYPES[typeof value as keyof typeof TYPES] as z.ZodType).default(value),
  ]);

  /** The plugin's state and metrics are stored under its method's name, so that they cannot overwrite the trainer's. */
  async function call<Result>(
    hook: string,
    run: MethodRun,
    body: (own: CustomHookContext) => Result | Promise<Result>,
  ) {
    const [memory, slot] = [run.state as Record<string, Record<string, unknown>>, `method:${name}`];
    const own: CustomHookContext = {
      settings: { ...(run.settings as CustomHookContext["settings"]) },
      state: memory[slot] ?? {},
      iteration: run.iteration,
      metrics: {},
      random: Random.of("method", name, hook, run.plan.seed, run.iteration),
    };
    try {
      const result = await body(own);
      // A Map or a NaN would not survive the checkpoint, and a resumed training would then differ.
      memory[slot] = parseWith(z.record(z.string(), z.json()), own.state, ["state"]);
      const metrics = parseWith(z.record(z.string(), z.number().optional()), own.metrics, ["metrics"]);
      for (const [metric, value] of Object.entries(metrics)) run.metrics[`${name}.${metric}`] = value;
      return result;
    } catch (error) {
      throw error instanceof WorkError ? error : pluginFault(plugin, `The ${hook} hook of ${name} failed`, error);
    }
  }

  return {
    name,
    key: name,
    extends: custom.extends ?? grpo.name,
    recipe: custom.recipe ?? {},
    settings: z.strictObject(Object.fromEntries(shape)),
    check:
      check &&
      guarded(plugin, `The check of ${name}`, (recipe: Recipe, own: unknown) => {
        const problem = atOnce(check(structuredClone(recipe), { ...(own as typeof settings) })) || undefined;
        return parseWith(z.object({ key: z.string(), message: z.string() }).optional(), problem, ["check()"]);
      }),
    prepare: prepare && ((run) => call("prepare", run, prepare)),
    collect:
      collect &&
      ((jobs, play, run) =>
        call("collect", run, async (own) => {
          const episodes = copier<Rollout>();
          const request = z.object({ group: z.enum(jobs.map(({ group }) => group)), repeat: z.int().min(0) });
          const playCopies = async (requests: unknown) => {
            const wanted = parseWith(z.array(request), requests, ["play()"]);
            const played = await play(
              wanted.map(({ group, repeat }) => {
                const own = jobs.filter((job) => job.group === group);
                return { ...(own.find((job) => job.repeat === repeat) ?? own.at(-1)!), repeat };
              }),
            );
            return played.map((episode) => episodes.copy(episode, { result: { ...episode.result } }));
          };
          const requests = jobs.map(({ group, repeat }) => ({ group, repeat }));
          return episodes.restore(await collect(requests, playCopies, own));
        })),
    reward:
      reward &&
      ((batch, run) =>
        call("reward", run, async (own) => {
          const schema = z.array(paymentsSchema).length(batch.length, "Give a list of payments for each trajectory.");
          return parseWith(schema, await reward(batch.map(rewarded), own), ["reward()"]);
        })),
    advantage:
      advantage &&
      ((batch, run) =>
        call("advantage", run, async (own) =>
          parseAdvantages(await advantage(batch.map(credited), own), batch, "advantage()"),
        )),
    examples:
      examples &&
      ((offPolicy, onPolicy, run) =>
        call("examples", run, async (own) => {
          const { copy, restore } = copier<Experience>();
          const others = offPolicy.map((each) => copy(each, grouped(each)));
          const owns = onPolicy.map((each) => copy(each, credited(each)));
          return restore(await examples(others, owns, own));
        })),
    afterUpdate: afterUpdate && ((run) => call("afterUpdate", run, afterUpdate)),
  };
}

/** `addAdvantage` is shorthand for a method that has only an estimator. */
export function pluginMethods(builtIn: readonly Method[]): Method[] {
  const methods: Method[] = [];
  for (const { plugin, method } of customMethods.values()) {
    const earlier = [...builtIn, ...methods];
    const names = earlier.map(({ name }) => name);
    const taken = [...names, ...earlier.map(({ key }) => key), ...Object.keys(recipeSchema.shape), "extends"];
    if (taken.includes(method.name))
      throw new InputError(
        `${plugin}: There is already a method or recipe key named ${quote(method.name)}. Rename yours.`,
      );
    if (method.extends !== undefined && !names.includes(method.extends))
      throw new InputError(
        `${plugin}: ${method.name} extends ${quote(method.extends)}. Choose from: ${names.join(", ")}.`,
      );
    methods.push(methodFrom(plugin, method));
  }
  return [
    ...methods,
    ...[...customAdvantages].map(([name, weigh]) => ({ name, estimator: groupEstimator(name, weigh) })),
  ];
}
