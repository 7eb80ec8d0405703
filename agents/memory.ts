// What an agent remembers, as plain data. remember.ts fills it in.

import type { States } from "../sim/goal/scene.js";
import type { Point } from "../sim/math.js";
import type { Message, Observation } from "../sim/observation.js";
import { goalEffectOf } from "../sim/skills/registry.js";
import { type Conversation, emptyConversation } from "./conversation.js";
import type { Placement, Statement } from "./talk/statements.js";
import { emptyTeamwork, type Teamwork } from "./teamwork.js";

/** One of the agent's own commands, and how it ended. */
export type Attempt = NonNullable<Observation["result"]>;

export type CompletedAction = Extract<Statement, { kind: "done" }>;

/** What is remembered of one proposition of the goal. */
export interface StepHistory {
  isMet: boolean;
  /** Whether it has stopped holding since it was met. */
  hasLapsed: boolean;
  /** The objects and targets that first satisfied it, for `same` and `different`. */
  objects: string[];
  targets: string[];
  /** Whether it was begun before the propositions that it is compared with, and so chooses their objects. */
  isFirst: boolean;
}

/** A partner's report of where something is. Reports are kept apart from the agent's own sightings. */
export interface Report {
  readonly name: string;
  readonly class: string;
  readonly room: string;
  readonly position: Point | undefined;
  /** True if it gives only the room. */
  readonly isVague: boolean;
  readonly from: string;
  /** The command that goes to look. */
  readonly command: string;
}

export interface Claim {
  readonly by: string;
  readonly tick: number;
  readonly subjects: readonly string[];
  readonly position: Point | undefined;
}

/** What a seat remembers beyond its observation. It survives structuredClone. */
export interface Memory {
  /** The latest messages, the agent's own included. */
  transcript: Message[];
  reports: Map<string, Report>;
  /** Objects that a partner says are no longer in the place, in this room, where the agent saw them. */
  absences: Map<string, { room: string; tick: number }>;
  conversation: Conversation;
  teamwork: Teamwork;
  /** The names of what anyone has announced as found. */
  told: Set<string>;
  /** Objects that someone, the agent included, has said they picked up. */
  taken: Map<string, { by: string; tick: number; class: string }>;
  /** For each room, the largest share that anyone has said they searched. */
  searched: Map<string, { by: string; share: number }>;
  /** Each speaker's latest claim, the agent's own included. */
  claims: Map<string, Claim>;
  /** The tick at which a partner asked the agent to deal with each thing. */
  requests: Map<string, number>;
  /** When a partner was last seen in each room. */
  partnerSeenIn: Map<string, number>;
  /** When the agent last spoke, latest first, for its last few messages. */
  spokeAt: number[];
  /** When each command was last refused or failed. */
  failures: Map<string, number>;
  /** Where each object was last put by the agent, or said by a partner to have been put or found. */
  whereabouts: Map<string, { tick: number; placement: Placement; class?: string }>;
  /** The latest states that the agent gave each thing, or that a partner said it gave. */
  changes: Map<string, { tick: number; states: States }>;
  /** What the agent has done and not yet said. */
  untold: CompletedAction[];
  /** What the agent has asked of its partners, as "Clean cup_1". */
  asked: Set<string>;
  /** When the agent last walked up to each thing, or finished searching each room. */
  visits: Map<string, number>;
  /** How far each proposition of a household goal has come. */
  steps?: StepHistory[];
  /** Incremented on every change that affects a household goal, to invalidate the cached progress. */
  revision: number;
  /**
   * Keeps the household planner to what it did when the v1 families were released, so that its published results on them
   * can be repeated. It then never makes room on a full surface, for example.
   */
  readonly playsAsV1: boolean;
}

export function emptyMemory(playsAsV1 = true): Memory {
  return {
    transcript: [],
    reports: new Map(),
    absences: new Map(),
    conversation: emptyConversation(),
    teamwork: emptyTeamwork(),
    told: new Set(),
    taken: new Map(),
    searched: new Map(),
    claims: new Map(),
    requests: new Map(),
    partnerSeenIn: new Map(),
    spokeAt: [],
    failures: new Map(),
    whereabouts: new Map(),
    changes: new Map(),
    untold: [],
    asked: new Set(),
    visits: new Map(),
    revision: 0,
    playsAsV1,
  };
}

/** Records that the agent or a partner has put objects somewhere, or changed their state. */
export function noteAction(memory: Memory, { subjects, placement, skill }: CompletedAction, tick: number): void {
  const effect = goalEffectOf(skill);
  for (const name of subjects) {
    if (placement) {
      memory.whereabouts.set(name, { tick, placement, class: memory.whereabouts.get(name)?.class });
      memory.reports.delete(name);
      memory.taken.delete(name);
      memory.told.add(name);
    } else if (effect) {
      const { state, value } = effect;
      memory.changes.set(name, { tick, states: { ...memory.changes.get(name)?.states, [state]: value } });
    }
  }
  memory.revision++;
}
