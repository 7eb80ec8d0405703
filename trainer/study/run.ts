// Trains and evaluates all that a study's folder lacks, seed by seed.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { REPLY_CACHE_FOLDER, requireResume, storedWork } from "../../server/disk/output-folder.js";
import { isInShard, type Shard } from "../../server/disk/shards.js";
import { checkQueueable } from "../../server/executor/executor.js";
import { isModel, isTeamFile, nameSince, TRAINED } from "../../server/formats/agent-names.js";
import { lostIds } from "../../server/formats/lost-episodes.js";
import type { EpisodeRow } from "../../server/formats/run-folder.js";
import {
  isTraining,
  LAWS_FILE,
  type Metrics,
  POLICY_FILE,
  POOL_FILE,
  readMetrics,
} from "../../server/formats/training-folder.js";
import { Meter } from "../../server/models/meter.js";
import type { ModelSettings } from "../../server/models/settings.js";
import { VERSION } from "../../server/process/version.js";
import { playRun } from "../../server/runs/run.js";
import type { Seat } from "../../server/team/seat.js";
import { unverifiable } from "../../server/team/stored.js";
import { readTeamFile } from "../../server/team/team-file.js";
import { InputError, quote } from "../../sim/errors.js";
import type { AnalystSettings } from "../analyst/open.js";
import type { TrainingPlan } from "../core/plan.js";
import { earlierVersionsTraining, planTraining, type TrainingRequest } from "../training/plan.js";
import { type TrainingControls, train } from "../training/train.js";
import { trainingOutput } from "../training/writer.js";
import {
  type EvaluatedAgent,
  type EvaluationFlags,
  isTest,
  placeOf,
  planEvaluation,
  termsOf,
  within,
} from "./evaluate.js";
import type { Evaluation, Study, StudyRow } from "./file.js";
import type { EvaluationResult, StudyFolder } from "./folder.js";

/** The agent that replaces the not yet trained network while evaluations are checked. */
const PLACEHOLDER_AGENT = "idle";
const NO_REPLAYS = { keep: { failures: false, share: 0 } };

export interface StudyControls
  extends AnalystSettings,
    EvaluationFlags,
    Pick<TrainingControls, "workers" | "device" | "queue" | "onNotice">,
    Pick<TrainingRequest, "analyst" | "resume"> {
  /** Whether evaluations on a test split are played. */
  readonly test?: boolean;
  /** With a shard, only its share of the rows × seeds is done, and `onSeed` is not called. */
  readonly shard?: Shard;
  readonly signal?: AbortSignal;
  onTrained?(row: StudyRow, seed: number, last: Metrics): void;
  onEvaluated?(row: StudyRow, seed: number, evaluation: Evaluation, outcomes: readonly EvaluationResult[]): void;
  /** Called each time that all rows have finished one more seed. */
  onSeed?(cells: readonly StudyCell[]): void;
}

/** One row under one seed. */
export interface StudyCell {
  readonly row: StudyRow;
  readonly seed: number;
  /** The training's metrics. Empty for an agent that is not trained. */
  readonly metrics: readonly Metrics[];
  /** Each evaluation's results. Undefined for a test split that was not asked for. */
  readonly outcomes: readonly (readonly EvaluationResult[] | undefined)[];
}

/** What each model's seat used in an episode. Undefined if the team has no model. */
function modelUsageOf({ seats }: EpisodeRow, team: readonly Seat[]): EvaluationResult["models"] {
  const used = team.flatMap(({ policy }, index) => (isModel({ policy }) ? { policy, ...seats![index]! } : []));
  return used.length > 0 ? used : undefined;
}

/** The version whose names a study uses. One with results of an agent that has since been renamed keeps to that agent. */
function versionOfNames({ rows, seeds, evaluations }: Study, folder: StudyFolder): string {
  for (const row of rows) {
    for (const evaluation of evaluations) {
      if (![row.agent, evaluation.partner ?? row.partner].includes(TRAINED)) continue;
      const versions = seeds.map((seed) => folder.results(evaluation, row, seed)?.cohabit);
      const earlier = versions.find((version) => nameSince(version, TRAINED) !== TRAINED);
      if (earlier) return earlier;
    }
  }
  return VERSION;
}

class StudyRunner {
  constructor(
    private readonly study: Study,
    private readonly folder: StudyFolder,
    private readonly controls: StudyControls,
    private readonly version = versionOfNames(study, folder),
  ) {}

  /** Plans every training and evaluation first, so that a mistake in the last row is found at once and not hours later. */
  async check(): Promise<void> {
    const { rows, seeds, evaluations } = this.study;
    for (const row of rows) {
      for (const seed of row.recipe ? seeds : [])
        await within(`the row ${quote(row.name)}`, () => this.plan(row, seed));
      const player = { row, agent: row.agent ?? PLACEHOLDER_AGENT, seed: 0 };
      for (const evaluation of evaluations) {
        await within(placeOf(evaluation, row), async () => {
          const { team } = await planEvaluation(evaluation, player, this.controls, this.folder.unusedPath);
          if (this.controls.queue !== undefined) checkQueueable(team);
          for (const { policy } of team) this.controls.meter?.priceOf(policy);
        });
      }
    }
  }

  /** Trains and evaluates one row under one seed. Undefined if it was interrupted. */
  async finish(row: StudyRow, seed: number): Promise<StudyCell | undefined> {
    const metrics = row.recipe ? await within(`the row ${quote(row.name)}`, () => this.train(row, seed)) : [];
    const place = this.folder.training(row, seed);
    const agent = row.agent ?? `onnx:${resolve(place, POLICY_FILE)}`;
    const learned = (name: string) => (row.recipe && existsSync(join(place, name)) ? join(place, name) : undefined);
    const player = { row, agent, laws: learned(LAWS_FILE), pool: learned(POOL_FILE), seed, version: this.version };
    const outcomes: StudyCell["outcomes"][number][] = [];
    for (const evaluation of this.study.evaluations) {
      if (!this.controls.signal?.aborted) outcomes.push(await this.evaluate(evaluation, player));
    }
    return this.controls.signal?.aborted ? undefined : { row, seed, metrics, outcomes };
  }

  /** Plans a row's training, and refuses a row that has changed since it was trained. */
  private async plan(row: StudyRow, seed: number): Promise<TrainingPlan> {
    const { scenarios, val, conditions } = this.study;
    const {
      name,
      baseline,
      recipe: today,
      recipeAfter,
      episodes,
      agent,
      seat,
      partner,
      conditions: own,
      ...files
    } = row;
    const { plugin, analyst, resume, llmUrl, temperature, maxTokens } = this.controls;
    const out = this.folder.training(row, seed);
    const stored = earlierVersionsTraining(out);
    const recipe = stored ? recipeAfter!(stored.recipe) : today;
    const plan = await planTraining({
      ...conditions,
      ...own,
      ...files,
      scenarios,
      val,
      plugin,
      analyst,
      recipe,
      seed,
      out,
      resume,
      ...{ llmUrl, temperature, maxTokens },
    });
    // Another shard's training may be under way, so --resume is asked for only of this command's own, in runStudy.
    storedWork({ ...trainingOutput(plan), resume: true });
    return plan;
  }

  private async train(row: StudyRow, seed: number): Promise<Metrics[]> {
    const plan = await this.plan(row, seed);
    const { signal, onTrained } = this.controls;
    const earlier = isTraining(plan.folder) ? readMetrics(plan.folder) : [];
    if ((earlier.at(-2)?.episodes ?? -1) >= row.episodes) {
      throw new InputError(
        `${plan.folder} has had ${earlier.at(-1)!.episodes} rollouts, and the budget is now ${row.episodes}. Choose another --out.`,
      );
    }
    this.folder.saveRecipe({ ...row, recipe: plan.recipe });
    const metrics = await train(plan, { ...this.controls, episodes: row.episodes });
    if (metrics.length > earlier.length && !signal?.aborted) onTrained?.(row, seed, metrics.at(-1)!);
    // The metrics are read back from disk, where they are rounded, so that the table is the same after a restart.
    return readMetrics(plan.folder);
  }

  private async evaluate(evaluation: Evaluation, player: EvaluatedAgent): Promise<EvaluationResult[] | undefined> {
    const { row, seed } = player;
    const { test, signal, onEvaluated, llmCache = join(this.folder.path, REPLY_CACHE_FOLDER) } = this.controls;
    const plan = await planEvaluation(evaluation, player, this.controls, this.folder.unusedPath);
    const terms = termsOf(plan);
    const saved = this.folder.results(evaluation, row, seed);
    if (saved?.terms === terms) return saved.episodes;
    if (isTest(plan) && !test) return undefined;
    // A run that is stopped keeps its folder, with its finished episodes and its record of lost ones. `runStudy` has
    // already required --resume where it is needed.
    const folder = this.folder.runFolder(evaluation, row, plan.manifest);
    const run = await playRun({ ...plan, folder, resume: true, storage: NO_REPLAYS }, { ...this.controls, llmCache });
    if (signal?.aborted) return undefined;
    const lost = lostIds(run);
    const results = run.episodes.map((episode) => ({
      ...episode,
      models: modelUsageOf(episode, plan.team),
      wasLost: lost.has(episode.id) || undefined,
    }));
    const outcomes = this.folder.saveResults(evaluation, row, seed, {
      cohabit: this.version,
      terms,
      episodes: results,
    });
    this.folder.deleteRuns(folder);
    onEvaluated?.(row, seed, evaluation, outcomes);
    return outcomes;
  }
}

/** The agents and plugins of a study that Cohabit cannot fingerprint. */
export function unverifiableIn({ rows, evaluations }: Study, { analyst, plugin }: StudyControls): string[] {
  const ofRows = rows.flatMap(({ agent, partner, recipe }) => [
    agent,
    partner,
    recipe?.teacher,
    ...Object.keys(recipe?.partners ?? {}),
  ]);
  const agents = [...ofRows, ...evaluations.map(({ partner }) => partner)].flatMap((name) =>
    name !== undefined && isTeamFile(name) ? readTeamFile(name).map(({ policy }) => policy) : name,
  );
  return unverifiable([...agents, analyst], plugin);
}

/** The meter that all of a study's trainings and evaluations share. --prices replaces the study's own prices. */
export const meterFor = (study: Study, settings: ModelSettings): Meter =>
  new Meter({ ...settings, prices: settings.prices ?? study.prices });

export async function runStudy(study: Study, folder: StudyFolder, controls: StudyControls): Promise<void> {
  const { rows, seeds, evaluations } = study;
  // Shards are dealt seeds within each row, so that each gets a similar mix of cheap and costly rows.
  const ownRows = (seed: number): StudyRow[] =>
    rows.filter((_, place) => isInShard(place * seeds.length + seeds.indexOf(seed), controls.shard));
  const runner = new StudyRunner(study, folder, { ...controls, meter: controls.meter ?? meterFor(study, controls) });
  await runner.check();
  // Cached replies count as stored work, except for a shard, which may find those of another shard that is under way.
  const hasReplies = !controls.shard && existsSync(join(folder.path, REPLY_CACHE_FOLDER));
  const hasBegun = seeds.some((seed) => ownRows(seed).some((row) => folder.hasBegun(evaluations, row, seed)));
  if (hasReplies || hasBegun || folder.hasUnfinishedRuns())
    requireResume(folder.path, { unverifiable: unverifiableIn(study, controls), resume: controls.resume });
  const cells: StudyCell[] = [];
  for (const seed of seeds) {
    for (const row of ownRows(seed)) {
      const cell = await runner.finish(row, seed);
      if (!cell) return;
      cells.push(cell);
    }
    if (!controls.shard) controls.onSeed?.(cells);
  }
  folder.deleteRuns();
}
