// Checks for errors of communication: useless messages, findings that were not shared, and claims that were ignored.

import { listenerFor } from "../../../agents/talk/listener.js";
import { STATEMENT_KINDS, type Statement } from "../../../agents/talk/statements.js";
import { understand } from "../../../agents/talk/understand.js";
import { usesCooperation } from "../../../sim/cooperation.js";
import { countOf } from "../../../sim/goal/matching.js";
import { picksUp } from "../../../sim/skills/declaration.js";
import { kindOf, SKILLS } from "../../../sim/skills/registry.js";
import { mayEnter, objectsOf } from "../places.js";
import { learnedAt } from "../secrets.js";
import { type Checker, checkerOf, type IndexedDecision, lastBefore, type TraceIndex } from "../trace-index.js";

/** How long an agent may keep a finding to itself, since it may be on its way to fetch the object or to tell. */
const GRACE_TICKS = 450;
/** A message about secrets or joint work may be said again after this long, since its listener may have missed it or need it anew. */
const REPEAT_TICKS = 150;
const JOINT_SKILLS = ["Give", "Carry", "Press", "Release", "Open"];
const SENTENCE_END = /[.!?](?:\s|$)|\n/;

export const ignoredClaim: Checker = (indexed, act) => {
  // Only some commands can conflict with a claim, since there are other reasons to walk to a room or to furniture.
  const isErrand =
    act.skill === "Navigate"
      ? indexed.fact(act, "unplaced") || indexed.fact(act, "unchanged")
      : picksUp(SKILLS.get(act.skill)) || (kindOf(act.skill) === "search" && act.subject !== "");
  if (!isErrand || !indexed.fact(act, "partnerClaimed")) return undefined;
  // An agent that has claimed the errand itself has taken it over, which is no error.
  if (indexed.fact(act, "claimed") || indexed.fact(act, "requested") || indexed.fact(act, "held")) return undefined;
  return `${act.agent} went for ${act.subject}, which a partner had claimed.`;
};

const isSpoken = ({ skill, result }: IndexedDecision): boolean => skill === "Talk" && result?.status === "done";

/** The news, claims and requests in a message. A question or a greeting is not judged. */
function statementsIn({ replay }: TraceIndex, text: string): Statement[] {
  return understand(text, listenerFor(replay.scenario)).filter(({ kind }) =>
    STATEMENT_KINDS.some((each) => each === kind),
  );
}

function claimIn(indexed: TraceIndex, { text }: IndexedDecision): string | undefined {
  const claim = statementsIn(indexed, text).findLast(({ kind }) => kind === "claim");
  return claim?.kind === "claim" ? `${claim.skill} ${claim.subjects}` : undefined;
}

/** Whether a statement is out of date or a repeat. It is only asked of messages that carry no news. */
function isStale(indexed: TraceIndex, act: IndexedDecision, statement: Statement): boolean {
  if (statement.kind === "claim") {
    const last = lastBefore(act, (earlier) => isSpoken(earlier) && claimIn(indexed, earlier));
    return last !== undefined && claimIn(indexed, last) === claimIn(indexed, act);
  }
  const isSame = (other: Statement): boolean => JSON.stringify(other) === JSON.stringify(statement);
  return (
    statement.kind !== "request" ||
    !!lastBefore(act, (earlier) => isSpoken(earlier) && statementsIn(indexed, earlier.text).some(isSame))
  );
}

/** An errand that the agent interrupted in order to claim it, and then abandoned without having learned anything new. */
function droppedClaim(indexed: TraceIndex, act: IndexedDecision): string | undefined {
  const [statement, ...others] = statementsIn(indexed, act.text);
  const [subject, ...later] = statement?.kind === "claim" ? statement.subjects : [];
  if (!subject || others.length + later.length > 0 || !act.doing?.includes(`[${subject}`)) return undefined;
  let { next } = act;
  const isUnprompted = ({ step }: IndexedDecision): boolean =>
    indexed.replay.decisions[step]!.wake.every((why) => why === "result");
  while (next?.skill === "Talk" && isUnprompted(next) && !claimIn(indexed, next)) next = next.next;
  const hasDropped = next && next.skill !== "Talk" && isUnprompted(next) && next.subject !== subject;
  return hasDropped ? `${act.agent} claimed ${subject}, and at once left it for ${next!.command}.` : undefined;
}

/** Whether a message tells or asks for a secret, passes on hearsay, answers, or arranges work for two. */
function isAboutJointWork({ replay: { scenario } }: TraceIndex, text: string): boolean {
  const isJoint = (statement: Statement): boolean =>
    !STATEMENT_KINDS.some((kind) => kind === statement.kind) ||
    ("skill" in statement && JOINT_SKILLS.includes(statement.skill ?? "")) ||
    (statement.kind === "found" && statement.isHearsay === true);
  return (
    usesCooperation(scenario) &&
    understand(text, listenerFor(scenario)).some((each) => each.kind !== "remark" && isJoint(each))
  );
}

/** The same message, said a moment ago with no word from a partner since. */
function justSaid(indexed: TraceIndex, act: IndexedDecision): IndexedDecision | undefined {
  const before = lastBefore(act, (earlier) => isSpoken(earlier) && earlier.text === act.text);
  if (!before || act.tick - before.tick >= REPEAT_TICKS) return undefined;
  const isPrompted = indexed
    .events("message")
    .some(({ heardBy, tick }) => heardBy.includes(act.agent) && tick > before.tick && tick <= act.tick);
  return isPrompted ? undefined : before;
}

export const emptyTalk: Checker = (indexed, act) => {
  if (!isSpoken(act) || indexed.fact(act, "news") > 0) return undefined;
  if (indexed.fact(act, "partners") === 0) return `${act.agent} had nobody to talk to.`;
  if (isAboutJointWork(indexed, act.text)) {
    const before = justSaid(indexed, act);
    return before && `${act.agent} had said the same at tick ${before.tick}.`;
  }
  const statements = statementsIn(indexed, act.text);
  if (!statements.every((statement) => isStale(indexed, act, statement))) return droppedClaim(indexed, act);
  const before = lastBefore(act, (earlier) => isSpoken(earlier) && earlier.text === act.text);
  if (before) return `${act.agent} had said the same at tick ${before.tick}.`;
  // A message that the parser does not understand is not judged, since a person or a model may understand it.
  const isUnderstood = act.text
    .split(SENTENCE_END)
    .every((sentence) => sentence.trim() === "" || statementsIn(indexed, sentence).length > 0);
  return isUnderstood ? `${act.agent} said nothing that had not been said.` : undefined;
};

interface FirstSighting {
  readonly name: string;
  readonly class: string;
  readonly room: string;
  readonly tick: number;
}

/** For each seat, its first sight of each object. */
function firstSights({ replay }: TraceIndex): Map<string, FirstSighting>[] {
  return replay.beliefs.map(({ objects }) => {
    const first = new Map<string, FirstSighting>();
    for (const sighting of objects) if (!first.has(sighting.name)) first.set(sighting.name, sighting);
    return first;
  });
}

function isNeededAt(indexed: TraceIndex, name: string, tick: number): boolean {
  const satisfied = indexed.events("progress").findLast((event) => event.tick <= tick)?.satisfied;
  return indexed.replay.scenario.goal.propositions.some(
    (proposition, index) => (satisfied?.[index] ?? 0) < countOf(proposition) && objectsOf(proposition).includes(name),
  );
}

/** Whether a message refers to an object, by name or by class: a person or a model may say "the apple" for apple_3. */
function mentions(text: string, { name, class: kind }: FirstSighting): boolean {
  const words = ` ${text.toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, " ")} `;
  const has = (word: string): boolean => words.includes(` ${word.toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, " ")} `);
  return [name, kind, kind.replaceAll("_", " ")].some((word) => has(word) || has(`${word}s`));
}

/** Whether an agent knew at a tick that the goal is about an object. */
function knowsNeed(indexed: TraceIndex, agent: string, name: string, tick: number): boolean {
  return indexed.replay.scenario.goal.propositions.some(
    (proposition, index) => objectsOf(proposition).includes(name) && learnedAt(indexed, agent, index) <= tick,
  );
}

function isKeptBack(indexed: TraceIndex, finding: FirstSighting, until: number): boolean {
  const { name } = finding;
  if (until > indexed.replay.result.ticks || !isNeededAt(indexed, name, until)) return false;
  const takings = [...indexed.events("pick_up"), ...indexed.events("grip")];
  if (takings.some(({ object, tick }) => object === name && tick <= until)) return false;
  if (indexed.events("state").some(({ thing, tick }) => thing === name && tick <= until)) return false;
  return !indexed
    .events("message")
    .some(({ text, said = text, tick }) => tick <= until && (said.includes(name) || mentions(said, finding)));
}

/** Finds sightings that were not shared, after which a partner searched in vain. The finder's next decision is blamed. */
function withheldFindings(indexed: TraceIndex): Map<IndexedDecision, string> {
  const sights = firstSights(indexed);
  const blamed = new Map<IndexedDecision, string>();
  const { agents } = indexed.replay.scenario;
  agents.forEach(({ name: finder, skills }, seat) => {
    if (!skills.includes("Talk")) return;
    for (const finding of sights[seat]!.values()) {
      const { name, room, tick } = finding;
      const until = tick + GRACE_TICKS;
      if (!knowsNeed(indexed, finder, name, tick) || !isKeptBack(indexed, finding, until)) continue;
      const act = indexed.acts.find((each) => each.seat === seat && each.tick >= tick);
      const searcher = indexed.acts.find(
        (other) =>
          other.seat !== seat &&
          other.tick > tick &&
          other.tick <= until &&
          kindOf(other.skill) === "search" &&
          knowsNeed(indexed, other.agent, name, other.tick) &&
          mayEnter(agents[other.seat]!, room) &&
          agents[other.seat]!.hears?.includes(finder) !== false &&
          (sights[other.seat]!.get(name)?.tick ?? Infinity) > until,
      );
      if (!act || !searcher || blamed.has(act) || indexed.fact(act, "talkSpent") > 0) continue;
      blamed.set(
        act,
        `${act.agent} saw ${name} in ${room}, and ${GRACE_TICKS} ticks later had neither fetched it nor told ${searcher.agent}, who went on searching.`,
      );
    }
  });
  return blamed;
}

export const withheldFinding = checkerOf(withheldFindings);
