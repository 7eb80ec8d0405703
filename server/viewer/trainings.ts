import { existsSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { reading } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { isFolder, namesIn } from "../disk/files.js";
import { isOneReplay } from "../formats/replay-files.js";
import {
  CHECKPOINTS_FOLDER,
  checkpointFolder,
  isTraining,
  METRICS_FILE,
  readTrainingManifest,
  TRAINING_FILE,
} from "../formats/training-folder.js";
import { CurveReader, type Curves } from "./curves.js";
import { inside } from "./inside.js";
import type { Checkpoint, Training, TrainingListing } from "./listing.js";

const CHECKPOINT_KEY = new RegExp(`^(?:([^/]+)/)?${CHECKPOINTS_FOLDER}/(\\d+)/[^/]+$`);

/** The folder itself if it is a training, and otherwise the trainings directly inside it, in name order. */
export function findTrainings(folder: string): string[] {
  if (!isFolder(folder)) return [];
  if (isTraining(folder)) return [folder];
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter(isTraining);
}

/** If a path with no episodes holds a training, throws an error that points to the replays in its checkpoints. */
export function refuseTrainings(path: string): void {
  const [folder] = findTrainings(path);
  if (folder === undefined) return;
  const checkpoints = join(folder, CHECKPOINTS_FOLDER);
  const latest = existsSync(checkpoints) && namesIn(checkpoints).findLast((name) => /^\d+$/.test(name));
  const remedy = latest ? `Give one, such as ${join(checkpoints, latest)}.` : "It has none yet.";
  throw new InputError(`${folder} is a training, whose replays are in its checkpoints. ${remedy}`);
}

/** Which checkpoint a folder is, if it is one. */
export function checkpointAt(folder: string): Checkpoint | undefined {
  const training = resolve(folder, "../..");
  if (basename(resolve(folder, "..")) !== CHECKPOINTS_FOLDER || !isTraining(training)) return undefined;
  const iteration = Number(basename(resolve(folder)));
  return Number.isInteger(iteration) ? { name: basename(training), iteration } : undefined;
}

/** For a command that takes one episode: refuses a training or a checkpoint, and suggests a replay in it. */
export function refuseTrainingsAndCheckpoints(path: string): void {
  if (isOneReplay(path)) return;
  refuseTrainings(path);
  if (!checkpointAt(path)) return;
  const replay = namesIn(path).find((name) => name.endsWith(".json"));
  const remedy = replay ? `Give one replay, such as ${join(path, replay)}.` : "It has no replay.";
  throw new InputError(`${path} is a checkpoint. ${remedy}`);
}

/** The trainings under a real path. A requested name is looked up among them, and never used as a path. */
export class Trainings {
  private readonly readers = new Map<string, CurveReader>();

  constructor(private readonly root: string | undefined) {}

  get folders(): string[] {
    return this.root === undefined ? [] : findTrainings(this.root);
  }

  /** Lists the trainings. It reads no metrics, so it is cheap enough to poll. */
  list(): TrainingListing {
    const problems: string[] = [];
    const trainings = this.folders.flatMap((folder) => {
      try {
        return [this.describe(folder)];
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        problems.push(error.message);
        return [];
      }
    });
    return { trainings, problems };
  }

  curves(name: string): Curves | undefined {
    const folder = this.folderOf(name);
    if (folder === undefined) return undefined;
    const file = this.metricsOf(folder);
    if (file === undefined) return { points: [], span: 1, validations: [] };
    if (!this.readers.has(name)) this.readers.set(name, new CurveReader());
    return this.readers.get(name)!.read(file);
  }

  /** The keys of a checkpoint's replays. */
  replays(name: string, iteration: number): string[] | undefined {
    const folder = this.folderOf(name);
    if (folder === undefined || !Number.isSafeInteger(iteration) || iteration < 0) return undefined;
    const checkpoint = checkpointFolder(folder, iteration);
    if (!existsSync(checkpoint)) return [];
    const prefix = `${folder === this.root ? "" : `${name}/`}${CHECKPOINTS_FOLDER}/${basename(checkpoint)}/`;
    return namesIn(inside(this.root!, checkpoint)).flatMap((file) => (file.endsWith(".json") ? prefix + file : []));
  }

  hasReplay(key: string): boolean {
    const [, name = basename(this.root ?? ""), iteration] = CHECKPOINT_KEY.exec(key) ?? [];
    return this.replays(name, Number(iteration))?.includes(key) === true;
  }

  private folderOf(name: string): string | undefined {
    return this.folders.find((folder) => basename(folder) === name);
  }

  private metricsOf(folder: string): string | undefined {
    const file = join(folder, METRICS_FILE);
    return existsSync(file) ? inside(this.root!, file) : undefined;
  }

  private describe(folder: string): Training {
    const manifestFile = inside(this.root!, join(folder, TRAINING_FILE));
    const { scenarios, recipe, seed } = readTrainingManifest(folder);
    const file = this.metricsOf(folder) ?? manifestFile;
    const { size, mtimeMs } = reading(file, () => statSync(file));
    const about = [recipe.name, scenarios.map(({ name }) => name).join(" + "), `seed ${seed}`].join(" · ");
    return { name: basename(folder), about, size, changed: mtimeMs };
  }
}
