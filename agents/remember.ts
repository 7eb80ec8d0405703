// Updates an agent's memory from what it observes, hears and says.
import { FloorPlan } from "../sim/house/floor-plan.js";
import type { Message, Observation } from "../sim/observation.js";
import type { Hearsay } from "../sim/replay/format.js";
import { FLOOR_PREFIX } from "../sim/skills/destination.js";
import { goalKindsOf } from "./goals/kinds.js";
import type { Harness } from "./harness/schema.js";
import { type Memory, noteAction } from "./memory.js";
import { classInName, type Statement } from "./talk/statements.js";
import { understand } from "./talk/understand.js";

function absorb(memory: Memory, statement: Statement, { from, tick }: Message, isOwn: boolean): void {
  switch (statement.kind) {
    case "found": {
      const { subject: name, class: kind, room, position, placement } = statement;
      memory.told.add(name);
      // If the agent has moved the object and not yet said so, the partner's report is out of date.
      if (isOwn || memory.untold.some((action) => action.placement && action.subjects.includes(name))) break;
      const walk = position ? `WalkTo[${position[0]}, ${position[1]}]` : `Explore[${room}]`;
      const command = placement ? `Navigate[${placement.site}]` : walk;
      const place = placement ?? { relation: "on", site: FLOOR_PREFIX + room };
      // A report that gives only a room does not say what the object lies on, so it sets no placement.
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
        if (isOwn) memory.untold = memory.untold.filter((action) => !statement.subjects.includes(action.subjects[0]!));
        else noteAction(memory, statement, tick);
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

/** Whether a reported place is possible on the floor plan. Partners can be wrong. */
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

/** Updates the memory from an observation. Returns the statements that were heard, for the replay. */
export function remember(memory: Memory, observation: Observation, harness: Harness): Hearsay[] {
  const { tick, result, partners, messages, briefing } = observation;
  const kinds = goalKindsOf(briefing);
  for (const { room } of partners) memory.partnerSeenIn.set(room, tick);
  if (result && result.status !== "interrupted") {
    if (result.status !== "done") memory.failures.set(result.command, tick);
    else for (const kind of kinds) kind.noteSuccess?.(memory, observation, result.command);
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
      // Progress is updated after each statement, since one message may report a step that was met and then undone.
      if (statement.kind === "done") for (const kind of kinds) kind.update?.(memory, observation);
      heard.push(...asHearsay(statement, message.from));
    }
  }
  for (const kind of kinds) kind.update?.(memory, observation);
  return heard;
}

/** Records a message that the agent is about to send, so that it knows what it has told and claimed. */
export function rememberSaying(memory: Memory, { tick, self }: Observation, text: string, harness: Harness): void {
  // The message gets the tick at which listeners will hear it, so that all agree on whose claim came first.
  const message = { tick: tick + 1, from: self.name, text };
  keep(memory, message, harness);
  memory.spokeAt = [tick, ...memory.spokeAt.slice(0, 7)];
  for (const statement of understand(text)) absorb(memory, statement, message, true);
}
