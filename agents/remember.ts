// Updates an agent's memory from what it observes, hears and says.
import { FloorPlan } from "../sim/house/floor-plan.js";
import { isMapUnknown, type Message, type Observation } from "../sim/observation.js";
import type { Hearsay } from "../sim/replay/format.js";
import { dropErrands, noteExchange, noteRequest, oweReply, reviewErrands, yieldErrands } from "./asking.js";
import type { Errand } from "./conversation.js";
import { TeamworkListener } from "./cooperation/hearing.js";
import { withToldGoals } from "./cooperation/told-goals.js";
import { goalKindsOf } from "./goals/kinds.js";
import type { Harness } from "./harness/schema.js";
import {
  listenerOf,
  nameReportedRooms,
  nameUnnamed,
  noteDenial,
  noteFind,
  noteLeftAt,
  noteUnnamed,
  reviewAbsences,
} from "./hearsay.js";
import { type Memory, noteAction } from "./memory.js";
import type { Listener } from "./talk/listener.js";
import { asHearsay } from "./talk/readings.js";
import { classInName, type Statement, subjectsOf } from "./talk/statements.js";
import { readTemplates } from "./talk/templates.js";
import { colouredObjectsIn, readEnglish, understand } from "./talk/understand.js";

/** How many of the latest statements "it" and "the apple" may point back to. */
const MAX_TOPICS = 4;
/** How many of the agent's latest questions a short message may answer. */
const MAX_QUESTIONS = 4;

function absorb(memory: Memory, observation: Observation, statement: Statement, message: Message): void {
  const { from, tick } = message;
  const isOwn = from === observation.self.name;
  switch (statement.kind) {
    case "found": {
      const { subject: name, room } = statement;
      memory.told.add(name);
      // If the agent has moved the object and not yet said so, the partner's report is out of date.
      if (isOwn || memory.untold.some((action) => action.placement && action.subjects.includes(name))) break;
      if (room !== undefined) noteFind(memory, observation, { ...statement, room }, message);
      break;
    }
    case "absent":
      if (!isOwn) noteDenial(memory, observation, statement, tick);
      break;
    case "searched":
      if (statement.share > (memory.searched.get(statement.subject)?.share ?? 0)) {
        memory.searched.set(statement.subject, { by: from, share: statement.share });
      }
      break;
    case "claim": {
      const last = memory.claims.get(from);
      const subjects =
        last?.tick === tick ? [...new Set([...last.subjects, ...statement.subjects])] : statement.subjects;
      memory.claims.set(from, { by: from, tick, subjects, position: statement.position });
      if (!isOwn) yieldErrands(memory, subjects, message, observation);
      break;
    }
    case "request":
      for (const subject of statement.subjects) {
        if (isOwn) memory.asked.add(`${statement.skill} ${subject}`);
        else memory.requests.set(subject, tick);
      }
      if (isOwn) memory.conversation.lastRequest = statement.subjects;
      break;
    case "done":
      if (!isOwn) {
        const isDone = ({ subject, skill, tick: asked }: Errand): boolean =>
          asked < tick && skill === statement.skill && statement.subjects.includes(subject);
        dropErrands(memory.conversation, isDone);
      }
      if (statement.room !== undefined && !statement.placement) {
        const { room } = statement;
        for (const subject of statement.subjects) {
          memory.taken.delete(subject);
          absorb(memory, observation, { kind: "found", subject, class: classInName(subject), room }, message);
        }
        break;
      }
      if (statement.placement || statement.skill) {
        if (isOwn) memory.untold = memory.untold.filter((action) => !statement.subjects.includes(action.subjects[0]!));
        else noteAction(memory, statement, tick);
        if (!isOwn && statement.position) noteLeftAt(memory, observation, statement, message);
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
      break;
    default:
      if (!isOwn) noteExchange(memory, statement, message, observation.self.name);
      else if (statement.kind === "decline")
        dropErrands(memory.conversation, ({ subject }) => statement.subjects.includes(subject));
      else if (statement.kind === "question")
        memory.conversation.questions = [
          ...memory.conversation.questions.slice(1 - MAX_QUESTIONS),
          { ...statement, tick },
        ];
      else if (statement.kind === "confused") memory.conversation.misunderstandings++;
      else if (statement.kind === "stop") memory.conversation.hasBeenAsked = false;
  }
}

/** Whether a reported place is possible on the floor plan. Partners can be wrong. */
function fitsTheHouse(statement: Statement, plan: FloorPlan): boolean {
  if (statement.kind !== "found" || plan.isPartial) return true;
  const { position } = statement;
  if (statement.room === undefined) return true;
  const room = plan.indexOf(statement.room);
  if (room === undefined) return false;
  return !position || plan.contains(room, ...position) || plan.distanceToRoom(...position, room) < 1;
}

function keep(memory: Memory, message: Message, { memory: settings }: Harness): void {
  memory.transcript.push(message);
  if (memory.transcript.length > settings.messages) memory.transcript.shift();
}

function noteTopics({ conversation }: Memory, statements: readonly Statement[]): void {
  for (const statement of statements.slice(-MAX_TOPICS)) {
    const subjects = subjectsOf(statement);
    if (subjects.length > 0 && conversation.topics.push(subjects) > MAX_TOPICS) conversation.topics.shift();
  }
}

/** Reads a message that is not in the built-in agents' words, and completes what refers to earlier messages. */
function readInContext(memory: Memory, text: string, listener: Listener): Statement[] {
  const { conversation } = memory;
  const { ambiguousMessage } = conversation;
  let statements = readEnglish(text, listener);
  const [first] = statements;
  conversation.ambiguousMessage = undefined;
  if (first?.kind === "name") {
    // The name answers "Which do you mean?", so the message that was asked about now points to it.
    noteTopics(memory, statements);
    statements = understand(ambiguousMessage ?? "", listener).filter((each) =>
      first.subjects.some(
        (name) => subjectsOf(each).includes(name) || ("placement" in each && each.placement?.site === name),
      ),
    );
  }
  for (const statement of statements)
    if (statement.kind !== "unclear") noteUnnamed(memory, subjectsOf(statement), listener);
  return statements;
}

/** "OK" and "I can't" are about the agent's last request. */
function withAnsweredRequest({ conversation }: Memory, statements: readonly Statement[]): readonly Statement[] {
  const [first] = statements;
  if ((first?.kind !== "agree" && first?.kind !== "decline") || first.subjects.length > 0) return statements;
  const subjects = conversation.lastRequest;
  conversation.lastRequest = [];
  return statements.with(0, { ...first, subjects });
}

/**
 * Whether a request is one that built-in agents make of each other: for a skill that the speaker lacks. The planners
 * give it weight and do not answer it, so that built-in teams play the released families as they always have.
 */
function isRoutine({ skill }: { skill?: string }, from: string, { briefing }: Observation): boolean {
  return skill !== undefined && !briefing.teamSkills[briefing.team.indexOf(from)]?.includes(skill);
}

/** Takes in one message, and returns what was taken from it. */
function hear(memory: Memory, briefed: Observation, message: Message, harness: Harness): Hearsay[] {
  const { conversation } = memory;
  const { briefing } = briefed;
  let observation = withToldGoals(briefed, memory);
  const listener = listenerOf(memory, observation, message.from);
  const exact = readTemplates(message.text, listener);
  const statements = withAnsweredRequest(memory, exact ?? readInContext(memory, message.text, listener));
  for (const statement of statements) conversation.heard.push(statement);
  if (!harness.memory.hearsay) return [];
  if (statements.length === 0) oweReply(conversation, { kind: "unread" }, message.tick);
  const heard: Hearsay[] = [];
  const teamwork = briefing.cooperation && new TeamworkListener(memory, briefed, message, exact !== undefined);
  for (const statement of statements) {
    if (!fitsTheHouse(statement, FloorPlan.of(briefing))) continue;
    heard.push(...asHearsay(statement, message.from));
    if (teamwork?.take(statement)) {
      observation = withToldGoals(briefed, memory);
      continue;
    }
    absorb(memory, observation, statement, message);
    if (statement.kind === "request" && !(exact && isRoutine(statement, message.from, observation)))
      noteRequest(memory, statement, message);
    // Progress is updated after each statement, since one message may report a step that was met and then undone.
    if (statement.kind === "done") {
      if (conversation.unnamed.size > 0) nameUnnamed(memory, observation);
      for (const kind of goalKindsOf(briefing)) kind.update?.(memory, observation);
    }
  }
  if (teamwork) teamwork.finish(statements, exact ? [] : colouredObjectsIn(message.text, listener));
  noteTopics(memory, statements);
  return heard;
}

/** Updates the memory from an observation. Returns the statements that were heard, for the replay. */
export function remember(memory: Memory, observation: Observation, harness: Harness): Hearsay[] {
  const { tick, result, partners, messages, briefing } = observation;
  const kinds = goalKindsOf(briefing);
  const { conversation } = memory;
  // Only an agent with full sight has seen the whole of several rooms at the start.
  conversation.seesAll ??=
    tick === 0 && observation.rooms.length > 1 && observation.rooms.every(({ seen }) => seen === 1);
  if (conversation.unnamed.size > 0) nameUnnamed(memory, observation);
  if (tick === 0) for (const name of briefing.cooperation?.commonPlaces ?? []) memory.told.add(name);
  if (tick === 0 && isMapUnknown(briefing)) memory.teamwork.firstRoom = observation.self.room;
  if (conversation.errands.length + conversation.unanswered.length > 0) reviewErrands(memory, observation);
  for (const { room } of partners) memory.partnerSeenIn.set(room, tick);
  if (result && result.status !== "interrupted") {
    // A blocked step says nothing about the next one, once the agent has turned or gone elsewhere.
    if (memory.failures.size > 0) memory.failures.delete("MoveForward[]");
    if (result.status !== "done") memory.failures.set(result.command, tick);
    else for (const kind of kinds) kind.noteSuccess?.(memory, observation, result.command);
    // Having been to look, the agent has either seen the thing itself or knows that the report no longer holds.
    for (const report of memory.reports.values())
      if (report.command === result.command) memory.reports.delete(report.name);
  }
  const heard: Hearsay[] = [];
  conversation.heard.length = 0;
  for (const message of messages) {
    keep(memory, message, harness);
    if (!briefing.isTalkScrambled) heard.push(...hear(memory, observation, message, harness));
  }
  if (conversation.unnamed.size > 0) nameUnnamed(memory, observation);
  if (isMapUnknown(briefing)) nameReportedRooms(memory, observation);
  if (memory.absences.size > 0) reviewAbsences(memory, observation);
  for (const kind of kinds) kind.update?.(memory, withToldGoals(observation, memory));
  return heard;
}

/** Records a message that the agent is about to send, so that it knows what it has told and claimed. */
export function rememberSaying(memory: Memory, observation: Observation, text: string, harness: Harness): void {
  const { tick, self } = observation;
  // The message gets the tick at which listeners will hear it, so that all agree on whose claim came first.
  const message = { tick: tick + 1, from: self.name, text };
  keep(memory, message, harness);
  memory.spokeAt = [tick, ...memory.spokeAt.slice(0, 7)];
  const statements = understand(text, listenerOf(memory, withToldGoals(observation, memory), self.name));
  const teamwork = observation.briefing.cooperation && new TeamworkListener(memory, observation, message, true);
  for (const statement of statements) if (!teamwork?.take(statement)) absorb(memory, observation, statement, message);
  noteTopics(memory, statements);
  if (memory.conversation.unanswered.splice(0).length > 0) memory.conversation.replies++;
}
