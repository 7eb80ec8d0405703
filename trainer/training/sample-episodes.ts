// Saves a few training episodes beside a checkpoint, with each step's reward and advantage for the viewer.
import { join } from "node:path";
import { writeAtomically } from "../../scenarios/disk/write.js";
import { writeAnalysis } from "../../server/formats/analysis-file.js";
import { textOf } from "../../server/formats/replay-text.js";
import type { Recipe } from "../core/recipe.js";
import type { Rollout } from "../core/trajectory.js";
import type { CreditedExperience, Method, MethodRun } from "../methods/method.js";

/** `credited` holds the rewards and advantages of the episodes in `played`. */
export function saveSampleEpisodes(
  folder: string,
  played: readonly Rollout[],
  credited: readonly CreditedExperience[],
  { name, valReplays }: Recipe,
  runs: readonly [Method, MethodRun][],
): void {
  for (const [index, episode] of played.slice(0, valReplays).entries()) {
    const { replay, result } = episode;
    if (!replay) continue;
    const file = join(folder, `training-${index + 1}.json`);
    writeAtomically(file, textOf(replay));
    const steps = credited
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
    const parts = runs.map(([method, run]) => method.analysis?.(episode, run));
    writeAnalysis(file, replay, Object.assign({ credit: { method: name, steps } }, ...parts));
  }
}
