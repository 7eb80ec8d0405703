// Rewrites what interrupts a sentence of a cooperative task: brackets, relative clauses and long headings.

import { classesOf } from "./nouns.js";
import { DESTINATION } from "./references.js";
import { classInName } from "./statements.js";
import { PREPOSITIONS } from "./tag-sets.js";
import type { Mention, Token } from "./tokens.js";

/** Longer brackets and headings are read as ordinary text, so that reading takes time linear in the message. */
const MAX_ASIDE_TOKENS = 24;
const STOP: Token = { tag: ".", text: "." };
const IN: Token = { tag: "in", text: "in" };

const isEnd = (token: Token | undefined): boolean => !token || token.tag === "." || token.tag === "?";
const isObject = ({ mention }: Token): boolean => mention?.sort === "object";
const isSite = ({ mention }: Token): boolean => Boolean(mention?.sort === "furniture" || mention?.isFloor);
const classesIn = ({ name, noun }: Mention): string[] => (name ? [classInName(name)] : noun ? classesOf(noun) : []);

/** The tokens from `at` up to the first that passes a test or ends the sentence. */
function upTo(tokens: readonly Token[], at: number, isLast: (token: Token) => boolean): Token[] {
  const near = tokens.slice(at, at + MAX_ASIDE_TOKENS);
  const end = near.findIndex((token) => isEnd(token) || isLast(token));
  return end < 0 ? near : near.slice(0, end);
}

/** Joins "the office cabinet (cabinet_2)" or "cabinet_2 (the cabinet in the office)" into the name. False for other brackets. */
function mergeApposition(sentence: Token[], [first]: readonly Token[]): boolean {
  const inner = first?.mention;
  if (!inner) return false;
  const near = sentence.slice(-4);
  const at = near.findLastIndex(
    ({ mention }) => mention && classesIn(mention).some((kind) => classesIn(inner).includes(kind)),
  );
  if (at >= 0 && inner.name) sentence[sentence.length - near.length + at] = first;
  return at >= 0;
}

/** A bracket's own sentence. "The mug (now on the desk)" tells where the sentence's last object is. */
function sentenceOf(inner: readonly Token[], sentence: readonly Token[]): Token[] {
  const subject = sentence.slice(-MAX_ASIDE_TOKENS).findLast(isObject);
  const start = inner.findIndex(({ tag }) => tag !== "now" && tag !== "be");
  if (!subject || !PREPOSITIONS.has(inner[start]?.tag ?? "unknown")) return [...inner, STOP];
  // "The mug (from the bed to the desk)" says where it is wanted.
  if (inner.some(({ tag }) => DESTINATION.includes(tag))) return [subject, ...inner.slice(start), STOP];
  const place = inner[start]!.tag === "from" ? inner.with(start, { tag: "on", text: "on" }) : inner;
  return [subject, { tag: "be", text: "is" }, ...place.slice(start), STOP];
}

/** Whether a bracket completes the words before it, as in "the desk (in the office)" and "cabinet (inside)". */
function isQualifier(inner: readonly Token[], last: Token | undefined): boolean {
  const isPlain = inner.every(({ tag, mention }) => PREPOSITIONS.has(tag) || mention?.sort === "room");
  return isPlain && last !== undefined && isSite(last);
}

function withoutBrackets(tokens: readonly Token[]): Token[] {
  const done: Token[] = [];
  let [sentence, later]: [Token[], Token[]] = [[], []];
  for (let at = 0; at <= tokens.length; at++) {
    const token = tokens[at];
    if (isEnd(token)) {
      for (const each of [...sentence, token ?? STOP, ...later]) done.push(each);
      [sentence, later] = [[], []];
    } else if (token!.tag === "(") {
      const inner = upTo(tokens, at + 1, ({ tag }) => tag === ")" || tag === "(");
      const isItemLetter = inner.length === 1 && /^[a-h]$/.test(inner[0]!.text);
      if (tokens[at + 1 + inner.length]?.tag !== ")" || (sentence.length === 0 && !isItemLetter)) continue;
      at += inner.length + 1;
      if (isItemLetter) sentence.push(STOP);
      if (mergeApposition(sentence, inner)) continue;
      if (isQualifier(inner, sentence.at(-1))) sentence.push(...(inner[0]?.mention ? [IN] : []), ...inner);
      else if (inner.some(({ mention }) => mention)) later.push(...sentenceOf(inner, sentence));
    } else if (token!.tag !== ")") sentence.push(token!);
  }
  return done;
}

/** The length of a heading such as "This part of the task is known only to me:" at the start of a sentence, or else 0. */
function headingLength(tokens: readonly Token[], at: number): number {
  const words = upTo(tokens, at, ({ tag }) => tag === ":");
  // "Here is what needs moving:"
  const isMoving = (index: number): boolean =>
    words.slice(index + 1, index + 3).some(({ verb }) => verb?.act === "take");
  const key = words.findIndex(
    ({ tag, text }, index) => tag === "wanted" || (/^(?:needs?|ha(?:s|ve) to)\b/.test(text) && isMoving(index)),
  );
  const isOther = ({ tag, mention }: Token, index: number): boolean =>
    Boolean(mention && !mention.pronoun) || tag === "status" || tag === "finished" || (tag === "not" && index < key);
  return key >= 0 && tokens[at + words.length]?.tag === ":" && !words.some(isOther) ? words.length + 1 : 0;
}

export function withoutAsides(all: readonly Token[]): Token[] {
  const tokens = withoutBrackets(all);
  const done: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [token, next, last] = [tokens[at]!, tokens[at + 1], done.at(-1)];
    const heading = isEnd(last) ? headingLength(tokens, at) : 0;
    const before = (last?.tag === "," ? done.at(-2) : last)?.mention;
    const isRelative = before && /^(?:which|where|wherever)$/.test(token.text);
    const isContrast = before && last!.tag === "," && token.text === "not" && next?.mention && !isSite(next);
    const isRenamed = before && !before.name && last!.tag === "," && token.mention?.name && isSite(token);
    const label = isEnd(last) ? upTo(tokens, at, ({ tag }) => tag !== "unknown").length : 0;
    if (heading > 0) {
      done.push({ tag: "wanted", text: "task" }, { tag: ":", text: ":" });
      at += heading - 1;
    } else if (label > 0 && /^[:,]$/.test(tokens[at + label]?.tag ?? "") && tokens[at + label + 1]?.mention) {
      // Unknown words such as "Answer:" only label what follows.
      at += label;
    } else if (isContrast || (isRelative && (next?.mention?.pronoun || /^(?:i|you|we)$/.test(next?.tag ?? "")))) {
      // "…, not the blue one" adds nothing, and "…, where it will be needed" asks nothing.
      at += upTo(tokens, at, ({ tag }) => tag === ",").length - 1;
      const isSubject = before.sort === "object" && /^(?:will|be|need|verb)$/.test(tokens[at + 2]?.tag ?? "");
      if (last!.tag === ",") done.pop();
      if (isSubject && tokens[at + 1]!.tag === ",") at++;
    } else if (isRenamed && mergeApposition(done, [token])) {
      done.pop();
    } else if (isRelative && token.text === "which" && (next?.verb?.form === "third" || next?.tag === "will")) {
      done.push(...(last!.tag === "," ? [] : [{ tag: ",", text: "," } as const]));
      done.push({ tag: "thing", text: "it", mention: { pronoun: "it" } });
    } else done.push(token);
  }
  return done;
}
