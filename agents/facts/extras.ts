// Inputs that are no facts, and that only some methods give a network.
import { holds } from "../harness/condition.js";
import type { Law } from "../harness/laws.js";
import { FACTS, type FactName, type Facts } from "./facts.js";

export const SKILL = "skill=";

/** How many of the harness's laws an option would break, and keep. Their number is fixed, whatever the laws are. */
export const LAW_FEATURES = ["law.broken", "law.kept"] as const;

/** Whether a successful rollout took the option, and how near in time. They are 0 whenever the network plays. */
export const REFERENCE_FEATURES = ["reference.took", "reference.near"] as const;

/** Of one option, the facts that a condition names. `Continue[]` has the skill that it carries on with. */
function factsFrom(row: Float32Array, names: readonly string[], wanted: readonly string[]): Facts {
  const factIn = (fact: string): string | number | boolean | undefined => {
    if (fact === "skill") return names.findLast((name, at) => row[at] && name.startsWith(SKILL))?.slice(SKILL.length);
    const value = row[names.indexOf(fact)];
    return FACTS[fact as FactName].type === "boolean" ? Boolean(value) : value;
  };
  return Object.fromEntries(wanted.map((fact) => [fact, factIn(fact)])) as Facts;
}

/** Writes each option's standing under the laws into a decision's features. A law counts only if it is put to the test. */
export function markLaws(features: Float32Array, names: readonly string[], laws: readonly Law[]): void {
  const [broken, kept] = [names.indexOf(LAW_FEATURES[0]), names.indexOf(LAW_FEATURES[1])];
  if (broken < 0 || kept < 0) return;
  const width = names.length;
  const rows = Array.from({ length: features.length / width }, (_, at) =>
    features.subarray(at * width, (at + 1) * width),
  );
  for (const row of rows) row[broken] = row[kept] = 0;
  for (const { avoid, prefer } of laws) {
    const condition = avoid ?? prefer;
    if (!condition) continue;
    const matches = rows.map((row) => holds(condition, factsFrom(row, names, Object.keys(condition))));
    if (!matches.includes(true)) continue;
    for (const [option, row] of rows.entries()) row[matches[option] === Boolean(prefer) ? kept : broken]!++;
  }
}
