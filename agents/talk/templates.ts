// A shortcut for messages that consist wholly of built-in agents' sentences. The reader gives the same statements for
// them, but takes over a hundred times as long, and built-in teams say dozens of messages in an episode of a few milliseconds.
import { memoised } from "../../sim/memoise.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { SKILLS } from "../../sim/skills/registry.js";
import type { Listener } from "./listener.js";
import {
  ANY_FLOOR,
  classInName,
  type GoalStatement,
  isGoalClass,
  type Placement,
  type Statement,
} from "./statements.js";
import { COOPERATIVE_SKILLS } from "./vocabulary.js";

const NAME = String.raw`(?:[\w\u0080-\uffff-]{1,100}|"(?:[^"\\\n]|\\["\\]){1,100}")`;
const LIST = `${NAME}(?:(?:, ${NAME}){0,8} and ${NAME})?`;
const POINT = String.raw`\((-?\d{1,6}(?:\.\d)?), (-?\d{1,6}(?:\.\d)?)\)`;
const ERRAND = `(?:take|search) ${LIST}`;
const sentence = (pattern: string, end = "."): RegExp => new RegExp(`${pattern}[${end}](?: |$)`, "y");

const FOUND = sentence(
  String.raw`I found (${NAME})(?: \((${NAME})\))?(?: (on|within) (${NAME}))? in (${NAME})(?: at ${POINT})?`,
);
const HEARD = sentence(`I heard that (${NAME}) is (on|within) (${NAME}) in (${NAME})`);
const SEARCHED = sentence(String.raw`I searched (?:(\d{1,3})% of )?(${NAME})`);
const PICKED = sentence(`I picked up (${LIST})`);
const PUT = sentence(`I put (${LIST}) (on|within) (${NAME})(?: next to (${NAME}))?(?: at ${POINT})?`);
const OPENING = new RegExp(`I am at ${POINT} and will |I will |Please |I `, "y");
const ERRANDS = sentence(`(?:take nothing more for now|(${ERRAND}(?:, then ${ERRAND}){0,8}))`);
const NAMES = sentence(`(${LIST})`);
const BETWEEN_NAMES = /, then (?:take|search) |, | and /;
const NEXT_NAME = new RegExp(`(?:${BETWEEN_NAMES.source}|^)(${NAME})`, "gy");

// The sentences of cooperative tasks.
const LONG_LIST = `${NAME}(?:(?:, ${NAME}){0,99} and ${NAME})?`;
const GOAL = new RegExp(String.raw`(We|Then we) need (?:(\d{1,4}|all) of )?(${LONG_LIST}) `, "y");
const GOAL_PLACE = sentence(
  `(?:(on|within) (the floor|${NAME})(?: next to (${NAME}))?|in (${NAME})|next to (${NAME})|together)`,
);
const END = sentence("");
const LINK = sentence(`(${NAME}) (?:(?:opens|works) (${NAME})|does nothing)`);
const MEET = sentence(String.raw`Meet me at (${NAME})(?: at (\d{1,6}) s)?`);
const GIVE = sentence(`(Please give me|I will give you|I gave you) (${LIST})`);
const CARRY = sentence(`(Please carry|I will carry|I carried) (${LIST})(?: to (${NAME}))?(?: with me)?`);
const PRESS = sentence(`(Please|I will|I) (press|release)(?:e?d)? (${LIST})`);
const SIGNAL = sentence("(Ready|Wait for me|OK)");
const QUESTION = sentence(
  `(?:Where (?:is|are) (${LONG_LIST})|Which control (?:is it|(?:opens|works) (${NAME}))|What does (${NAME}) do|(What else) does the task need|What about (${LONG_LIST}): where should (?:it|they) go)`,
  "?",
);

const kindOfOpening = (words: string): "request" | "claim" | "done" =>
  words.startsWith("Please") ? "request" : words.startsWith("I will") ? "claim" : "done";

interface Parsed {
  readonly statements: readonly Statement[];
  /** The names that the listener must know or find likely, and the class of each that came with one. */
  readonly names: readonly string[];
  readonly labels: ReadonlyMap<string, string> | undefined;
}

class Sentences {
  private at = 0;
  private readonly all: string[] = [];
  /** Set within a goal, which may be about any things of a class. */
  private allowsClasses = false;
  private labels: Map<string, string> | undefined = undefined;

  constructor(
    private readonly text: string,
    private readonly isCooperative: boolean,
  ) {}

  read(): Parsed | undefined {
    const statements: Statement[] = [];
    while (this.at < this.text.length) {
      const statement = (this.isCooperative ? this.nextCooperative() : undefined) ?? this.next();
      if (!statement) return undefined;
      statements.push(statement);
    }
    return { statements, names: this.all, labels: this.labels };
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private name(spoken: string): string {
    const name = unquoted(spoken);
    const isClass = this.allowsClasses && isGoalClass(name);
    // In a cooperative task, the quotation marks vouch for a name that the listener has never met.
    if (!isClass && !(this.isCooperative && name !== spoken)) this.all.push(name);
    return name;
  }

  private names(list: string): string[] {
    if (!list.includes(" ")) return [this.name(list)];
    if (!list.includes('"')) return list.split(BETWEEN_NAMES).map((name) => this.name(name));
    return Array.from(list.matchAll(NEXT_NAME), ([, name]) => this.name(name!));
  }

  private placement(relation: string, site: string, reference?: string): Placement {
    const placement = {
      relation: relation as Placement["relation"],
      site: site === "the floor" ? ANY_FLOOR : this.name(site),
    };
    return reference ? Object.assign(placement, { reference: this.name(reference) }) : placement;
  }

  /** What a goal's sentence wants of its subjects. */
  private wanted(): Partial<GoalStatement> | undefined {
    const place = this.match(GOAL_PLACE);
    if (place) {
      const { 1: relation, 2: site, 3: reference, 4: room, 5: beside } = place;
      if (site) return { placement: this.placement(relation!, site, reference) };
      if (beside) return { beside: this.name(beside) };
      this.allowsClasses = false;
      return room ? { room: this.name(room) } : { isTogether: true };
    }
    const start = this.at;
    for (const { name: skill, words, effect } of SKILLS.values()) {
      if (!effect || !words.past || !this.text.startsWith(words.past, start)) continue;
      this.at = start + words.past.length;
      if (this.match(END)) return { skill };
    }
    return undefined;
  }

  private nextCooperative(): Statement | undefined {
    const start = this.at;
    const goal = this.match(GOAL);
    if (goal) {
      this.allowsClasses = true;
      const [subjects, wanted] = [this.names(goal[3]!), this.wanted()];
      this.allowsClasses = false;
      const count = goal[2] && (goal[2] === "all" ? { isEvery: true } : { count: Number(goal[2]) });
      if (wanted)
        return { kind: "goal", subjects, ...count, ...wanted, ...(goal[1] !== "We" && { isAfterLast: true }) };
      this.at = start;
      return undefined;
    }
    const link = this.match(LINK);
    if (link) return { kind: "link", subject: this.name(link[1]!), ...(link[2] && { target: this.name(link[2]) }) };
    const meet = this.match(MEET);
    if (meet)
      return {
        kind: "meet",
        subject: this.name(meet[1]!),
        ...(meet[2] && { tick: Number(meet[2]) * TICKS_PER_SECOND }),
      };
    const give = this.match(GIVE);
    if (give) return { kind: kindOfOpening(give[1]!), subjects: this.names(give[2]!), skill: "Give" };
    const carry = this.match(CARRY);
    if (carry) {
      const place = carry[3] && { placement: this.placement("on", carry[3]) };
      return { kind: kindOfOpening(carry[1]!), subjects: this.names(carry[2]!), skill: "Carry", ...place };
    }
    const press = this.match(PRESS);
    if (press) {
      const skill = press[2] === "press" ? "Press" : "Release";
      return { kind: kindOfOpening(press[1]!), subjects: this.names(press[3]!), skill };
    }
    const signal = this.match(SIGNAL)?.[1];
    if (signal)
      return signal === "OK" ? { kind: "agree", subjects: [] } : { kind: signal === "Ready" ? "ready" : "wait" };
    const question = this.match(QUESTION);
    if (!question) return undefined;
    const { 1: sought, 2: target, 3: control, 4: isAboutGoal, 5: unplaced } = question;
    const names = sought ?? target ?? control ?? unplaced;
    return {
      kind: "question",
      topic: sought ? "where" : isAboutGoal || unplaced ? "goal" : "link",
      subjects: names ? this.names(names) : [],
    };
  }

  private next(): Statement | undefined {
    const found = this.match(FOUND);
    if (found) {
      const { 1: spoken, 2: label, 3: relation, 4: site, 5: room, 6: x, 7: z } = found;
      const subject = this.name(spoken!);
      const kind = label ? unquoted(label) : classInName(subject);
      if (label) this.labels = (this.labels ?? new Map()).set(subject, kind);
      const statement: Statement = { kind: "found", subject, class: kind, room: this.name(room!) };
      if (x) statement.position = [Number(x), Number(z)];
      if (site) statement.placement = this.placement(relation!, site);
      return statement;
    }
    const heard = this.match(HEARD);
    if (heard) {
      const subject = this.name(heard[1]!);
      const placement = this.placement(heard[2]!, heard[3]!);
      return {
        kind: "found",
        subject,
        class: classInName(subject),
        placement,
        room: this.name(heard[4]!),
        isHearsay: true,
      };
    }
    const searched = this.match(SEARCHED);
    if (searched)
      return {
        kind: "searched",
        subject: this.name(searched[2]!),
        share: Math.min(1, Number(searched[1] ?? 100) / 100),
      };
    const picked = this.match(PICKED);
    if (picked) return { kind: "done", subjects: this.names(picked[1]!) };
    const put = this.match(PUT);
    if (put) {
      const point = put[5] && { position: [Number(put[5]), Number(put[6])] as const };
      return {
        kind: "done",
        subjects: this.names(put[1]!),
        placement: this.placement(put[2]!, put[3]!, put[4]),
        ...point,
      };
    }
    const opening = this.match(OPENING);
    if (!opening) return undefined;
    const { 0: words, 1: x, 2: z } = opening;
    const kind = x ? "claim" : kindOfOpening(words);
    const work = this.work(kind === "done" ? "past" : "verb");
    if (!work) return undefined;
    return x ? { kind: "claim", ...work, position: [Number(x), Number(z)] } : { kind, ...work };
  }

  private work(form: "verb" | "past"): { subjects: string[]; skill?: string } | undefined {
    const errands = form === "verb" && this.match(ERRANDS);
    if (errands) return { subjects: errands[1] ? this.names(errands[1].slice(errands[1].indexOf(" ") + 1)) : [] };
    const start = this.at;
    for (const { name: skill, words } of SKILLS.values()) {
      if (!words[form] || COOPERATIVE_SKILLS.has(skill) || !this.text.startsWith(`${words[form]} `, start)) continue;
      this.at = start + words[form].length + 1;
      const names = this.match(NAMES);
      if (names) return { subjects: this.names(names[1]!), skill };
    }
    return undefined;
  }
}

function unquoted(spoken: string): string {
  return spoken.startsWith('"') ? spoken.slice(1, -1).replace(/\\(["\\])/g, "$1") : spoken;
}

/** The sentence of a Carry does not show whether its place is a room or furniture. */
function withRoom(statement: Statement, listener: Listener): Statement {
  if (!("skill" in statement) || statement.skill !== "Carry" || !statement.placement) return statement;
  const { placement, ...rest } = statement;
  return listener.isRoom(placement.site) ? { ...rest, room: placement.site } : statement;
}

/** The speaker and each listener read the same message, and a network reads the same Talk option at many decisions. */
const parserFor = (isCooperative: boolean): ((text: string) => Parsed | false) =>
  memoised((text) => new Sentences(text, isCooperative).read() ?? false, { texts: 256, length: 1000 });
const parsePlain = parserFor(false);
const parseCooperative = parserFor(true);

/** The statements of a message in the built-in agents' exact words. Undefined for any other message. */
export function readTemplates(text: string, listener: Listener): readonly Statement[] | undefined {
  const { isCooperative } = listener;
  const parsed = isCooperative ? parseCooperative(text) : parsePlain(text);
  if (!parsed) return undefined;
  for (const name of parsed.names) {
    const label = parsed.labels?.get(name);
    // A name of any form may be new to the listener, if it comes with its class.
    if (label !== undefined && listener.mayMeet(label)) continue;
    if (!(isCooperative ? listener.canIntroduce(name) : listener.canName(name))) return undefined;
  }
  return isCooperative ? parsed.statements.map((statement) => withRoom(statement, listener)) : parsed.statements;
}
