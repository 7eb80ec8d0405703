import type { Place } from "../../goals/kind.js";

/** One stop on a trip: an object to pick up, or a room to search. */
export interface Stop extends Place {
  readonly kind: "target" | "container" | "room";
  readonly name: string;
  readonly command: string;
  /** The number of targets at the stop: 1 for an object, and the expected number for a room. */
  readonly yield: number;
  /** The time spent at the stop, as metres of walking. */
  readonly cost: number;
}
