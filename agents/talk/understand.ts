import type { Point } from "../../sim/math.js";
import { classInName, type Statement } from "./statements.js";

/** A longer sentence is none of ours, and is not worth the patterns' time. */
const LONGEST_SENTENCE = 600;

const POINT = String.raw`\(\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*\)`;
const FOUND = new RegExp(
  String.raw`^I(?: have|'ve)? (?:found|seen|saw|see) (.+?)(?: \(([^()]+)\))? in (.+?)(?: at ${POINT})?$`,
  "i",
);
const SEARCHED = /^I(?: have|'ve)? (?:searched|explored|checked) (?:(\d{1,3})% of )?(.+)$/i;
const CLAIM = new RegExp(`^(?:I am at ${POINT} and will|I will|I'll|I am going to|I'm going to) (.+)$`, "i");
const REQUEST = /^(?:please|can you|could you)(?: please)? (.+)$/i;
const DONE = /^I(?: have|'ve)? (?:picked up|taken|took|got|delivered) (.+)$/i;
const ERRAND = /^(?:search|explore|check|take|get|fetch|grab|carry|pick up) (.+)$/i;

const bare = (name: string): string => name.trim().replace(/^(?:the|an?) /i, "");

function names(text: string): string[] {
  return text
    .split(/,(?: and)? | and /)
    .map(bare)
    .filter((name) => name !== "");
}

function point(x: string | undefined, z: string | undefined): { position?: Point } {
  return x === undefined ? {} : { position: [Number(x), Number(z)] };
}

/** The subjects of "take a and b, then search c", or undefined if it is no such list. */
function errands(text: string): string[] | undefined {
  if (/^take nothing/i.test(text)) return [];
  const parts = text.split(/,? (?:and )?then /i).flatMap((part) => ERRAND.exec(part)?.[1] ?? []);
  return parts.length > 0 ? parts.flatMap(names) : undefined;
}

function readSentence(sentence: string): Statement[] {
  const found = FOUND.exec(sentence);
  if (found) {
    const [, subjects, label, room, x, z] = found;
    return names(subjects!).map((subject) => ({
      kind: "found",
      subject,
      class: label ?? classInName(subject),
      room: bare(room!),
      ...point(x, z),
    }));
  }
  const searched = SEARCHED.exec(sentence);
  if (searched) {
    const share = Math.min(1, Number(searched[1] ?? 100) / 100);
    return names(searched[2]!).map((subject) => ({ kind: "searched", subject, share }));
  }
  const claim = CLAIM.exec(sentence);
  const claimed = claim && errands(claim[3]!);
  if (claimed) return [{ kind: "claim", subjects: claimed, ...point(claim[1], claim[2]) }];
  const request = REQUEST.exec(sentence);
  const requested = request && errands(request[1]!);
  if (requested) return [{ kind: "request", subjects: requested }];
  const done = DONE.exec(sentence);
  return done ? [{ kind: "done", subjects: names(done[1]!) }] : [];
}

let last: { text: string; statements: readonly Statement[] } = { text: "", statements: [] };

/** What a message says, as far as it uses the known kinds of sentence. The rest is passed over. */
export function understand(text: string): readonly Statement[] {
  // The speaker and each listener ask about the same message in turn.
  if (text !== last.text) {
    const sentences = text.replaceAll("’", "'").split(/[.!?](?:\s|$)|\n/);
    const statements = sentences.flatMap((sentence) =>
      sentence.length > LONGEST_SENTENCE ? [] : readSentence(sentence.trim()),
    );
    last = { text, statements };
  }
  return last.statements;
}
