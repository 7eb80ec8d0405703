// Opens the compact network for the training loop, with the executor that plays its episodes.
import { Executor, type ExecutorControls, inBatches } from "../../server/executor/executor.js";
import type { Device } from "../../server/network/devices.js";
import type { Network } from "../../server/network/network.js";
import { originOf } from "../../server/policy-server/connection.js";
import trainingBatches, { EPISODES_PER_BATCH } from "../collect/batch.js";
import type { LearnerBackend } from "../core/context.js";
import type { TrainingPlan } from "../core/plan.js";
import { NetworkLearner } from "./network-learner.js";

export interface NetworkControls extends ExecutorControls {
  /** Where the learner computes its gradients. */
  readonly device?: Device;
  readonly policyServer?: string;
}

export async function openNetwork(
  plan: TrainingPlan,
  start: Network,
  controls: NetworkControls,
  signal: AbortSignal,
): Promise<LearnerBackend> {
  const { device, policyServer } = controls;
  if (policyServer !== undefined) originOf(policyServer);
  const learner = await NetworkLearner.open({ ...plan, start }, { device });
  const seats = [plan.teacher, ...plan.partners.map(({ seat }) => seat)].flatMap((seat) => seat ?? []);
  const usefulWorkers = Math.ceil(plan.recipe.episodes / EPISODES_PER_BATCH);
  const executor = await Executor.open(trainingBatches, { seats, usefulWorkers }, controls);
  signal.addEventListener("abort", () => executor.abandonQueue());
  return {
    learner,
    collect(jobs, terms) {
      const shared = { ...terms, policyServer, network: learner.network };
      const batches = inBatches(jobs, EPISODES_PER_BATCH).map((some) => ({ ...shared, jobs: some }));
      return executor.playAll(batches, (batch) => batch.jobs.some((job) => "file" in job));
    },
    async close() {
      await Promise.all([executor.close(), learner.close()]);
    },
  };
}
