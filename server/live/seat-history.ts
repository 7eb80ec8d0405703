// An episode as one seat has experienced it, for a human player's page to draw.

import type { EpisodeEvent } from "../../sim/events.js";
import type { Vector } from "../../sim/math.js";
import type { AgentView, Message, Observation } from "../../sim/observation.js";
import type { Hearsay, Replay } from "../../sim/replay/format.js";
import type { Furniture, SceneAgent, SceneObject } from "../../sim/scenario/schema.js";
import type { SkillDeclaration } from "../../sim/skills/declaration.js";

export type SeatStatus = EpisodeSummary["seats"][number] & Pick<SceneAgent, "body"> & { readonly isAwaited: boolean };
export type PartnerPose = Pick<AgentView, "name" | "position" | "heading">;

/** One of the seat's own decisions, or the one that it is due to make. */
export interface DecisionPoint {
  readonly tick: number;
  /** The command given. Left out if the decision is still due. */
  readonly command?: string;
  readonly partners: readonly PartnerPose[];
  readonly heard: readonly Hearsay[];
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
  /** The results of the agent's own commands, and what it picked up. */
  readonly deeds: readonly Extract<EpisodeEvent, { type: "result" | "pick_up" }>[];
  /** The messages that the agent has heard, and those that it has said, before any scrambling. */
  readonly dialogue: readonly Message[];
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
  readonly seats: readonly { agent: string; policy: string; player?: string; isFree: boolean }[];
}
