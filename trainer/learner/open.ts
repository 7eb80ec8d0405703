// The compact network as what the loop trains. Its episodes are played in worker threads.
import { availableParallelism } from "node:os";
import type { Device } from "../../server/network/devices.js";
import type { Network } from "../../server/network/network.js";
import { originOf } from "../../server/policy-server/connection.js";
import type { QueueControls } from "../../server/queue/client.js";
import { HANDFUL, openCollector } from "../collect/collector.js";
import type { Trainee } from "../training/context.js";
import type { TrainingPlan } from "../training/plan.js";
import { NetworkLearner } from "./network-learner.js";

export interface NetworkControls extends QueueControls {
  readonly workers?: number;
  /** The learner's. */
  readonly device?: Device;
  readonly policyServer?: string;
}

export async function openNetwork(
  plan: TrainingPlan,
  start: Network,
  controls: NetworkControls,
  signal: AbortSignal,
): Promise<Trainee> {
  const { device, policyServer } = controls;
  const worthwhile = Math.min(availableParallelism(), Math.ceil(plan.recipe.episodes / HANDFUL));
  const { workers = controls.queue && plan.from.length === 0 ? 1 : worthwhile } = controls;
  if (policyServer !== undefined) originOf(policyServer);
  const learner = await NetworkLearner.open({ ...plan, start }, { device });
  const queue =
    controls.queue === undefined
      ? undefined
      : await (await import("../../server/queue/client.js")).QueueClient.open(controls.queue, controls);
  // There may be no worker to finish the iteration.
  signal.addEventListener("abort", () => void queue?.close());
  const collector = openCollector(workers, queue);
  return {
    learner,
    collect: (jobs, terms) => collector.collect(jobs, { ...terms, policyServer, network: learner.network }),
    async close() {
      await Promise.all([collector.close(), learner.close(), queue?.close()]);
    },
  };
}
