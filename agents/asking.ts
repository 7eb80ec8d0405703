// Records what partners ask of the agent, and how its errands for them end.
import type { Message, Observation } from "../sim/observation.js";
import { parseCommand, splitArguments } from "../sim/skills/command.js";
import { kindOf } from "../sim/skills/registry.js";
import type { Conversation, Errand, Prompting } from "./conversation.js";
import type { Memory } from "./memory.js";
import type { Statement } from "./talk/statements.js";

/** "Wait for me" holds for this long, unless the partner says that it is ready. */
const MAX_WAIT_TICKS = 900;
/** An errand that has not been done in this long is forgotten, and a reply that has not been given in this long. */
const ERRAND_TICKS = 3000;
const REPLY_TICKS = 300;
const MAX_FAILURES = 2;
/** The most errands and unanswered messages that are kept. Older ones give way. */
const MAX_KEPT = 12;

export function oweReply(conversation: Conversation, prompting: Prompting, tick: number): void {
  if (conversation.unanswered.push(prompting) > MAX_KEPT) conversation.unanswered.shift();
  conversation.promptedAt = tick;
  conversation.hasBeenAsked ||= !["unread", "understood", "unplaced"].includes(prompting.kind);
}

export function dropErrands(conversation: Conversation, isDropped: (errand: Errand) => boolean): void {
  if (conversation.errands.length > 0)
    conversation.errands = conversation.errands.filter((errand) => !isDropped(errand));
}

function changeClaim(
  { claims }: Memory,
  by: string,
  tick: number,
  change: (subjects: readonly string[]) => string[],
): void {
  const claim = claims.get(by);
  const subjects = change(claim?.subjects ?? []);
  const isLonger = subjects.length > (claim?.subjects.length ?? 0);
  if (claim || isLonger)
    claims.set(by, { by, tick: isLonger ? tick : claim!.tick, subjects, position: claim?.position });
}

const withdraw = (memory: Memory, by: string, tick: number, names: readonly string[]): void =>
  changeClaim(memory, by, tick, (subjects) => subjects.filter((name) => !names.includes(name)));

/** Makes the agent treat things as a partner's, for as long as a claim lasts. */
function leaveTo(memory: Memory, partner: string, self: string, tick: number, names: readonly string[]): void {
  withdraw(memory, self, tick, names);
  changeClaim(memory, partner, tick, (claimed) => [...new Set([...claimed, ...names])]);
}

/** Drops the errands that a partner's claim takes over. If both agents accept one at once, the earlier seat keeps it. */
export function yieldErrands(
  { conversation, claims }: Memory,
  subjects: readonly string[],
  { from, tick }: Message,
  { self, briefing: { team } }: Observation,
): void {
  const own = claims.get(self.name);
  const kept = own?.tick === tick && team.indexOf(self.name) < team.indexOf(from) ? own.subjects : [];
  dropErrands(
    conversation,
    (errand) =>
      errand.tick < tick &&
      subjects.includes(errand.subject) &&
      (errand.from === from || !kept.includes(errand.subject)),
  );
}

export function noteRequest(
  memory: Memory,
  request: Extract<Statement, { kind: "request" }>,
  { from, tick }: Message,
): void {
  const { conversation } = memory;
  const { subjects, skill, placement, room, isPlaceUnknown } = request;
  withdraw(memory, from, tick, subjects);
  conversation.waitUntil = 0;
  for (const subject of subjects) {
    // "Get the mug and put it on the desk" is one errand.
    const isReplaced = (errand: Errand): boolean => errand.subject === subject && errand.skill === skill;
    dropErrands(conversation, isReplaced);
    const errand: Errand = { from, tick, subject, skill, placement, room, isPlaceUnknown, failures: [] };
    if (conversation.errands.push(errand) > MAX_KEPT) conversation.errands.shift();
    oweReply(conversation, { kind: "errand", errand }, tick);
  }
}

function noteCancel(memory: Memory, subjects: readonly string[], { from, tick }: Message, self: string): void {
  const { conversation } = memory;
  const latest = conversation.errands.findLast((errand) => errand.from === from)?.tick;
  const isCancelled = (errand: Errand): boolean =>
    subjects.length > 0 ? subjects.includes(errand.subject) : errand.from === from && errand.tick === latest;
  const cancelled = conversation.errands.filter(isCancelled).map(({ subject }) => subject);
  dropErrands(conversation, isCancelled);
  for (const subject of [...subjects, ...cancelled]) memory.requests.delete(subject);
  withdraw(memory, self, tick, cancelled);
  leaveTo(memory, from, self, tick, subjects);
}

/** Takes in a partner's statement that is neither news nor a request. */
export function noteExchange(memory: Memory, statement: Statement, message: Message, self: string): void {
  const { conversation } = memory;
  const { from, tick } = message;
  switch (statement.kind) {
    case "cancel":
      noteCancel(memory, statement.subjects, message, self);
      oweReply(conversation, statement, tick);
      break;
    case "unclear":
      conversation.ambiguousMessage = statement.candidates.length > 1 ? message.text : undefined;
      oweReply(conversation, statement, tick);
      break;
    case "question":
      if (statement.topic !== "which") oweReply(conversation, statement, tick);
      break;
    case "agree":
      changeClaim(memory, from, tick, (claimed) => [...new Set([...claimed, ...statement.subjects])]);
      // Another agent's "OK, I am waiting" must not end the wait.
      if (from === conversation.waitsFor) conversation.waitUntil = 0;
      break;
    case "decline":
      withdraw(memory, from, tick, statement.subjects);
      break;
    case "wait":
      conversation.waitUntil = tick + MAX_WAIT_TICKS;
      conversation.waitsFor = from;
      oweReply(conversation, { kind: "wait" }, tick);
      break;
    case "ready":
      conversation.waitUntil = 0;
      break;
    case "stop":
      memory.claims.delete(from);
  }
}

/** Whether a command that succeeded has finished an errand for its subject. */
function finishes(
  skill: string,
  args: readonly string[],
  errand: Errand,
  { objects, furniture, briefing }: Observation,
): boolean {
  if (errand.skill) return skill === errand.skill;
  const kind = kindOf(skill);
  const piece = furniture.find(({ name }) => name === errand.subject);
  if (piece)
    return kind === "open" || !piece.opens || piece.states?.is_open === true || !briefing.skills.includes("Open");
  if (kind === "pick") return Boolean(briefing.goal?.dropOff) && !briefing.skills.includes("Place");
  if (kind !== "place" && kind !== "drop") return kind === "search";
  const room = objects.find(({ name }) => name === errand.subject)?.room;
  return errand.placement ? errand.placement.site === args[2] : !errand.room || errand.room === room;
}

/** Ends the errands that the agent's last command has finished, that keep failing, or that are too old. */
export function reviewErrands(memory: Memory, observation: Observation): void {
  const { conversation } = memory;
  const { result, tick, self } = observation;
  if (tick - conversation.promptedAt > REPLY_TICKS) conversation.unanswered = [];
  dropErrands(conversation, (errand) => tick - errand.tick > ERRAND_TICKS);
  const parsed = result && result.status !== "interrupted" ? parseCommand(result.command) : undefined;
  if (!result || !parsed) return;
  const args = splitArguments(parsed.text);
  dropErrands(conversation, (errand) => {
    // Pour names the sink, where its errand names the object that is held.
    if (errand.subject !== args[0] && !(errand.skill === "Pour" && parsed.skill === "Pour")) return false;
    if (result.status === "done") {
      const isFinished = finishes(parsed.skill, args, errand, observation);
      // Otherwise the planner would at once carry the object off again, to where the goal wants it.
      if (isFinished && (errand.placement || errand.room))
        leaveTo(memory, errand.from, self.name, tick, [errand.subject]);
      return isFinished;
    }
    if (errand.failures.push(result.code) < MAX_FAILURES) return false;
    oweReply(conversation, { kind: "failure", errand }, tick);
    return true;
  });
}
