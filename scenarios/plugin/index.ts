export type { Predicate } from "../../sim/goal/predicates.js";
export type { Scene, SceneAgentView, Thing } from "../../sim/goal/scene.js";
export type { CustomSkill, SeenThing, SkillContext } from "../../sim/skills/custom.js";
export type { Rule, RuleContext } from "../../sim/skills/rules.js";
export type { CustomFamily, Plugin, PluginApi, TaskContext, TaskDocument } from "./api.js";
export { applyPlugin } from "./apply.js";
export type { CustomMethod } from "./methods.js";
export type { CustomAdvantage, CustomReward, Payment, Rewarded, Trajectory } from "./stages.js";
export type { CustomFact, FactContext } from "./vocabulary.js";
