import type { States } from "../sim/goal/scene.js";
import { FloorPlan } from "../sim/house/floor-plan.js";
import type { Point } from "../sim/math.js";
import type { Message, Observation } from "../sim/observation.js";
import type { Hearsay } from "../sim/replay/format.js";
import { FLOOR_PREFIX } from "../sim/skills/destination.js";
import type { Harness } from "./harness/schema.js";
import { type Deed, noteDeed, noteSuccess } from "./household/deeds.js";
import { type StepHistory, standingOf } from "./household/standing.js";
import { classInName, type Placement, type Statement } from "./talk/statements.js";
import { understand } from "./talk/understand.js";

/** Where a partner said that something is. It is never mixed with what the agent has seen. */
export interface Report {
  readonly name: string;
  readonly class: string;
  readonly room: string;
  readonly position: Point | undefined;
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
  /** The names of what anyone has announced as found. */
  told: Set<string>;
  /** Objects that someone, the agent included, has said they picked up. */
  taken: Map<string, { by: string; tick: number; class: string }>;
  /** The most that anyone has said they have seen of each room. */
  searched: Map<string, { by: string; share: number }>;
  /** Each speaker's latest claim, the agent's own included. */
  claims: Map<string, Claim>;
  /** When each thing was asked of the agent. */
  requests: Map<string, number>;
  /** When a partner was last seen in each room. */
  partnerSeenIn: Map<string, number>;
  /** When the agent last spoke, latest first, for its last few messages. */
  spokeAt: number[];
  /** When each command was last refused or failed. */
  failures: Map<string, number>;
  /** Where each object was last put by the agent, or said by a partner to have been put or found. */
  whereabouts: Map<string, { tick: number; placement: Placement; class?: string }>;
  /** The states that things were last given, by the agent or on a partner's word. */
  changes: Map<string, { tick: number; states: States }>;
  /** What the agent has done and not yet said. */
  untold: Deed[];
  /** What the agent has asked of its partners, as "Clean cup_1". */
  asked: Set<string>;
  /** When the agent last walked up to each thing, or finished searching each room. */
  visits: Map<string, number>;
  /** How far each proposition of a household goal has come. */
  steps?: StepHistory[];
  /** Goes up with every change that bears on a household goal. */
  revision: number;
}

export function emptyMemory(): Memory {
  return {
    transcript: [],
    reports: new Map(),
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
  };
}

function absorb(memory: Memory, statement: Statement, { from, tick }: Message, isOwn: boolean): void {
  switch (statement.kind) {
    case "found": {
      const { subject: name, class: kind, room, position, placement } = statement;
      memory.told.add(name);
      // A partner who does not know that the agent has moved a thing speaks of where it used to be.
      if (isOwn || memory.untold.some((deed) => deed.placement && deed.subjects.includes(name))) break;
      const walk = position ? `WalkTo[${position[0]}, ${position[1]}]` : `Explore[${room}]`;
      const command = placement ? `Navigate[${placement.site}]` : walk;
      const place = placement ?? { relation: "on", site: FLOOR_PREFIX + room };
      // Without its furniture or a point, a thing in a room is not known to be on the floor.
      if (placement || position) memory.whereabouts.set(name, { tick, placement: place, class: kind });
      memory.revision++;
      memory.reports.set(name, { name, class: kind, room, position, from, command });
      break;
    }
    case "searched":
      if (statement.share > (memory.searched.get(statement.subject)?.share ?? 0)) {
        memory.searched.set(statement.subject, { by: from, share: statement.share });
      }
      break;
    case "claim":
      memory.claims.set(from, { by: from, tick, subjects: statement.subjects, position: statement.position });
      break;
    case "request":
      for (const subject of statement.subjects) {
        if (isOwn) memory.asked.add(`${statement.skill} ${subject}`);
        else memory.requests.set(subject, tick);
      }
      break;
    case "done":
      if (statement.placement || statement.skill) {
        if (isOwn) memory.untold = memory.untold.filter((deed) => !statement.subjects.includes(deed.subjects[0]!));
        else noteDeed(memory, statement, tick);
        break;
      }
      memory.revision++;
      for (const subject of statement.subjects) {
        memory.taken.set(subject, {
          by: from,
          tick,
          class: memory.reports.get(subject)?.class ?? classInName(subject),
        });
        memory.reports.delete(subject);
      }
  }
}

function asHearsay(statement: Statement, from: string): Hearsay[] {
  const { kind } = statement;
  const how = {
    ...("placement" in statement && { placement: statement.placement }),
    ...("skill" in statement && { skill: statement.skill }),
  };
  if ("subjects" in statement) return statement.subjects.map((subject) => ({ from, kind, subject, ...how }));
  if (statement.kind === "searched") return [{ from, kind, subject: statement.subject, share: statement.share }];
  const { subject, room, position } = statement;
  return [position ? { from, kind, subject, room, position, ...how } : { from, kind, subject, room, ...how }];
}

/** A partner can be wrong. A place that the floor plan rules out is not believed. */
function fitsTheHouse(statement: Statement, plan: FloorPlan): boolean {
  if (statement.kind !== "found") return true;
  const { position } = statement;
  const room = plan.indexOf(statement.room);
  if (room === undefined) return false;
  return !position || plan.contains(room, ...position) || plan.distanceToRoom(...position, room) < 1;
}

function keep(memory: Memory, message: Message, { memory: settings }: Harness): void {
  memory.transcript.push(message);
  if (memory.transcript.length > settings.messages) memory.transcript.shift();
}

/** Takes in an observation. Returns what was heard, for the replay. */
export function remember(memory: Memory, observation: Observation, harness: Harness): Hearsay[] {
  const { tick, result, partners, messages, briefing } = observation;
  for (const { room } of partners) memory.partnerSeenIn.set(room, tick);
  if (result && result.status !== "interrupted") {
    if (result.status !== "done") memory.failures.set(result.command, tick);
    else if (!briefing.goal?.dropOff) noteSuccess(memory, observation, result.command);
    // Having been to look, the agent has either seen the thing itself or knows that the report no longer holds.
    for (const report of memory.reports.values())
      if (report.command === result.command) memory.reports.delete(report.name);
  }
  const heard: Hearsay[] = [];
  for (const message of messages) {
    keep(memory, message, harness);
    if (!harness.memory.hearsay) continue;
    for (const statement of understand(message.text)) {
      if (!fitsTheHouse(statement, FloorPlan.of(briefing))) continue;
      absorb(memory, statement, message, false);
      // One message may tell of a step that was done and then, as the task asks, undone.
      if (statement.kind === "done") standingOf(observation, memory);
      heard.push(...asHearsay(statement, message.from));
    }
  }
  standingOf(observation, memory);
  return heard;
}

/** Takes in what the agent itself is about to say, so that it knows what it has told and promised. */
export function rememberSaying(memory: Memory, { tick, self }: Observation, text: string, harness: Harness): void {
  // Dated as its listeners will date it, so that both sides agree on whose claim came first.
  const message = { tick: tick + 1, from: self.name, text };
  keep(memory, message, harness);
  memory.spokeAt = [tick, ...memory.spokeAt.slice(0, 7)];
  for (const statement of understand(text)) absorb(memory, statement, message, true);
}
