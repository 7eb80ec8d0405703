// Opens the learner, the analyst and the training folder, runs the loop, and closes them.

import { storedWork } from "../../server/disk/output-folder.js";
import type { Metrics } from "../../server/formats/training-folder.js";
import { Meter } from "../../server/models/meter.js";
import { modelsFor } from "../../server/team/members.js";
import { InputError } from "../../sim/errors.js";
import type { Analyst } from "../analyst/analyst.js";
import { type AnalystSettings, modelAnalyst, openAnalyst } from "../analyst/open.js";
import type { LearnerBackend } from "../core/context.js";
import { otherSeats, type TrainingPlan } from "../core/plan.js";
import { SELF } from "../core/recipe.js";
import { type NetworkControls, openNetwork } from "../learner/open.js";
import type { ModelControls } from "../lm/open.js";
import { type LoopControls, runLoop } from "./loop.js";
import { TrainingWriter, trainingOutput } from "./writer.js";

export interface TrainingControls extends LoopControls, AnalystSettings, NetworkControls, ModelControls {
  onWait?(): void;
}

async function openBackend(
  plan: TrainingPlan,
  controls: TrainingControls,
  signal: AbortSignal,
): Promise<LearnerBackend> {
  const { start } = plan;
  if (!("base" in start)) return openNetwork(plan, start, controls, signal);
  if (controls.queue !== undefined)
    throw new InputError("A language model's episodes are played beside its trainer. Leave out --queue.");
  return (await import("../lm/open.js")).openModel(plan, start, controls, signal);
}

export async function train(plan: TrainingPlan, given: TrainingControls): Promise<Metrics[]> {
  // The analyst and the partners share one budget.
  const controls = { ...given, meter: given.meter ?? new Meter(given) };
  const { folder, manifest } = plan;
  const lost = new AbortController();
  const signal = AbortSignal.any([lost.signal, controls.signal ?? lost.signal]);
  // The folder is checked before the learner is opened, because a language model is slow to load.
  storedWork(trainingOutput(plan));
  // When a language model is trained, --temperature and --max-tokens are for its rollouts and not for the analyst.
  const sampling = plan.recipe.lm && { temperature: undefined, maxTokens: undefined };
  let analyst: Analyst | undefined =
    manifest.analyst === SELF ? undefined : await openAnalyst(manifest.analyst, { ...controls, ...sampling, folder });
  const models = await modelsFor(otherSeats(plan), controls, folder);
  signal.addEventListener("abort", () => void models?.close());
  let [backend, writer]: [LearnerBackend?, TrainingWriter?] = [];
  try {
    // The learner is opened before the writer, so that a missing device leaves no folder behind.
    backend = await openBackend(plan, controls, signal);
    analyst ??= modelAnalyst(SELF, backend.backbone!);
    writer = await TrainingWriter.open(plan, () => controls.onWait?.());
    writer.lost.addEventListener("abort", () => lost.abort(writer!.lost.reason));
    const collect: LearnerBackend["collect"] = (jobs, settings) => backend!.collect(jobs, { ...settings, models });
    const rows = await runLoop(plan, { backend: { ...backend, collect }, analyst, writer }, { ...controls, signal });
    lost.signal.throwIfAborted();
    return rows;
  } catch (error) {
    if (controls.signal?.aborted) return [];
    throw error;
  } finally {
    await Promise.all([writer?.close(), backend?.close(), analyst?.close(), models?.close()]);
  }
}
