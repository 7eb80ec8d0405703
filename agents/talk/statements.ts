// What a message can state, and the sentences in which built-in agents state it.

import { type Point, round } from "../../sim/math.js";
import { interned, memoised } from "../../sim/memoise.js";
import { COLOURS, TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { MAX_COMMAND_LENGTH } from "../../sim/skills/command.js";
import type { SkillWords } from "../../sim/skills/declaration.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { LOAD_CLASSES, SORTS } from "./nouns.js";
import { quoted, spoken } from "./quoting.js";

/** The kinds that built-in agents say unprompted. */
export const STATEMENT_KINDS = ["found", "searched", "claim", "request", "done"] as const;
export type StatementKind = (typeof STATEMENT_KINDS)[number];

/** The most names in one sentence. Longer lists are hard for people to read. */
const MAX_NAMES_PER_SENTENCE = 6;

/** Said in place of a container's class, since a listener may not know which classes are containers. */
export const CONTAINER = "container";

/** The site of a goal that any floor meets. */
export const ANY_FLOOR = "floor";

/** The last arguments of Place. For Carry, the site is the furniture to set the load beside, and the relation is `on`. */
export interface Placement {
  readonly relation: "on" | "within";
  readonly site: string;
  readonly reference?: string;
}

/** A statement that built-in agents have a sentence for. A subject is a name, or the class of an object whose name the listener does not know. */
export type PlainStatement =
  /** `isHearsay` if the speaker is passing on what it was told. */
  | {
      kind: "found";
      subject: string;
      class: string;
      room?: string;
      position?: Point;
      placement?: Placement;
      isHearsay?: true;
    }
  /** The subject is a room, or furniture. */
  | { kind: "searched"; subject: string; share: number }
  /**
   * The rooms that the speaker will search and the objects it will take, in order. It replaces the claims of the speaker's
   * earlier messages. Only a claim to Carry has a `placement` or a `room`.
   */
  | {
      kind: "claim";
      subjects: readonly string[];
      position?: Point;
      skill?: string;
      placement?: Placement;
      room?: string;
    }
  /** `placement` and `room` say where the subjects are to be brought, unless the place given was not understood. */
  | {
      kind: "request";
      subjects: readonly string[];
      skill?: string;
      placement?: Placement;
      room?: string;
      isPlaceUnknown?: boolean;
    }
  /** The speaker holds or has delivered these, or has put them somewhere, or has used a skill on them. */
  | {
      kind: "done";
      subjects: readonly string[];
      skill?: string;
      placement?: Placement;
      room?: string;
      position?: Point;
    };

/**
 * `goal` asks what the task wants, `link` which control works its subject or what its subject works, and `carrying`
 * whether the listener can pick things up.
 */
export type QuestionTopic =
  "where" | "done" | "doing" | "found" | "searched" | "needs" | "which" | "goal" | "link" | "carrying";

export interface Question {
  readonly kind: "question";
  readonly topic: QuestionTopic;
  readonly subjects: readonly string[];
}

/** One thing that the task wants of its subjects. It has exactly one of `placement`, `room`, `skill`, `beside` and `isTogether`. */
export interface GoalStatement {
  readonly kind: "goal";
  /** Names or classes. */
  readonly subjects: readonly string[];
  /** How many of the subjects will do. Left out if each is wanted, or one of each class. */
  readonly count?: number;
  /** Set if the subjects are classes, and all the objects of those that the house has are wanted. It may have none of some. */
  readonly isEvery?: boolean;
  /** The site is furniture, a receptacle, `floor_ROOM`, or `floor` for any floor. */
  readonly placement?: Placement;
  readonly room?: string;
  /** The skill that leaves the subjects in the wanted state. */
  readonly skill?: string;
  readonly beside?: string;
  readonly isTogether?: boolean;
  /** Set if this must come after the goal stated just before it in the same message. */
  readonly isAfterLast?: boolean;
}

/** What agents say only in tasks with secrets, territories, loads or doors. */
export type CooperativeStatement =
  | GoalStatement
  /** The subject is a control. With no target, it works nothing. */
  | { kind: "link"; subject: string; target?: string }
  /** The speaker will be at a room, door, control, furniture or object, by `tick` if that is given, and wants the listener there. */
  | { kind: "meet"; subject: string; tick?: number };

export type Statement =
  | PlainStatement
  | CooperativeStatement
  | { kind: "absent"; subject: string; room: string; placement?: Placement }
  /** With no subjects, these refer to the last request. */
  | { kind: "cancel"; subjects: readonly string[] }
  | { kind: "agree" | "decline"; subjects: readonly string[] }
  | Question
  /** A request for something of a class that fits several known things, or none. */
  | { kind: "unclear"; subject: string; candidates: readonly string[] }
  /** A message that is only names, as in answer to "Which do you mean?" */
  | { kind: "name"; subjects: readonly string[] }
  /** A `remark` is a greeting, a guess or the like: it was read, and gives nothing to act on. */
  | { kind: "wait" | "ready" | "stop" | "confused" | "remark" };

/** Every statement that `sentence` can word. */
export type SpokenStatement =
  | PlainStatement
  | CooperativeStatement
  | { kind: "question"; topic: "where" | "goal" | "link"; subjects: readonly string[] }
  | { kind: "agree"; subjects?: readonly string[] }
  | { kind: "ready" | "wait" };

export function subjectsOf(statement: Statement): readonly string[] {
  return "subjects" in statement ? statement.subjects : "subject" in statement ? [statement.subject] : [];
}

const wordsOfSkill = (skill: string): SkillWords => SKILLS.get(skill)!.words;

export const verbOf = (skill: string): string => wordsOfSkill(skill).verb!;

const AROUND_CLASS = new RegExp(`^(?:${COLOURS.join("|")})_|[_ ]\\d+$`, "g");

/** `apple_3` is an apple, and `red_mug` a mug. */
export const classInName = memoised((name) => interned(name.replace(AROUND_CLASS, "")));

/** A name that the listener may never have met. Unless its form shows that it is a name, it is quoted. */
const introduced = (name: string): string =>
  classInName(name) !== name || LOAD_CLASSES.has(name) ? spoken(name) : quoted(name);

/** A goal may be about any object or furniture of a class. */
export const isGoalClass = (word: string): boolean => (SORTS.get(word) ?? "room") !== "room";
const nameOrClass = (name: string): string => (isGoalClass(name) ? name : introduced(name));

export function list(names: readonly string[], word = spoken): string {
  const words = names.map((name) => word(name));
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words.join("");
}

const coordinates = ([x, z]: Point): string => `(${round(x, 10)}, ${round(z, 10)})`;

/** "take a and b, then search c": neighbours with the same verb share it. */
function describeWork(subjects: readonly string[], isPlace: (name: string) => boolean, skill?: string): string {
  if (skill) return `${verbOf(skill)} ${list(subjects)}`;
  const groups: { verb: string; names: string[] }[] = [];
  for (const name of subjects) {
    const verb = isPlace(name) ? "search" : "take";
    if (groups.at(-1)?.verb === verb) groups.at(-1)!.names.push(name);
    else groups.push({ verb, names: [name] });
  }
  return groups.map(({ verb, names }) => `${verb} ${list(names)}`).join(", then ");
}

export function whereabouts({ relation, site, reference }: Placement, word = spoken): string {
  return `${relation} ${word(site)}${reference ? ` next to ${word(reference)}` : ""}`;
}

function describeGoal({ placement, room, skill, beside }: GoalStatement): string {
  if (placement) return whereabouts(placement, (name) => (name === ANY_FLOOR ? "the floor" : nameOrClass(name)));
  if (room !== undefined) return `in ${spoken(room)}`;
  if (beside !== undefined) return `next to ${nameOrClass(beside)}`;
  return skill ? wordsOfSkill(skill).past! : "together";
}

function question(topic: "where" | "goal" | "link", subjects: readonly string[]): string {
  const [subject] = subjects;
  if (topic === "goal" && subject === undefined) return "What else does the task need?";
  if (topic === "goal")
    return `What about ${list(subjects, introduced)}: where should ${subjects.length > 1 ? "they" : "it"} go?`;
  if (topic === "where") return `Where ${subjects.length > 1 ? "are" : "is"} ${list(subjects, introduced)}?`;
  if (subject === undefined) return "Which control is it?";
  if (classInName(subject) === "button") return `What does ${spoken(subject)} do?`;
  return `Which control ${worksOrOpens(subject)}?`;
}

const worksOrOpens = (target: string): string =>
  `${classInName(target) === "door" ? "opens" : "works"} ${introduced(target)}`;

/** A request, claim or report of Give or Carry, whose sentences also name the partner or the place. */
function jointWork(statement: Extract<PlainStatement, { subjects: unknown }>, skill: string): string {
  const { kind, subjects, placement, room } = statement;
  const { verb, past } = wordsOfSkill(skill);
  const opening = kind === "request" ? `Please ${verb}` : kind === "claim" ? `I will ${verb}` : `I ${past}`;
  const things = list(subjects, introduced);
  if (skill === "Give") return `${opening} ${kind === "request" ? "me" : "you"} ${things}.`;
  const place = placement?.site ?? room;
  return `${opening} ${things}${place === undefined ? "" : ` to ${introduced(place)}`}${kind === "request" ? " with me" : ""}.`;
}

export function sentence(statement: SpokenStatement, isPlace: (name: string) => boolean): string {
  if ("skill" in statement && statement.kind !== "goal" && (statement.skill === "Give" || statement.skill === "Carry"))
    return jointWork(statement, statement.skill);
  switch (statement.kind) {
    case "goal": {
      const { subjects, count, isEvery, isAfterLast } = statement;
      const things = `${isEvery ? "all of " : count === undefined ? "" : `${count} of `}${list(subjects, nameOrClass)}`;
      return `${isAfterLast ? "Then we" : "We"} need ${things} ${describeGoal(statement)}.`;
    }
    case "link":
      return `${spoken(statement.subject)} ${statement.target === undefined ? "does nothing" : worksOrOpens(statement.target)}.`;
    case "meet": {
      const { subject, tick } = statement;
      return `Meet me at ${introduced(subject)}${tick === undefined ? "" : ` at ${Math.ceil(tick / TICKS_PER_SECOND)} s`}.`;
    }
    case "question":
      return question(statement.topic, statement.subjects);
    case "ready":
      return "Ready.";
    case "wait":
      return "Wait for me.";
    case "agree":
      return "OK.";
    case "found": {
      const { subject, room, position, placement } = statement;
      const label = statement.class === classInName(subject) ? "" : ` (${spoken(statement.class)})`;
      const spot = placement ? ` ${whereabouts(placement)}` : "";
      if (statement.isHearsay) return `I heard that ${spoken(subject)} is${spot}${room ? ` in ${spoken(room)}` : ""}.`;
      return `I found ${spoken(subject)}${label}${spot}${room ? ` in ${spoken(room)}` : ""}${position ? ` at ${coordinates(position)}` : ""}.`;
    }
    case "searched":
      return statement.share >= 1
        ? `I searched ${spoken(statement.subject)}.`
        : `I searched ${Math.round(statement.share * 100)}% of ${spoken(statement.subject)}.`;
    case "claim": {
      const { subjects, position, skill } = statement;
      const where = position ? `I am at ${coordinates(position)} and will` : "I will";
      return `${where} ${subjects.length > 0 ? describeWork(subjects, isPlace, skill) : "take nothing more for now"}.`;
    }
    case "request":
      return `Please ${describeWork(statement.subjects, isPlace, statement.skill)}.`;
    case "done": {
      const { subjects, placement, skill, position } = statement;
      if (placement)
        return `I put ${list(subjects)} ${whereabouts(placement)}${position ? ` at ${coordinates(position)}` : ""}.`;
      return `I ${skill ? wordsOfSkill(skill).past : "picked up"} ${list(subjects)}.`;
    }
  }
}

/** Splits a long list of subjects into several statements. A claim is cut short instead, since each replaces the last. */
function inSentences(statement: SpokenStatement): SpokenStatement[] {
  const isWork = statement.kind === "claim" || statement.kind === "request" || statement.kind === "done";
  if (!isWork || statement.subjects.length <= MAX_NAMES_PER_SENTENCE) return [statement];
  const part = (index: number): PlainStatement => ({
    ...statement,
    subjects: statement.subjects.slice(index * MAX_NAMES_PER_SENTENCE, (index + 1) * MAX_NAMES_PER_SENTENCE),
  });
  const length = statement.kind === "claim" ? 1 : Math.ceil(statement.subjects.length / MAX_NAMES_PER_SENTENCE);
  return Array.from({ length }, (_, index) => part(index));
}

/**
 * A Talk command with as many statements as fit, always including the last sentence. Names for which `isPlace` is true
 * get the verb "search" instead of "take".
 */
export function talkCommand(statements: readonly SpokenStatement[], isPlace: (name: string) => boolean): string {
  const sentences: string[] = [];
  for (const statement of statements)
    for (const part of inSentences(statement)) sentences.push(sentence(part, isPlace));
  const last = sentences.pop() ?? "";
  let start = "Talk[";
  for (const text of sentences) {
    if (start.length + text.length + last.length + " ]".length > MAX_COMMAND_LENGTH) break;
    start += `${text} `;
  }
  return `${start}${last}]`;
}
