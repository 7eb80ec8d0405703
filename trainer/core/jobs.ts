// What a worker is asked to do, as plain data.
import type { Harness } from "../../agents/harness/schema.js";
import type { Network } from "../../server/network/network.js";
import type { PluginFile } from "../../server/plugins.js";
import type { Task, Tasks } from "../../server/tasks.js";
import type { Seat } from "../../server/team/seat.js";
import type { Conditions } from "../../sim/scenario/conditions.js";
import type { Probe, ProbedEpisode } from "../probe/format.js";
import type { Recipe } from "./recipe.js";

/** An error to put in place of a seat's choice. Any but a wait is meant to be fatal, and after it each seat throws away so many `draws` a decision. */
export interface Planted {
  readonly seat: number;
  readonly step: number;
  readonly kind: "wait" | "disorder" | "stop";
  readonly draws?: number;
}

export interface EpisodeJob {
  readonly task: Task;
  /** With the scenario's id and the repeat, it gives the episode's seed, as in a run. */
  readonly seed: number;
  readonly repeat: number;
  readonly group: string;
  /** It is cut down to the scenario's places. */
  readonly teamSize: number;
  /** Who holds every seat but one, and a number from 0 to 1 that chooses that one. Left out, the learner holds all. */
  readonly partner?: { readonly seat: Seat; readonly lot: number };
  /** Who plays in the learner's place, to be imitated. */
  readonly teacher?: Seat;
  /** Given for training, where the episode is cut off after so many steps. A validation keeps only the result. */
  readonly mostSteps?: number;
  /** A folder to write the replay in. */
  readonly saveIn?: string;
  /** In place of the iteration's. */
  readonly harness?: Harness;
  /** What to bring back, beside all that the recipe needs. */
  readonly keeps?: { readonly replay?: boolean; readonly trace?: boolean };
  readonly planted?: readonly Planted[];
}

export interface SavedJob {
  readonly file: string;
  readonly onlySuccessful: boolean;
}

/** So many deliberations on one probe. */
export interface ProbeJob {
  readonly episode: ProbedEpisode;
  readonly probe: Probe;
  readonly seed: number;
  readonly group: string;
  readonly count: number;
}

export type Job = EpisodeJob | SavedJob | ProbeJob;

/** What the jobs of an iteration share. */
export interface Terms {
  readonly harness: Harness;
  readonly conditions: Conditions | undefined;
  readonly plugins: readonly PluginFile[];
  readonly recipe: Recipe;
}

export interface NetworkTerms extends Terms {
  readonly network: Network;
  readonly policyServer: string | undefined;
}

export interface TrainingBatch extends NetworkTerms {
  readonly jobs: readonly Job[];
}

/** The first tasks of each source in turn. Files come round again. */
export function tasksFrom(sources: readonly Tasks[], count: number): Task[] {
  return Array.from({ length: count }, (_, index) => {
    const source = sources[index % sources.length]!;
    return source.task(Math.floor(index / sources.length) % source.count);
  });
}

export function selfPlayJob({ recipe }: Pick<Terms, "recipe">, task: Task, seed: number): EpisodeJob {
  return { task, seed, repeat: 0, group: "", teamSize: recipe.teamSizes[0]! };
}
