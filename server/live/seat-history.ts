// An episode as one seat has experienced it, for a human player's page to draw.

import type { EpisodeEvent } from "../../sim/events.js";
import type { Vector } from "../../sim/math.js";
import type { AgentView, Message, Observation } from "../../sim/observation.js";
import type { Hearsay, Replay } from "../../sim/replay/format.js";
import type { Furniture, SceneAgent, SceneObject } from "../../sim/scenario/schema.js";
import type { SkillDeclaration } from "../../sim/skills/declaration.js";

/** Why a seat's player is not there: it gave the seat up, or lost its connection and may yet come back. */
export type Absence = "left" | "disconnected";

export interface SeatSummary extends Pick<SceneAgent, "body"> {
  readonly agent: string;
  readonly policy: string;
  readonly player?: string;
  readonly isFree: boolean;
  readonly absence?: Absence;
}

export interface SeatStatus extends SeatSummary {
  readonly isAwaited: boolean;
  /** True once the agent has said Done, or has finished the last command that it is allowed. */
  readonly hasStopped?: boolean;
}

export type PartnerPose = Pick<AgentView, "name" | "position" | "heading">;

/** One of the seat's own decisions, or the one that it is due to make. */
export interface DecisionPoint {
  readonly tick: number;
  /** The command given. Left out if the decision is still due. */
  readonly command?: string;
  readonly partners: readonly PartnerPose[];
  readonly heard: readonly Hearsay[];
}

/** What a built-in partner took from the message that the agent said at `tick`. Nothing, if `heard` is empty. */
export interface MessageReading {
  readonly tick: number;
  readonly listener: string;
  readonly heard: readonly Hearsay[];
}

export type Deed = Extract<EpisodeEvent, { type: "result" | "pick_up" | "give" | "press" | "grip" }>;

export interface NamedTrack {
  readonly name: string;
  readonly track: readonly number[];
}

export interface SeatHistory {
  /** A version stamp, which changes whenever any other field does. */
  readonly stamp: string;
  readonly seats: readonly SeatStatus[];
  readonly skills: readonly SkillDeclaration[];
  /** The current observation. Partners and messages are in `moments` and `dialogue`, with their ticks. */
  readonly observation: Omit<Observation, "partners" | "messages" | "options" | "wake">;
  /** The agent's own poses, encoded as in a replay. */
  readonly walk: readonly number[];
  readonly beliefs: Replay["beliefs"][number];
  readonly moments: readonly DecisionPoint[];
  /** The results of the agent's own commands, and what it picked up, was given, pressed and bore. */
  readonly deeds: readonly Deed[];
  /** Pose tracks by name, encoded as in a replay: of each load as seen or borne, and of partners while they bore one with the agent. */
  readonly carrying?: {
    readonly loads: readonly NamedTrack[];
    readonly partners: readonly NamedTrack[];
  };
  /** The messages that the agent has heard, and those that it has said, before any scrambling. */
  readonly dialogue: readonly Message[];
  readonly readings?: readonly MessageReading[];
  /** Once the episode has ended: for each proposition of the goal, how many of the objects that it asks for count. */
  readonly satisfied?: readonly number[];
  /** The shapes and orientations of the things that the agent knows. Drawing needs them, and observations lack them. */
  readonly looks: {
    readonly furniture: readonly Pick<Furniture, "name" | "yaw" | "solid">[];
    readonly objects: readonly { name: string; size: Vector; shape: SceneObject["shape"] }[];
  };
}

export interface EpisodeSummary {
  readonly episode: string;
  readonly instruction: string;
  readonly tick: number;
  readonly seats: readonly SeatSummary[];
}
