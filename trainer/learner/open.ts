// The compact network as what the loop trains. Its episodes are played in worker threads.
import { availableParallelism } from "node:os";
import type { Device } from "../../server/network/devices.js";
import type { Network } from "../../server/network/network.js";
import { originOf } from "../../server/policy-server/connection.js";
import { HANDFUL, openCollector } from "../collect/collector.js";
import type { Trainee } from "../training/context.js";
import type { TrainingPlan } from "../training/plan.js";
import { NetworkLearner } from "./network-learner.js";

export interface NetworkControls {
  readonly workers?: number;
  /** The learner's. */
  readonly device?: Device;
  readonly policyServer?: string;
}

export async function openNetwork(plan: TrainingPlan, start: Network, controls: NetworkControls): Promise<Trainee> {
  const { device, policyServer } = controls;
  const { workers = Math.min(availableParallelism(), Math.ceil(plan.recipe.episodes / HANDFUL)) } = controls;
  if (policyServer !== undefined) originOf(policyServer);
  const learner = await NetworkLearner.open({ ...plan, start }, { device });
  const collector = openCollector(workers);
  return {
    learner,
    collect: (jobs, terms) => collector.collect(jobs, { ...terms, policyServer, network: learner.network }),
    async close() {
      await Promise.all([collector.close(), learner.close()]);
    },
  };
}
