// The API that a plugin is given. It has to stay stable, so it exposes plain data and none of the simulator's internals.
import type { z } from "zod";
import type { Predicate } from "../../sim/goal/predicates.js";
import type { Random } from "../../sim/random.js";
import type { SCENARIO_FORMAT, ScenarioInput } from "../../sim/scenario/schema.js";
import type { CustomSkill } from "../../sim/skills/custom.js";
import type { Rule } from "../../sim/skills/rules.js";
import type { authoredSchema } from "../authored/schema.js";
import type { Split } from "../family.js";
import type { CustomMethod } from "./methods.js";
import type { CustomAdvantage, CustomReward } from "./stages.js";
import type { CustomFact } from "./vocabulary.js";

type ShortTask = z.input<typeof authoredSchema>;

/** What a scenario file holds, in the short form or the full one. The family gives it its `id`. */
export type TaskDocument =
  | (Partial<Omit<ShortTask, "id">> & Pick<ShortTask, "house" | "goal">)
  | (Omit<ScenarioInput, "id"> & { readonly format: typeof SCENARIO_FORMAT });

export interface TaskContext {
  readonly split: Split;
  /** The task's index in its split, from 0 up with no limit. */
  readonly index: number;
  /** This task's own random numbers. Use no other source, or the task will not be reproducible. */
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
  addRule(rule: Rule): void;
  addFact(fact: CustomFact): void;
  /** Gives classes other nouns, which built-in agents then understand, as in `{ baby: ["infant"] }`. */
  addWords(nouns: Readonly<Record<string, readonly string[]>>): void;
  addReward(reward: CustomReward): void;
  addAdvantage(advantage: CustomAdvantage): void;
  addMethod(method: CustomMethod): void;
}

/** A plugin's default export. It must finish adding things before it returns, or before its promise settles. */
export type Plugin = (cohabit: PluginApi) => void | Promise<void>;
