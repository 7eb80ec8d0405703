// What each listener took from each message of a replay, and how to put that to a person. It runs in a browser.
import type { Hearsay, RecordedDecision, Replay } from "../../sim/replay/format.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { nameInWords } from "../../sim/skills/declaration.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { ANY_FLOOR, type Statement, subjectsOf } from "./statements.js";

/** A statement as a replay records it: one entry for each subject. */
export function asHearsay(statement: Statement, from: string): Hearsay[] {
  if (statement.kind === "remark" || statement.kind === "name") return [];
  const subjects = subjectsOf(statement);
  const entry: Hearsay = { from, kind: statement.kind, subject: from };
  if ("room" in statement && statement.room) entry.room = statement.room;
  if (statement.kind === "found" && statement.position) entry.position = statement.position;
  if ("placement" in statement && statement.placement) entry.placement = statement.placement;
  if ("skill" in statement && statement.skill) entry.skill = statement.skill;
  if (statement.kind === "searched") entry.share = statement.share;
  if (statement.kind === "question") entry.topic = statement.topic;
  if (statement.kind === "link" && statement.target !== undefined) entry.target = statement.target;
  if (statement.kind === "meet" && statement.tick !== undefined) entry.tick = statement.tick;
  if (statement.kind === "goal") {
    const { kind: _, subjects: among, ...details } = statement;
    Object.assign(entry, details, among.length > 1 && (details.count || details.isTogether) && { among });
  }
  if (subjects.length === 1) {
    entry.subject = subjects[0]!;
    return [entry];
  }
  if (subjects.length > 0) return subjects.map((subject) => ({ ...entry, subject }));
  return [statement.kind === "claim" ? { ...entry, kind: "idle" } : entry];
}

export interface Reading {
  readonly listener: string;
  /** The listener's seat, as an index into `team`. */
  readonly seat: number;
  /** Empty if it took nothing. */
  readonly heard: readonly Hearsay[];
}

export interface MessageReadings {
  readonly tick: number;
  readonly from: string;
  readonly text: string;
  /** One for each agent that heard the message and then decided. An agent with no decisions left reads nothing. */
  readonly readings: readonly Reading[];
}

/**
 * Each message of an episode, in order, with what each listener's harness took from it. A built-in agent acts on that and
 * nothing else, where a person or a language model also has the text.
 */
export function readingsOf({
  scenario,
  events,
  decisions,
}: Pick<Replay, "scenario" | "events" | "decisions">): MessageReadings[] {
  // A message wakes its listeners at once, so each decision has at most one message from each speaker.
  const byMoment = new Map<string, RecordedDecision>(decisions.map((each) => [`${each.tick} ${each.agent}`, each]));
  return events.flatMap((event) => {
    if (event.type !== "message") return [];
    const { tick, agent: from, text, heardBy } = event;
    const readings = heardBy.flatMap((listener) => {
      const decision = byMoment.get(`${tick} ${listener}`);
      const seat = scenario.agents.findIndex(({ name }) => name === listener);
      return decision ? { listener, seat, heard: (decision.heard ?? []).filter((each) => each.from === from) } : [];
    });
    return { tick, from, text, readings };
  });
}

const QUESTIONS: Readonly<Record<string, string>> = {
  doing: "what I am doing",
  found: "what I have found",
  searched: "where I have searched",
  needs: "what I need",
  which: "which one is meant",
  goal: "what the task needs",
  carrying: "whether I can pick things up",
};

function placeInWords({ placement, room }: Hearsay): string {
  if (!placement) return room ? ` in ${room}` : "";
  const { relation, site, reference } = placement;
  const isFloor = site === ANY_FLOOR || site.startsWith(FLOOR_PREFIX);
  const [spot, where] = isFloor ? ["the floor", site.slice(FLOOR_PREFIX.length)] : [site, room];
  return ` ${relation === "within" ? "inside" : "on"} ${spot}${reference ? ` next to ${reference}` : ""}${where ? ` in ${where}` : ""}`;
}

function goalInWords(heard: Hearsay): string {
  const { subject, among = [], count, skill, beside, isTogether, isAfterLast } = heard;
  const others = among.filter((name) => name !== subject).join(", ");
  const things = heard.isEvery
    ? `every ${subject}`
    : count === undefined
      ? subject
      : `${count} of ${others ? among.join(", ") : subject}`;
  const state = skill && ` ${SKILLS.get(skill)?.words.past ?? nameInWords(skill)}`;
  const company = isTogether ? (others ? ` together with ${others}` : " together") : beside && ` next to ${beside}`;
  return `the task ${isAfterLast ? "then " : ""}needs ${things}${state || company || placeInWords(heard)}`;
}

/** What follows the verb in a request, claim or report. */
function objectInWords(heard: Hearsay): string {
  const { kind, subject, skill, placement, room } = heard;
  if (skill === "Give") return `${kind === "request" ? "them" : "me"} ${subject}`;
  const place = placement?.site ?? room;
  return subject + (skill === "Carry" && place ? ` to ${place}` : placeInWords(heard));
}

/** One thing that was heard, as a short sentence from the listener's side: "Ann asks me to clean mug_1". */
export function heardInWords(heard: Hearsay, isRoom: (name: string) => boolean = () => false): string {
  const { from, kind, subject, skill, share = 1, topic = "" } = heard;
  const place = placeInWords(heard);
  const words = skill === undefined ? undefined : SKILLS.get(skill)?.words;
  const verb = skill ? (words?.verb ?? nameInWords(skill)) : isRoom(subject) ? "search" : place ? "put" : "take";
  const past = skill ? (words?.past ?? `used ${skill} on`) : place ? "put" : "has taken";
  /** A statement about nothing in particular has the speaker as its subject. */
  const about = (lead: string): string => (subject === from ? "" : ` ${lead} ${subject}`);
  switch (kind) {
    case "found":
      return place ? `${subject} is${place}` : `${from} found ${subject}`;
    case "absent":
      return `${subject} is not${place}`;
    case "searched":
      return `${from} searched ${share < 1 ? `${Math.round(share * 100)}% of ` : ""}${subject}`;
    case "claim":
      return `${from} will ${verb} ${objectInWords(heard)}`;
    case "idle":
      return `${from} has no plans`;
    case "request":
      return `${from} asks me to ${verb} ${objectInWords(heard)}`;
    case "done":
      return `${from} ${past} ${objectInWords(heard)}`;
    case "goal":
      return goalInWords(heard);
    case "link":
      return `${subject} ${heard.target === undefined ? "does nothing" : `works ${heard.target}`}`;
    case "meet":
      return `${from} asks me to meet at ${subject}${heard.tick === undefined ? "" : ` at ${Math.ceil(heard.tick / TICKS_PER_SECOND)} s`}`;
    case "cancel":
      return subject === from ? `${from} takes back a request` : `${from} asks me to leave ${subject}`;
    case "question":
      if (topic === "link")
        return `${from} asks ${subject === from ? "which control to use" : `what ${subject} is linked to`}`;
      if (topic === "where") return `${from} asks where ${subject === from ? "something" : subject} is`;
      return `${from} asks ${topic === "done" ? `whether ${subject} is done` : (QUESTIONS[topic] ?? "something")}`;
    case "unclear":
      return `${from} asks for a ${subject.replaceAll("_", " ")}, and I cannot tell which`;
    case "agree":
      return `${from} agrees${about("to see to")}`;
    case "decline":
      return `${from} declines${about("to see to")}`;
    case "wait":
      return `${from} asks me to wait`;
    case "ready":
      return `${from} is ready`;
    case "stop":
      return `${from} is stopping`;
    case "confused":
      return `${from} did not understand`;
    default:
      return `${kind} ${subject}`;
  }
}
