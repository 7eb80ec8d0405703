// An episode as one seat has lived it, for a person's page to draw.
import type { Vector } from "../../sim/math.js";
import type { AgentView, Message, Observation } from "../../sim/observation.js";
import type { Hearsay, Replay } from "../../sim/replay/format.js";
import type { Furniture, SceneAgent, SceneObject } from "../../sim/scenario/schema.js";
import type { Skill } from "../../sim/skills/skill.js";
import type { EpisodeEvent } from "../../sim/world/events.js";
import type { EpisodeSummary } from "./protocol.js";

export type SkillUsage = Pick<Skill, "name" | "parameters" | "optionalParameters" | "description">;
export type SeatStanding = EpisodeSummary["seats"][number] & Pick<SceneAgent, "body"> & { readonly isAwaited: boolean };
export type Glimpse = Pick<AgentView, "name" | "position" | "heading">;

/** One of the seat's own decisions, or the one that it is due to make. */
export interface Moment {
  readonly tick: number;
  /** Left out if it is still due. */
  readonly command?: string;
  readonly partners: readonly Glimpse[];
  readonly heard: readonly Hearsay[];
}

export interface Recollection {
  /** Changes whenever the rest does. */
  readonly stamp: string;
  readonly seats: readonly SeatStanding[];
  readonly skills: readonly SkillUsage[];
  /** As of now. Partners and messages are below, with their ticks. */
  readonly observation: Omit<Observation, "partners" | "messages" | "options" | "wake">;
  /** Its own track, as in a replay. */
  readonly walk: readonly number[];
  readonly beliefs: Replay["beliefs"][number];
  readonly moments: readonly Moment[];
  /** The results of its own commands, and what it picked up. */
  readonly deeds: readonly Extract<EpisodeEvent, { type: "result" | "pick_up" }>[];
  /** What it has heard, and what it has said, as it meant it. */
  readonly dialogue: readonly Message[];
  /** What a glance tells of the things that it knows, and an observation leaves out. */
  readonly looks: {
    readonly furniture: readonly Pick<Furniture, "name" | "yaw" | "solid">[];
    readonly objects: readonly { name: string; size: Vector; shape: SceneObject["shape"] }[];
  };
}
