// What a harness's `bias` hooks add to a network's logits.
import { parseCommand } from "../../sim/skills/command.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import { FACTS, type FactName } from "../facts/facts.js";
import { parseOption } from "../facts/option.js";
import { passes } from "./condition.js";
import { expand } from "./macros.js";
import type { OptionSet } from "./options.js";

/**
 * The bias of each option, or undefined if all are 0. `Continue[]` has the facts of the command in progress, and a
 * macro those of its first step, as in the network's input. A hook's `skill` may also name Continue or the macro.
 */
export function biasesOf({ harness, options, situation, observation }: OptionSet): number[] | undefined {
  const hooks = harness.hooks.filter(({ action }) => action === "bias");
  if (hooks.length === 0) return undefined;
  const biases = options.map((option) => {
    const command = option === CONTINUE ? observation.doing : expand(harness.tools.macros, option)?.[0];
    const reading = parseOption(situation, command ?? option);
    const ownName = command ? parseCommand(option)!.skill : reading.skill;
    let sum = 0;
    for (const { when, by } of hooks) {
      // Only the facts that a hook names are worked out, since this runs for every option in training.
      const applies = Object.entries(when).every(
        ([name, test]) =>
          passes(FACTS[name as FactName].value(reading), test) || (name === "skill" && passes(ownName, test)),
      );
      if (applies) sum += by!;
    }
    return sum;
  });
  return biases.some((bias) => bias !== 0) ? biases : undefined;
}
