// Reads what a question asks, and about which things.
import type { Clause } from "./clauses.js";
import type { Thing } from "./listener.js";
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

export function readQuestion(reading: Reading, clause: Clause): void {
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
