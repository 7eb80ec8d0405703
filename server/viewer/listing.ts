import type { Analysis } from "../formats/analysis-file.js";

/** One line of the viewer's table of episodes. */
export interface Entry {
  /** The key by which to request the replay: its path under the folder being shown, with forward slashes. */
  readonly key: string;
  readonly run: string;
  readonly id: string;
  /** The id of the task, for a replay outside a run, whose own id is only the name of its file. */
  readonly task?: string;
  /** The team's agents, and the conditions that it played under, if any. */
  readonly team: string;
  readonly tags: string;
  readonly success: boolean;
  readonly reason: string | null;
  /** A server cut the episode off, so it is neither a success nor a failure. */
  readonly interrupted?: true;
  readonly hash: string;
  readonly progress: number;
  readonly ticks: number;
  readonly decisions: number;
  readonly messages: number;
}

/** The analysis beside a replay, or why it cannot be shown. Both are left out if there is no such file. */
export interface AnalysisResult {
  readonly analysis?: Analysis;
  readonly problem?: string;
}

/** Settings that `cohabit serve` embeds in the viewer's page. */
export interface LiveHost {
  readonly needsToken: boolean;
}

/** A checkpoint, by the name of its training and its iteration. */
export interface Checkpoint {
  readonly name: string;
  readonly iteration: number;
}

export interface Listing {
  readonly title: string;
  readonly entries: readonly Entry[];
  /** What could not be listed, and why. */
  readonly problems: readonly string[];
  /** How many trainings the folder holds, if any. They are listed apart. */
  readonly trainings?: number;
  /** Set if the replays are those of one checkpoint. */
  readonly checkpoint?: Checkpoint;
}

export interface Training {
  /** The name of the training's folder. */
  readonly name: string;
  readonly about: string;
  /** The size and modification time of the metrics file. The page fetches curves again only when one changes. */
  readonly size: number;
  readonly changed: number;
}

export interface TrainingListing {
  readonly trainings: readonly Training[];
  readonly problems: readonly string[];
}
