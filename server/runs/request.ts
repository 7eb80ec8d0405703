// What a user asks of a run, before it is checked.

import type { Split } from "../../scenarios/family.js";
import type { Track } from "../../sim/observation.js";
import type { Conditions } from "../../sim/scenario/conditions.js";
import type { Shard } from "../disk/shards.js";
import type { Manifest } from "../formats/run-folder.js";
import type { Seat } from "../team/seat.js";
import type { TeamRequest } from "../team/seats.js";
import type { ReplayStorage } from "./storage.js";

export type StoredTerms = Pick<Manifest, "cohabit" | "team">;

export interface RunRequest extends Conditions, TeamRequest, ReplayStorage {
  readonly scenario?: string;
  /** A run whose failed episodes are to be played again. Its settings fill in whatever this request leaves out. */
  readonly failedFrom?: string;
  /** The file of a pool of harnesses, from which each task gets the one that is ranked first for it. */
  readonly pool?: string;
  /** The paths of plugins to load. */
  readonly plugin?: readonly string[];
  readonly split?: Split;
  readonly track?: Track;
  readonly episodes?: number;
  /** The indices of the tasks to play, in place of the first `episodes`. */
  readonly index?: readonly number[];
  readonly repeats?: number;
  readonly seed?: number;
  readonly out?: string;
  readonly resume?: boolean;
  /** For a run inside other work, such as a refinement: the team and version that this work has stored. */
  readonly stored?: StoredTerms;
  readonly shard?: Shard;
  /** For a run in a group: its seats, ready made, in place of `team`. */
  readonly seats?: readonly Seat[];
}
