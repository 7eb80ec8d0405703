// Finds the command in a reply. It forgives form, and never guesses at meaning.
import { splitArguments } from "../../sim/skills/command.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import type { Decision } from "../policy.js";
import { type Tool, toolsOf, usageOf } from "../prompt/rules.js";
import type { ChatReply } from "./model.js";
import { objectIn, separate } from "./reply.js";

export type Reading =
  | { readonly command: string; readonly reasoning?: string; readonly problem?: undefined }
  | { readonly problem: string; readonly reasoning?: string; readonly command?: undefined };

const LONGEST_MESSAGE = 500;

const ACTION_LABEL =
  /(?:^|[.!?] )[ \t>#*_-]{0,8}(?:(?:final|next|my) )?(?:action|command|answer|choice)[*_ ]{0,4}:[*_]{0,2}/im;
const THOUGHT_LABEL = /^[\s*_#]{0,8}(?:thought|reasoning)[*_ ]{0,4}:[*_]{0,2}/i;
const CALL = /\b([A-Za-z][A-Za-z\d_]{0,39})[*`]{0,2} ?([[(])/g;
const NUMBER =
  /^[\s*`"'([#]{0,8}(?:(?:I (?:choose|pick|select) )?(?:option|number|no\.)?[ #]{0,2})(\d{1,4})(?:[\])*`"'.:]{0,4}\s*$|[.):] )/i;
const KEYWORDS = ["on", "within", "next_to", "None"];
const RELATIONS: ReadonlyMap<string, string> = new Map([
  ["in", "within"],
  ["inside", "within"],
  ["into", "within"],
  ["onto", "on"],
  ["beside", "next_to"],
]);

/** Letter case, and spaces against underscores, make no difference. */
const loosely = (text: string): string =>
  text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s_]+/g, "");

const unquoted = (text: string): string =>
  text
    .trim()
    .replace(/^(["'`“‘])(.*)["'`”’]$/s, "$2")
    .trim();

function fromJson(answer: string): { action: string; thought: string } | undefined {
  const fields = Object.entries(objectIn(answer) ?? {});
  const field = (key: RegExp): unknown => fields.find(([name]) => key.test(name))?.[1];
  const action = field(/^(?:command|action|answer|choice|option)$/i);
  if (typeof action !== "string" && typeof action !== "number") return undefined;
  const thoughts = [field(/^(?:thought|reasoning)$/i)].flat().filter((each) => typeof each === "string");
  return { action: `${action}`, thought: thoughts.join(" ") };
}

/** A small model may name its command, and then run on until it is cut off. */
function fromUnfinishedJson(answer: string): ReturnType<typeof fromJson> {
  const field = /"(?:command|action)"\s*:\s*"(?:[^"\\]|\\.)*"/i.exec(answer);
  return field ? fromJson(`${answer.slice(0, field.index)}${field[0]}}`) : undefined;
}

/** The first label counts, since a model that runs on invents the turns that follow. */
function fromLabel(answer: string): { action: string; thought: string } | undefined {
  const label = ACTION_LABEL.exec(answer);
  if (!label) return undefined;
  const thought = answer.slice(0, label.index + Number(/^[.!?]/.test(label[0])));
  return { action: answer.slice(label.index + label[0].length).trim(), thought };
}

class Reader {
  private readonly tools: ReadonlyMap<string, Tool>;
  private readonly names: readonly string[];

  constructor(
    decision: Decision,
    private readonly menu: readonly string[],
  ) {
    const { objects, furniture, rooms, briefing } = decision.observation;
    // Skills that the harness leaves out are still read, so that the model can be told so.
    const others = [...briefing.skills, "Continue"].map((name) => ({ name, parameters: [], description: "" }));
    this.tools = new Map([...others, ...toolsOf(decision)].map((tool) => [loosely(tool.name), tool]));
    const floors = rooms.map(({ name }) => FLOOR_PREFIX + name);
    this.names = [...[...objects, ...furniture, ...rooms].map(({ name }) => name), ...floors, ...KEYWORDS];
  }

  /** From the text after an "Action:". */
  action(text: string): string | undefined {
    const [line = ""] = text.split("\n");
    const bare = this.tools.get(loosely(line.replace(/[^\w ]/g, "")));
    return (
      this.menu.find((option) => option === text) ??
      this.calls(line)[0] ??
      this.numbered(line) ??
      (bare?.parameters.length === 0 ? `${bare.name}[]` : undefined) ??
      this.calls(text)[0]
    );
  }

  /** From a reply without a label, where the conclusion comes last. */
  prose(text: string): string | undefined {
    return this.calls(text).at(-1) ?? this.action(text.split("\n").at(-1)!) ?? this.numbered(text.split("\n")[0]!);
  }

  /** The simulator could not word this refusal, since it does not know of macros. */
  misuse(command: string): string | undefined {
    const open = command.indexOf("[");
    const tool = this.tools.get(loosely(command.slice(0, open)))!;
    const isMisused = "steps" in tool && splitArguments(command.slice(open + 1, -1)).length !== tool.parameters.length;
    return isMisused ? `Write it as ${usageOf(tool)}.` : undefined;
  }

  private numbered(line: string): string | undefined {
    return this.menu[Number(NUMBER.exec(line)?.[1]) - 1];
  }

  private calls(text: string): string[] {
    const found: string[] = [];
    let position = 0;
    for (const { 0: head, 1: word, 2: bracket, index } of text.matchAll(CALL)) {
      const tool = this.tools.get(loosely(word!));
      // "wait (for Bob)" is prose.
      if (!tool || index < position || (bracket === "(" && head.includes(" "))) continue;
      const from = index + head.length;
      const end = closing(text, from, bracket!);
      if (end < 0) break;
      found.push(`${tool.name}[${this.argumentsOf(tool.name, text.slice(from, end))}]`);
      position = end;
    }
    return found;
  }

  private argumentsOf(skill: string, text: string): string {
    if (skill === "Talk") return unquoted(text);
    const isPlacing = skill === "Place" || skill === "Rearrange";
    const spelt = (argument: string, place: number): string => {
      if (this.names.includes(argument)) return argument;
      const key = loosely(unquoted(argument));
      const alike = this.names.filter((name) => loosely(name) === key);
      const relation = isPlacing && place % 2 === 1 ? RELATIONS.get(key) : undefined;
      return relation ?? (alike.length === 1 ? alike[0]! : unquoted(argument));
    };
    return splitArguments(text.trim()).map(spelt).join(", ");
  }
}

/** The index of the bracket that matches one just before `from`, or −1. */
function closing(text: string, from: number, open: string): number {
  const close = open === "[" ? "]" : ")";
  for (let index = from, depth = 1; index < text.length; index++) {
    if (text[index] === open) depth++;
    else if (text[index] === close && --depth === 0) return index;
  }
  return -1;
}

function problemWith({ isCutOff }: ChatReply, answer: string): string {
  if (isCutOff) return "Your reply was cut off before its end. Be briefer.";
  return answer ? "Your reply has no command of yours in it." : "Your reply was empty.";
}

export function readCommand(reply: ChatReply, decision: Decision, menu: readonly string[]): Reading {
  const { thinking, answer } = separate(reply);
  const reader = new Reader(decision, menu);
  const parts = fromJson(answer) ?? fromUnfinishedJson(answer) ?? fromLabel(answer);
  // A command in prose that breaks off was only being considered.
  const command = parts ? reader.action(parts.action) : reply.isCutOff ? undefined : reader.prose(answer);
  const thought = (parts?.thought ?? (answer === command ? "" : answer)).replace(THOUGHT_LABEL, "").trim();
  const reasoning = [thinking, thought].filter(Boolean).join("\n\n") || undefined;
  if (command === undefined) return { problem: problemWith(reply, answer), reasoning };
  const problem = reader.misuse(command);
  return problem ? { problem, reasoning } : { command, reasoning };
}

/** Reads a reply that is all message, as a command to say it. */
export function readMessage(reply: ChatReply): Reading {
  const { thinking, answer } = separate(reply);
  const reasoning = thinking || undefined;
  const spoken = /\bTalk\[(.*)\]/is.exec(answer)?.[1] ?? answer.replace(/^(?:message|plan|action):/i, "");
  const text = [...unquoted(spoken).replace(/\s+/g, " ")].slice(0, LONGEST_MESSAGE).join("").trim();
  return text ? { command: `Talk[${text}]`, reasoning } : { problem: problemWith(reply, ""), reasoning };
}

/** The laws that a text names, as indices. */
export function citedLaws(text: string, count: number): number[] {
  const lists = [...text.matchAll(/\blaws? #?(\d{1,2}(?:(?:,| and|, and) \d{1,2}){0,20})\b/gi)];
  const numbers = lists.flatMap(([, list]) => list!.match(/\d+/g)!.map(Number));
  return [...new Set(numbers)].filter((number) => number >= 1 && number <= count).map((number) => number - 1);
}
