// Checks for errors of communication: useless messages, findings that were not shared, and claims that were ignored.

import { listenerFor } from "../../../agents/talk/listener.js";
import { STATEMENT_KINDS, type Statement } from "../../../agents/talk/statements.js";
import { understand } from "../../../agents/talk/understand.js";
import { countOf } from "../../../sim/goal/matching.js";
import { picksUp } from "../../../sim/skills/declaration.js";
import { kindOf, SKILLS } from "../../../sim/skills/registry.js";
import { type Checker, checkerOf, type IndexedDecision, lastBefore, type TraceIndex } from "../trace-index.js";
import { objectsOf } from "./goal.js";

/** How long an agent may keep a finding to itself, since it may be on its way to fetch the object or to tell. */
const GRACE_TICKS = 450;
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

export const emptyTalk: Checker = (indexed, act) => {
  if (!isSpoken(act) || indexed.fact(act, "news") > 0) return undefined;
  if (indexed.fact(act, "partners") === 0) return `${act.agent} had nobody to talk to.`;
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

function isKeptBack(indexed: TraceIndex, finding: FirstSighting, until: number): boolean {
  const { name } = finding;
  if (until > indexed.replay.result.ticks || !isNeededAt(indexed, name, until)) return false;
  if (indexed.events("pick_up").some(({ object, tick }) => object === name && tick <= until)) return false;
  if (indexed.events("state").some(({ thing, tick }) => thing === name && tick <= until)) return false;
  return !indexed
    .events("message")
    .some(({ text, tick }) => tick <= until && (text.includes(name) || mentions(text, finding)));
}

/** Finds sightings that were not shared, after which a partner searched in vain. The finder's next decision is blamed. */
function withheldFindings(indexed: TraceIndex): Map<IndexedDecision, string> {
  const sights = firstSights(indexed);
  const blamed = new Map<IndexedDecision, string>();
  indexed.replay.scenario.agents.forEach(({ skills }, seat) => {
    if (!skills.includes("Talk")) return;
    for (const finding of sights[seat]!.values()) {
      const { name, room, tick } = finding;
      const until = tick + GRACE_TICKS;
      if (!isKeptBack(indexed, finding, until)) continue;
      const act = indexed.acts.find((each) => each.seat === seat && each.tick >= tick);
      const searcher = indexed.acts.find(
        (other) =>
          other.seat !== seat &&
          other.tick > tick &&
          other.tick <= until &&
          kindOf(other.skill) === "search" &&
          (sights[other.seat]!.get(name)?.tick ?? Infinity) > until,
      );
      if (!act || !searcher || blamed.has(act)) continue;
      blamed.set(
        act,
        `${act.agent} saw ${name} in ${room}, and ${GRACE_TICKS} ticks later had neither fetched it nor told ${searcher.agent}, who went on searching.`,
      );
    }
  });
  return blamed;
}

export const withheldFinding = checkerOf(withheldFindings);
