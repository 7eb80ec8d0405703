// The part of `cohabit bench` that times training.

import { note, print } from "../terminal/output.js";
import { type BenchPart, type NetworkFlags, whole } from "./bench-networks.js";

const STAGES = {
  collect: "simulating, working out facts and scoring options, in every worker",
  advantage: "rewards, the critic's values and advantages",
  update: "gradients, losses and Adam; the workers share the gradients",
  evaluate: "its share of a validation",
  save: "the checkpoint, the model and the metrics",
};

export async function trainingPart(
  { scenario, device }: NetworkFlags & { scenario: string },
  signal: AbortSignal,
): Promise<BenchPart> {
  note(`Training on ${scenario}…`);
  const times = await (await import("../../trainer/training/bench.js")).benchTraining(scenario, device, signal);
  const { iterations, episodesPerSecond, decisionsPerSecond, milliseconds } = times;
  const { ticksPerProcessorSecond: ticks, bareTicksPerProcessorSecond: bare } = times;
  const total = Object.values(milliseconds).reduce((sum, each) => sum + each);
  const rows = Object.entries(milliseconds).map(([stage, own]) => [
    stage,
    whole(own),
    `${whole((100 * own) / total)}%`,
    STAGES[stage as keyof typeof STAGES],
  ]);
  return {
    json: { training: { scenario, ...times } },
    async print() {
      print(
        `Training on ${scenario} with the default recipe: the mean of ${iterations} iterations`,
        `${whole(episodesPerSecond)} episodes and ${whole(decisionsPerSecond)} decisions a second`,
        `${whole(ticks)} ticks in a second of processor time: ${whole((100 * ticks) / bare)}% of the bare simulator's ${whole(bare)}`,
        "",
        (await import("../terminal/tables.js")).textTable([["stage", "ms", "share", ""], ...rows], [1, 2]),
      );
    },
  };
}
