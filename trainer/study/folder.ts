// Where a study keeps things. Of an evaluation it keeps each episode's result, and no replay.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { writing } from "../../server/errors.js";
import { isFolder, readDocument } from "../../server/files.js";
import { type LockListeners, lockFolder } from "../../server/folder-lock.js";
import { namesIn } from "../../server/run-folder.js";
import { writeAtomically } from "../../server/save.js";
import { type Shard, shardFolder } from "../../server/shards.js";
import { fileNameOf } from "../../server/tasks.js";
import { InputError, parseWith } from "../../sim/errors.js";
import type { Evaluation, Row } from "./file.js";

/** It marks the folder as a study's. */
const RECIPES_FOLDER = "recipes";

const outcomeSchema = z.object({
  scenario: z.string(),
  house: z.string(),
  repeat: z.int(),
  success: z.boolean(),
  progress: z.number(),
  ticks: z.number(),
  messages: z.number(),
  hash: z.string(),
});
const resultsSchema = z.object({ terms: z.string(), episodes: z.array(outcomeSchema).min(1) });

export type Outcome = z.output<typeof outcomeSchema>;

export class StudyFolder {
  private constructor(
    readonly path: string,
    /** What this command has locked: the whole, or its shard's folder. */
    readonly own: string,
    readonly close: () => Promise<void>,
  ) {}

  static async open(path: string, listeners: LockListeners, shard?: Shard): Promise<StudyFolder> {
    if (existsSync(path) && !isFolder(path)) throw new InputError(`${path} is a file. Give --out a folder.`);
    if (existsSync(path) && namesIn(path).length > 0 && !existsSync(join(path, RECIPES_FOLDER))) {
      throw new InputError(`${path} holds other files. Give --out a new or empty folder.`);
    }
    writing(path, () => mkdirSync(join(path, RECIPES_FOLDER), { recursive: true }));
    const own = shard ? shardFolder(path, shard) : path;
    writing(own, () => mkdirSync(own, { recursive: true }));
    return new StudyFolder(path, own, await lockFolder(own, listeners));
  }

  training(row: Row, seed: number): string {
    return join(this.path, "trainings", `${fileNameOf(row.name)}-seed${seed}`);
  }

  /** `cohabit train --method` takes the file. */
  saveRecipe({ name, recipe }: Row): void {
    this.save(join(RECIPES_FOLDER, `${fileNameOf(name)}.json`), `${JSON.stringify(recipe, null, 2)}\n`);
  }

  /** Undefined unless it was played on these very terms. */
  results(evaluation: Evaluation, row: Row, seed: number, terms: string): Outcome[] | undefined {
    const file = join(this.path, resultsFile(evaluation, row, seed));
    const saved = existsSync(file) ? readDocument(file, (data) => parseWith(resultsSchema, data)) : undefined;
    return saved?.terms === terms ? saved.episodes : undefined;
  }

  saveResults(evaluation: Evaluation, row: Row, seed: number, terms: string, played: readonly Outcome[]): Outcome[] {
    const results = resultsSchema.parse({ terms, episodes: played });
    this.save(resultsFile(evaluation, row, seed), `${JSON.stringify(results)}\n`);
    return results.episodes;
  }

  save(name: string, text: string): string {
    const file = join(this.path, name);
    writing(file, () => mkdirSync(dirname(file), { recursive: true }));
    writeAtomically(file, text, { flush: true });
    return file;
  }
}

function resultsFile(evaluation: Evaluation, row: Row, seed: number): string {
  return join("evaluations", fileNameOf(evaluation.name), `${fileNameOf(row.name)}-seed${seed}.json`);
}
