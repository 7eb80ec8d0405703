// Holds a training folder, new or unfinished. The checkpoint says how far training has come, and all else follows it.
import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { WorkError, writing } from "../../server/errors.js";
import { isFolder } from "../../server/files.js";
import { type LockListeners, lockFolder } from "../../server/folder-lock.js";
import { namesIn } from "../../server/run-folder.js";
import { isLeftover, writeAtomically } from "../../server/save.js";
import {
  CHECKPOINT_FILE,
  CHECKPOINTS_FOLDER,
  checkpointFolder,
  isTraining,
  LAWS_FILE,
  METRICS_FILE,
  type Metrics,
  POOL_FILE,
  readMetrics,
  readTrainingManifest,
  TRAINING_FILE,
  type TrainingManifest,
} from "../../server/training-folder.js";
import { InputError } from "../../sim/errors.js";
import { lawsFileText } from "../laws/file.js";
import type { Learner } from "../learner/learner.js";
import { restoreCheckpoint, writeCheckpoint } from "./checkpoint.js";
import type { Context, Memory } from "./context.js";

const DIGITS = 6;

/** The keys whose values differ, as in "seed" or "recipe.learningRate". */
function changedKeys(old: object, now: object): string[] {
  const keys = new Set([...Object.keys(old), ...Object.keys(now)]);
  return [...keys].flatMap((key) => {
    const [before, after] = [old, now].map((each) => (each as Record<string, object>)[key]);
    if (isDeepStrictEqual(before, after)) return [];
    return key === "recipe" ? changedKeys(before!, after!).map((inner) => `${key}.${inner}`) : key;
  });
}

/** A later Cohabit may go on with a run, as long as its simulator and facts are the same. */
export function checkFolder(folder: string, manifest: TrainingManifest): void {
  if (!existsSync(folder)) return;
  if (!isFolder(folder)) throw new InputError(`${folder} is a file. Give --out a folder.`);
  if (namesIn(folder).length === 0) return;
  if (!isTraining(folder)) throw new InputError(`${folder} holds other files. Give --out a new or empty folder.`);
  const changed = changedKeys(
    { ...readTrainingManifest(folder), cohabit: manifest.cohabit },
    JSON.parse(JSON.stringify(manifest)),
  );
  if (changed.length === 0) return;
  throw new InputError(
    `${folder} holds a different training: see ${changed.join(", ")} in its ${TRAINING_FILE}. Choose another --out, with --init to go on from its weights.`,
  );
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
  /** As this run left the file. */
  private metricsBytes = 0;

  private constructor(
    private readonly folder: string,
    private readonly manifest: TrainingManifest,
    readonly close: () => Promise<void>,
  ) {}

  static async open(folder: string, manifest: TrainingManifest, listeners: LockListeners): Promise<TrainingWriter> {
    checkFolder(folder, manifest);
    writing(folder, () => mkdirSync(folder, { recursive: true }));
    return new TrainingWriter(folder, manifest, await lockFolder(folder, listeners));
  }

  /** Puts the learner and the folder back to the checkpoint, and returns the rows up to it. */
  async resume(learner: Learner): Promise<{ rows: Metrics[]; memory: Memory }> {
    const { folder, manifest } = this;
    // Another run may have come first, before the lock was ours.
    checkFolder(folder, manifest);
    const path = join(folder, CHECKPOINT_FILE);
    if (!isTraining(folder))
      writeAtomically(join(folder, TRAINING_FILE), `${JSON.stringify(manifest, null, 2)}\n`, { flush: true });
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
    this.metricsBytes = writeAtomically(join(folder, METRICS_FILE), kept.map(lineOf).join(""));
    this.removeLaterThan(reached);
    this.saveResults(learner, memory);
    return { rows: kept, memory };
  }

  /** The folder for that iteration's policy and replays. */
  placeFor(iteration: number): string {
    this.requireOurs();
    const place = checkpointFolder(this.folder, iteration);
    writing(place, () => mkdirSync(place, { recursive: true }));
    return place;
  }

  startCheckpoint(iteration: number, learner: Learner): string {
    const place = this.placeFor(iteration);
    savePolicy(place, learner);
    return place;
  }

  async save(row: Metrics, { learner, memory }: Context): Promise<void> {
    const { folder } = this;
    const state = await learner.state();
    const metrics = join(folder, METRICS_FILE);
    this.requireOurs();
    writing(metrics, () => appendFileSync(metrics, lineOf(row)));
    this.metricsBytes += Buffer.byteLength(lineOf(row));
    writeCheckpoint(folder, row, state, memory);
    this.saveResults(learner, memory);
  }

  /** A run that was suspended may wake and write before it hears that its lock has gone. */
  private requireOurs(): void {
    const { folder } = this;
    if (statSync(join(folder, METRICS_FILE), { throwIfNoEntry: false })?.size === this.metricsBytes) return;
    throw new WorkError(
      `Something else has changed ${join(folder, METRICS_FILE)}. Run the same command again to go on.`,
    );
  }

  private saveResults(learner: Learner, { laws, pool }: Memory): void {
    const { folder } = this;
    if (laws) writeAtomically(join(folder, LAWS_FILE), lawsFileText(LAWS_FILE, laws));
    savePolicy(folder, learner);
    if (pool) writeAtomically(join(folder, POOL_FILE), `${JSON.stringify(pool, null, 2)}\n`);
  }

  private removeLaterThan(iteration: number): void {
    const { folder } = this;
    const checkpoints = join(folder, CHECKPOINTS_FOLDER);
    const later = (existsSync(checkpoints) ? namesIn(checkpoints) : []).filter(
      (name) => /^\d{6,}$/.test(name) && Number(name) > iteration,
    );
    writing(folder, () => {
      for (const name of later) rmSync(join(checkpoints, name), { recursive: true });
      for (const name of readdirSync(folder).filter(isLeftover)) rmSync(join(folder, name));
    });
  }
}
