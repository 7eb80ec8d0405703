// The ways in which a harness is stricter than the base, each as the edit that undoes it.
import { isDeepStrictEqual } from "node:util";
import type { Condition } from "../../../agents/harness/condition.js";
import { BASE_HARNESS, type Harness } from "../../../agents/harness/schema.js";
import type { Edit } from "../edit.js";
import { describeCondition } from "../repairs.js";

export interface Loosening {
  readonly edit: Edit;
  /** The commands that the harness restricts, and that `edit` would allow again. */
  readonly frees: Condition;
}

const TALK: Condition = { skill: "Talk" };

/**
 * The edits that lift restrictions on talk. If there are several, the first lifts them all, because speaking and listening
 * are useless without each other.
 */
function talkLoosenings({ tools, memory }: Harness): Loosening[] {
  const { tools: baseTools, memory: baseMemory } = BASE_HARNESS;
  const without = tools.without.filter((skill) => skill !== "Talk");
  const parts: [boolean, string, NonNullable<Edit["set"]>][] = [
    [tools.without.includes("Talk"), "allow Talk", { tools: { without } }],
    [
      baseTools.say.some((kind) => !tools.say.includes(kind)),
      "offer every kind of sentence",
      { tools: { say: baseTools.say } },
    ],
    [!memory.hearsay, "believe partners", { memory: { hearsay: true } }],
    [!tools.goToHeard, "offer going where a partner said", { tools: { goToHeard: true } }],
    [
      memory.claimTicks < baseMemory.claimTicks,
      "let claims stand longer",
      { memory: { claimTicks: baseMemory.claimTicks } },
    ],
  ];
  const strict = parts.filter(([isStrict]) => isStrict);
  return [...(strict.length > 1 ? [strict] : []), ...strict.map((part) => [part])].map((group) => {
    const merged = (key: "tools" | "memory") => Object.assign({}, ...group.map(([, , set]) => set[key]));
    const why = `Loosen talk: ${group.map(([, words]) => words).join(", ")}`;
    return { edit: { why, set: { tools: merged("tools"), memory: merged("memory") } }, frees: TALK };
  });
}

/** The edits that loosen a harness. Only hooks of the `first` harness may be removed, since later ones have already been judged. */
export function looseningsOf(harness: Harness, first: Harness): Loosening[] {
  const { tools, memory, hooks } = harness;
  const skills = tools.without
    .filter((skill) => skill !== "Talk")
    .map((skill) => {
      const without = tools.without.filter((other) => other !== skill);
      return { edit: { why: `Allow ${skill}`, set: { tools: { without } } }, frees: { skill } };
    });
  const removals = hooks.flatMap((hook, index) => {
    if (!first.hooks.some((own) => isDeepStrictEqual(own, hook))) return [];
    const why = `Remove the hook to ${hook.action} ${describeCondition(hook.when)}`;
    return { edit: { why, removeHooks: [index] }, frees: hook.when };
  });
  const sizes = (["messages", "commands", "tokens"] as const)
    .filter((key) => memory[key] < BASE_HARNESS.memory[key])
    .map((key) => {
      const size = BASE_HARNESS.memory[key];
      return { edit: { why: `Raise memory.${key} to ${size}`, set: { memory: { [key]: size } } }, frees: {} };
    });
  return [...talkLoosenings(harness), ...skills, ...removals, ...sizes];
}
