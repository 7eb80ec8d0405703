import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  checkpointFolder,
  METRICS_FILE,
  type Metrics,
  TRAINING_FILE,
  TRAINING_FORMAT,
  TRAINING_VERSION,
  type TrainingManifest,
} from "../../server/formats/training-folder.js";
import { ENGINE_VERSION, type Replay } from "../../sim/replay/format.js";

/** An iteration takes two seconds and ten episodes. */
export function metricsRow(iteration: number, measures: Partial<Metrics> = {}): Metrics {
  const totals = { seconds: 2 * iteration, episodes: 10 * iteration, decisions: 100 * iteration };
  return { iteration, ...totals, policyVersion: `v${iteration}`, ...measures };
}

export const linesOf = (rows: readonly Metrics[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Adds rows, and for each that is validated a checkpoint with this replay. */
export function addRows(folder: string, rows: readonly Metrics[], replay?: Replay): void {
  for (const { iteration, valProgress } of rows) {
    if (valProgress === undefined || !replay) continue;
    const checkpoint = checkpointFolder(folder, iteration);
    mkdirSync(checkpoint, { recursive: true });
    writeFileSync(join(checkpoint, "policy.onnx"), "weights");
    writeFileSync(join(checkpoint, "first.json"), JSON.stringify(replay));
  }
  if (rows.length > 0) appendFileSync(join(folder, METRICS_FILE), linesOf(rows));
}

export function writeTraining(folder: string, rows: readonly Metrics[], replay?: Replay, recipe = "mappo"): string {
  const manifest: TrainingManifest = {
    format: TRAINING_FORMAT,
    version: TRAINING_VERSION,
    cohabit: "0.1.0",
    engine: ENGINE_VERSION,
    scenarios: [{ name: "transport-small-v1" }],
    recipe: { name: recipe },
    harness: { name: "plain" },
    seed: 0,
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, TRAINING_FILE), JSON.stringify(manifest));
  writeFileSync(join(folder, "checkpoint.json"), '{"moments": []}');
  addRows(folder, rows, replay);
  return folder;
}
