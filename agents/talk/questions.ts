// Reads what a question asks, and about which things.
import { type Clause, tokensIn } from "./clauses.js";
import { isObligation } from "./goals.js";
import { fixturesIn } from "./links.js";
import type { Thing } from "./listener.js";
import { classesOf } from "./nouns.js";
import { namesOf, type Reading } from "./reading.js";
import { groupsIn, LOCATION } from "./references.js";
import type { QuestionTopic } from "./statements.js";

function topicOf({ tags, verb, before, after, subject }: Clause, things: readonly Thing[]): QuestionTopic | undefined {
  const says = (pattern: RegExp): boolean => [...before, ...after].some(({ text }) => pattern.test(text));
  const isAboutRooms = says(/^rooms?$/) || things.some(({ sort }) => sort === "room");
  if (says(/^mean$/)) return "which";
  if (verb?.act === "search" || (isAboutRooms && (tags.has("finished") || verb?.act === "go" || says(/^been$/))))
    return verb?.form === "ing" ? "doing" : subject === "speaker" ? "needs" : "searched";
  // "What is in the fridge?" asks for its contents, and not where it stands.
  const isAboutContents =
    things.every(({ sort }) => sort === "furniture") &&
    (says(/^what$/) || tags.has("anything")) &&
    [...before, ...after].some(({ tag }, at, all) => LOCATION.includes(tag) && all[at + 1]?.mention);
  if (isAboutContents && subject !== "speaker" && !says(/^rooms?$/)) return "found";
  if (things.length > 0 && !isAboutRooms) {
    const isAboutWork =
      tags.has("state") || tags.has("finished") || tags.has("status") || (verb && verb.act !== "find");
    if (subject === "speaker" && verb && verb.act !== "find") return "needs";
    return (isAboutWork || after.at(-1)?.tag === "on") && !says(/^where/) ? "done" : "where";
  }
  if (verb?.act === "find" || tags.has("anything") || says(/^any (?:luck|news)$/) || (isAboutRooms && tags.has("wh")))
    return "found";
  if (tags.has("need") || (subject === "speaker" && tags.has("will")) || says(/^(?:left|remains|remaining)$/))
    return "needs";
  const isAboutListener =
    subject === "listener" ? tags.has("wh") || tags.has("finished") || verb : tags.has("you") && tags.has("wh");
  return isAboutListener || tags.has("status") || says(/^(?:any |going$)/) ? "doing" : undefined;
}

const TASK_WORDS = /\b(?:goals?|tasks?|instructions?|objectives?|mission|secret|part|bit|yours)\b/;

/** Whether a clause that is not a question asks for the listener's goal all the same: "Tell me your task." */
export function asksForGoal(clause: Clause): boolean {
  const words = tokensIn(clause).map(({ text }) => text);
  return (
    !clause.isNegated &&
    words.some((word) => /^(?:tell|share)$/.test(word)) &&
    words.includes("your") &&
    words.some((word) => TASK_WORDS.test(word))
  );
}

/** Whether a clause asks the listener to move things, or whether it can, without naming any: "Can you pick things up?" */
export function asksAboutCarrying(clause: Clause): boolean {
  const { subject, verb, tags, isNegated, after } = clause;
  const isAboutCarrying = /pick|carry|lift|move|grab|fetch/.test(clause.verbText) && verb?.form !== "past";
  const isGeneral = after.some(({ text }) => /^(?:things|anything|stuff)$/.test(text)) || after.length === 0;
  return (
    subject === "listener" &&
    isAboutCarrying &&
    isGeneral &&
    !isNegated &&
    !tags.has("thing") &&
    !tags.has("wh") &&
    (tags.has("can") || tags.has("please"))
  );
}

/** Reads a question about the goal or about a link. Returns false for any other. */
function readTaskQuestion(reading: Reading, clause: Clause): boolean {
  const { references, statements } = reading;
  const { verb, tags, subject } = clause;
  const tokens = [...clause.links, ...tokensIn(clause)];
  const says = (pattern: RegExp): boolean => tokens.some(({ text }) => pattern.test(text));
  const mentions = tokens.flatMap(({ mention }) => mention ?? []);
  const named = fixturesIn(reading, clause);
  const hasControl =
    mentions.some(({ noun }) => noun && classesOf(noun)[0] === "button") || named.some((each) => each.isControl);
  const targets = named.filter((each) => !each.isControl);
  const isAboutDoor = verb?.skill === "Open" && says(/^(?:how|what)$/) && targets.some(({ rooms }) => rooms);
  if (says(/^mean$/)) return false;
  if (mentions.length === 0 && (clause.verbText === "left" || says(/^(?:remains?|remaining)$/))) {
    statements.push({ kind: "question", topic: "needs", subjects: [] });
    return true;
  }
  if (isAboutDoor || (hasControl && (says(/^(?:which|what)$/) || (!subject && verb && targets.length > 0)))) {
    const meant = targets.length > 0 ? targets : mentions.some(({ name }) => name) ? named : [];
    statements.push({ kind: "question", topic: "link", subjects: namesOf(meant) });
    return true;
  }
  const isMoving =
    verb !== undefined && /^(?:go|take|put|lift)$/.test(verb.act) && verb.form !== "past" && verb.form !== "ing";
  const objects = mentions.filter(({ sort, pronoun }) => sort === "object" || pronoun);
  const isBare = !verb && !tags.has("be") && !tags.has("was") && !subject;
  // "What do you know?" has only two tokens, since "you know" is a filler.
  const isAboutGoal =
    (says(TASK_WORDS) && !tags.has("finished")) ||
    (says(/^what$/) && says(/^do$/) && tokens.length === 2) ||
    (says(mentions.length > 0 ? /^(?:needs?|want)$/ : /^(?:needs?|need to|want)$/) &&
      !says(/^help$/) &&
      !says(/^where$/)) ||
    (says(/^(?:where|which|what)$/) &&
      (objects.length > 0 ? isMoving && !tags.has("did") : subject === "speaker" && says(/^do$/))) ||
    (objects.length > 0 && !subject && isObligation(tokens)) ||
    (isBare && (says(/^which$/) ? objects.length > 0 : says(/^where$/) && mentions.length === 0));
  // "Which mug, and where?" is one question, and so is "What do you need me to do?"
  const last = statements.at(-1);
  const isRest = !clause.isFirst && mentions.length === 0 && last?.kind === "question" && last.topic === "goal";
  if (isRest || !isAboutGoal) return isRest;
  const subjects = objects.flatMap((mention) => {
    const kind = !mention.name && !mention.determiner && mention.noun?.own;
    return kind || namesOf(references.resolve(mention));
  });
  statements.push({ kind: "question", topic: "goal", subjects });
  return true;
}

export function readQuestion(reading: Reading, clause: Clause): void {
  if (reading.listener.isCooperative && readTaskQuestion(reading, clause)) return;
  const mentions = groupsIn([...clause.before, ...clause.after].filter(({ tag }) => tag !== "unknown" && tag !== "of"))
    .flatMap(({ things, places }) => (things.length > 0 ? things : places.map(({ mention }) => mention)))
    .filter((mention) => !mention.pronoun || clause.verb?.act !== "go");
  // A question about "the apple" is about every apple.
  const things = mentions.flatMap((mention) => {
    const found = reading.references.resolve(mention);
    return found.length > 0 ? found : reading.references.candidates(mention).known;
  });
  reading.references.note(things);
  const unknown = mentions.flatMap(
    ({ noun, name }) => (things.length === 0 && (name ?? noun?.own ?? noun?.loose[0])) || [],
  );
  const topic = unknown.length > 0 && !clause.tags.has("or") ? "where" : topicOf(clause, things);
  if (topic) reading.statements.push({ kind: "question", topic, subjects: namesOf(things) });
}
