import type { Cooperation } from "./cooperation.js";
import type { Outcome } from "./events.js";
import type { GoalBrief } from "./goal/brief.js";
import type { States } from "./goal/scene.js";
import type { Point, Rect, Vector } from "./math.js";
import type { Colour, Doorway, Room, Scenario } from "./scenario/schema.js";

/** `guided` adds options and the goal as data to an observation; `open` withholds both. */
export const TRACKS = ["guided", "open"] as const;
export type Track = (typeof TRACKS)[number];

/** With the map unknown, the type of the stand-in for whatever is beyond a doorway that the agent has not seen through. */
export const UNSEEN_ROOM = "unseen_room";

export type WakeReason = "start" | "result" | "sighting" | "message";

/** An object as an agent last saw it. It may have changed since. */
export interface Sighting {
  readonly name: string;
  readonly class: string;
  readonly colour?: Colour;
  /** In kilograms. Given only if the object is too heavy for some agent to lift alone. */
  readonly mass?: number;
  /** How many objects this one can hold. More than 0 for a container. */
  readonly capacity: number;
  /** Set for a container that Place can fill where it stands: the word to use, as in `Place[x, on, tray_1]`. */
  readonly receptacle?: "on" | "within";
  /** The tick at which the agent first saw the object in this place and state. */
  readonly tick: number;
  readonly position: Vector;
  readonly room: string;
  /** The furniture under the object. Null on the floor or in a hand. */
  readonly on: string | null;
  /** Who carries the object, in a hand or in a container. */
  readonly heldBy: string | null;
  /** The container that the object is in. */
  readonly inside: string | null;
  /** True if the object is in a receptacle, from which Pick can take it out again. */
  readonly removable?: boolean;
  /** The furniture that the object is inside. */
  readonly within?: string;
  /** The object's states, such as `is_clean`. Left out if it has none. */
  readonly states?: States;
  /** True if the object can be cleaned only at a faucet. */
  readonly needsWashing?: boolean;
  readonly delivered: boolean;
  readonly usedUp: boolean;
  /** True if the agent has looked again, and the object was no longer there. */
  readonly missing: boolean;
}

export interface KnownFurniture {
  readonly name: string;
  readonly class: string;
  readonly room: string;
  readonly position: Vector;
  readonly size: Vector;
  readonly isDropOff: boolean;
  /** Whether objects can be put on the piece. */
  readonly isSurface: boolean;
  readonly opens: boolean;
  readonly faucet: boolean;
  /** The piece's states as last seen. Left out if it has none, or has not been seen. */
  readonly states?: States;
}

export interface RoomView {
  readonly name: string;
  readonly type: string;
  /** The share of the room that the agent has seen, from 0 to 1. */
  readonly seen: number;
  /** How many times the agent has seen the whole room. Searches after the first are made from close by. */
  readonly searches: number;
}

export interface AgentView {
  readonly name: string;
  readonly position: Point;
  readonly heading: number;
  readonly room: string;
  /** What each hand holds. */
  readonly hands: readonly (string | null)[];
  /** The heavy object that the agent has hold of, lifted or not. It is not listed in `hands`. */
  readonly bearing?: string;
  /** The control that the agent keeps pressed. */
  readonly pressing?: string;
}

/** A door as an agent last saw it. */
export interface DoorView {
  readonly name: string;
  readonly isOpen: boolean;
  /** True while the door needs its key. */
  readonly isLocked: boolean;
  /** The tick at which the agent first saw the door in this state. 0 if it has not seen it change. */
  readonly tick: number;
}

export interface Message {
  readonly tick: number;
  readonly from: string;
  readonly text: string;
}

/**
 * What an agent is told before it starts. It is the same object in all its observations, except that with
 * the map unknown a new one follows whenever the agent has seen more of the house.
 */
export interface Briefing {
  readonly instruction: string;
  /** Everyone's names, the agent's own included. */
  readonly team: readonly string[];
  readonly skills: readonly string[];
  /** Each agent's skills, in the order of `team`. */
  readonly teamSkills: readonly (readonly string[])[];
  readonly rooms: readonly Room[];
  readonly doorways: readonly Doorway[];
  /** With the map unknown: the faces of the walls that the agent has seen. Any other edge of its floor is a frontier. */
  readonly walls?: readonly Rect[];
  readonly limits: Scenario["limits"];
  readonly costs: Scenario["costs"];
  readonly senses: Scenario["senses"];
  /** Set under the study condition that shuffles the characters of every message. */
  readonly isTalkScrambled?: true;
  /** Set in a task with secrets, territories, strengths, doors, controls or narrow talk. */
  readonly cooperation?: Cooperation;
  /** The goal as data, less the secrets that this agent does not know. On the guided track only. */
  readonly goal?: GoalBrief;
}

/** All that one agent knows when it has to decide. It is plain data, safe to keep, and changing it changes nothing in the episode. */
export interface Observation {
  readonly tick: number;
  readonly briefing: Briefing;
  readonly wake: readonly WakeReason[];
  readonly self: AgentView;
  /** The command in progress, which `Continue[]` carries on with. */
  readonly doing: string | null;
  /** The command that has ended since the agent last decided. */
  readonly result: ({ readonly command: string } & Outcome) | null;
  /** The messages heard since the agent last decided. */
  readonly messages: readonly Message[];
  /** The partners that are in sight now. */
  readonly partners: readonly AgentView[];
  /** The objects that the agent has seen, in order of name. */
  readonly objects: readonly Sighting[];
  readonly furniture: readonly KnownFurniture[];
  readonly rooms: readonly RoomView[];
  /** In a task with doors: each of them, in the briefing's order. */
  readonly doors?: readonly DoorView[];
  /** In a task with a budget of talk: what the agent may still send. */
  readonly talkLeft?: { readonly messages?: number; readonly characters?: number };
  /** On the guided track only: the commands that are plausible given what the agent has seen. Some may be unhelpful. */
  readonly options?: readonly string[];
}

/** Whether the agent started without the floor plan, so that there may be rooms, doors and furniture that it has not found. */
export const isMapUnknown = ({ walls }: Briefing): boolean => walls !== undefined;

/** The names of the rooms that the agent knows, without the stand-ins for unseen ones. */
export const seenRoomsIn = ({ rooms }: Pick<Observation | Briefing, "rooms">): string[] =>
  rooms.flatMap(({ name, type }) => (type === UNSEEN_ROOM ? [] : name));

/** Whether the object is light enough for the observing agent to lift alone. */
export function canLiftAlone({ briefing, self }: Pick<Observation, "briefing" | "self">, { mass }: Sighting): boolean {
  if (mass === undefined) return true;
  return mass <= (briefing.cooperation?.agents.find(({ name }) => name === self.name)?.strength ?? Infinity);
}

/** Whether, for all the agent knows, the object lies where it was seen and may be taken. */
export function isTakeable(sighting: Sighting): boolean {
  if (sighting.inside && !sighting.removable) return false;
  return !(sighting.heldBy || sighting.missing || sighting.delivered || sighting.usedUp);
}
