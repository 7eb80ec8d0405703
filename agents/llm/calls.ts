// Finds every command that an answer spells out, in any syntax: Skill[arguments], JSON, a tool call or a tag.
// Whether the model means to give it is for choice.ts to say.
import type { Tool } from "../prompt/rules.js";
import { endOfObject, parseObject } from "./reply.js";
import type { Argument, Vocabulary } from "./vocabulary.js";

export interface Call {
  /** The command. Undefined if the call is cut off, or names a skill that the agent lacks. */
  readonly command: string | undefined;
  /** The call is in a syntax that models use only for answers: JSON, a tool call or a tag. */
  readonly isStructured?: boolean;
  /** The model's reasoning, if the same JSON object has a field for it. */
  readonly thought?: string;
}

interface Span {
  readonly end: number;
  /** The call found in this span of text. Undefined for JSON that gives no command. */
  readonly call?: Call;
}

/** Reads the text of a JSON field or a tag as a command. */
type ValueReader = (text: string) => string | undefined;

/** In a masked answer, a call is this character and then padding, so that positions stay as they were. */
export const CALL = "\uE000";
export const PADDING = "\uE001";

const UNREADABLE: Call = { command: undefined, isStructured: true };
const MAX_JSON_DEPTH = 5;
const COMMAND_KEYS = [
  "command",
  "action",
  "finalanswer",
  "answer",
  "choice",
  "option",
  "nextaction",
  "toolcalls",
].concat(["toolcall", "functioncall", "function", "tool", "toolname", "skill", "name"]);
const ARGUMENT_KEYS = ["arguments", "args", "parameters", "params", "actioninput", "input", "toolinput"];
const THOUGHT_KEYS = ["thought", "reasoning"];
const REMARK_KEYS = new Set([
  ...THOUGHT_KEYS,
  "thoughts",
  "reason",
  "explanation",
  "confidence",
  "type",
  "id",
  "agent",
]);

/** Where a call may start. It also matches what is skipped: struck-out text, and a "thought" field in broken JSON. */
const START =
  /~~[^~\s][^~\n]{0,300}~~|<del>[^<\n]{1,300}<\/del>|"(?:thought|reason(?:ing)?|explanation)" ?: ?"|\{(?=\s{0,40}["'])|<(action|command|choice)>|\\boxed\{|(?<![A-Za-z\d_])[A-Za-z][A-Za-z\d_]{0,39}/gi;
const COMMAND_FIELD = /"(?:command|action)"\s{0,4}:\s{0,4}"/gi;
const BRACKET = /[*`]{0,2}(?: ?\\?[[［【]|[(（])/y;
/** What models put between a tool's name and the JSON object of its arguments. */
const BEFORE_OBJECT = /(?:\[ARGS\]|>|<\|[a-z_]{1,30}\|>|json|\s){0,8}(?=\{)/y;
const INPUT_LABEL = /[*`\s]{0,8}\n[*\s]{0,8}(?:(?:action|tool)[ _])?(?:input|arguments?|args)\*{0,2}:[* ]{0,4}/iy;
const XML_PARAMETER =
  /"?>?\s{0,20}<(?:parameter(?:=| name=")|arg_key>)(\w{1,30})(?:"?>|<\/arg_key>\s{0,4}<arg_value>)([^<]{0,2000})<\/(?:parameter|arg_value)>/y;
const XML_END = /"?>\s{0,20}<\/(?:function|invoke)>/y;

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** Maps the index of each opening bracket to the index of its closing bracket, if it has one. */
export function pairBrackets(text: string): Map<number, number> {
  const pairs = new Map<number, number>();
  const open: number[][] = [[], [], []];
  for (const { 1: square, 2: round, 0: bracket, index } of text.matchAll(/([[\]［］【】])|([()（）])|[{}]/g)) {
    const stack = open[square ? 0 : round ? 1 : 2]!;
    if ("[［【(（{".includes(bracket)) stack.push(index);
    else if (stack.length > 0) pairs.set(stack.pop()!, index);
  }
  return pairs;
}

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const isScalar = (value: unknown): boolean => typeof value === "string" || typeof value === "number";
const keyOf = (name: string): string => name.toLowerCase().replace(/[ _]/g, "");

class Scanner {
  private readonly pairs: ReadonlyMap<number, number>;
  /** Set once a JSON object fails to parse. Later objects are not tried, since that would take quadratic time. */
  private hasBrokenObject = false;

  constructor(
    private readonly text: string,
    private readonly vocabulary: Vocabulary,
    private readonly readValue: ValueReader,
  ) {
    this.pairs = pairBrackets(text);
  }

  spanAt({ 0: head, 1: tag, index }: RegExpExecArray): Span | undefined {
    const from = index + head.length;
    if (/^(?:~~|<del>)/i.test(head)) return { end: from };
    if (head === "{") {
      const { end, object } = this.objectAt(index);
      return object && { end, call: this.fromObject(object, 0) };
    }
    if (head.startsWith('"')) return { end: this.endOfString(from) };
    if (tag || head.endsWith("{")) {
      const end = tag ? this.text.indexOf("</", from) : (this.pairs.get(from - 1) ?? -1);
      if (end < 0) return { end: this.text.length, call: UNREADABLE };
      const command = this.readValue(this.text.slice(from, end).replace(/\\(?:text|math)[a-z]{0,2}\{/g, "{"));
      return { end: tag ? end : end + 1, call: { command, isStructured: true } };
    }
    const tool = this.vocabulary.tool(head);
    return (tool && this.toolCall(tool, from)) ?? this.bracketed(head, tool, from);
  }

  private objectAt(start: number): { end: number; object?: object } {
    if (this.hasBrokenObject) return { end: -1 };
    const end = endOfObject(this.text, start);
    const object = end < 0 ? undefined : parseObject(this.text.slice(start, end));
    if (object) return { end, object };
    this.hasBrokenObject = true;
    // A small model may name its command, and then run on until it is cut off.
    const field = end < 0 && matchAt(COMMAND_FIELD, this.text, start);
    if (!field) return { end };
    const whole = this.text.slice(start, this.endOfString(field.index + field[0].length));
    return { end: this.text.length, object: parseObject(`${whole}}`) };
  }

  private endOfString(from: number): number {
    const token = /\\.|"/g;
    let match = matchAt(token, this.text, from);
    while (match && match[0] !== '"') match = token.exec(this.text);
    return match ? token.lastIndex : this.text.length;
  }

  private endOfLine(from: number): number {
    const end = this.text.indexOf("\n", from);
    return end < 0 ? this.text.length : end;
  }

  private bracketed(word: string, tool: Tool | undefined, from: number): Span | undefined {
    const { text, vocabulary } = this;
    const bracket = matchAt(BRACKET, text, from)?.[0];
    // An invented skill, such as Say[...], counts as a call, so that no command inside or after it is played instead.
    const isInvented = bracket === "[" && /^[A-Z][a-z]/.test(word) && !/^(?:action|command|answer)$/i.test(word);
    if (!bracket || !(tool || isInvented)) return undefined;
    const start = from - word.length;
    // A message on the menu may hold brackets that do not pair up.
    const message = word === "Talk" && vocabulary.menu.findLast((option) => text.startsWith(option, start));
    const open = from + bracket.length - 1;
    const close = this.pairs.get(open);
    if (message && (close === undefined || close < start + message.length)) {
      return { end: start + message.length, call: { command: message } };
    }
    if (close === undefined) return { end: this.endOfLine(from), call: { command: undefined } };
    const inside = text.slice(open + 1, bracket.includes("\\") && text[close - 1] === "\\" ? close - 1 : close);
    return { end: close + 1, call: { command: tool && vocabulary.fromText(tool, inside) } };
  }

  /** Parses the arguments that follow a tool's name: as JSON, as XML, or on a line of their own. */
  private toolCall(tool: Tool, from: number): Span | undefined {
    const { text, vocabulary } = this;
    const label = matchAt(INPUT_LABEL, text, from)?.[0];
    const start = from + (label?.length ?? 0);
    const gap = matchAt(BEFORE_OBJECT, text, start)?.[0];
    if (gap !== undefined) {
      const { end, object } = this.objectAt(start + gap.length);
      // After a word of prose, as in "I will wait {...}", the object is an answer of its own.
      if (object && !this.fromObject(object, 0)?.command) {
        return { end, call: { command: this.withArguments(tool, object), isStructured: true } };
      }
    }
    if (label) {
      const end = this.endOfLine(start);
      const input = text.slice(start, end).replace(/^(?:none|n\/a)\s{0,4}$/i, "");
      return { end, call: { command: vocabulary.fromText(tool, input) } };
    }
    const args: Argument[] = [];
    let end = from;
    for (let match = matchAt(XML_PARAMETER, text, end); match; match = matchAt(XML_PARAMETER, text, end)) {
      args.push([match[1]!, match[2]!.trim()]);
      end += match[0].length;
    }
    if (args.length === 0 && !matchAt(XML_END, text, from)) return undefined;
    return { end, call: { command: vocabulary.fromArguments(tool, args), isStructured: true } };
  }

  private withArguments(tool: Tool, given: unknown): string | undefined {
    const args = typeof given === "string" && given.startsWith("{") ? parseObject(given) : given;
    if (!isObject(args)) return isScalar(args) ? this.vocabulary.fromText(tool, `${args}`) : undefined;
    const entries = Object.entries(args).filter(([key, value]) => value !== null && !REMARK_KEYS.has(keyOf(key)));
    const { parameters, optionalParameters = 0 } = tool;
    const isCounted = entries.length <= parameters.length && entries.length >= parameters.length - optionalParameters;
    if (!isCounted || !entries.every(([, value]) => isScalar(value))) return undefined;
    return this.vocabulary.fromArguments(
      tool,
      entries.map(([key, value]) => [key, `${value}`]),
    );
  }

  private fromObject(object: object, depth: number): Call | undefined {
    const fields = new Map(Object.entries(object).map(([key, value]) => [keyOf(key), value]));
    const key = COMMAND_KEYS.find((each) => fields.has(each));
    if (!key || depth > MAX_JSON_DEPTH) return undefined;
    const given = fields.get(key);
    const value = Array.isArray(given) && given.length === 1 ? given[0] : given;
    const thoughts = THOUGHT_KEYS.flatMap((each) => fields.get(each)).filter((each) => typeof each === "string");
    const tool = typeof value === "string" && this.vocabulary.tool(value.replace(/^functions\./, ""));
    const argumentsKey = ARGUMENT_KEYS.find((each) => fields.has(each));
    const rest = Object.fromEntries(Object.entries(object).filter(([name]) => keyOf(name) !== key));
    let command: string | undefined;
    if (tool) command = this.withArguments(tool, argumentsKey ? (fields.get(argumentsKey) ?? {}) : rest);
    else if (isObject(value)) command = this.fromObject(value, depth + 1)?.command;
    // A tool of some other name, such as "act", may carry the command among its arguments.
    else if (key === "name")
      return argumentsKey ? (this.fromObject(Object(fields.get(argumentsKey)), depth + 1) ?? UNREADABLE) : undefined;
    else if (isScalar(value)) command = this.readValue(`${value}`);
    return { command, isStructured: true, thought: thoughts.join(" ") };
  }
}

/** Returns the calls, and the answer with each call masked so that the words of a message are not read as prose. */
export function findCalls(
  answer: string,
  vocabulary: Vocabulary,
  readValue: ValueReader,
): { calls: Call[]; masked: string } {
  const text = answer.replace(/[\uE000\uE001]/g, " ");
  const scanner = new Scanner(text, vocabulary, readValue);
  const calls: Call[] = [];
  const pieces: string[] = [];
  let position = 0;
  for (const start of text.matchAll(START)) {
    const span = start.index < position ? undefined : scanner.spanAt(start);
    if (!span) continue;
    if (span.call) calls.push(span.call);
    pieces.push(text.slice(position, start.index), (span.call ? CALL : "").padEnd(span.end - start.index, PADDING));
    position = span.end;
  }
  return { calls, masked: pieces.join("") + text.slice(position) };
}
