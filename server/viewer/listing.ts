import type { Analysis } from "../analysis-file.js";

/** One line of the viewer's table of episodes. */
export interface Entry {
  /** What to ask for to get its replay: a path with forward slashes, under the folder that is being shown. */
  readonly key: string;
  readonly run: string;
  readonly id: string;
  /** With the conditions that it played under, if any. */
  readonly team: string;
  readonly tags: string;
  readonly success: boolean;
  readonly reason: string | null;
  /** A server cut it off, so it is neither a success nor a failure. */
  readonly interrupted?: true;
  readonly hash: string;
  readonly progress: number;
  readonly ticks: number;
  readonly decisions: number;
  readonly messages: number;
}

/** The analysis beside a replay, or why it cannot be shown. It has neither if there is no such file. */
export interface Analysed {
  readonly analysis?: Analysis;
  readonly problem?: string;
}

/** What the page of `cohabit serve` is told before it asks for anything. */
export interface LiveHost {
  readonly needsToken: boolean;
}

export interface Listing {
  readonly title: string;
  readonly entries: readonly Entry[];
  /** What could not be listed, and why. */
  readonly problems: readonly string[];
  /** How many trainings the folder holds, if any. They are listed apart. */
  readonly trainings?: number;
}

export interface Training {
  /** Of its folder. */
  readonly name: string;
  readonly about: string;
  /** Of its metrics, which need reading again only when one of these has changed. */
  readonly size: number;
  readonly changed: number;
}

export interface TrainingListing {
  readonly trainings: readonly Training[];
  readonly problems: readonly string[];
}
