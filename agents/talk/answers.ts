// Reads the short answers to the listener's own last question: "The red one.", "On the desk."
import { readHandling } from "./actions.js";
import { type Clause, tokensIn } from "./clauses.js";
import { fixturesIn } from "./links.js";
import type { Reading } from "./reading.js";
import { groupsIn } from "./references.js";
import type { Question } from "./statements.js";
import { PREPOSITIONS } from "./tag-sets.js";
import type { Token } from "./tokens.js";

/** The answer to "Which control opens the door?" or "What does this button do?" */
function readLinkAnswer(reading: Reading, clause: Clause, asked: string | undefined): boolean {
  const things = [...reading.listener.things.values()];
  const colours = tokensIn(clause).flatMap(({ mention }) => (!mention?.name && mention?.colour) || []);
  const doors = things.filter(({ rooms }) => rooms);
  const subject = reading.listener.things.get(asked ?? "") ?? (doors.length === 1 ? doors[0] : undefined);
  const named = [
    ...fixturesIn(reading, clause),
    ...things.filter((each) => each.isControl && colours.includes(each.colour!)),
  ];
  const others = [...new Set(named)].filter(({ isControl }) => isControl !== subject?.isControl);
  // "The red one in the kitchen" answers, but "it is in the kitchen" does not.
  const isLocation = clause.before.length > 0 && PREPOSITIONS.has(clause.after[1]?.tag ?? "be");
  if (!subject || others.length !== 1 || isLocation) return false;
  const [control, target] = subject.isControl ? [subject, others[0]!] : [others[0]!, subject];
  reading.say({ kind: "link", subject: control.name, target: target.name });
  return true;
}

function readAnswerTo(question: Question, reading: Reading, clause: Clause): boolean {
  const { tags } = clause;
  // "The one in the bedroom" or "the bedroom one" picks one of the things that the listener offered.
  if (question.topic === "which") {
    const named = clause.after.find(({ mention }) => mention?.sort === "room")?.mention;
    const room = named && reading.references.resolve(named)[0]?.name;
    const subjects = question.subjects.filter((name) => room && reading.listener.things.get(name)?.room === room);
    if (subjects.length === 1) reading.say({ kind: "name", subjects });
    return subjects.length === 1;
  }
  if (!tags.has("thing") || tags.has("unknown") || tags.has("nothing") || tags.has("will") || tags.has("state"))
    return false;
  if (question.topic === "link") return readLinkAnswer(reading, clause, question.subjects[0]);
  if (tags.has("be") || tags.has("was") || tags.has("have") || tags.has("finished")) return false;
  const tokens = tokensIn(clause);
  const hasObject =
    tokens.some(
      ({ mention }) => mention && !mention.isFloor && (mention.sort ?? "object") === "object" && !mention.pronoun,
    ) || tokens[0]!.mention?.pronoun;
  const startsWithPlace = PREPOSITIONS.has(tokens[0]!.tag);
  const isOnlyPlace = startsWithPlace || !hasObject;
  const lead: Token[] = isOnlyPlace ? [{ tag: "thing", text: "", mention: { pronoun: "them" } }] : [];
  if (isOnlyPlace && !startsWithPlace) lead.push({ tag: question.topic === "where" ? "at" : "to", text: "" });
  const groups = groupsIn([...lead, ...tokens]);
  if (question.topic === "where" && isOnlyPlace) reading.located(groups, false, true);
  else if (question.topic === "goal" && !tags.has(":"))
    readHandling(
      reading,
      { ...clause, subject: "listener", tense: "future" },
      { act: groups[0]!.places[0] ? "put" : "take", form: "base" },
      groups,
    );
  else return false;
  return true;
}

/** Reads a sure clause with no verb as the answer to the latest question that it fits. Returns false if it fits none. */
export function readAnswer(reading: Reading, clause: Clause): boolean {
  if (clause.verb || clause.subject || clause.isNegated) return false;
  const questions = (reading.listener.background.questions ?? []).toReversed();
  // Only the latest question about objects is tried, since "On the desk" would fit them all.
  const tried = [questions.find(({ topic }) => topic === "link"), questions.find(({ topic }) => topic !== "link")];
  return tried.some((question) => question && readAnswerTo(question, reading, clause));
}
