// The few kinds of sentence that scripted and network agents say and understand.

import { type Point, round } from "../../sim/math.js";
import { MAX_COMMAND_LENGTH } from "../../sim/skills/command.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { spoken } from "./quoting.js";

export const STATEMENT_KINDS = ["found", "searched", "claim", "request", "done"] as const;
export type StatementKind = (typeof STATEMENT_KINDS)[number];

/** The most names in one sentence. More could pass MAX_SENTENCE_LENGTH in understand.ts, and be ignored. */
const MAX_NAMES_PER_SENTENCE = 6;

/** Said in place of a container's class, since a listener may not know which classes are containers. */
export const CONTAINER = "container";

/** The last arguments of Place. */
export interface Placement {
  readonly relation: "on" | "within";
  readonly site: string;
  readonly reference?: string;
}

export type Statement =
  | { kind: "found"; subject: string; class: string; room: string; position?: Point; placement?: Placement }
  /** The subject is a room, or furniture that opens. */
  | { kind: "searched"; subject: string; share: number }
  /**
   * The rooms that the speaker will search and the objects it will take, in order. It replaces the speaker's last
   * claim.
   */
  | { kind: "claim"; subjects: readonly string[]; position?: Point; skill?: string }
  | { kind: "request"; subjects: readonly string[]; skill?: string }
  /** The speaker holds or has delivered these, or has put them somewhere, or has used a skill on them. */
  | { kind: "done"; subjects: readonly string[]; placement?: Placement; skill?: string };

/** `apple_3` is an apple. */
export function classInName(name: string): string {
  return name.replace(/[_ ]\d+$/, "");
}

function list(names: readonly string[]): string {
  const words = names.map(spoken);
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words.join("");
}

const coordinates = ([x, z]: Point): string => `(${round(x, 10)}, ${round(z, 10)})`;

/** "take a and b, then search c": neighbours with the same verb share it. */
function describeWork(subjects: readonly string[], isPlace: (name: string) => boolean, skill?: string): string {
  if (skill) return `${SKILLS.get(skill)!.words.verb} ${list(subjects)}`;
  const groups: { verb: string; names: string[] }[] = [];
  for (const name of subjects) {
    const verb = isPlace(name) ? "search" : "take";
    if (groups.at(-1)?.verb === verb) groups.at(-1)!.names.push(name);
    else groups.push({ verb, names: [name] });
  }
  return groups.map(({ verb, names }) => `${verb} ${list(names)}`).join(", then ");
}

function whereabouts({ relation, site, reference }: Placement): string {
  return `${relation} ${spoken(site)}${reference ? ` next to ${spoken(reference)}` : ""}`;
}

function sentence(statement: Statement, isPlace: (name: string) => boolean): string {
  switch (statement.kind) {
    case "found": {
      const { subject, room, position, placement } = statement;
      const label = statement.class === classInName(subject) ? "" : ` (${spoken(statement.class)})`;
      const spot = placement ? ` ${whereabouts(placement)}` : "";
      return `I found ${spoken(subject)}${label}${spot} in ${spoken(room)}${position ? ` at ${coordinates(position)}` : ""}.`;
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
function inSentences(statement: Statement): Statement[] {
  if (!("subjects" in statement) || statement.subjects.length <= MAX_NAMES_PER_SENTENCE) return [statement];
  const part = (index: number): Statement => ({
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
export function talkCommand(statements: readonly Statement[], isPlace: (name: string) => boolean): string {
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
