// Splits an answer into sentences, and ranks each command in them by how firmly the model gives it.
import { CALL, type Call, PADDING } from "./calls.js";
import { CORRECTION, DOUBT, isAsideHeading, isPlainChoice, REJECTION, stancesIn } from "./cues.js";
import type { Vocabulary } from "./vocabulary.js";

/** This command ends the episode, so it is accepted only when the model gives it very clearly. */
export const DONE = "Done[]";

/** How firmly a command is given: the stances of cues.ts, then alone on a line, then under a label or in JSON. */
export const RANKS = { rejected: 0, aside: 1, discussed: 2, offered: 3, chosen: 4, alone: 5, labelled: 6 } as const;

export interface Mention extends Call {
  readonly rank: number;
  /** The index in the answer at which the mention's sentence starts, or the label above it. */
  readonly start: number;
  /** The mention is in an item of a list, where models weigh options and recall steps. */
  readonly isListed: boolean;
  /** The mention's label includes "final", as in "Final answer:". */
  readonly isFinal?: boolean;
  /** The command has no closing bracket, so a reply that was cut off may have truncated it. */
  readonly isBare?: boolean;
}

export interface Sentence {
  /** The sentence's role. "observation" is anything that only the world or the user would say. */
  readonly kind?: "observation" | "thought" | "correction" | "doubt";
  /** The sentence has the model's own action label, whether or not a command can be read there. */
  readonly isAction: boolean;
  /** The sentence has a thought's label, even if its kind is another, as in "Thought: Actually, no." */
  readonly isThought: boolean;
  readonly mentions: readonly Mention[];
}

export interface Speaker {
  readonly name: string;
  readonly team: readonly string[];
  /** The harness asks for several lines of reasoning that each end in a command, and then for an answer. */
  readonly writesDrafts: boolean;
}

const PUNCTUATION: Readonly<Record<string, string>> = { "。": ".", "’": "'", "、": ",", "\r": " ", "\t": " " };
const SENTENCE_END =
  /(?<=[.!?][*"']{0,2} )(?<!\b(?:e\.g|i\.e|vs)\. |No\. (?=\d)|:[* ]{0,5}(?:\d{1,3}|[A-Z])\.\*{0,2} )|(?<=[。！？])|(?<![*\w] ?)(?=\b(?:Observation|Thought|Action):)|(?=["']\w{1,20}["'] ?:)/;
const DECORATION = new RegExp(
  String.raw`<\/?[a-z_:]{1,20}(?:=| name="?|>)|<[|｜][^<>${CALL}]{1,30}>|\[\/?[A-Z_]{4,12}\]|\b(?:to=)?functions\.|[${PADDING}*\x60"“”«»「」$\\{}<]|(?<![-=])>|(?<!\w)['_]|['_](?!\w)|(?!❌)\p{Extended_Pictographic}|[\uFE0F\u200B]`,
  "gu",
);
const LIST_MARKER =
  /^[\s>#*]{0,8}?(?:[-*•+] |\(?(\d{1,3}|[A-Z])[.)]\*{0,2} (?=\S)|(?:step|thinker|approach|line|path) \d{1,2}\*{0,2}[:.])/i;
const LABEL =
  /^(?:agent_(\d)_)?((?:(?:the|my|so|final|next|best|chosen|selected|recommended|corrected|revised)[ _]){0,3})(?:(action|command|acción|ação|aktion|azione|commande|befehl|действие|команда|动作|行动|命令|アクション|行動|행동)|answer|choice|decision|move|output|response|respuesta|antwort|réponse|ответ|答案)(?: \d{1,3})? ?(?::|=|->|→|[-–—] |$) ?/i;
const THOUGHT = /^(?:thought|reasoning)(?: \d{1,3})? ?:\s?/i;
export const OBSERVATION =
  /^(?:(?:agent_\d_)?(?:observation|result|outcome|feedback|environment|tool (?:response|result|output)|user|human|system|assistant|观察|结果)(?: \d{1,3})? ?(?::|$)|assigned!|what do you do next|your last commands:|rooms and furniture:|objects, as you last saw)/i;
const REFERENCE = new RegExp(
  String.raw`${CALL}|(?:(?:\b(?:option|choice|number|no\.|action(?= #?\d{1,4}(?! ?:)))|选项) ?#?|#|(?<=\b(?:choose|select|pick|go with|(?:answer|choice|action|option|move) is:?) )(?=\(?\d{1,4}(?! ?[a-z]{2})))\(?(\d{1,4})(?!\w|\.\d)\)?(?:[ :.,(–—-]{1,4}(${CALL}))?`,
  "gi",
);
const NUMBER = /^[([#]?(\d{1,4})[\])]?(?:[.:]?$|[.):,] (?!\d|or |and )| [-–—(](?! ?\d))/;
/** The number or letter of an option that is also written out. */
const OPTION_PREFIX = new RegExp(String.raw`^[(\[]?(?:\d{1,4}|[A-Z])[\]).: –—-]{1,4}(?=${CALL})`);
/** Matches a line with content, as opposed to a blank line or a Markdown rule. */
const CONTENT = /[^\s=_*-]/;
const ALONE = new RegExp(String.raw`^[\s[(→=>-]{0,4}${CALL}[\s\]).!;,]{0,4}$`);

class Splitter {
  readonly sentences: Sentence[] = [];
  private readonly partners: readonly string[];
  /** Commands that the model itself has numbered. Where the menu has another at that number, it is ambiguous. */
  private readonly numbered = new Map<number, string | undefined>();
  private nextCall = 0;
  private hasLabel = false;
  /** A label with nothing after it on its line, which belongs to the next sentence. */
  private label: { match: RegExpExecArray; start: number } | undefined;
  /** Whether the current lines are under a heading such as "Previous steps:", and what ends that section. */
  private aside: "starting" | "list" | "paragraph" | undefined;

  constructor(
    private readonly calls: readonly Call[],
    private readonly vocabulary: Vocabulary,
    private readonly speaker: Speaker,
  ) {
    this.partners = speaker.team.filter((name) => name !== speaker.name).map((name) => name.toLowerCase());
  }

  addLine(line: string, start: number, isWholeAnswer: boolean): void {
    if (!CONTENT.test(line)) {
      if (this.aside !== "starting") this.aside = undefined;
      return;
    }
    const marker = LIST_MARKER.exec(line);
    const isListed = marker !== null && !isWholeAnswer;
    if (this.aside === "starting") this.aside = marker ? "list" : "paragraph";
    else if (this.aside === "list" && !marker && !line.startsWith(" ")) this.aside = undefined;
    let position = start + (marker?.[0].length ?? 0);
    const parts = line.slice(position - start).split(SENTENCE_END);
    let text = "";
    for (const [index, part] of parts.entries()) {
      text = plain(part);
      const number = index === 0 && text.startsWith(CALL) ? Number(marker?.[1]) : Number.NaN;
      if (number) this.numbered.set(number, this.calls[this.nextCall]!.command);
      if (text) this.addSentence(text, index === 0 ? start : position, isListed, parts.length === 1, isWholeAnswer);
      position += part.length;
    }
    const isHeading = text.endsWith(":") || (line.startsWith("#") && !line.includes(CALL));
    if (!isHeading || this.label) return;
    // A thought that ends in a colon may lead to the action itself.
    const scope = THOUGHT.test(plain(line)) ? "list" : "starting";
    this.aside = isAsideHeading(text) ? scope : undefined;
  }

  private option(number: number): string | undefined {
    const option = this.vocabulary.menu[number - 1];
    return this.numbered.has(number) && this.numbered.get(number) !== option ? undefined : option;
  }

  /** The calls in a sentence and its references to the menu, with the words around them. */
  private split(text: string): { calls: Call[]; gaps: string[] } {
    const calls: Call[] = [];
    const masked = text.replace(REFERENCE, (whole, number?: string, call?: string) => {
      if (number && !call && this.vocabulary.menu.length === 0) return whole;
      calls.push(number && !call ? { command: this.option(Number(number)) } : this.calls[this.nextCall++]!);
      if (number && call) this.numbered.set(Number(number), calls.at(-1)!.command);
      return CALL;
    });
    return { calls, gaps: masked.split(CALL) };
  }

  private addSentence(whole: string, at: number, isListed: boolean, isLine: boolean, isWholeAnswer: boolean): void {
    const thought = THOUGHT.exec(whole)?.[0];
    const own = `${this.speaker.name.toLowerCase()}:`;
    const rest = whole.slice(thought?.length ?? (whole.toLowerCase().startsWith(own) ? own.length : 0)).trim();
    const isObservation = OBSERVATION.test(rest);
    const match = LABEL.exec(rest);
    const label = match ? { match, start: at } : thought || isObservation ? undefined : this.label;
    const text = rest
      .slice(match?.[0].length ?? 0)
      .trim()
      .replace(OPTION_PREFIX, "");
    this.label = text ? undefined : label;
    if (thought || label?.match[2]?.match(/final/i)) this.aside = undefined;

    const { calls, gaps } = this.split(text);
    const isAlone = ALONE.test(gaps.join(CALL));
    const [, seat, adjectives = "", action] = label?.match ?? [];
    const isAnothers = seat !== undefined && this.speaker.team[Number(seat)] !== this.speaker.name;
    const isAside = this.aside !== undefined || isAnothers || (this.hasLabel && /next/i.test(adjectives));
    const base = { start: label?.start ?? at, isListed, isFinal: /final/i.test(adjectives) };
    const mentions: Mention[] = stancesIn(gaps, this.partners, label !== undefined).map((stance, index) => {
      const call = calls[index]!;
      let rank: number = RANKS[stance];
      if (rank < RANKS.discussed) return { ...call, ...base, rank };
      if (isAside || (isObservation && !/^assistant/i.test(rest))) rank = RANKS.aside;
      else if (call.isStructured) rank = RANKS.labelled;
      else if (call.command === DONE && !isPlainChoice(gaps[index]!, label ? "" : gaps[index + 1]!))
        rank = RANKS.discussed;
      else if (label && rank >= RANKS.offered) rank = RANKS.labelled;
      else if (!isListed && !thought && isAlone) rank = isLine ? RANKS.alone : RANKS.chosen;
      return { ...call, ...base, rank };
    });
    if (calls.length === 0 && text && !isAside) {
      const number = NUMBER.exec(text);
      // After a label, a number followed by words picks an option, except 1: "1. The kitchen is near" may open a list.
      const isNumber = number && (number[0] === text ? label || (isLine && !isListed) : label && number[1] !== "1");
      const words = label || isWholeAnswer ? this.vocabulary.fromWords(text.replace(/[.!,]$/, "")) : undefined;
      const command = isNumber ? this.option(Number(number[1])) : words;
      const rank = label ? RANKS.labelled : RANKS.alone;
      // "Action: None" gives no command, and nothing else in the reply is to be played in its place.
      if (command || action) mentions.push({ ...base, command, rank, isBare: true });
    }
    this.hasLabel ||= mentions.some(({ rank }) => rank >= RANKS.alone);
    let kind: Sentence["kind"];
    if (isObservation) kind = "observation";
    else if (!label && (CORRECTION.test(rest) || (calls.length === 0 && REJECTION.test(rest)))) kind = "correction";
    else if (thought) kind = "thought";
    else if (mentions.length === 0 && DOUBT.test(rest)) kind = "doubt";
    this.sentences.push({
      kind,
      isAction: Boolean(action) && !isAside && !isListed,
      isThought: Boolean(thought),
      mentions,
    });
  }
}

/** Strips a sentence of Markdown, tags and quotes, and converts full-width punctuation to ASCII. */
function plain(sentence: string): string {
  return sentence
    .replace(/[。’、\r\t：（）？！０-９\u00A0\u202F\u3000]/g, (mark) => PUNCTUATION[mark] ?? mark.normalize("NFKC"))
    .replace(/<answer>/i, "Answer: ")
    .replace(/<(?:observation|result|tool_response)>/i, "Observation: ")
    .replace(DECORATION, "")
    .replace(/ +/g, " ")
    .replace(/^[ #]{1,8}(?!\d)/, "")
    .trim();
}

/** Splits an answer into ranked sentences. `masked` and `calls` come from findCalls. */
export function sentencesOf(
  masked: string,
  calls: readonly Call[],
  vocabulary: Vocabulary,
  speaker: Speaker,
): Sentence[] {
  const splitter = new Splitter(calls, vocabulary, speaker);
  const lines = masked.split("\n");
  let start = 0;
  for (const line of lines) {
    splitter.addLine(line, start, lines.length === 1);
    start += line.length + 1;
  }
  return splitter.sentences;
}
