import type { Point } from "../../sim/math.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { masked } from "./quoting.js";
import { classInName, type Placement, type Statement } from "./statements.js";

/** A longer sentence is ignored. Built-in agents never say one, and matching it would be slow. */
const MAX_SENTENCE_LENGTH = 600;

/** Matches printable ASCII with no quotation mark, which needs no normalising. */
const PLAIN = /^[ !#-~]*$/;
const POINT = String.raw`\(\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*\)`;
const FOUND = new RegExp(
  String.raw`^I(?: have|'ve)? (?:found|seen|saw|see) (.+?)(?: \(([^()]+)\))?(?: (on|within|inside) (.+?))? in (.+?)(?: at ${POINT})?$`,
  "i",
);
const SEARCHED = /^I(?: have|'ve)? (?:searched|explored|checked) (?:(\d{1,3})% of )?(.+)$/i;
const CLAIM = new RegExp(`^(?:I am at ${POINT} and will|I will|I'll|I am going to|I'm going to) (.+)$`, "i");
const REQUEST = /^(?:please|can you|could you)(?: please)? (.+)$/i;
const DONE = /^I(?: have|'ve)? (?:picked up|taken|took|got|delivered) (.+)$/i;
const PUT = /^I(?: have|'ve)? (?:put|placed|left) (.+?) (on|within|inside|in) (.+?)(?: (?:next to|beside) (.+))?$/i;
const OWN_ACTION = /^I(?: have|'ve)? (.+)$/i;
const SYNONYMS = [
  [/^(?:wash|wipe) /i, "clean "],
  [/^(?:washed|wiped) /i, "cleaned "],
  [/^(?:turn|power)(ed)? /i, "switch$1 "],
] as const;
const ERRAND = /^(?:search|explore|check|take|get|fetch|grab|carry|pick up) (.+)$/i;

const bare = (name: string): string => name.trim().replace(/^(?:the|an?) /i, "");

function names(text: string): string[] {
  if (!text.includes(" ") && text.trim() !== "") return [text.trim()];
  return text
    .split(/,(?: and)? | and /)
    .map(bare)
    .filter((name) => name !== "");
}

function point(x: string | undefined, z: string | undefined): { position?: Point } {
  return x === undefined ? {} : { position: [Number(x), Number(z)] };
}

function placement(relation: string, site: string, reference?: string): { placement: Placement } {
  const place = { relation: relation.toLowerCase() === "on" ? "on" : "within", site: bare(site) } as const;
  return { placement: reference ? { ...place, reference: bare(reference) } : place };
}

/** Reads "clean a and b" or, in the past tense, "cleaned a and b". */
function skillUse(text: string, tense: "verb" | "past"): { subjects: string[]; skill: string } | undefined {
  const plain = SYNONYMS.reduce((words, [pattern, verb]) => words.replace(pattern, verb), text);
  const lowerCase = plain.toLowerCase();
  for (const { name, words } of SKILLS.values()) {
    const verb = words[tense];
    if (verb && lowerCase.startsWith(`${verb} `)) return { subjects: names(plain.slice(verb.length)), skill: name };
  }
  return undefined;
}

/** The subjects of "take a and b, then search c", or undefined if it is no such list. */
function errands(text: string): { subjects: string[]; skill?: string } | undefined {
  if (/^take nothing(?: |$)/i.test(text)) return { subjects: [] };
  let subjects: string[] | undefined;
  for (const part of text.split(/,? (?:and )?then /i)) {
    const errand = ERRAND.exec(part);
    if (errand) subjects = subjects ? subjects.concat(names(errand[1]!)) : names(errand[1]!);
  }
  return subjects ? { subjects } : skillUse(text, "verb");
}

/** Parses one sentence. If the sentence does not give an object's class, the class is "". */
function readSentence(sentence: string): Statement[] {
  const found = FOUND.exec(sentence);
  if (found) {
    const [, subjects, label, relation, site, room, x, z] = found;
    return names(subjects!).map((subject) => ({
      kind: "found",
      subject,
      class: label ?? "",
      room: bare(room!),
      ...point(x, z),
      ...(relation && placement(relation, site!)),
    }));
  }
  const searched = SEARCHED.exec(sentence);
  if (searched) {
    const share = Math.min(1, Number(searched[1] ?? 100) / 100);
    return names(searched[2]!).map((subject) => ({ kind: "searched", subject, share }));
  }
  const claim = CLAIM.exec(sentence);
  const claimed = claim && errands(claim[3]!);
  if (claimed) return [{ kind: "claim", ...claimed, ...point(claim[1], claim[2]) }];
  const request = REQUEST.exec(sentence);
  const requested = request && errands(request[1]!);
  if (requested) return [{ kind: "request", ...requested }];
  const done = DONE.exec(sentence);
  if (done) return [{ kind: "done", subjects: names(done[1]!) }];
  const put = PUT.exec(sentence);
  if (put) return [{ kind: "done", subjects: names(put[1]!), ...placement(put[2]!, put[3]!, put[4]) }];
  const used = skillUse(OWN_ACTION.exec(sentence)?.[1] ?? "", "past");
  return used ? [{ kind: "done", ...used }] : [];
}

/** Replaces the placeholders in a statement with the quoted names that they stand for. */
function unmasked(statement: Statement, unmask: (word: string) => string): Statement {
  const plain = { ...statement };
  if ("subjects" in plain) plain.subjects = plain.subjects.map(unmask);
  else plain.subject = unmask(plain.subject);
  if (plain.kind === "found") {
    plain.room = unmask(plain.room);
    plain.class = unmask(plain.class);
  }
  if ("placement" in plain && plain.placement) {
    const { relation, site, reference } = plain.placement;
    plain.placement = { relation, site: unmask(site), ...(reference && { reference: unmask(reference) }) };
  }
  return plain;
}

function readSentences(text: string): Statement[] {
  const statements: Statement[] = [];
  for (const sentence of text.split(/[.!?](?:\s|$)|\n/)) {
    if (sentence === "" || sentence.length > MAX_SENTENCE_LENGTH) continue;
    for (const statement of readSentence(sentence.trim())) statements.push(statement);
  }
  return statements;
}

function readQuoted(message: string): Statement[] {
  // Quotation marks round a whole message do not mark a name.
  const { text, unmask } = masked(message.normalize("NFC").replace(/^["“]([^"“”]*)["”]$/, "$1"));
  return readSentences(text.replaceAll("’", "'")).map((statement) => unmasked(statement, unmask));
}

function readMessage(message: string): Statement[] {
  const statements = PLAIN.test(message) ? readSentences(message) : readQuoted(message);
  for (const statement of statements)
    if (statement.kind === "found") statement.class ||= classInName(statement.subject);
  return statements;
}

let last: { text: string; statements: readonly Statement[] } = { text: "", statements: [] };

/** The statements in a message. Sentences of no known kind are ignored. */
export function understand(text: string): readonly Statement[] {
  // The last result is cached, because the speaker and each listener parse the same message in turn.
  if (text !== last.text) last = { text, statements: readMessage(text) };
  return last.statements;
}
