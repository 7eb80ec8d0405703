// Opens all that the loop works with, and closes it again.
import { availableParallelism } from "node:os";
import type { Device } from "../../server/network/devices.js";
import { originOf } from "../../server/policy-server/connection.js";
import type { Metrics } from "../../server/training-folder.js";
import { type AnalystSettings, openAnalyst } from "../analyst/open.js";
import { HANDFUL, openCollector } from "../collect/collector.js";
import { NetworkLearner } from "../learner/network-learner.js";
import { type LoopControls, runLoop } from "./loop.js";
import type { TrainingPlan } from "./plan.js";
import { TrainingWriter } from "./writer.js";

export interface TrainingControls extends LoopControls, AnalystSettings {
  readonly workers?: number;
  /** The learner's. */
  readonly device?: Device;
  onWait?(): void;
}

export async function train(plan: TrainingPlan, controls: TrainingControls): Promise<Metrics[]> {
  const { device, workers = Math.min(availableParallelism(), Math.ceil(plan.recipe.episodes / HANDFUL)) } = controls;
  if (controls.policyServer !== undefined) originOf(controls.policyServer);
  const analyst = openAnalyst(plan.manifest.analyst, { ...controls, out: plan.folder });
  // It comes first, so that a missing device leaves no folder behind.
  const learner = await NetworkLearner.open(plan, { device });
  const collector = openCollector(workers);
  const lost = new AbortController();
  let writer: TrainingWriter | undefined;
  try {
    writer = await TrainingWriter.open(plan.folder, plan.manifest, {
      onWait: () => controls.onWait?.(),
      onLost: (error) => lost.abort(error),
    });
    const signal = AbortSignal.any([lost.signal, controls.signal ?? lost.signal]);
    const rows = await runLoop(plan, { collector, learner, analyst, writer }, { ...controls, signal });
    lost.signal.throwIfAborted();
    return rows;
  } finally {
    await Promise.all([writer?.close(), collector.close(), learner.close(), analyst.close()]);
  }
}
