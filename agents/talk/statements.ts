// What a message can state, and the sentences in which built-in agents state it.

import { type Point, round } from "../../sim/math.js";
import { COLOURS } from "../../sim/scenario/schema.js";
import { MAX_COMMAND_LENGTH } from "../../sim/skills/command.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { spoken } from "./quoting.js";

/** The kinds that built-in agents say unprompted. */
export const STATEMENT_KINDS = ["found", "searched", "claim", "request", "done"] as const;
export type StatementKind = (typeof STATEMENT_KINDS)[number];

/** The most names in one sentence. Longer lists are hard for people to read. */
const MAX_NAMES_PER_SENTENCE = 6;

/** Said in place of a container's class, since a listener may not know which classes are containers. */
export const CONTAINER = "container";

/** The last arguments of Place. */
export interface Placement {
  readonly relation: "on" | "within";
  readonly site: string;
  readonly reference?: string;
}

/** A statement that built-in agents have a sentence for. A subject is a name, or the class of an object whose name the listener does not know. */
export type PlainStatement =
  | { kind: "found"; subject: string; class: string; room?: string; position?: Point; placement?: Placement }
  /** The subject is a room, or furniture. */
  | { kind: "searched"; subject: string; share: number }
  /**
   * The rooms that the speaker will search and the objects it will take, in order. It replaces the claims of the speaker's
   * earlier messages.
   */
  | { kind: "claim"; subjects: readonly string[]; position?: Point; skill?: string }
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
  | { kind: "done"; subjects: readonly string[]; skill?: string; placement?: Placement; room?: string };

/** `goal` asks what the task wants, and `link` which control works its subject, or what its subject works. */
export type QuestionTopic = "where" | "done" | "doing" | "found" | "searched" | "needs" | "which" | "goal" | "link";

/** One thing that the task wants of its subjects. It has exactly one of `placement`, `room`, `skill`, `beside` and `isTogether`. */
export interface GoalStatement {
  readonly kind: "goal";
  /** Names or classes. */
  readonly subjects: readonly string[];
  /** How many of the subjects will do. Left out if each is wanted, or one of each class. */
  readonly count?: number;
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
  | { kind: "question"; topic: QuestionTopic; subjects: readonly string[] }
  /** A request for something of a class that fits several known things, or none. */
  | { kind: "unclear"; subject: string; candidates: readonly string[] }
  /** A message that is only names, as in answer to "Which do you mean?" */
  | { kind: "name"; subjects: readonly string[] }
  /** A `remark` is a greeting, a guess or the like: it was read, and gives nothing to act on. */
  | { kind: "wait" | "ready" | "stop" | "confused" | "remark" };

export function subjectsOf(statement: Statement): readonly string[] {
  return "subjects" in statement ? statement.subjects : "subject" in statement ? [statement.subject] : [];
}

export const verbOf = (skill: string): string => SKILLS.get(skill)!.words.verb!;

const AROUND_CLASS = new RegExp(`^(?:${COLOURS.join("|")})_|[_ ]\\d+$`, "g");

/** `apple_3` is an apple, and `red_mug` a mug. */
export function classInName(name: string): string {
  return name.replace(AROUND_CLASS, "");
}

export function list(names: readonly string[]): string {
  const words = names.map(spoken);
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

export function whereabouts({ relation, site, reference }: Placement): string {
  return `${relation} ${spoken(site)}${reference ? ` next to ${spoken(reference)}` : ""}`;
}

export function sentence(statement: PlainStatement, isPlace: (name: string) => boolean): string {
  switch (statement.kind) {
    case "found": {
      const { subject, room, position, placement } = statement;
      const label = statement.class === classInName(subject) ? "" : ` (${spoken(statement.class)})`;
      const spot = placement ? ` ${whereabouts(placement)}` : "";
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
      const { subjects, placement, skill } = statement;
      if (placement) return `I put ${list(subjects)} ${whereabouts(placement)}.`;
      return `I ${skill ? SKILLS.get(skill)!.words.past : "picked up"} ${list(subjects)}.`;
    }
  }
}

/** Splits a long list of subjects into several statements. A claim is cut short instead, since each replaces the last. */
function inSentences(statement: PlainStatement): PlainStatement[] {
  if (!("subjects" in statement) || statement.subjects.length <= MAX_NAMES_PER_SENTENCE) return [statement];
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
export function talkCommand(statements: readonly PlainStatement[], isPlace: (name: string) => boolean): string {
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
