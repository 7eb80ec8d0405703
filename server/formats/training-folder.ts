// The format of a folder that cohabit train writes, and how to read one. It may be read while training goes on.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { parseWith } from "../../sim/errors.js";
import { pluginRecord } from "../../sim/replay/format.js";
import { checkFormat } from "../../sim/validation/define.js";
import { readDocument } from "../disk/files.js";
import { readJsonLines } from "../disk/json-lines.js";

export const TRAINING_FORMAT = "cohabit-training";
export const TRAINING_VERSION = 1;
export const TRAINING_FILE = "training.json";
export const METRICS_FILE = "metrics.jsonl";
export const POLICY_FILE = "policy.onnx";
export const ADAPTER_FOLDER = "adapter";
export const CHECKPOINT_FILE = "checkpoint.json";
export const STATE_FOLDER = "state";
export const LAWS_FILE = "laws.yaml";
export const POOL_FILE = "pool.json";
export const CHECKPOINTS_FOLDER = "checkpoints";

const count = z.int().min(0);
const measure = z.number().optional();

/** A family's full name, or the name of a file or folder with a digest of what it holds. */
const scenarios = z.array(z.object({ name: z.string(), digest: z.string().optional() }));

const manifestSchema = z.object({
  format: z.literal(TRAINING_FORMAT),
  version: z.literal(TRAINING_VERSION),
  cohabit: z.string(),
  engine: z.int(),
  scenarios,
  /** The validation scenarios, if they differ from the training scenarios. */
  validation: scenarios.optional(),
  /** The language model being trained, as `lm:MODEL`. Left out for the network. */
  learner: z.string().optional(),
  /** The complete recipe, with its defaults filled in. */
  recipe: z.looseObject({ name: z.string() }),
  harness: z.looseObject({ name: z.string() }),
  conditions: z.looseObject({}).optional(),
  features: z.array(z.string()).optional(),
  /** The digest of the harness pool, if one was given. `analyst` names what diagnoses the episodes. */
  pool: z.string().optional(),
  analyst: z.string().optional(),
  /** The version of the weights that training started from. */
  init: z.string().optional(),
  /** The digest of each partner or teacher that comes from a file. */
  agents: z.record(z.string(), z.string()).optional(),
  /** The saved episodes that training learns from. */
  from: z.array(z.string()).optional(),
  plugins: z.array(pluginRecord).optional(),
  seed: z.int(),
});

/** One iteration. The manual explains each measure. Row 0 is the validation of the starting weights. */
const metricsSchema = z.looseObject({
  iteration: count,
  /** Totals since the start of training. */
  seconds: z.number(),
  episodes: count,
  decisions: count,
  /** The version of the weights after this iteration. */
  policyVersion: z.string(),
  success: measure,
  progress: measure,
  ticks: measure,
  messages: measure,
  reward: measure,
  policyLoss: measure,
  valueLoss: measure,
  imitationLoss: measure,
  adviceLoss: measure,
  entropy: measure,
  kl: measure,
  clipped: measure,
  gradientNorm: measure,
  optimiserSteps: measure,
  explainedVariance: measure,
  sameOutcomeGroups: measure,
  signalCoverage: measure,
  sharedAnchors: measure,
  offPolicyEpisodes: measure,
  setupEpisodes: measure,
  keptEpisodes: measure,
  replies: measure,
  failedGroups: measure,
  rescuedGroups: measure,
  diagnoses: measure,
  droppedClaims: measure,
  blameTrials: measure,
  blameMrr: measure,
  blameChance: measure,
  collectSeconds: measure,
  advantageSeconds: measure,
  updateSeconds: measure,
  evaluateSeconds: measure,
  /** Validation scores, present only on validated iterations, each of which has a checkpoint. */
  valSuccess: measure,
  valProgress: measure,
  valTicks: measure,
  valMessages: measure,
});

export type TrainingManifest = z.output<typeof manifestSchema>;
export type Metrics = z.output<typeof metricsSchema>;

export function isTraining(folder: string): boolean {
  return existsSync(join(folder, TRAINING_FILE));
}

export function readTrainingManifest(folder: string): TrainingManifest {
  return readDocument(join(folder, TRAINING_FILE), (data) => {
    checkFormat(data, TRAINING_FORMAT, TRAINING_VERSION);
    return parseWith(manifestSchema, data);
  });
}

export function readMetrics(folder: string): Metrics[] {
  return [...readJsonLines(join(folder, METRICS_FILE), metricsSchema)];
}

/** The folder with one iteration's policy.onnx or adapter, and the replays of its first few validation episodes. */
export function checkpointFolder(folder: string, iteration: number): string {
  return join(folder, CHECKPOINTS_FOLDER, String(iteration).padStart(6, "0"));
}
