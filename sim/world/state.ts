// Everything that changes during an episode, as plain data: a snapshot is a clone of it. Things go by index.
import type { Digest } from "../digest.js";
import type { GoalState } from "../goal/evaluator.js";
import type { States } from "../goal/scene.js";
import type { Point, Quaternion, Vector } from "../math.js";
import type { Message, Sighting, WakeReason } from "../observation.js";
import type { RandomState } from "../random.js";
import type { EndReason, Outcome } from "./events.js";

/** In place of an index: nobody, nothing. */
export const NONE = -1;

export type ThingIndex = { readonly object: number } | { readonly furniture: number };

export interface ObjectState {
  readonly index: number;
  /** Of its centre, while it lies loose. */
  position: Vector;
  rotation: Quaternion;
  /** Half the sides of the axis-aligned box around it. */
  extent: Vector;
  /** Of a circle on the floor that covers it. */
  radius: number;
  /** The furniture under it, or NONE over the floor. */
  support: number;
  holder: number;
  container: number;
  contents: number[];
  /** The furniture that it is shelved in. It is then no body, and `position` is its place inside. */
  within: number;
  /** Replaced whole when one changes, so that what was seen can be compared with it by identity. */
  states: States;
  delivered: boolean;
  usedUp: boolean;
  /** Counts its changes, so that a look can skip what the agent already knows. */
  revision: number;
}

export interface Walk {
  goal: Point;
  corners: Point[];
  /** The length of the route after its next corner. */
  beyond: number;
  /** The walk is over this far short of the goal, so things beyond that are not in the way. */
  stopShort: number;
  /** Stopping beside whatever stands on the goal will not do, so that is pushed aside. */
  insists: boolean;
  /** The least that has been left to walk on this route, and the ticks since. */
  leastLeft: number;
  stalledTicks: number;
  /** Stalled ticks over the whole walk. */
  lostTicks: number;
  /** The side on which it is passing something: 1, −1, or 0 when the way is clear. */
  side: number;
  pushUntil: number;
  /** For so many more ticks the way is known to be straight and clear, and each step is just (stepX, stepZ). */
  cruiseTicks: number;
  stepX: number;
  stepZ: number;
}

export interface GivingWay {
  to: number;
  /** What is left of the way to the refuge. */
  trail: Point[];
  waitedTicks: number;
  /** It has backed out of a dead end so that the other can leave, and goes in once that one is clear. */
  isLettingOut: boolean;
}

export interface Activity {
  command: string;
  since: number;
  /** Null for a refused command, whose `progress` is then its Outcome. */
  skill: string | null;
  progress: unknown;
}

export interface Knowledge {
  sightings: (Sighting | null)[];
  /** The revision of each object when it was last seen. */
  revisions: number[];
  furniture: boolean[];
  /** Of each piece, as last seen. */
  furnitureStates: (States | null)[];
  /** For each room, the spots still to see in this search of it, and how many searches are complete. */
  unseenSpots: number[][];
  searches: number[];
  partnersInSight: number[];
  /** Counts the changes in what it knows of objects and furniture, and of furniture alone. */
  version: number;
  furnitureVersion: number;
  lastLook: { tick: number; x: number; z: number; heading: number };
}

export interface AgentState {
  readonly index: number;
  x: number;
  z: number;
  /** Where it stood on the previous tick. */
  lastX: number;
  lastZ: number;
  /** In degrees, not wrapped, so that a steady turn is a straight line in the replay. */
  heading: number;
  hands: number[];
  activity: Activity | null;
  walk: Walk | null;
  givingWay: GivingWay | null;
  done: boolean;
  decisions: number;
  /** Why it has to decide. Empty when it does not. */
  wake: WakeReason[];
  result: ({ command: string } & Outcome) | null;
  inbox: Message[];
  knowledge: Knowledge;
  random: RandomState;
}

export interface WorldState {
  tick: number;
  end: EndReason | null;
  agents: AgentState[];
  objects: ObjectState[];
  /** The order in which agents act on a tick, which settles their conflicts. */
  order: number[];
  furnitureStates: States[];
  goal: GoalState;
  /** Something has changed that the goal has not been judged on. */
  mustJudge: boolean;
  satisfied: number[];
  messages: number;
  digest: Digest;
  random: { order: RandomState; talk: RandomState };
}

export function isLoose(object: ObjectState): boolean {
  return object.holder === NONE && object.container === NONE && object.within === NONE;
}
