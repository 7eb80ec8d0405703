// Saves a few training episodes beside a checkpoint, with what the methods made of each step.
import { join } from "node:path";
import { writeAnalysis } from "../../server/analysis-file.js";
import { textOf } from "../../server/replay-text.js";
import { writeAtomically } from "../../server/save.js";
import type { Played } from "../collect/trajectory.js";
import { potentialsOf } from "../methods/dars.js";
import type { Credit } from "../stages/credit.js";
import type { Context } from "./context.js";

/** `played` is what `credit` was worked out from. */
export function saveShowcase(
  folder: string,
  played: readonly Played[],
  { weighted, findings }: Credit,
  { plan, analyst }: Context,
): void {
  const { name: method, dars, valReplays } = plan.recipe;
  for (const [index, { replay, result, graph }] of played.slice(0, valReplays).entries()) {
    if (!replay) continue;
    const file = join(folder, `training-${index + 1}.json`);
    writeAtomically(file, textOf(replay));
    const steps = weighted
      .filter((own) => own.result === result)
      .flatMap(({ seat, steps, rewards, advantages }) =>
        steps.map(({ tick }, step) => ({
          decision: replay.decisions.findIndex(
            (each) => each.tick === tick && each.agent === replay.scenario.agents[seat]!.name,
          ),
          reward: rewards[step]!,
          advantage: advantages[step]!,
        })),
      );
    const found = findings?.[index];
    writeAnalysis(file, replay, {
      credit: { method, steps },
      graph: graph && { ...graph, potential: potentialsOf(graph, dars!.decay) },
      diagnoses: found && { analyst: analyst.name, claims: found.diagnoses, dropped: found.dropped },
    });
  }
}
