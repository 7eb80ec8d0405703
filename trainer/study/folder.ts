// A study's folder. For an evaluation, it keeps each episode's result but no replays.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { writing } from "../../scenarios/disk/errors.js";
import { namesIn, readDocument } from "../../server/disk/files.js";
import { type FolderLock, lockFolder } from "../../server/disk/folder-lock.js";
import { digestOf, fileNameOf } from "../../server/disk/names.js";
import { jsonText, saveInFolder, storedWork } from "../../server/disk/output-folder.js";
import { type Shard, shardFolder } from "../../server/disk/shards.js";
import type { Manifest } from "../../server/formats/run-folder.js";
import { termsOf } from "../../server/formats/run-terms.js";
import { seatCountsSchema } from "../../server/formats/seat-counts.js";
import { parseWith } from "../../sim/errors.js";
import type { Evaluation, StudyRow } from "./file.js";

/** A folder that has this subfolder is recognised as a study's. */
const RECIPES_FOLDER = "recipes";

const usageSchema = seatCountsSchema
  .pick({ calls: true, promptTokens: true, cachedTokens: true, replyTokens: true, reasoningTokens: true })
  .extend({ policy: z.string() });

const outcomeSchema = z.object({
  scenario: z.string(),
  house: z.string(),
  repeat: z.int(),
  success: z.boolean(),
  progress: z.number(),
  ticks: z.number(),
  messages: z.number(),
  hash: z.string(),
  /** What each seat with a language model used. Left out if there was none, and by version 0.1.0. */
  models: z.array(usageSchema).optional(),
  /** True if an outage or a timeout dropped the episode, so that this result is from a later try. Otherwise left out. */
  wasLost: z.literal(true).optional(),
});
const resultsSchema = z.object({
  /** The version whose names of agents the study uses. Version 0.1.0 left it out. */
  cohabit: z.string().default("0.1.0"),
  terms: z.string(),
  episodes: z.array(outcomeSchema).min(1),
});

export type EvaluationResult = z.output<typeof outcomeSchema>;
type SavedResults = z.output<typeof resultsSchema>;

export class StudyFolder {
  private constructor(
    readonly path: string,
    /** Holds a run folder for each evaluation that was begun and is not finished. */
    private readonly unfinished: string,
    readonly lock: FolderLock,
  ) {}

  /** The study's settings are not compared as a whole, so that it can gain rows and seeds. Each training and evaluation checks its own. */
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

  /** A path at which no run is stored, for planning an evaluation. */
  get unusedPath(): string {
    return join(this.unfinished, "plan");
  }

  /** Where an evaluation is played. The name depends on the run's settings, so an edited study starts that run afresh. */
  runFolder(evaluation: Evaluation, row: StudyRow, manifest: Manifest): string {
    return join(this.unfinished, digestOf([evaluation.name, row.name, termsOf(manifest)]).slice(0, 16));
  }

  hasUnfinishedRuns(): boolean {
    return existsSync(this.unfinished) && namesIn(this.unfinished).length > 0;
  }

  /** Deletes one evaluation's run folder, or by default all of them. */
  deleteRuns(path = this.unfinished): void {
    writing(path, () => rmSync(path, { recursive: true, force: true }));
  }

  training(row: StudyRow, seed: number): string {
    return join(this.path, "trainings", `${fileNameOf(row.name)}-seed${seed}`);
  }

  /** Saves a row's complete recipe, as a file that `cohabit train --method` accepts. */
  saveRecipe({ name, recipe }: StudyRow): void {
    this.save(join(RECIPES_FOLDER, `${fileNameOf(name)}.json`), jsonText(recipe));
  }

  /** Whether anything of this row under this seed is stored. */
  hasBegun(evaluations: readonly Evaluation[], row: StudyRow, seed: number): boolean {
    const results = evaluations.map((evaluation) => join(this.path, resultsFile(evaluation, row, seed)));
    return [this.training(row, seed), ...results].some(existsSync);
  }

  /** An evaluation's saved results, with the digest of the settings that they were played with. */
  results(evaluation: Evaluation, row: StudyRow, seed: number): SavedResults | undefined {
    const file = join(this.path, resultsFile(evaluation, row, seed));
    return existsSync(file) ? readDocument(file, (data) => parseWith(resultsSchema, data)) : undefined;
  }

  saveResults(evaluation: Evaluation, row: StudyRow, seed: number, played: SavedResults): EvaluationResult[] {
    const results = resultsSchema.parse(played);
    this.save(resultsFile(evaluation, row, seed), `${JSON.stringify(results)}\n`);
    return results.episodes;
  }

  save(name: string, text: string): void {
    this.lock.check();
    saveInFolder(join(this.path, name), text);
  }
}

function resultsFile(evaluation: Evaluation, row: StudyRow, seed: number): string {
  return join("evaluations", fileNameOf(evaluation.name), `${fileNameOf(row.name)}-seed${seed}.json`);
}
