// Where a study keeps things. Of an evaluation it keeps each episode's result, and no replay.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { writing } from "../../server/errors.js";
import { readDocument } from "../../server/files.js";
import { type FolderLock, lockFolder } from "../../server/folder-lock.js";
import { jsonText, saveInFolder, storedWork } from "../../server/output-folder.js";
import { type Shard, shardFolder } from "../../server/shards.js";
import { fileNameOf } from "../../server/tasks.js";
import { parseWith } from "../../sim/errors.js";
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
    /** Where this command plays an evaluation, whose replays are not kept. */
    readonly scratch: string,
    readonly lock: FolderLock,
  ) {}

  /** Each training and evaluation compares its own settings, so that a study can gain rows and seeds. */
  static async open(path: string, onWait: () => void, shard?: Shard): Promise<StudyFolder> {
    storedWork({
      folder: path,
      kind: "study",
      marker: RECIPES_FOLDER,
      unverifiable: [],
      read() {},
      differences: () => [],
    });
    const own = shard ? shardFolder(path, shard) : path;
    for (const folder of [join(path, RECIPES_FOLDER), own]) writing(path, () => mkdirSync(folder, { recursive: true }));
    return new StudyFolder(path, join(own, "playing"), await lockFolder(own, onWait));
  }

  clearScratch(): void {
    writing(this.scratch, () => rmSync(this.scratch, { recursive: true, force: true }));
  }

  training(row: Row, seed: number): string {
    return join(this.path, "trainings", `${fileNameOf(row.name)}-seed${seed}`);
  }

  /** `cohabit train --method` takes the file. */
  saveRecipe({ name, recipe }: Row): void {
    this.save(join(RECIPES_FOLDER, `${fileNameOf(name)}.json`), jsonText(recipe));
  }

  /** Whether anything of this row under this seed is stored. */
  hasBegun(evaluations: readonly Evaluation[], row: Row, seed: number): boolean {
    const results = evaluations.map((evaluation) => join(this.path, resultsFile(evaluation, row, seed)));
    return [this.training(row, seed), ...results].some(existsSync);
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

  save(name: string, text: string): void {
    this.lock.check();
    saveInFolder(join(this.path, name), text);
  }
}

function resultsFile(evaluation: Evaluation, row: Row, seed: number): string {
  return join("evaluations", fileNameOf(evaluation.name), `${fileNameOf(row.name)}-seed${seed}.json`);
}
