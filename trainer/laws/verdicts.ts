// Laws judged on a trace, as the controller judges them during play.
import { FACTS, type FactName, type Facts } from "../../agents/facts/facts.js";
import { type Condition, holds } from "../../agents/harness/condition.js";
import { judge, type Law } from "../../agents/harness/laws.js";
import { parseCommand } from "../../sim/skills/command.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import type { Trace, TraceStep } from "../analyst/trace.js";

/** The indices of the laws that a step kept and broke. Both are empty if no law applied. */
export interface LawVerdict {
  readonly kept: readonly number[];
  readonly broken: readonly number[];
}

const UNTESTED: LawVerdict = { kept: [], broken: [] };
/** Facts are stored in single precision. Rounding to these digits stops a stored 0.1 from exceeding a law's `max: 0.1`. */
const DIGITS = 7;

/** An option's skill. `Continue[]` counts as the skill in progress. */
export function skillAt({ options, doing }: TraceStep, option: number): string {
  const command = options[option]!;
  return parseCommand(command === CONTINUE ? (doing ?? command) : command)?.skill ?? "";
}

/** A verdict for each of the trace's steps. Only the facts that the laws name are read. */
export function verdictsOn({ names, steps }: Pick<Trace, "names" | "steps">, laws: readonly Law[]): LawVerdict[] {
  const named = new Set(laws.flatMap(({ avoid, prefer }) => Object.keys(avoid ?? prefer ?? {})));
  const columns = names.flatMap((name, column) =>
    named.has(name) ? { name, column, isFlag: FACTS[name as FactName].type === "boolean" } : [],
  );
  return steps.map((step) => {
    const testers = step.options.map((_, option) => {
      const known: Record<string, string | number | boolean> = { skill: skillAt(step, option) };
      for (const { name, column, isFlag } of columns) {
        const value = step.features[option * names.length + column]!;
        known[name] = isFlag ? value !== 0 : Number.isInteger(value) ? value : Number(value.toPrecision(DIGITS));
      }
      return (condition: Condition) => holds(condition, known as Facts);
    });
    return judge(laws, testers[step.chosen]!, testers.slice(0, step.offered)) ?? UNTESTED;
  });
}
