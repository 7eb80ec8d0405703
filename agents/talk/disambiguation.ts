// Settles what each ambiguous word means, from its neighbours, before a message is split into clauses.
import type { Listener } from "./listener.js";
import { JOINERS, PREPOSITIONS, STARTERS, SUBJECTS, type Tag } from "./tag-sets.js";
import type { Token } from "./tokens.js";

/** "Put it in the fridge" is an order, but with "already" or "ago" close by it is a report. */
function withTense(token: Token, at: number, all: readonly Token[]): Token {
  if (token.verb?.form !== "either") return token;
  const near = all.slice(Math.max(0, at - 1), at + 8);
  const end = near.findIndex(({ tag }, index) => index > 1 && (tag === "." || SUBJECTS.has(tag) || JOINERS.has(tag)));
  const isPast = near.slice(0, end < 0 ? undefined : end).some(({ text }) => text === "already" || text === "ago");
  return isPast ? { ...token, verb: { ...token.verb, form: "past" } } : token;
}

/** With no place after it, "dropped the mug" or "put the mug down" means leaving it, and not taking it anywhere. */
function withRelease(token: Token, at: number, all: readonly Token[]): Token {
  if (token.verb?.act !== "put") return token;
  const near = all.slice(at + 1, at + 12);
  const end = near.findIndex(({ tag }) => tag === "." || tag === "?" || tag === "verb" || SUBJECTS.has(tag));
  const rest = near.slice(0, end < 0 ? undefined : end);
  const hasPlace = rest.some(
    ({ tag }, index) =>
      tag === "here" ||
      tag === "there" ||
      (PREPOSITIONS.has(tag) && tag !== "for" && (tag !== "at" || rest[index + 1]?.mention)),
  );
  const isRelease = !hasPlace && (/^drop\w*$/.test(token.text) || rest.some(({ text }) => text === "down"));
  return isRelease ? { ...token, verb: { ...token.verb, act: "leave" } } : token;
}

/** Settles the words whose meaning depends on their neighbours, and drops those that mean nothing. */
export function disambiguated(all: readonly Token[], { speaker, observation }: Listener): Token[] {
  const words = all
    .map(withTense)
    .map(withRelease)
    .filter(({ tag }) => tag !== "filler");
  const tokens: Token[] = [];
  words.forEach((token, at) => {
    const [last, next] = [tokens.at(-1), words[at + 1]];
    const { tag, text, verb } = token;
    const as = (other: Tag, more?: Partial<Token>): void => void tokens.push({ text, tag: other, ...more });
    const startsClause =
      !last || JOINERS.has(last.tag) || STARTERS.has(last.tag) || last.tag === "." || last.tag === "?";
    const isAction = next?.verb?.form === "base" || next?.verb?.form === "either" || next?.tag === "do";
    if (tag === "agent") {
      const isSubject = next?.tag === "will" || next?.verb?.form === "third" || next?.verb?.form === "past";
      if (text !== speaker && text !== observation?.self.name) tokens.push(token);
      else if (isSubject) as(text === speaker ? "i" : "you");
    } else if (tag === "to" && isAction && last?.verb?.act === "go" && last.verb.form === "ing") {
      tokens[tokens.length - 1] = { tag: "will", text: "going to" };
    } else if (tag === "to" && isAction) as("and", { text: "to" });
    else if ((tag === "do" || tag === "did") && next?.mention) {
      as("verb", { verb: { act: "handle", form: tag === "do" ? "base" : "past" } });
    } else if (tag === "do" && last?.tag === "will" && !next?.mention)
      tokens[tokens.length - 1] = { tag: "agree", text };
    else if (
      tag === "finished" &&
      (next?.verb?.form === "ing" || next?.mention || (next?.tag === ":" && startsClause))
    ) {
      if (next.verb) words[at + 1] = { ...next, verb: { ...next.verb, form: "past" } };
      else as("verb", { verb: { act: "handle", form: "past" } });
    } else if (tag === "me" && startsClause) as("i");
    else if (tag === "you" && last && (PREPOSITIONS.has(last.tag) || last.tag === "hedge") && !isAction) as("yours");
    else if (tag === "me" && last && PREPOSITIONS.has(last.tag)) as("mine");
    else if (tag === "me") return;
    else if (tag === "when" && text.includes(" ") && next?.mention) as("except");
    else if (tag === "not" && (next?.mention || (next && PREPOSITIONS.has(next.tag))) && isAfterThing(tokens)) {
      if (last?.tag === "but") tokens.pop();
      as("except");
    } else if (
      tag === "wh" &&
      text === "which" &&
      isAfterThing(tokens) &&
      (next?.tag === "be" || next?.tag === "was")
    ) {
      tokens.push({ tag: ",", text }, { tag: "thing", text, mention: { pronoun: "it" } });
    } else if (tag === "break" && text.startsWith("as ")) {
      tokens.push(token, { tag: text === "as i" ? "i" : "you", text });
    } else if (
      token.state &&
      verb &&
      (last?.tag === "be" || last?.tag === "was" || !next?.mention) &&
      isDescribing(tokens)
    ) {
      as("state", { state: token.state });
    } else if (verb?.form === "past" && last?.tag === "nothing") return;
    else if (verb?.act === "go" && verb.form === "base" && isAction) return;
    else tokens.push(token);
  });
  return tokens;
}

const isAfterThing = (tokens: readonly Token[]): boolean =>
  tokens.slice(-3).findLast(({ tag }) => tag !== "," && tag !== "but" && tag !== "please" && tag !== "and")?.mention !==
  undefined;

/** Whether a word such as "clean" comes after a thing or after "is", where it is an adjective. */
function isDescribing(tokens: readonly Token[]): boolean {
  const near = tokens.slice(-4).filter(({ tag }) => tag !== "now" && tag !== "not");
  const last = near.at(-1);
  if (last?.tag === "and") return near.at(-2)?.tag === "state";
  return Boolean(last?.mention) || last?.tag === "be" || last?.tag === "was";
}
