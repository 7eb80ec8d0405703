// What was said, left unsaid, and not heeded.
import type { Statement } from "../../../agents/talk/statements.js";
import { understand } from "../../../agents/talk/understand.js";
import { countOf } from "../../../sim/goal/matching.js";
import { type Act, type Casebook, type Checker, checkerOf, lastBefore } from "../casebook.js";
import { objectsOf } from "./goal.js";

/** The ticks for which a finder may keep a thing to itself, on its way to fetch it or to tell. */
const GRACE_TICKS = 450;
const ERRANDS = ["Grasp", "Pick", "Rearrange", "Explore"];
const SEARCHES = ["Explore", "Wander"];
const SENTENCE_END = /[.!?](?:\s|$)|\n/;

export const ignoredClaim: Checker = (book, act) => {
  // There are other reasons to walk into a room, or up to furniture.
  const isErrand =
    act.skill === "Navigate" ? book.fact(act, "unplaced") || book.fact(act, "unchanged") : ERRANDS.includes(act.skill);
  if (!isErrand || !book.fact(act, "partnerClaimed")) return undefined;
  // An agent may take an errand over by saying so.
  if (book.fact(act, "claimed") || book.fact(act, "requested") || book.fact(act, "held")) return undefined;
  return `${act.agent} went for ${act.subject}, which a partner had claimed.`;
};

const isSpoken = ({ skill, result }: Act): boolean => skill === "Talk" && result?.status === "done";

function claimIn({ text }: Act): string | undefined {
  const claim = understand(text).findLast(({ kind }) => kind === "claim");
  return claim?.kind === "claim" ? `${claim.skill} ${claim.subjects}` : undefined;
}

/** Given that the message has no news. */
function isStale(act: Act, statement: Statement): boolean {
  if (statement.kind === "claim") {
    const last = lastBefore(act, (earlier) => isSpoken(earlier) && claimIn(earlier));
    return last !== undefined && claimIn(last) === claimIn(act);
  }
  const isSame = (other: Statement): boolean => JSON.stringify(other) === JSON.stringify(statement);
  return (
    statement.kind !== "request" ||
    !!lastBefore(act, (earlier) => isSpoken(earlier) && understand(earlier.text).some(isSame))
  );
}

/** The errand that an agent broke off to claim, and then did not take up again, with nothing new to go by. */
function droppedClaim(book: Casebook, act: Act): string | undefined {
  const [statement, ...others] = understand(act.text);
  const [subject, ...later] = statement?.kind === "claim" ? statement.subjects : [];
  if (!subject || others.length + later.length > 0 || !act.doing?.includes(`[${subject}`)) return undefined;
  let { next } = act;
  const isUnprompted = ({ step }: Act): boolean => book.replay.decisions[step]!.wake.every((why) => why === "result");
  while (next?.skill === "Talk" && isUnprompted(next) && !claimIn(next)) next = next.next;
  const hasDropped = next && next.skill !== "Talk" && isUnprompted(next) && next.subject !== subject;
  return hasDropped ? `${act.agent} claimed ${subject}, and at once left it for ${next!.command}.` : undefined;
}

export const emptyTalk: Checker = (book, act) => {
  if (!isSpoken(act) || book.fact(act, "news") > 0) return undefined;
  if (book.fact(act, "partners") === 0) return `${act.agent} had nobody to talk to.`;
  const statements = understand(act.text);
  if (!statements.every((statement) => isStale(act, statement))) return droppedClaim(book, act);
  const before = lastBefore(act, (earlier) => isSpoken(earlier) && earlier.text === act.text);
  if (before) return `${act.agent} had said the same at tick ${before.tick}.`;
  // Words that are not understood here may mean something to a partner.
  const isUnderstood = act.text
    .split(SENTENCE_END)
    .every((sentence) => sentence.trim() === "" || understand(sentence).length > 0);
  return isUnderstood ? `${act.agent} said nothing that had not been said.` : undefined;
};

interface Finding {
  readonly name: string;
  readonly class: string;
  readonly room: string;
  readonly tick: number;
}

/** For each seat, its first sight of each object. */
function firstSights({ replay }: Casebook): Map<string, Finding>[] {
  return replay.beliefs.map(({ objects }) => {
    const first = new Map<string, Finding>();
    for (const sighting of objects) if (!first.has(sighting.name)) first.set(sighting.name, sighting);
    return first;
  });
}

function isNeededAt(book: Casebook, name: string, tick: number): boolean {
  const satisfied = book.events("progress").findLast((event) => event.tick <= tick)?.satisfied;
  return book.replay.scenario.goal.propositions.some(
    (proposition, index) => (satisfied?.[index] ?? 0) < countOf(proposition) && objectsOf(proposition).includes(name),
  );
}

/** A person or a model may say "the apple" for apple_3. */
function mentions(text: string, { name, class: kind }: Finding): boolean {
  const words = ` ${text.toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, " ")} `;
  const has = (word: string): boolean => words.includes(` ${word.toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, " ")} `);
  return [name, kind, kind.replaceAll("_", " ")].some((word) => has(word) || has(`${word}s`));
}

function isKeptBack(book: Casebook, finding: Finding, until: number): boolean {
  const { name } = finding;
  if (until > book.replay.result.ticks || !isNeededAt(book, name, until)) return false;
  if (book.events("pick_up").some(({ object, tick }) => object === name && tick <= until)) return false;
  if (book.events("state").some(({ thing, tick }) => thing === name && tick <= until)) return false;
  return !book
    .events("message")
    .some(({ text, tick }) => tick <= until && (text.includes(name) || mentions(text, finding)));
}

/** The blame goes to the finder's first decision after the sighting, and only if a partner then searched in ignorance. */
function withheldFindings(book: Casebook): Map<Act, string> {
  const sights = firstSights(book);
  const blamed = new Map<Act, string>();
  book.replay.scenario.agents.forEach(({ skills }, seat) => {
    if (!skills.includes("Talk")) return;
    for (const finding of sights[seat]!.values()) {
      const { name, room, tick } = finding;
      const until = tick + GRACE_TICKS;
      if (!isKeptBack(book, finding, until)) continue;
      const act = book.acts.find((each) => each.seat === seat && each.tick >= tick);
      const searcher = book.acts.find(
        (other) =>
          other.seat !== seat &&
          other.tick > tick &&
          other.tick <= until &&
          SEARCHES.includes(other.skill) &&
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
