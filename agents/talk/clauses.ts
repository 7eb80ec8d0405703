// Splits tokens into clauses, and gives each a subject, a verb, a tense, and whether it is negated, supposed or asked.

import { disambiguated } from "./disambiguation.js";
import type { Listener } from "./listener.js";
import {
  AUXILIARIES,
  BEFORE_VERB,
  INTERJECTIONS,
  JOINERS,
  PREDICATES,
  PREPOSITIONS,
  STARTERS,
  SUBJECTS,
  setOf,
  type Tag,
} from "./tag-sets.js";
import type { Token } from "./tokens.js";
import type { Verb } from "./vocabulary.js";

export interface Clause {
  /** `other` is a third agent. Undefined if the clause is about things, as in "The mug is on the desk". */
  subject: "speaker" | "listener" | "both" | "someone" | "other" | undefined;
  /** `future` covers plans, work under way, and orders. */
  tense: "past" | "present" | "future";
  verb: Verb | undefined;
  /** The tokens before the verb, or before "is" or "has", and those after it. With neither, all are in `after`. */
  before: Token[];
  after: Token[];
  /** Every tag in the clause. */
  readonly tags: ReadonlySet<Tag>;
  /** The word that joins it to the clause before. Undefined at the start of a sentence. */
  readonly link: Tag | undefined;
  /** All the joining words that it starts with. */
  readonly links: readonly Token[];
  /** Set if it starts a sentence. */
  readonly isFirst: boolean;
  /** The verb as it was written. Empty if there is none. */
  readonly verbText: string;
  isNegated: boolean;
  /** Set if the clause is a condition, a guess or a report, or has words before its verb that were not understood. */
  isSupposed: boolean;
  isAsked: boolean;
  /** Set if it takes its subject from the clause before, as in "I'll go there and get it". */
  isContinued: boolean;
  /** Set if its sentence is addressed to another agent. */
  isForOther: boolean;
}

export const tokensIn = ({ before, after }: Clause): Token[] => [...before, ...after];

/** A longer clause is cut, so that reading takes time linear in the message. */
const MAX_CLAUSE_TOKENS = 120;

const has = (tokens: readonly Token[], tags: ReadonlySet<Tag>): boolean => tokens.some(({ tag }) => tags.has(tag));

/** The start of the run of tokens with these tags that ends a list. */
function startOfRun(tokens: readonly Token[], tags: ReadonlySet<Tag>, end = tokens.length): number {
  let start = end;
  while (start > 0 && tags.has(tokens[start - 1]!.tag)) start--;
  return start;
}

/** Where the things that end a list begin, if they are the subject of what follows: "…, and the vase | is". */
function startOfSubject(tokens: readonly Token[], end: number, isPlural: boolean): number {
  let start = startOfRun(tokens, setOf("thing", "in", "on", "there", "nothing"), end);
  if (!JOINERS.has(tokens[start - 1]?.tag ?? ",") || PREPOSITIONS.has(tokens[start]!.tag)) return end - 1;
  const { noun, pronoun } = tokens[start]!.mention ?? {};
  if (!isPlural || noun?.isPlural || pronoun || !tokens[start]!.mention) return start;
  if (tokens[start - 1]?.tag === "and" && tokens[start - 2]?.mention) start -= 2;
  return start;
}

/** Where in the clause so far a new clause begins, given the next token. Undefined if the clause goes on. */
function boundary(tokens: readonly Token[], token: Token, next: Token | undefined): number | undefined {
  const { tag, verb } = token;
  const end = tokens.length;
  const last = tokens.at(-1)!;
  // "If we need…" is one condition.
  if (tag === "wanted" && tokens.every((each) => STARTERS.has(each.tag) || JOINERS.has(each.tag))) return undefined;
  if (STARTERS.has(tag) || INTERJECTIONS.has(last.tag) || last.tag === "retract" || end >= MAX_CLAUSE_TOKENS)
    return end;
  if (tag === "wh") return end;
  const lead = startOfRun(tokens, BEFORE_VERB);
  const isOpening = tokens
    .slice(0, lead)
    .every((each) => each.tag === "wh" || JOINERS.has(each.tag) || STARTERS.has(each.tag));
  if (SUBJECTS.has(tag)) {
    const isWhQuestion = tokens.some((each) => each.tag === "wh") && lead < end;
    if (isOpening || isWhQuestion) return undefined;
    // An auxiliary after a subject belongs to that subject: "I can, you take it".
    return SUBJECTS.has(tokens[lead - 1]!.tag) || tokens[lead - 1]!.tag === "unknown" ? end : lead;
  }
  if (AUXILIARIES.has(tag) && next && SUBJECTS.has(next.tag) && !isOpening && last.mention && has(tokens, PREDICATES))
    return end;
  const isVerbal = PREDICATES.has(tag) || AUXILIARIES.has(tag) || tag === "need";
  if (INTERJECTIONS.has(tag)) return JOINERS.has(last.tag) ? end : undefined;
  if (tag === "nothing" && JOINERS.has(last.tag) && last.tag !== ":" && !isOpening) return end;
  if (!isVerbal || isOpening || (PREPOSITIONS.has(last.tag) && (tag === "mine" || tag === "yours"))) return undefined;
  const previous = tokens[lead - 1]!;
  const earlier = tokens.slice(0, lead);
  const hasPredicate = has(earlier, PREDICATES);
  if (JOINERS.has(previous.tag)) return previous.tag === ":" && !hasPredicate && !next?.mention ? undefined : lead;
  if (lead < end && has(tokens.slice(lead), AUXILIARIES)) return undefined;
  const isSubjectFirst = !verb || (verb.form !== "base" && verb.form !== "ing" && !next?.mention);
  if (isSubjectFirst && (previous.mention || previous.tag === "there" || previous.tag === "nothing")) {
    const start = startOfSubject(tokens, lead, token.text === "are" || token.text === "were");
    const isNew = JOINERS.has(tokens[start - 1]?.tag ?? "unknown");
    const rest = tokens.slice(0, start);
    if (hasPredicate && !isNew && PREPOSITIONS.has(tokens[start - 1]!.tag)) return undefined;
    if (hasPredicate) return isNew || (AUXILIARIES.has(tag) && !isInverted(tokens)) ? start : undefined;
    // Before its verb, a clause may have a list of things, but nothing else: "Mug on desk, kitchen done".
    const isList = rest.every(
      (each) => each.mention || JOINERS.has(each.tag) || STARTERS.has(each.tag) || each.tag === "not",
    );
    return isNew && !isList ? start : undefined;
  }
  // The subject may be something that the listener has no word for: "I can't, my hands | are full".
  const comma = tokens.findLastIndex((each) => each.tag === ",");
  const first = tokens.slice(0, Math.max(0, comma));
  if (previous.tag === "unknown" && (has(first, PREDICATES) || has(first, SUBJECTS))) return comma + 1;
  if (!verb || isInverted(tokens)) return undefined;
  return hasPredicate && !SUBJECTS.has(previous.tag)
    ? lead
    : previous.mention && has(earlier, PREPOSITIONS)
      ? lead
      : undefined;
}

/** Whether a clause starts with an auxiliary before its subject, as questions do. */
function isInverted(tokens: readonly Token[]): boolean {
  const core = tokens.filter(
    ({ tag }) => !JOINERS.has(tag) && !STARTERS.has(tag) && !["not", "please", "now"].includes(tag),
  );
  const [first, second] = core;
  if (
    !first ||
    !second ||
    !AUXILIARIES.has(first.tag) ||
    (has(core.slice(2), setOf("verb")) === false && first.tag === "have")
  )
    return false;
  return (
    SUBJECTS.has(second.tag) || second.tag === "there" || (second.mention !== undefined && !first.text.includes(" "))
  );
}

function runsOf(sentence: readonly Token[]): Token[][] {
  const runs: Token[][] = [[]];
  sentence.forEach((token, at) => {
    const run = runs.at(-1)!;
    let start = run.length > 0 ? boundary(run, token, sentence[at + 1]) : undefined;
    if (start !== undefined) start = startOfRun(run, JOINERS, start);
    if (start) runs.push(run.splice(start));
    runs.at(-1)!.push(token);
  });
  return runs;
}

const SUBJECT_OF: Partial<Record<Tag, Clause["subject"]>> = {
  i: "speaker",
  iWill: "speaker",
  you: "listener",
  we: "both",
  someone: "someone",
};

function tenseOf(lead: readonly Token[], verb: Verb | undefined, subject: Clause["subject"]): Clause["tense"] {
  if (has(lead, setOf("will", "iWill", "please", "begun"))) return "future";
  if (has(lead, setOf("can"))) return verb?.act === "find" && subject === "speaker" ? "present" : "future";
  if (has(lead, setOf("did", "was")) || verb?.form === "past") return "past";
  if (
    verb?.form === "either" &&
    (subject === "speaker" || subject === "someone" || has(lead, setOf("have", "be", "thing")))
  )
    return "past";
  if (!verb || verb.act === "hold" || (verb.act === "find" && subject === "speaker")) return "present";
  return "future";
}

function parse(run: readonly Token[], previous: Clause | undefined, isQuestion: boolean): Clause {
  const start = Math.max(
    0,
    run.findIndex(({ tag }) => !JOINERS.has(tag) && !STARTERS.has(tag)),
  );
  const links = run.slice(0, start);
  const link = (links.find(({ tag }) => STARTERS.has(tag)) ?? links.findLast(({ tag }) => tag !== ",") ?? links[0])
    ?.tag;
  const tokens = run.slice(start);
  let pivot = tokens.findIndex(({ verb }) => verb);
  if (pivot < 0) pivot = tokens.findIndex(({ tag }) => PREDICATES.has(tag));
  const lead = tokens.slice(0, pivot + 1);
  const verb = tokens[pivot]?.verb;
  const tags = new Set(tokens.map(({ tag }) => tag));
  const named = (pivot < 0 ? tokens : lead).find(({ tag }) => SUBJECTS.has(tag));
  const isThirdAgent = lead.some(
    ({ tag }, at) => tag === "agent" && lead[at + 1]?.tag !== "," && lead[at + 1]?.verb?.form !== "base",
  );
  // In "I would be grateful if you took it", the request comes after the "I".
  const isPolite = named?.tag === "i" && lead.some(({ tag, text }) => tag === "please" && text.includes("you"));
  const subject = isPolite ? "listener" : named ? SUBJECT_OF[named.tag] : isThirdAgent ? "other" : undefined;
  const clause: Clause = {
    subject,
    tense: tenseOf(pivot < 0 ? tokens : lead, verb, subject),
    verb,
    before: tokens.slice(0, Math.max(0, pivot)),
    after: tokens.slice(verb ? pivot + 1 : Math.max(0, pivot)),
    tags,
    link: previous ? (link ?? ",") : link,
    links,
    isFirst: !previous,
    verbText: verb ? tokens[pivot]!.text : "",
    isNegated: verb ? has(lead, setOf("not")) : tags.has("not"),
    isSupposed: link === "if" || link === "when" || tags.has("hedge") || tags.has("or"),
    isAsked: tokens[0]?.tag === "wh" || isInverted(tokens),
    isContinued: false,
    isForOther: false,
  };
  // Words that were not understood may turn the verb round, as in "I regret taking the mug".
  const sinceComma = lead.slice(lead.findLastIndex(({ tag }) => tag === "," || tag === ":") + 1);
  if (has(sinceComma, setOf("unknown", "need"))) clause.isSupposed = true;
  // "I could have taken it", and "I was taking it", do not say what is so now.
  if (has(lead, setOf("can", "will")) && has(lead, setOf("have"))) clause.isSupposed = true;
  if (has(lead, setOf("was")) && (verb?.form === "ing" || has(lead, setOf("will")))) clause.isSupposed = true;
  if (lead.some(({ text }) => text === "would" || text === "may") && subject === "speaker") clause.isSupposed = true;
  if (!subject && (verb || tags.has("have"))) supplySubject(clause, lead, previous);
  // "Thanks for moving it", "while walking there" and "time to clean it" neither promise nor ask for anything.
  const isInfinitive = links.at(-1)?.text === "to";
  const isGerund =
    verb?.form === "ing" && !named && (has(lead, PREPOSITIONS) || links.some(({ text }) => text.startsWith("whil")));
  // Nor do "Nice work cleaning it" and "I had trouble finding it".
  const lastTag = previous?.after.at(-1)?.tag;
  const isComplement =
    verb?.act === "find" || (links.length === 0 && (lastTag === "courtesy" || lastTag === "unknown"));
  if (isComplement && verb?.form === "ing" && !named) clause.isSupposed = true;
  // "Can't you get it?" asks for it.
  if (subject === "listener" && isInverted(tokens) && tokens[1]?.tag !== "you" && tokens[0]!.tag === "can")
    clause.isNegated = false;
  if (isGerund || (isInfinitive && !clause.isContinued)) clause.isSupposed = true;
  const isOrder = clause.subject === "listener" && clause.tense === "future" && verb && verb.form !== "ing";
  if ((isOrder && !tags.has("wh") && !has(lead, setOf("do"))) || tags.has("please")) clause.isAsked = false;
  else if (isQuestion && (clause.subject !== "speaker" || clause.tense !== "future")) clause.isAsked = true;
  return clause;
}

/** Gives a subject to a clause that has a verb and names nobody. */
function supplySubject(clause: Clause, lead: readonly Token[], previous: Clause | undefined): void {
  const { verb, link, tags } = clause;
  const isAboutThings = has(lead, setOf("thing", "there", "nothing"));
  if (tags.has("please") && !(isAboutThings && verb?.form === "past")) {
    Object.assign(clause, { subject: "listener", tense: "future" });
    return;
  }
  if (
    isAboutThings &&
    !(verb && verb.form !== "third" && has(clause.after, setOf("thing")) && lead.at(-2)?.tag === ":")
  )
    return;
  const isBare = verb && !has(lead, AUXILIARIES) && (verb.form === "base" || verb.form === "either");
  const isJoined = link === "and" || link === "or";
  const isAside = previous?.link === "when" || previous?.link === "if";
  // After a comma, a bare verb goes on with a plan or an order, but it does not go on with "don't".
  const followsPlan = previous?.tense === "future" && (isJoined || (link === "," && !previous.isNegated && !isAside));
  if (
    previous &&
    (previous.subject || previous.before.length > 0) &&
    (isJoined || followsPlan || (link === "but" && !isBare))
  ) {
    const isSameTense = isBare && (followsPlan || verb.form === "either");
    if (previous.subject ? !isBare || isSameTense : verb?.form === "past" && !has(clause.after, setOf("thing"))) {
      Object.assign(clause, { subject: previous.subject, isContinued: true });
      if (!previous.subject) clause.before = previous.before;
      if (isSameTense) clause.tense = previous.tense;
      if (link === "but" || has(lead, AUXILIARIES)) return;
      clause.isNegated ||= previous.isNegated && (link === "or" || Boolean(isSameTense));
      clause.isSupposed ||= previous.isSupposed;
      clause.isAsked ||= previous.isAsked;
      return;
    }
    // "I went there to get it" says neither that the speaker has it, nor that the listener should get it.
    if (previous.subject === "speaker" && isJoined) clause.isSupposed = true;
  }
  const isOrder = isBare || has(lead, setOf("do", "stop")) || lead.some(({ text }) => text.startsWith("no need"));
  clause.subject = isOrder ? "listener" : "speaker";
  if (verb?.act === "find" && !isOrder && clause.tense === "future" && !tags.has("will")) clause.tense = "present";
  // "Need to clean the mug" does not say who will.
  if (lead.some(({ text }) => /^(?:needs? to|have to|should|must|want to)$/.test(text))) clause.isSupposed = true;
}

function parseSentence(sentence: readonly Token[], isQuestion: boolean): Clause[] {
  const clauses: Clause[] = [];
  const runs = runsOf(sentence);
  let isDoubted = false;
  let isForOther = false;
  for (const [at, run] of runs.entries()) {
    const previous = clauses.at(-1);
    const clause = parse(run, previous, isQuestion && at === runs.length - 1);
    const isRequest = clause.tags.has("please") || (clause.subject === "listener" && clause.tags.has("can"));
    if (clause.link === "but" || clause.link === "break" || isRequest) isDoubted = false;
    // A doubt carries on to the end of the sentence: "I think the mug is there", "If you find it, bring it".
    const isReported = previous?.after.at(-1)?.tag === "unknown" && previous.isNegated && !JOINERS.has(run[0]!.tag);
    // "I don't know where it is" asks nothing.
    if (clause.tags.has("wh") && previous && (previous.isNegated || previous.tags.has("unknowing")) && !isQuestion)
      Object.assign(clause, { isAsked: false, isSupposed: true });
    const extendsTime = previous?.link === "when" && run[0]!.tag === "and" && run[0]!.text === "and";
    // "It is not the goal to put it there"
    clause.isSupposed ||= run[0]!.tag === "wanted" && previous?.isNegated === true;
    clause.isSupposed ||= extendsTime || isDoubted || Boolean(isReported);
    // "If you are looking for it" does not make what follows less true.
    const isCourtesy = clause.subject === "listener" && (clause.verb?.form === "ing" || clause.tags.has("need"));
    isDoubted ||= (clause.link === "if" && !isCourtesy) || clause.tags.has("hedge") || clause.tags.has("unknowing");
    if (clause.link === "if" && previous && previous.tense === "future" && !previous.tags.has("can"))
      previous.isSupposed = true;
    isForOther ||=
      clause.tags.has("agent") && clause.subject !== "other" && run.find((t) => !JOINERS.has(t.tag))?.tag === "agent";
    clause.isForOther = isForOther;
    clauses.push(clause);
  }
  return clauses;
}

export function clausesOf(all: readonly Token[], listener: Listener): Clause[] {
  const clauses: Clause[] = [];
  let sentence: Token[] = [];
  for (const token of [...disambiguated(all, listener), { tag: ".", text: "." } as const]) {
    if (token.tag !== "." && token.tag !== "?") sentence.push(token);
    else if (sentence.length > 0) {
      for (const clause of parseSentence(sentence, token.tag === "?")) clauses.push(clause);
      sentence = [];
    }
  }
  return clauses;
}
