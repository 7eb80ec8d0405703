// What a plugin is given. It must keep working for ever, so it holds plain data and nothing of the simulator's insides.
import type { z } from "zod";
import type { Predicate } from "../../sim/goal/predicates.js";
import type { Random } from "../../sim/random.js";
import type { SCENARIO_FORMAT, ScenarioInput } from "../../sim/scenario/schema.js";
import type { CustomSkill } from "../../sim/skills/custom.js";
import type { authoredSchema } from "../authored/schema.js";
import type { Split } from "../family.js";
import type { CustomMethod } from "./methods.js";
import type { CustomAdvantage, CustomReward } from "./stages.js";

type ShortTask = z.input<typeof authoredSchema>;

/** What a scenario file holds, in the short form or the full one. The family gives it its `id`. */
export type TaskDocument =
  | (Partial<Omit<ShortTask, "id">> & Pick<ShortTask, "house" | "goal">)
  | (Omit<ScenarioInput, "id"> & { readonly format: typeof SCENARIO_FORMAT });

export interface TaskContext {
  readonly split: Split;
  /** From 0 up, without end. */
  readonly index: number;
  /** This task's own stream. Draw from nothing else, or the task will not repeat. */
  readonly random: Pick<Random, "between" | "integer" | "chance" | "pick" | "shuffled">;
}

export interface CustomFamily {
  /** Small letters, digits and hyphens. End it in `-v1`, and the bare name means the version added last. */
  readonly name: string;
  readonly description: string;
  task(context: TaskContext): TaskDocument;
}

export interface PluginApi {
  addFamily(family: CustomFamily): void;
  addPredicate(predicate: Predicate): void;
  addSkill(skill: CustomSkill): void;
  addReward(reward: CustomReward): void;
  addAdvantage(advantage: CustomAdvantage): void;
  addMethod(method: CustomMethod): void;
}

/** A plugin's default export. It adds all that it has before it returns, or before its promise settles. */
export type Plugin = (cohabit: PluginApi) => void | Promise<void>;
