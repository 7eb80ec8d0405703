// Turns clauses into statements. A clause gives one only if it is sure, since a wrong belief costs more than a missed one.
import { HANDLE, readAction } from "./actions.js";
import type { Clause } from "./clauses.js";
import { readDescription, readPersonal } from "./descriptions.js";
import type { Listener } from "./listener.js";
import { readQuestion } from "./questions.js";
import { namesOf, Reading } from "./reading.js";
import { groupsIn } from "./references.js";
import type { Statement } from "./statements.js";
import type { Token } from "./tokens.js";

function readClause(reading: Reading, clause: Clause, next: Clause | undefined): void {
  const { statements, references } = reading;
  const { subject, verb, tags } = clause;
  const start = statements.length;
  const tokens = [...clause.before, ...clause.after];
  reading.unresolved = [];
  if (tags.has("retract")) retract(reading, clause, next);
  else if (clause.isAsked) {
    if (!clause.isForOther) readQuestion(reading, clause);
  } else if (clause.isSupposed || subject === "other" || (clause.isForOther && subject === "listener")) {
    reading.isAboutGoals ||= tags.has("hedge") || tags.has("need");
  } else if (verb?.act === "ensure" && next) {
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

  const isRequest = subject === "listener" && clause.tense === "future" && !clause.isNegated && !clause.isAsked;
  for (const mention of isRequest && !clause.isForOther ? reading.unresolved : []) {
    const kind = mention.noun?.own ?? mention.noun?.loose[0];
    if (kind)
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
  for (const [at, clause] of clauses.entries()) readClause(reading, clause, clauses[at + 1]);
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
    (subject === "speaker" && tags.has("finished"));
  return signal || says("unknowing") || clauses.some(isRemark) ? [{ kind: "remark" }] : [];
}
