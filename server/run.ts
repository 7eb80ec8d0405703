import { availableParallelism } from "node:os";
import { InputError } from "../sim/errors.js";
import type { GuestControls, Guests } from "./live/guests.js";
import { type ModelSettings, USUAL_SETTINGS, type Usage } from "./models/settings.js";
import { playAll } from "./pool.js";
import type { QueueClient, QueueControls } from "./queue/client.js";
import type { Finished, Job } from "./rollout.js";
import { type EpisodeRow, plannedEpisodes, plannedKeys, type Run } from "./run-folder.js";
import type { RunPlan } from "./run-plan.js";
import { RunWriter } from "./run-writer.js";
import { modelsFor } from "./team/members.js";
import { isGuest, isModel, isOutside, isScoredAfar, type Seat } from "./team/seat.js";

/** Starting a thread costs about as much as this many episodes. */
const EPISODES_WORTH_A_WORKER = 100;
const EPISODES_TO_FILL_BATCHES = 32;

export interface RunControls extends ModelSettings, GuestControls, QueueControls {
  /** By default, as many as the cores and the episodes are worth. */
  readonly workers?: number;
  /** Stops the run early, with all that it finished saved. */
  readonly signal?: AbortSignal;
  onWait?(): void;
  /** The folder is ours, and already held this many of the episodes. */
  onStart?(finished: number): void;
  onFinished?(episodes: readonly Finished[]): void;
  /** A run with a model has ended, well or not. */
  onUsage?(usage: Usage): void;
}

function missingByHouse({ tasks, manifest }: RunPlan, finished: readonly EpisodeRow[]): Job[][] {
  const done = new Set(finished.map(({ index, repeat }) => `${index}.${repeat}`));
  const houses = new Map<string | number, Job[]>();
  for (const [index, repeat] of plannedKeys(manifest)) {
    if (done.has(`${index}.${repeat}`)) continue;
    const key = tasks.houseKey(index);
    if (!houses.has(key)) houses.set(key, []);
    houses.get(key)!.push({ task: tasks.task(index), repeat });
  }
  return [...houses.values()];
}

export function checkQueueable(team: readonly Seat[]): void {
  const slow = team.find((seat) => isModel(seat) || isOutside(seat));
  if (slow) throw new InputError(`${slow.policy} cannot play on a queue's workers. Use --concurrency or --shard.`);
}

async function queueFor({ team }: RunPlan, controls: RunControls): Promise<QueueClient | undefined> {
  if (controls.queue === undefined) return undefined;
  checkQueueable(team);
  return (await import("./queue/client.js")).QueueClient.open(controls.queue, controls);
}

/** How many episodes are in flight at once, if the team keeps them waiting. */
function lanesFor(team: readonly Seat[], { concurrency }: RunControls): number | undefined {
  if (team.some(isGuest)) return concurrency ?? USUAL_SETTINGS.concurrency;
  return team.some(isScoredAfar) ? (concurrency ?? EPISODES_TO_FILL_BATCHES) : undefined;
}

/** Plays what the folder lacks. Returns the planned episodes that are finished: all of them, unless it was stopped. */
export async function playRun(plan: RunPlan, controls: RunControls = {}): Promise<Run> {
  const { folder, manifest, team, pool, plugins } = plan;
  const { episodes, repeats, track, conditions, seed } = manifest;
  const models = await modelsFor(team, controls, folder);
  const writer = await RunWriter.open(folder, manifest, plan, () => controls.onWait?.());
  const failure = new AbortController();
  const signal = AbortSignal.any([writer.lost, failure.signal, controls.signal ?? writer.lost]);
  let isMistake = false;
  let guests: Guests | undefined;
  let queue: QueueClient | undefined;
  try {
    queue = await queueFor(plan, controls);
    const houses = missingByHouse(plan, writer.finishedRows());
    const missing = houses.reduce((sum, jobs) => sum + jobs.length, 0);
    controls.onStart?.(plannedEpisodes(manifest) - missing);
    const worthwhile = Math.min(availableParallelism(), Math.ceil(missing / EPISODES_WORTH_A_WORKER));
    const lanes = lanesFor(team, controls);
    if (team.some(isOutside) && missing > 0) {
      const stay = { folder, team, concurrency: lanes!, fail: (error: unknown) => failure.abort(error) };
      guests = await (await import("./live/guests.js")).Guests.invite(stay, controls);
    }
    // Models and other processes are the slow part, and one thread holds their limits.
    const workers =
      models || guests ? 1 : Math.max(1, Math.min(controls.workers ?? worthwhile, missing, lanes ?? Infinity));
    const terms = { folder, team, pool, track, conditions, plugins, seed, models, guests };
    await playAll({ ...terms, houses, workers, lanes: queue ? undefined : lanes, queue, signal }, (finished) => {
      writer.append(finished.map(({ row }) => row));
      controls.onFinished?.(finished);
    });
    // Ctrl-C reaches a Python agent too, and its exit is then no failure.
    if (!controls.signal?.aborted) failure.signal.throwIfAborted();
  } catch (error) {
    isMistake = error instanceof InputError;
    throw error;
  } finally {
    await guests?.close();
    await Promise.all([writer.close(), models?.close(), queue?.close()]);
    if (isMistake) writer.discardIfEmpty();
    if (models) controls.onUsage?.(models.usage);
  }
  writer.lost.throwIfAborted();
  // Rows are read back, and not held, so that memory stays level however long the run.
  const rows = writer.finishedRows().filter(({ index, repeat }) => index < episodes && repeat < repeats);
  return { folder, manifest, episodes: rows };
}
