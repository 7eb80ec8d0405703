// Rules that plugins add, which can refuse any command. A rule applies only in a scenario that lists it, so loading a plugin
// changes no other task.
import { InputError, quote } from "../errors.js";
import type { Scene, SceneAgentView } from "../goal/scene.js";
import type { Scenario } from "../scenario/schema.js";
import { agentInScene, copyOfScene, WorldScene } from "../world/scene.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";
import { type SeenThing, seenNamed } from "./custom.js";
import { Refusal } from "./skill.js";

export interface RuleContext {
  readonly skill: string;
  readonly args: readonly string[];
  /** The objects and furniture that the command names, as the agent last saw them. Those it does not know are left out. */
  readonly things: readonly SeenThing[];
  /** The agent whose command it is. */
  readonly agent: SceneAgentView;
  /** False when the command is already under way, and has just taken the agent into another room. */
  readonly isStarting: boolean;
  readonly tick: number;
  /** The true state of the world. A reason that depends on it tells the agent something that it may not have seen. */
  readonly scene: Required<Scene>;
}

export interface Rule {
  readonly name: string;
  /** The rule in words, which follow every agent's instruction. */
  readonly description: string;
  /** Why the command is not allowed now, in words for the agent, or nothing. */
  refuse(context: RuleContext): string | undefined;
}

const registry = new Map<string, Rule>();

export const RULES: ReadonlyMap<string, Rule> = registry;

export function addRule(rule: Rule): void {
  if (registry.has(rule.name)) throw new InputError(`There is already a rule named ${quote(rule.name)}. Rename yours.`);
  registry.set(rule.name, rule);
}

function rulesOf({ rules = [] }: Scenario): Rule[] {
  return rules.map((name) => {
    const rule = registry.get(name);
    if (!rule) throw new InputError(`There is no rule named ${quote(name)}. Load the plugin that adds it.`);
    return rule;
  });
}

export const withRules = (instruction: string, scenario: Scenario): string =>
  [instruction, ...rulesOf(scenario).map(({ description }) => description)].join(" ");

/** The refusal of the first of the scenario's rules that forbids a command. */
export function ruleRefusal(
  world: World,
  agent: AgentState,
  command: Pick<RuleContext, "skill" | "args" | "isStarting">,
): Refusal | undefined {
  for (const { refuse } of rulesOf(world.scenario)) {
    const reason = refuse({
      ...command,
      args: [...command.args],
      things: command.args.flatMap((name) => seenNamed(world, agent, name) ?? []),
      agent: agentInScene(world, agent),
      tick: world.state.tick,
      scene: copyOfScene(new WorldScene(world)),
    });
    if (reason) return new Refusal("not_now", reason);
  }
  return undefined;
}
