// Everything that changes during an episode, as plain data, so that a snapshot is a clone. Things are referred to by index.
import type { Digest } from "../digest.js";
import type { EndReason, Outcome } from "../events.js";
import type { GoalState } from "../goal/history.js";
import type { States } from "../goal/scene.js";
import type { LoadPose, Point, Quaternion, Vector } from "../math.js";
import type { DoorView, Message, Sighting, WakeReason } from "../observation.js";
import type { RandomState } from "../random.js";

/** The index that stands for no agent, object or furniture. */
export const NONE = -1;

export type ThingIndex = { readonly object: number } | { readonly furniture: number };

export interface ObjectState {
  readonly index: number;
  /** The position of the object's centre, while it lies loose. */
  position: Vector;
  rotation: Quaternion;
  /** Half the sides of the axis-aligned box around it. */
  extent: Vector;
  /** The radius of a circle on the floor that covers the object. */
  radius: number;
  /** The furniture under it, or NONE over the floor. */
  support: number;
  holder: number;
  container: number;
  contents: number[];
  /** The furniture that the object is shelved in. It then has no physics, and `position` is its place inside. */
  within: number;
  /** The object's states. A change replaces the whole record, so that a sighting can be compared with it by identity. */
  states: States;
  delivered: boolean;
  usedUp: boolean;
  /** Counts the object's changes, so that a look can skip what the agent already knows. */
  revision: number;
}

export interface Walk {
  goal: Point;
  corners: Point[];
  /** The length of the route after its next corner. */
  beyond: number;
  /** The walk is over this far short of the goal, so things beyond that are not in the way. */
  stopShort: number;
  /** True if stopping beside an obstacle on the goal is not near enough, so that the agent must push it aside. */
  insists: boolean;
  /** The shortest remaining distance so far on this route. `stalledTicks` counts the ticks since it last shrank. */
  leastLeft: number;
  stalledTicks: number;
  /** Stalled ticks over the whole walk. */
  lostTicks: number;
  /** The side on which the agent is passing an obstacle: 1, −1, or 0 when the way is clear. */
  side: number;
  pushUntil: number;
  /** How many more ticks the way is known to be straight and clear. Each of them moves the agent by (stepX, stepZ). */
  cruiseTicks: number;
  stepX: number;
  stepZ: number;
  /** The closed door at which the walk has stopped, or NONE. */
  closedDoor: number;
  /** With the map unknown: what the walk is to end in view of. The goal is chosen again as the agent sees more. */
  aim: { readonly target: Vector; readonly reach: number } | undefined;
  /** True once the agent's map shows that there is no way to the goal. */
  hasNoRoute: boolean;
}

export interface GivingWay {
  to: number;
  /** The remaining waypoints to the place where the agent will stand aside. */
  trail: Point[];
  waitedTicks: number;
  /** True if the agent is backing out of a dead end so that the other can leave. It goes in once the other is clear. */
  isLettingOut: boolean;
}

export interface Activity {
  command: string;
  since: number;
  /** Null for a refused command, whose `progress` is then its Outcome. */
  skill: string | null;
  progress: unknown;
}

/** What an agent that started without the floor plan has seen of it. A `Uint8Array` has a flag for each index. */
export interface MapKnowledge {
  patches: Uint8Array;
  rooms: Uint8Array;
  controls: Uint8Array;
  /** The doorways, in the order in which they were found. */
  doorways: number[];
  /** Counts the changes to the four fields above. */
  version: number;
  /** Where the agent stood at the last of those changes. */
  origin: Point;
  /** The loads that the agent's routes go round, as it last saw them. */
  loads: readonly ObstacleState[];
  /** The patches beyond which the agent has tried to see and could not. */
  deadEnds: Uint8Array;
  /** The spots seen in the present search of their room, and the rooms whose present search is complete. */
  spots: Uint8Array;
  searched: Uint8Array;
  /** For each room, the agent's estimate of the share that it has seen. */
  shares: number[];
  /** The sum of `version` and `furnitureVersion` when the shares were last worked out. */
  reviewedVersion: number;
}

export interface AgentKnowledge {
  /** Undefined for an agent that has the floor plan. */
  map: MapKnowledge | undefined;
  sightings: (Sighting | null)[];
  /** The revision of each object when it was last seen. */
  revisions: number[];
  furniture: boolean[];
  /** The states of each piece of furniture, as last seen. */
  furnitureStates: (States | null)[];
  /** For each room, the spots still to see in this search of it, and how many searches are complete. */
  unseenSpots: number[][];
  searches: number[];
  partnersInSight: number[];
  doors: DoorView[];
  /** Counts changes to what the agent knows of objects and furniture. `furnitureVersion` counts those to furniture alone. */
  version: number;
  furnitureVersion: number;
  lastLook: { tick: number; x: number; z: number; heading: number };
}

export interface AgentState {
  readonly index: number;
  x: number;
  z: number;
  /** Where the agent stood on the previous tick. */
  lastX: number;
  lastZ: number;
  /** The heading in degrees, not wrapped, so that a steady turn is a straight line in the replay. */
  heading: number;
  hands: number[];
  /** The control that the agent keeps pressed, or NONE. */
  pressing: number;
  /** The load that the agent has hold of, lifted or not, and at which of its grips. Otherwise NONE. */
  bearing: number;
  grip: number;
  activity: Activity | null;
  walk: Walk | null;
  givingWay: GivingWay | null;
  done: boolean;
  decisions: number;
  /** The reasons why the agent has to decide now. Empty if it does not. */
  wake: WakeReason[];
  result: ({ command: string } & Outcome) | null;
  inbox: Message[];
  /** How much the agent has said so far. */
  sent: { messages: number; characters: number };
  knowledge: AgentKnowledge;
  random: RandomState;
}

export interface DoorState {
  isOpen: boolean;
  isLocked: boolean;
  /** The agent that has told a door to close, while it waits for its doorway to be clear. Otherwise NONE. */
  closer: number;
}

/** A box that agents cannot enter, such as a load. `position` is the centre of its underside. */
export interface ObstacleState {
  readonly key: string;
  readonly position: Vector;
  readonly size: Vector;
  readonly yaw: number;
}

/** A load that is off the floor. Its object's `holder` is one of its bearers. */
export interface LiftedLoad {
  readonly object: number;
  pose: LoadPose;
  /** The metres from the floor to its underside. */
  height: number;
  /** The room or furniture that `route` leads to. Empty if a route is still to be planned. */
  place: string;
  route: LoadPose[];
  /** The ticks since all its bearers were last in Carry with one place. */
  haltedTicks: number;
  /** The ticks for which something has been in its way since it set out. */
  blockedTicks: number;
}

export interface WorldState {
  tick: number;
  end: EndReason | null;
  agents: AgentState[];
  objects: ObjectState[];
  /** The order in which agents act on a tick, which settles their conflicts. */
  order: number[];
  furnitureStates: States[];
  doors: DoorState[];
  /** Change these only through `world.obstacles`. */
  obstacles: readonly ObstacleState[];
  lifted: LiftedLoad[];
  goal: GoalState;
  /** True if something has changed since the goal was last evaluated. */
  mustJudge: boolean;
  satisfied: number[];
  messages: number;
  digest: Digest;
  /** `swap` is the seed of swapped talk, and never advances. */
  random: { order: RandomState; talk: RandomState; swap?: RandomState };
}

export function isLoose(object: ObjectState): boolean {
  return object.holder === NONE && object.container === NONE && object.within === NONE;
}
