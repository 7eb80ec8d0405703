// A study's dry run: what its evaluations would ask of language models.
import type { Prices } from "../../server/models/prices.js";
import { estimateRun, UNUSED_URL, type UsageEstimate } from "../../server/runs/estimate.js";
import { type EvaluationFlags, isTest, placeOf, planEvaluation, within } from "./evaluate.js";
import type { Study } from "./file.js";

/** An estimate for each model's seat in each evaluation of each row, over all seeds. `scripted` stands in for a trained row. */
export async function estimateStudy(
  { rows, evaluations, seeds }: Study,
  flags: EvaluationFlags & { readonly test?: boolean },
  prices: Prices | undefined,
): Promise<(UsageEstimate & { readonly name: string })[]> {
  const parts = [];
  for (const evaluation of evaluations) {
    for (const row of rows) {
      const player = { row, agent: row.agent ?? "scripted", seed: seeds[0]! };
      const estimates = await within(placeOf(evaluation, row), async () => {
        const plan = await planEvaluation(evaluation, player, { llmUrl: UNUSED_URL, ...flags });
        return isTest(plan) && !flags.test ? [] : estimateRun(plan, prices, seeds.length);
      });
      parts.push(...estimates.map((each) => ({ name: `${evaluation.name}, ${row.name}, seat ${each.seat}`, ...each })));
    }
  }
  return parts;
}
