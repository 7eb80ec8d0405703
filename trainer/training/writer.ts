// Locks and writes a training folder. On resuming, the checkpoint is the source of truth, and the other files are rebuilt to match it.

import { appendFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseHarness } from "../../agents/harness/shipped.js";
import { writing } from "../../scenarios/disk/errors.js";
import { writeAtomically } from "../../scenarios/disk/write.js";
import { namesIn } from "../../server/disk/files.js";
import { changedKeys, jsonText, type Output, OutputFolder } from "../../server/disk/output-folder.js";
import {
  CHECKPOINT_FILE,
  CHECKPOINTS_FOLDER,
  checkpointFolder,
  METRICS_FILE,
  type Metrics,
  readMetrics,
  readTrainingManifest,
  TRAINING_FILE,
  type TrainingManifest,
} from "../../server/formats/training-folder.js";
import { InputError } from "../../sim/errors.js";
import type { TrainingContext, TrainingMemory } from "../core/context.js";
import type { Learner } from "../core/learner.js";
import type { TrainingPlan } from "../core/plan.js";
import type { Recipe } from "../core/recipe.js";
import { activeMethods } from "../methods/index.js";
import { restoreCheckpoint, writeCheckpoint } from "./checkpoint.js";
import { TensorBoardLog } from "./tensorboard.js";

const DIGITS = 6;

export function trainingOutput({ folder, manifest, unverifiable, resume }: TrainingPlan): Output<TrainingManifest> {
  // A later version of Cohabit may go on with a training, as long as its simulator and the network's inputs are the same.
  const comparable = ({ cohabit, recipe, harness, ...rest }: TrainingManifest): object => ({
    ...rest,
    harness: parseHarness(harness),
    ...Object.fromEntries(Object.entries(recipe).map(([key, value]) => [`recipe.${key}`, value])),
  });
  return {
    ...{ folder, kind: "training", marker: TRAINING_FILE, unverifiable, resume },
    read: () => readTrainingManifest(folder),
    differences(stored) {
      const changed = changedKeys(comparable(stored), comparable(manifest)).sort().join(", ");
      return changed ? [`see ${changed} in its ${TRAINING_FILE} (--init starts a new training from its weights)`] : [];
    },
  };
}

const lineOf = (row: Metrics): string =>
  `${JSON.stringify(row, (_, value) => (typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(DIGITS)) : value))}\n`;

function savePolicy(folder: string, learner: Learner): void {
  for (const [name, bytes] of Object.entries(learner.policy())) {
    const path = join(folder, name);
    writing(path, () => mkdirSync(dirname(path), { recursive: true }));
    writeAtomically(path, [bytes]);
  }
}

export class TrainingWriter {
  private readonly folder: string;
  private tensorBoard: TensorBoardLog | undefined = undefined;

  private constructor(
    private readonly output: OutputFolder<TrainingManifest>,
    private readonly recipe: Recipe,
  ) {
    this.folder = output.path;
  }

  static async open(plan: TrainingPlan, onWait: () => void): Promise<TrainingWriter> {
    const output = await OutputFolder.open(trainingOutput(plan), onWait);
    try {
      if (!output.stored) output.save(TRAINING_FILE, jsonText(plan.manifest));
    } catch (error) {
      await output.lock.release();
      throw error;
    }
    return new TrainingWriter(output, plan.recipe);
  }

  /** Aborted if another command takes the folder. */
  get lost(): AbortSignal {
    return this.output.lock.signal;
  }

  close(): Promise<void> {
    return this.output.lock.release();
  }

  /** Puts the learner and the folder back to the checkpoint, and returns the rows up to it. */
  async resume(learner: Learner): Promise<{ rows: Metrics[]; memory: TrainingMemory }> {
    const { folder } = this;
    const path = join(folder, CHECKPOINT_FILE);
    const rows = readMetrics(folder);
    if (!existsSync(path) && rows.length > 1) {
      throw new InputError(
        `${folder} has lost its ${CHECKPOINT_FILE}. Go on from its last weights, with --init and another --out.`,
      );
    }
    const { totals, memory = {} } = existsSync(path) ? await restoreCheckpoint(folder, learner) : {};
    const reached = totals?.iteration ?? -1;
    const kept = rows.filter(({ iteration }) => iteration <= reached);
    if (totals && kept.at(-1)?.iteration !== reached) kept.push({ ...totals, policyVersion: learner.version });
    writeAtomically(join(folder, METRICS_FILE), kept.map(lineOf).join(""));
    this.tensorBoard = new TensorBoardLog(folder, kept);
    this.removeLaterThan(reached);
    this.saveResults(learner, memory);
    return { rows: kept, memory };
  }

  /** Creates and returns the folder for that iteration's policy and replays. */
  placeFor(iteration: number): string {
    this.output.lock.check();
    const place = checkpointFolder(this.folder, iteration);
    writing(place, () => mkdirSync(place, { recursive: true }));
    return place;
  }

  startCheckpoint(iteration: number, learner: Learner): string {
    const place = this.placeFor(iteration);
    savePolicy(place, learner);
    return place;
  }

  async save(row: Metrics, { learner, memory }: TrainingContext): Promise<void> {
    const { folder } = this;
    const state = await learner.state();
    const metrics = join(folder, METRICS_FILE);
    this.output.lock.check();
    writing(metrics, () => appendFileSync(metrics, lineOf(row)));
    writeCheckpoint(folder, row, state, memory);
    this.tensorBoard?.append(row);
    this.saveResults(learner, memory);
  }

  private saveResults(learner: Learner, memory: TrainingMemory): void {
    const { folder } = this;
    for (const method of activeMethods(this.recipe))
      for (const [name, text] of method.files?.(memory) ?? []) writeAtomically(join(folder, name), text);
    savePolicy(folder, learner);
  }

  private removeLaterThan(iteration: number): void {
    const { folder } = this;
    const checkpoints = join(folder, CHECKPOINTS_FOLDER);
    const later = (existsSync(checkpoints) ? namesIn(checkpoints) : []).filter(
      (name) => /^\d{6,}$/.test(name) && Number(name) > iteration,
    );
    writing(folder, () => {
      for (const name of later) rmSync(join(checkpoints, name), { recursive: true });
    });
  }
}
