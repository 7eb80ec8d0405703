// Opens all that the loop works with, and closes it again.
import { storedWork } from "../../server/output-folder.js";
import type { Metrics } from "../../server/training-folder.js";
import { InputError } from "../../sim/errors.js";
import type { Analyst } from "../analyst/analyst.js";
import { type AnalystSettings, modelAnalyst, openAnalyst } from "../analyst/open.js";
import type { Trainee } from "../core/context.js";
import type { TrainingPlan } from "../core/plan.js";
import { SELF } from "../core/recipe.js";
import { type NetworkControls, openNetwork } from "../learner/open.js";
import type { ModelControls } from "../lm/open.js";
import { type LoopControls, runLoop } from "./loop.js";
import { TrainingWriter, trainingOutput } from "./writer.js";

export interface TrainingControls extends LoopControls, AnalystSettings, NetworkControls, ModelControls {
  onWait?(): void;
}

async function openTrainee(plan: TrainingPlan, controls: TrainingControls, signal: AbortSignal): Promise<Trainee> {
  const { start } = plan;
  if (!("base" in start)) return openNetwork(plan, start, controls, signal);
  if (controls.queue !== undefined)
    throw new InputError("A language model's episodes are played beside its trainer. Leave out --queue.");
  return (await import("../lm/open.js")).openModel(plan, start, controls, signal);
}

export async function train(plan: TrainingPlan, controls: TrainingControls): Promise<Metrics[]> {
  const { folder, manifest } = plan;
  const lost = new AbortController();
  const signal = AbortSignal.any([lost.signal, controls.signal ?? lost.signal]);
  // A model takes long to load, so mistakes are looked for first.
  storedWork(trainingOutput(plan));
  // With a model in training, these two flags are for its rollouts.
  const sampling = plan.recipe.lm && { temperature: undefined, maxTokens: undefined };
  let analyst: Analyst | undefined =
    manifest.analyst === SELF ? undefined : openAnalyst(manifest.analyst, { ...controls, ...sampling, folder });
  let [trainee, writer]: [Trainee?, TrainingWriter?] = [];
  try {
    // It comes before the writer, so that a missing device leaves no folder behind.
    trainee = await openTrainee(plan, controls, signal);
    analyst ??= modelAnalyst(SELF, trainee.backbone!);
    writer = await TrainingWriter.open(plan, () => controls.onWait?.());
    writer.lost.addEventListener("abort", () => lost.abort(writer!.lost.reason));
    const rows = await runLoop(plan, { trainee, analyst, writer }, { ...controls, signal });
    lost.signal.throwIfAborted();
    return rows;
  } catch (error) {
    if (controls.signal?.aborted) return [];
    throw error;
  } finally {
    await Promise.all([writer?.close(), trainee?.close(), analyst?.close()]);
  }
}
