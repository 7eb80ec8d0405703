// Network inputs that are not facts. Only some training methods use them.

import { FACTS, type FactName } from "../facts/facts.js";
import { type Condition, passes } from "../harness/condition.js";
import type { Law } from "../harness/laws.js";

export const SKILL = "skill=";

/** Two inputs: how many of the harness's laws an option would break, and how many it would keep. */
export const LAW_FEATURES = ["law.broken", "law.kept"] as const;

/** Whether a successful rollout took the option, and how near in time. Both are 0 outside training. */
export const REFERENCE_FEATURES = ["reference.took", "reference.near"] as const;

type RowTest = (features: Float32Array, start: number) => boolean;

/** Whether a condition holds of the option whose features begin at `start`. `Continue[]` has the skill that it carries on with. */
function rowTestFor(condition: Condition, names: readonly string[]): RowTest {
  const tests = Object.entries(condition).map(([fact, test]): RowTest => {
    if (fact !== "skill") {
      const [column, isFlag] = [names.indexOf(fact), FACTS[fact as FactName].type === "boolean"];
      return (features, start) => {
        const value = column < 0 ? Number.NaN : features[start + column]!;
        return passes(isFlag ? Boolean(value) : value, test);
      };
    }
    const skills = [...names.keys()].filter((column) => names[column]!.startsWith(SKILL));
    const passing = new Set(skills.filter((column) => passes(names[column]!.slice(SKILL.length), test)));
    return (features, start) => passing.has(skills.findLast((column) => features[start + column]) ?? -1);
  });
  return (features, start) => tests.every((test) => test(features, start));
}

/** Fills in each option's law features. A law is counted only if its condition matches at least one option. */
export function markLaws(features: Float32Array, names: readonly string[], laws: readonly Law[]): void {
  const [broken, kept] = [names.indexOf(LAW_FEATURES[0]), names.indexOf(LAW_FEATURES[1])];
  if (broken < 0 || kept < 0) return;
  const starts = Array.from({ length: features.length / names.length }, (_, option) => option * names.length);
  for (const start of starts) features[start + broken] = features[start + kept] = 0;
  for (const { avoid, prefer } of laws) {
    const condition = avoid ?? prefer;
    if (!condition) continue;
    const test = rowTestFor(condition, names);
    const matches = starts.map((start) => test(features, start));
    if (!matches.includes(true)) continue;
    for (const [option, start] of starts.entries())
      features[start + (matches[option] === Boolean(prefer) ? kept : broken)]!++;
  }
}
