import { InputError } from "../../sim/errors.js";
import { addPredicate } from "../../sim/goal/predicates.js";
import { addSkill } from "../../sim/skills/registry.js";
import { addRule } from "../../sim/skills/rules.js";
import { addFamily } from "../families.js";
import { familyFrom, predicateFrom, ruleFrom, skillFrom } from "./additions.js";
import type { Plugin } from "./api.js";
import { pluginFault } from "./guard.js";
import { addMethod } from "./methods.js";
import { addAdvantage, addReward } from "./stages.js";
import { addFact, addWords } from "./vocabulary.js";

/** Adds all that a plugin provides to this thread, for good. `name` is for messages. */
export async function applyPlugin(plugin: Plugin, name = "plugin"): Promise<void> {
  if (typeof plugin !== "function") {
    throw new InputError(
      `${name} has no function as its default export. Write: export default function (cohabit) { … }`,
    );
  }
  try {
    await plugin({
      addFamily: (family) => addFamily(familyFrom(name, family)),
      addPredicate: (predicate) => addPredicate(predicateFrom(name, predicate)),
      addSkill: (skill) => addSkill(skillFrom(name, skill)),
      addRule: (rule) => addRule(ruleFrom(name, rule)),
      addFact: (fact) => addFact(name, fact),
      addWords,
      addReward: (reward) => addReward(name, reward),
      addAdvantage: (advantage) => addAdvantage(name, advantage),
      addMethod: (method) => addMethod(name, method),
    });
  } catch (error) {
    throw pluginFault(name, "It cannot be loaded", error);
  }
}
