// The interface between the agent's general code and each kind of goal, such as deliveries or housework.
import type { FloorPlan } from "../../sim/house/floor-plan.js";
import type { Point } from "../../sim/math.js";
import type { Briefing, KnownFurniture, Observation } from "../../sim/observation.js";
import type { Memory } from "../memory.js";
import type { PlainStatement } from "../talk/statements.js";

export interface GoalKind {
  /** Whether some part of the goal is of this kind. On the open track the briefing has no goal. */
  appliesTo(briefing: Briefing): boolean;
  /** Records in memory a command of the agent's own that succeeded. */
  noteSuccess?(memory: Memory, observation: Observation, command: string): void;
  /** Brings the memory up to date, after each observation and after each report of finished work. */
  update?(memory: Memory, observation: Observation): void;
  /** This kind's part of the goal, as the agent sees it at one decision. */
  partOf(context: GoalContext): GoalPart | undefined;
}

export interface GoalContext {
  readonly observation: Observation;
  readonly memory: Memory;
  readonly plan: FloorPlan;
  /** The length of the agent's walk to a point. */
  distanceTo(position: Point, room: number): number;
}

export interface GoalPart {
  /** Whether this part is about an object. A goal may name single objects as well as classes. */
  wants(objectClass: string, name: string): boolean;
  /** For each proposition of this part, how many objects someone has yet to deal with. */
  stillNeeded(): number[];
  /** Where the objects of use to this part are believed to be. */
  readonly locations: readonly KnownLocation[];
  /** A place that objects must be brought to, if the agent had to find it and has. */
  readonly destination?: KnownLocation;
  /** What the agent has seen or done for this part, and nobody has yet said. */
  news(): PlainStatement[];
  /** What the agent needs a partner to do. */
  requests?(): PlainStatement[];
  /** Known furniture by name, if commands for this part can be about furniture. */
  furnitureNamed?(name: string): KnownFurniture | undefined;
  /** Where an option would carry its subject. */
  carriesTo?(option: GoalOption): { readonly position: Point; readonly room: string } | undefined;
  /** The value of a fact for an option, or undefined if the fact means nothing to this kind of goal. */
  fact(name: GoalFactName, option: GoalOption): number | boolean | undefined;
}

/** The facts whose values come from the parts of the goal, by what they may read. docs/agents.md says what each means. */
export type SubjectFactName =
  | ("promise" | "onward" | "toDropOff" | "dropOffRoom")
  | ("due" | "destination" | "unplaced" | "unchanged" | "needsFaucet");
export type OptionFactName =
  | ("ownSteps" | "sought" | "knowsDropOff" | "goalMet" | "holdsForFaucet")
  | ("fitsGoal" | "breaksOrder" | "early" | "undoesGoal" | "closed" | "besideUnplaced");
export type GoalFactName = SubjectFactName | OptionFactName;

export type FactTable<Part> = {
  readonly [Name in GoalFactName]?: (
    part: Part,
    option: Name extends SubjectFactName ? GoalSubject : GoalOption,
  ) => number | boolean;
};

export interface Place {
  readonly position: Point;
  /** An index into the floor plan's rooms. */
  readonly room: number;
}

/** Where the agent believes that something is, because it saw it or because a partner said so. */
export interface KnownLocation extends Place {
  readonly name: string;
  readonly class: string;
  readonly isContainer: boolean;
  readonly isHearsay: boolean;
  /** The command that goes there, or fetches the object. */
  readonly command: string;
}

/** What a command refers to. Many options of a decision have this in common. */
export interface GoalSubject {
  /** The room, furniture or object that the command is about, or "". */
  readonly subject: string;
  /** The command's first argument, or "". */
  readonly named: string;
  readonly location: KnownLocation | undefined;
  /** The furniture that the first argument names. */
  readonly piece: KnownFurniture | undefined;
  readonly place: Place | undefined;
}

/** A command, with what it refers to. */
export interface GoalOption extends GoalSubject {
  readonly skill: string;
  readonly args: readonly string[];
}
