// Opens the compact network for the training loop, with the executor that plays its episodes.

import { Executor, type ExecutorControls, inBatches } from "../../server/executor/executor.js";
import { isModel } from "../../server/formats/agent-names.js";
import { DEFAULT_MODEL_SETTINGS, type ModelSettings } from "../../server/models/settings.js";
import type { Device } from "../../server/network/devices.js";
import type { Network } from "../../server/network/network.js";
import { originOf } from "../../server/policy-server/connection.js";
import trainingBatches, { batchSizeFor } from "../collect/batch.js";
import type { LearnerBackend } from "../core/context.js";
import { otherSeats, type TrainingPlan } from "../core/plan.js";
import { NetworkLearner } from "./network-learner.js";

export interface NetworkControls extends ExecutorControls, Pick<ModelSettings, "concurrency"> {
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
  const seats = otherSeats(plan);
  // A batch's episodes are played at once, so with a language model its size is the number of requests in flight.
  const batchSize = seats.some(isModel)
    ? (controls.concurrency ?? DEFAULT_MODEL_SETTINGS.concurrency)
    : batchSizeFor(plan.recipe);
  const usefulWorkers = Math.ceil(plan.recipe.episodes / batchSizeFor(plan.recipe));
  const executor = await Executor.open(trainingBatches, { seats, usefulWorkers }, controls);
  const placement = { device, workers: executor.workerThreads };
  const learner = await NetworkLearner.open({ ...plan, start }, placement).catch(async (error) => {
    await executor.close();
    throw error;
  });
  signal.addEventListener("abort", () => executor.abandonQueue());
  return {
    learner,
    collect(jobs, terms) {
      const shared = { ...terms, policyServer, network: learner.network };
      const batches = inBatches(jobs, batchSize).map((some) => ({ ...shared, jobs: some }));
      return executor.playAll(batches, (batch) => batch.jobs.some((job) => "file" in job));
    },
    async close() {
      await Promise.all([executor.close(), learner.close()]);
    },
  };
}
