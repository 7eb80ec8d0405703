import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Split } from "../scenarios/families.js";
import { InputError, parseWith } from "../sim/errors.js";
import type { Track } from "../sim/observation.js";
import { ENGINE_VERSION } from "../sim/replay/format.js";
import { type Conditions, conditionsSchema, describeConditions } from "../sim/scenario/conditions.js";
import { loadPlugins, type PluginFile, recordsOf } from "./plugins.js";
import { playAll } from "./pool.js";
import type { Finished, Job } from "./rollout.js";
import { type EpisodeRow, type Manifest, RUN_FORMAT, RUN_VERSION, type Run } from "./run-folder.js";
import { describeTeam, termsOf } from "./run-terms.js";
import { RunWriter } from "./run-writer.js";
import { digestOf, fileNameOf, findTasks, type Tasks } from "./tasks.js";
import { checkTeam, findHarness, type Seat } from "./team.js";
import { VERSION } from "./version.js";

const MAX_EPISODES = 1_000_000;
/** One for each house of the val split. */
const FAMILY_EPISODES = 20;
/** Starting a thread costs about as much as this many episodes. */
const EPISODES_WORTH_A_WORKER = 100;

export interface RunRequest extends Conditions {
  readonly scenario: string;
  /** By default, a scripted agent in each of the tasks' usual seats. */
  readonly team?: readonly string[];
  readonly harness?: string;
  /** The files of plugins. */
  readonly plugin?: readonly string[];
  readonly split?: Split;
  readonly track?: Track;
  readonly episodes?: number;
  readonly repeats?: number;
  readonly seed?: number;
  readonly out?: string;
}

/** A request that has been checked, with nothing written yet. */
export interface RunPlan {
  readonly folder: string;
  readonly manifest: Manifest;
  readonly tasks: Tasks;
  readonly team: readonly Seat[];
  readonly plugins: readonly PluginFile[];
}

export interface RunControls {
  /** By default, as many as the cores and the episodes are worth. */
  readonly workers?: number;
  /** Stops the run early, with all that it finished saved. */
  readonly signal?: AbortSignal;
  onWait?(): void;
  /** The folder is ours, and already held this many of the episodes. */
  onStart?(finished: number): void;
  onFinished?(episodes: readonly Finished[]): void;
}

/** Undefined if the request has none. */
function conditionsOf({ sight, shareSightings, talk, control }: RunRequest): Conditions | undefined {
  const conditions = parseWith(conditionsSchema, { sight, shareSightings, talk, control });
  return describeConditions(conditions) ? conditions : undefined;
}

export async function planRun(request: RunRequest): Promise<RunPlan> {
  const { split = "val", track = "guided", repeats = 1, seed = 0 } = request;
  const plugins = await loadPlugins(request.plugin);
  const harness = findHarness(request.harness ?? "base");
  const conditions = conditionsOf(request);
  const tasks = await findTasks(request.scenario, split, request.team?.length);
  const team = (request.team ?? Array<string>(tasks.seats).fill("scripted")).map((policy) => ({ policy, harness }));
  checkTeam(team, track, conditions);
  const episodes = Math.min(tasks.count, request.episodes ?? (tasks.count < Infinity ? Infinity : FAMILY_EPISODES));
  if (episodes * repeats > MAX_EPISODES) {
    throw new InputError(
      `A run has at most ${MAX_EPISODES} episodes, repeats included. Lower --episodes or --repeats.`,
    );
  }
  const versions = { format: RUN_FORMAT, version: RUN_VERSION, cohabit: VERSION, engine: ENGINE_VERSION } as const;
  const terms = { scenario: tasks.source, team, track, conditions, plugins: recordsOf(plugins), seed };
  const manifest: Manifest = { ...versions, ...terms, episodes, repeats };
  // The same terms give the same folder, so that the same command resumes and any other is never refused.
  const name = [tasks.title, describeTeam(manifest).replaceAll(",", "-"), digestOf(termsOf(manifest)).slice(0, 6)];
  return { folder: request.out ?? join("runs", fileNameOf(name.join("_"))), manifest, tasks, team, plugins };
}

/** `rows` has a place for each episode, by task and then by repeat. */
function missingByHouse({ tasks, manifest }: RunPlan, rows: readonly (EpisodeRow | undefined)[]): Job[][] {
  const houses = new Map<string | number, Job[]>();
  rows.forEach((row, place) => {
    if (row) return;
    const index = Math.floor(place / manifest.repeats);
    const key = tasks.houseKey(index);
    if (!houses.has(key)) houses.set(key, []);
    houses.get(key)!.push({ task: tasks.task(index), repeat: place % manifest.repeats });
  });
  return [...houses.values()];
}

/** Plays what the folder lacks. Returns the planned episodes that are finished: all of them, unless it was stopped. */
export async function playRun(plan: RunPlan, controls: RunControls = {}): Promise<Run> {
  const { folder, manifest, team, plugins } = plan;
  const { episodes, repeats, track, conditions, seed } = manifest;
  const halt = new AbortController();
  const signal = controls.signal ? AbortSignal.any([controls.signal, halt.signal]) : halt.signal;
  const writer = await RunWriter.open(folder, manifest, {
    onWait: () => controls.onWait?.(),
    onLost: (error) => halt.abort(error),
  });
  const rows = Array<EpisodeRow | undefined>(episodes * repeats).fill(undefined);
  const keep = (row: EpisodeRow): void => {
    if (row.index < episodes && row.repeat < repeats) rows[row.index * repeats + row.repeat] = row;
  };
  try {
    writer.finishedRows().forEach(keep);
    const houses = missingByHouse(plan, rows);
    const missing = houses.reduce((sum, jobs) => sum + jobs.length, 0);
    controls.onStart?.(rows.length - missing);
    const worthwhile = Math.min(availableParallelism(), Math.ceil(missing / EPISODES_WORTH_A_WORKER));
    const workers = Math.max(1, Math.min(controls.workers ?? worthwhile, missing));
    await playAll({ folder, team, track, conditions, plugins, seed, houses, workers, signal }, (finished) => {
      if (halt.signal.aborted) return;
      writer.append(finished.map(({ row }) => row));
      for (const { row } of finished) keep(row);
      controls.onFinished?.(finished);
    });
  } finally {
    await writer.close();
  }
  halt.signal.throwIfAborted();
  return { folder, manifest, episodes: rows.filter((row) => row !== undefined) };
}
