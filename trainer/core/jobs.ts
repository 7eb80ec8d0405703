// What a worker is asked to do, as plain data.

import type { Harness } from "../../agents/harness/schema.js";
import type { Models } from "../../server/models/models.js";
import type { Network } from "../../server/network/network.js";
import type { PluginFile } from "../../server/plugins/load.js";
import type { Task, Tasks } from "../../server/tasks/find.js";
import type { Seat } from "../../server/team/seat.js";
import type { Conditions } from "../../sim/scenario/conditions.js";
import type { Probe, ProbedEpisode } from "../probe/format.js";
import type { Recipe } from "./recipe.js";

/**
 * An error that replaces a seat's choice, to measure blame. All kinds but `wait` are meant to be fatal. Afterwards each
 * decision discards `draws` random numbers, which varies how the episode continues.
 */
export interface PlantedError {
  readonly seat: number;
  readonly step: number;
  readonly kind: "wait" | "disorder" | "stop";
  readonly draws?: number;
}

export interface EpisodeJob {
  readonly task: Task;
  /** Combined with the scenario's id and `repeat` to give the episode's seed, as in `cohabit run`. */
  readonly seed: number;
  readonly repeat: number;
  readonly group: string;
  /** How many agents play. A scenario with fewer places gets a smaller team. */
  readonly teamSize: number;
  /** A partner that takes every seat but one; `lot`, from 0 to 1, chooses the learner's seat. Without a partner the learner takes all seats. */
  readonly partner?: { readonly seat: Seat; readonly lot: number };
  /** An agent for the learner to imitate. It plays the learner's seats or, under DAgger, advises them. */
  readonly teacher?: Seat;
  /** A training episode is cut off after this many steps. Validation jobs leave it out, and return only the result. */
  readonly mostSteps?: number;
  /** A folder to write the replay in. */
  readonly saveIn?: string;
  /** A harness to use in place of the iteration's. */
  readonly harness?: Harness;
  /** What to return in addition to what the recipe's methods need. */
  readonly keeps?: { readonly replay?: boolean; readonly trace?: boolean };
  readonly planted?: readonly PlantedError[];
}

export interface SavedJob {
  readonly file: string;
  readonly onlySuccessful: boolean;
}

/** Asks a language model for `count` deliberations on one probe. */
export interface ProbeJob {
  readonly episode: ProbedEpisode;
  readonly probe: Probe;
  readonly seed: number;
  readonly group: string;
  readonly count: number;
}

export type TrainingJob = EpisodeJob | SavedJob | ProbeJob;

/** What the jobs of an iteration share. */
export interface JobSettings {
  /** For a partner or a teacher that is a language model. The episodes are then played in the command's own thread. */
  readonly models?: Models;
  readonly harness: Harness;
  readonly conditions: Conditions | undefined;
  readonly plugins: readonly PluginFile[];
  readonly recipe: Recipe;
}

export interface NetworkJobSettings extends JobSettings {
  readonly network: Network;
  readonly policyServer: string | undefined;
}

export interface TrainingBatch extends NetworkJobSettings {
  readonly jobs: readonly TrainingJob[];
}

/** The first `count` tasks, taken from each source in turn. A source that runs out of files starts again. */
export function tasksFrom(sources: readonly Tasks[], count: number): Task[] {
  return Array.from({ length: count }, (_, index) => {
    const source = sources[index % sources.length]!;
    return source.task(Math.floor(index / sources.length) % source.count);
  });
}

export function selfPlayJob({ recipe }: Pick<JobSettings, "recipe">, task: Task, seed: number): EpisodeJob {
  return { task, seed, repeat: 0, group: "", teamSize: recipe.teamSizes[0]! };
}
