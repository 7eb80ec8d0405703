// Splits a message into words, with contractions written out and typing mistakes mended.
import { distance } from "fastest-levenshtein";
import type { Point } from "../../sim/math.js";
import type { Listener } from "./listener.js";
import { wordsOf } from "./nouns.js";
import { SPELLINGS } from "./vocabulary.js";

export interface Word {
  readonly text: string;
  /** Set if the word is exactly the name of a thing. */
  readonly name?: string;
  readonly point?: Point;
  /** Set for a number that was written as part of a name, as in `mug_1` or `<mug> (1)`. */
  readonly isSuffix?: boolean;
}

const NUMBER = String.raw`\s{0,3}(-?\d{1,6}(?:\.\d{1,6})?)\s{0,3}`;
const PIECE = new RegExp(
  [
    String.raw`"((?:[^"\\\n]|\\["\\]){1,100})"|“([^“”\n]{1,100})”`,
    String.raw`\(${NUMBER},${NUMBER}\)`,
    String.raw`(?:\(|#)(\d{1,9})\)?`,
    // An emoticon is skipped.
    String.raw`[:;]-?[()DP](?![\p{L}\p{N}])`,
    String.raw`([\p{L}\p{M}\p{N}_]+(?:['-][\p{L}\p{M}\p{N}_]+)*)`,
    String.raw`(->|\.{2,}|[.!?;:,\n&+@%=…—–→()-])`,
  ].join("|"),
  "gu",
);
/** In a numbered list, each number starts a sentence. */
const LIST_START = /(?:^|[\n:] ?)\(?1[.)] /;
const LIST_NUMBER = /(?:^|(?<!>)\s)\(?\d[.)] /g;
const MARKS: Readonly<Record<string, string>> = {
  "&": "and",
  "+": "and",
  "@": "at",
  "->": "to",
  "→": "to",
  "=": "is",
  "!": ".",
  ";": ".",
  "\n": ".",
};
const MAX_MENDED_LENGTH = 16;

function addWritten(words: Word[], written: string, listener: Listener): void {
  if (/[_\d]/.test(written) && listener.things.has(written)) {
    words.push({ text: written, name: written });
    return;
  }
  const lower = written.toLowerCase();
  const long = SPELLINGS.get(lower.replaceAll("'", "")) ?? (lower === "we'll" ? ["we", "will"] : undefined);
  if (long) for (const text of long) words.push({ text });
  else if (lower.endsWith("'s") && lower !== "let's" && !listener.things.has(written)) {
    addWritten(words, written.slice(0, -2).replaceAll("'", ""), listener);
    words.push({ text: "is" });
  } else for (const [at, text] of wordsOf(lower).entries()) words.push({ text, isSuffix: at > 0 });
}

export function split(message: string, listener: Listener, words: Word[] = []): Word[] {
  const text = LIST_START.test(message) ? message.replace(LIST_NUMBER, "\n") : message;
  for (const [, straight, curly, x, z, suffix, written, mark] of text.matchAll(PIECE)) {
    const quoted = straight?.replace(/\\(["\\])/g, "$1") ?? curly;
    if (quoted !== undefined) {
      if (listener.things.has(quoted)) words.push({ text: quoted, name: quoted });
      else split(quoted.replaceAll('"', " "), listener, words);
    } else if (x !== undefined) words.push({ text: "", point: [Number(x), Number(z)] });
    else if (suffix) words.push({ text: suffix, isSuffix: true });
    else if (written) addWritten(words, written, listener);
    else if (mark === "(" || mark === ")") {
      if (listener.isCooperative) words.push({ text: mark });
    } else if (mark) words.push({ text: MARKS[mark] ?? (/^[.?:,%]$/.test(mark) ? mark : ",") });
  }
  return words;
}

const lettersOf = (word: string): string => [...word].sort().join("");
const withoutDoubles = (word: string): string => word.replace(/(.)\1/g, "$1");
const withoutVowels = (word: string): string => word.replace(/[aeiouy]/g, "");

/**
 * Whether a word is a likely slip for another: two letters swapped, a letter doubled or not, or in a longer word one
 * letter wrong. Changing a short word more freely would turn "plan" into "plant", and "bell" into "ball".
 */
function isSlipFor(typed: string, word: string): boolean {
  if (typed[0] !== word[0] || Math.abs(typed.length - word.length) > 2) return false;
  const edits = distance(typed, word);
  if (edits > 2) return false;
  if (withoutDoubles(typed) === withoutDoubles(word) || (edits === 2 && lettersOf(typed) === lettersOf(word)))
    return true;
  if (edits === 2) return word.length >= 7 && withoutVowels(typed) === withoutVowels(word);
  if (typed.length < word.length) return word.length >= 4 && (typed.at(-1) === word.at(-1) || word.length >= 6);
  return typed.length >= 6 && typed.at(-1) === word.at(-1);
}

/** The one known word that an unknown word is a slip for, or else the word itself. */
export function mended(typed: string, known: readonly string[]): string {
  if (typed.length < 3 || typed.length > MAX_MENDED_LENGTH) return typed;
  if (typed.length > 4 && typed.endsWith("in") && known.includes(`${typed}g`)) return `${typed}g`;
  const near = known.filter((word) => isSlipFor(typed, word));
  const fewest = Math.min(...near.map((word) => distance(lettersOf(typed), lettersOf(word))));
  const best = near.filter((word) => distance(lettersOf(typed), lettersOf(word)) === fewest);
  return best.length === 1 ? best[0]! : typed;
}
