// Turns clauses into statements. A clause gives one only if it is sure, since a wrong belief costs more than a missed one.
import { HANDLE, readAction } from "./actions.js";
import { readAnswer } from "./answers.js";
import type { Clause } from "./clauses.js";
import { readDescription, readPersonal } from "./descriptions.js";
import { noteOpener, readGoal } from "./goals.js";
import { readJointWork } from "./joint-work.js";
import { readLink } from "./links.js";
import type { Listener } from "./listener.js";
import { asksAboutCarrying, asksForGoal, readQuestion } from "./questions.js";
import { namesOf, Reading } from "./reading.js";
import { groupsIn } from "./references.js";
import type { Statement } from "./statements.js";
import type { Token } from "./tokens.js";

function readSureClause(reading: Reading, clause: Clause, next: Clause | undefined): void {
  const { subject, verb } = clause;
  if (verb?.act === "ensure" && next) {
    Object.assign(next, {
      subject,
      tense: clause.tense,
      verb: HANDLE,
      after: next.before.concat(next.after),
      before: [],
    });
  } else if (subject && verb) {
    readAction(reading, clause, verb, groupsIn(clause.after), next);
  } else if (subject) readPersonal(reading, clause);
  else readDescription(reading, clause, next);
}

/** Reads a sure clause as one of the statements of cooperative tasks. Returns false if it is none of them. */
function readCooperative(
  reading: Reading,
  clause: Clause,
  last: Clause | undefined,
  following: Clause | undefined,
): boolean {
  const [previous, next] = [clause.isFirst ? undefined : last, following?.isFirst ? undefined : following];
  return (
    clause.verb?.act === "ensure" ||
    readLink(reading, clause, previous, next) ||
    readGoal(reading, clause, previous, next) ||
    (clause.subject ? readJointWork(reading, clause, next) : readAnswer(reading, clause))
  );
}

function readClause(reading: Reading, clause: Clause, previous: Clause | undefined, next: Clause | undefined): void {
  const { statements, references } = reading;
  const { subject, verb, tags } = clause;
  const start = statements.length;
  const tokens = [...clause.before, ...clause.after];
  reading.unresolved = [];
  const { isCooperative } = reading.listener;
  if (isCooperative) noteOpener(reading, clause);
  if (tags.has("retract")) retract(reading, clause, next);
  else if (isCooperative && asksAboutCarrying(clause))
    statements.push({ kind: "question", topic: "carrying", subjects: [] });
  else if (clause.isAsked || (isCooperative && asksForGoal(clause))) {
    if (!clause.isForOther) readQuestion(reading, clause);
  } else if (clause.isSupposed || subject === "other" || (clause.isForOther && subject === "listener")) {
    reading.isAboutGoals ||= tags.has("hedge") || tags.has("need");
    // "If you press it, the door opens" is a condition, and yet sure.
    if (
      isCooperative &&
      previous?.link === "if" &&
      !clause.isFirst &&
      !subject &&
      !tags.has("hedge") &&
      !tags.has("or")
    )
      readLink(reading, clause, previous, undefined);
  } else if (!(isCooperative && readCooperative(reading, clause, previous, next)))
    readSureClause(reading, clause, next);

  const isRequest = subject === "listener" && clause.tense === "future" && !clause.isNegated && !clause.isAsked;
  for (const mention of (isRequest && !clause.isForOther) || clause === reading.lastGoalClause
    ? reading.unresolved
    : []) {
    const kind = mention.noun?.own ?? mention.noun?.loose[0];
    if (kind && !(isCooperative && mention.noun!.isPlural))
      reading.say({ kind: "unclear", subject: kind, candidates: namesOf(references.candidates(mention).known) });
  }
  if (statements.length > start) {
    [reading.lastStart, reading.lastClause] = [start, clause];
    return;
  }
  const groups = groupsIn(tokens.filter(({ tag }) => tag !== "unknown" && tag !== "except"));
  const direct = groups.flatMap(({ things }) => things);
  const mentioned = reading.resolve(
    direct.length > 0 ? direct : groups.flatMap(({ places }) => places.map(({ mention }) => mention)),
  );
  const isAboutUnknown =
    verb && verb.act !== "go" && verb.act !== "search" && /^(?:the|an?|some|my)$/.test(clause.after[0]?.text ?? "");
  if (mentioned.length === 0 && (direct.some(({ pronoun }) => !pronoun) || isAboutUnknown)) references.forget();
}

/** The names in a clause that has nothing else. */
function namesIn(reading: Reading, { before, after }: Clause): string[] {
  const isBare =
    before.length === 0 && after.every(({ tag }) => ["thing", "and", ",", "please", "retract"].includes(tag));
  return isBare ? namesOf(reading.resolve(after.flatMap(({ mention }) => mention ?? []))) : [];
}

function retract(reading: Reading, clause: Clause, next: Clause | undefined): void {
  const { statements } = reading;
  const isFollowed = next?.link !== undefined && !next.subject && !next.verb && next.after[0]?.mention;
  if (statements.length > 0 && isFollowed && clause.after[0]!.text !== "never mind")
    Object.assign(next, { link: "retract" });
  else if (reading.listener.isCooperative && /^i meant?$/.test(clause.after.at(-1)!.text) && statements.length === 0)
    return;
  else if (next?.link && (isFollowed || next.verb?.form === "ing")) {
    Object.assign(next, { subject: "listener", tense: "future", verb: HANDLE, isNegated: true });
    return;
  }
  if (statements.length > 0) statements.length = reading.lastStart;
  else if (clause.after[0]!.text !== "i mean") statements.push({ kind: "cancel", subjects: [] });
}

/** "I will take a, then search b" is one claim. */
function withClaimsJoined(statements: readonly Statement[]): Statement[] {
  const joined: Statement[] = [];
  let subjects: string[] = [];
  for (const statement of statements) {
    const last = joined.at(-1);
    if (statement.kind !== "claim") joined.push(statement);
    else if (last?.kind === "claim" && last.skill === statement.skill) subjects.push(...statement.subjects);
    else {
      subjects = [...statement.subjects];
      joined.push({ ...statement, subjects });
    }
  }
  return joined;
}

/** Interjections, in order of precedence. They count only in a message that says nothing else. */
const SIGNALS = ["wait", "ready", "decline", "agree", "courtesy"] as const;

export function statementsOf(clauses: readonly Clause[], listener: Listener): Statement[] {
  const reading = new Reading(listener);
  const says = (tag: Token["tag"]): boolean => clauses.some(({ tags }) => tags.has(tag));
  // What follows "I did not understand" is an example, and must not be acted on.
  if (says("confused") && clauses[0]!.tags.has("confused")) return [{ kind: "confused" }];
  for (const [at, clause] of clauses.entries()) readClause(reading, clause, clauses[at - 1], clauses[at + 1]);
  if (reading.statements.length > 0) return withClaimsJoined(reading.statements);
  const names = clauses.length === 1 ? namesIn(reading, clauses[0]!) : [];
  if (names.length > 0) return [{ kind: "name", subjects: names }];
  const isSincere = ({ isNegated, isAsked, isForOther, subject }: Clause, tag: Token["tag"]): boolean =>
    tag === "wait" ? !isNegated && !isForOther && subject !== "speaker" : !isNegated && !isAsked && !isForOther;
  const signal = SIGNALS.find((tag) =>
    clauses.some((clause) => clause.tags.has(tag) && (tag === "courtesy" || isSincere(clause, tag))),
  );
  const isOnlyStop =
    clauses.length === 1 && clauses[0]!.after.every(({ tag }) => tag === "stop" || tag === "please") && says("stop");
  if (signal === "wait" || signal === "ready" || isOnlyStop) return [{ kind: signal === "ready" ? "ready" : "wait" }];
  if (signal === "agree" || signal === "decline") return [{ kind: signal, subjects: [] }];
  // A denial or a guess about a known thing has been read, though it gives nothing to act on.
  const isRemark = ({ isNegated, tags, isForOther, subject }: Clause): boolean =>
    isForOther ||
    tags.has("nothing") ||
    (tags.has("thing") && (isNegated || tags.has("hedge") || tags.has("be"))) ||
    (subject === "speaker" && (tags.has("finished") || (listener.isCooperative && tags.has("can"))));
  return signal || says("unknowing") || clauses.some(isRemark) ? [{ kind: "remark" }] : [];
}
