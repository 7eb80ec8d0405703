// A shortcut for messages that consist wholly of built-in agents' sentences. The reader gives the same statements for
// them, but takes over a hundred times as long, and built-in teams say dozens of messages in an episode of a few milliseconds.
import { SKILLS } from "../../sim/skills/registry.js";
import type { Listener } from "./listener.js";
import { classInName, type Placement, type Statement } from "./statements.js";

const NAME = String.raw`(?:[\w\u0080-\uffff-]{1,100}|"(?:[^"\\\n]|\\["\\]){1,100}")`;
const LIST = `${NAME}(?:(?:, ${NAME}){0,8} and ${NAME})?`;
const POINT = String.raw`\((-?\d{1,6}(?:\.\d)?), (-?\d{1,6}(?:\.\d)?)\)`;
const ERRAND = `(?:take|search) ${LIST}`;
const sentence = (pattern: string): RegExp => new RegExp(String.raw`${pattern}\.(?: |$)`, "y");

const FOUND = sentence(
  String.raw`I found (${NAME})(?: \((${NAME})\))?(?: (on|within) (${NAME}))? in (${NAME})(?: at ${POINT})?`,
);
const SEARCHED = sentence(String.raw`I searched (?:(\d{1,3})% of )?(${NAME})`);
const PICKED = sentence(`I picked up (${LIST})`);
const PUT = sentence(`I put (${LIST}) (on|within) (${NAME})(?: next to (${NAME}))?`);
const OPENING = new RegExp(`I am at ${POINT} and will |I will |Please |I `, "y");
const ERRANDS = sentence(`(?:take nothing more for now|(${ERRAND}(?:, then ${ERRAND}){0,8}))`);
const NAMES = sentence(`(${LIST})`);
const BETWEEN_NAMES = /, then (?:take|search) |, | and /;
const NEXT_NAME = new RegExp(`(?:${BETWEEN_NAMES.source}|^)(${NAME})`, "gy");

interface Parsed {
  readonly statements: readonly Statement[];
  /** Every name in the statements, and the class of each that came with one. */
  readonly names: readonly string[];
  readonly labels: ReadonlyMap<string, string> | undefined;
}

class Sentences {
  private at = 0;
  private readonly all: string[] = [];
  private labels: Map<string, string> | undefined = undefined;

  constructor(private readonly text: string) {}

  read(): Parsed | undefined {
    const statements: Statement[] = [];
    while (this.at < this.text.length) {
      const statement = this.next();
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
    this.all.push(name);
    return name;
  }

  private names(list: string): string[] {
    if (!list.includes(" ")) return [this.name(list)];
    if (!list.includes('"')) return list.split(BETWEEN_NAMES).map((name) => this.name(name));
    return Array.from(list.matchAll(NEXT_NAME), ([, name]) => this.name(name!));
  }

  private placement(relation: string, site: string, reference?: string): Placement {
    const placement = { relation: relation as Placement["relation"], site: this.name(site) };
    return reference ? { ...placement, reference: this.name(reference) } : placement;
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
    if (put)
      return { kind: "done", subjects: this.names(put[1]!), placement: this.placement(put[2]!, put[3]!, put[4]) };
    const opening = this.match(OPENING);
    if (!opening) return undefined;
    const { 0: words, 1: x, 2: z } = opening;
    const kind = words === "I " ? "done" : words === "Please " ? "request" : "claim";
    const work = this.work(kind === "done" ? "past" : "verb");
    if (!work) return undefined;
    return x ? { kind: "claim", ...work, position: [Number(x), Number(z)] } : { kind, ...work };
  }

  private work(form: "verb" | "past"): { subjects: string[]; skill?: string } | undefined {
    const errands = form === "verb" && this.match(ERRANDS);
    if (errands) return { subjects: errands[1] ? this.names(errands[1].slice(errands[1].indexOf(" ") + 1)) : [] };
    const start = this.at;
    for (const { name: skill, words } of SKILLS.values()) {
      if (!words[form] || !this.text.startsWith(`${words[form]} `, start)) continue;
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

let last: { text: string; parsed: Parsed | undefined } = { text: "", parsed: undefined };

/** The statements of a message in the built-in agents' exact words. Undefined for any other message. */
export function readTemplates(text: string, listener: Listener): readonly Statement[] | undefined {
  // The last result is cached, because the speaker and each listener read the same message in turn.
  if (text !== last.text) last = { text, parsed: new Sentences(text).read() };
  const { parsed } = last;
  for (const name of parsed?.names ?? []) {
    const label = parsed!.labels?.get(name);
    // A name of any form may be new to the listener, if it comes with its class.
    if (!(label !== undefined && listener.mayMeet(label)) && !listener.canName(name)) return undefined;
  }
  return parsed?.statements;
}
