// Turns a message's words into tokens: mentions of things, found by longest match, and tagged words between them.
import QuickLRU from "quick-lru";
import type { Point } from "../../sim/math.js";
import { COLOURS, type Colour } from "../../sim/scenario/schema.js";
import type { Listener } from "./listener.js";
import { addCooperativeNouns, addNouns, type Noun, SORTS, type Sort, wordsOf } from "./nouns.js";
import { CONTAINER, type Placement } from "./statements.js";
import { type Entry, phrasesIn, startsOf, type Verb, type Vocabulary, vocabulary } from "./vocabulary.js";
import { mended, split, type Word } from "./words.js";

export type Determiner = "the" | "a" | "all" | "other" | "no" | "any";

/** Words that refer to things. What they refer to is settled later, once their clause is known. */
export interface Mention {
  /** Undefined for a pronoun, and for a floor. */
  sort?: Sort;
  name?: string;
  noun?: Noun;
  pronoun?: "it" | "them" | "other";
  isFloor?: boolean;
  determiner?: Determiner;
  /** The room of "the office desk". */
  room?: Mention;
  /** The class given in "bowl_1 (container)". */
  label?: string;
  /** The rest are set only in cooperative tasks. A colour with no noun is "the red one". */
  colour?: Colour;
  /** The number in "two apples". */
  count?: number;
  /** For a class of both furniture and loads, which of the two is meant. */
  isLoad?: boolean;
  /** Set for a door, and for a room whose doorway is meant. */
  isDoorway?: boolean;
  /** The part of the furniture in "from inside the cabinet" and "from the top of it". */
  relation?: Placement["relation"];
}

export interface Token {
  tag: Entry["tag"] | "thing" | "agent" | "point" | "time" | "unknown" | "." | "?" | "," | ":" | "(" | ")";
  readonly text: string;
  verb?: Verb;
  state?: string;
  mention?: Mention;
  point?: Point;
  share?: number;
  /** The moment that a `time` names. */
  tick?: number;
  /** Set for a `wanted` that ends in a colon, and so introduces the sentences that follow too. */
  isHeading?: boolean;
}

const DETERMINERS: ReadonlyMap<string, Determiner> = new Map(
  Object.entries({
    the: "the|that|this|those|these|my|your|our",
    a: "a|an|one|some|1",
    all: "all|both|every|each|two|three|four|five|2|3|4|5|couple",
    other: "other|another|second|remaining",
    no: "no|neither|zero",
    any: "any",
  }).flatMap(([kind, list]) => phrasesIn(list).map((word) => [word, kind as Determiner])),
);
/** In order of precedence: "all the apples" is `all`, and "the other apple" is `other`. */
const PRECEDENCE: readonly Determiner[] = ["no", "any", "other", "all", "a", "the"];
const PRONOUNS: ReadonlyMap<string, Mention["pronoun"]> = new Map([
  ...phrasesIn("it|that one|this one").map((words) => [words, "it"] as const),
  ...phrasesIn("them|they|those|these|both|both of them|them both|all of them").map(
    (words) => [words, "them"] as const,
  ),
  ...phrasesIn("the other one|the other|other one|the second one").map((words) => [words, "other"] as const),
]);
const NUMBER_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
/** Adjectives that may come before a noun without "the". */
const ADJECTIVES = new Set(
  phrasesIn("dirty|red|green|blue|white|black|small|big|little|whole|entire|last|missing|main"),
);
/** Common words that would otherwise be taken for a misspelling of a known one. */
const OTHER_WORDS = new Set(
  phrasesIn(`floor|ground|room|rooms|number|form|tired|trial|quiet|lose|lost|fund|fond|pant|pace|pose|itself|thing|things|hear|heat
    |sore|stare|cold|cloth|late|bead|bred|fell|fall|feel|kid|broke|broken|locked|jammed|blocked|spilled|mess|six|seven|eight|nine`),
);
const COLOUR_WORDS = new Map<string, Colour>([...COLOURS.map((colour) => [colour, colour] as const), ["gray", "grey"]]);
const NO_COLOURS = new Map<string, Colour>();
const MAX_MODIFIERS = 4;
/** The longest first word of two that were typed without a space. */
const MAX_JOINED_LENGTH = 12;

interface Nouns {
  readonly table: ReadonlyMap<string, Noun>;
  readonly starts: ReadonlySet<string>;
  readonly words: ReadonlySet<string>;
}

/** A listener's classes seldom change between messages, and listing their nouns is most of the work of reading one. */
const nounsByClasses = new QuickLRU<string, Nouns>({ maxSize: 50 });

function nounsFor(classes: readonly string[], isCooperative = false): Nouns {
  const key = [isCooperative, ...classes].join("\n");
  if (!nounsByClasses.has(key)) {
    const table = new Map<string, Noun>();
    for (const kind of classes) addNouns(table, kind);
    if (isCooperative) addCooperativeNouns(table);
    const words = new Set([...table.keys()].flatMap(wordsOf));
    nounsByClasses.set(key, { table, starts: startsOf(table.keys()), words });
  }
  return nounsByClasses.get(key)!;
}

let catalogue: Nouns | undefined;
const PRONOUN_STARTS = startsOf(PRONOUNS.keys());

/** The longest phrase in a table that begins at a word, with its length in words. */
function longest<Value>(
  words: readonly Word[],
  at: number,
  table: ReadonlyMap<string, Value>,
  starts: ReadonlySet<string>,
): [value: Value | undefined, length: number] {
  let best: [Value | undefined, number] = [undefined, 0];
  let phrase = "";
  for (let end = at; end < words.length && !words[end]!.name; end++) {
    phrase += end > at ? ` ${words[end]!.text}` : words[end]!.text;
    if (!starts.has(phrase)) break;
    if (table.has(phrase)) best = [table.get(phrase), end - at + 1];
  }
  return best;
}

class Tokenizer {
  private readonly tokens: Token[] = [];
  private readonly words: Word[];
  /** The nouns of the classes in the listener's house and task. They come before the rest of the catalogue. */
  private readonly own: Nouns;
  private readonly names: Map<string, string>;
  private readonly nameStarts: ReadonlySet<string>;
  private readonly vocabulary: Vocabulary;
  private readonly colours: ReadonlyMap<string, Colour>;

  constructor(
    message: string,
    private readonly listener: Listener,
  ) {
    catalogue ??= nounsFor([...SORTS.keys(), CONTAINER]);
    this.vocabulary = vocabulary(listener.isCooperative);
    this.colours = listener.isCooperative ? COLOUR_WORDS : NO_COLOURS;
    const things = [...listener.things.values()];
    this.own = nounsFor(
      [...new Set([...things.map((thing) => thing.class), ...listener.goalClasses])],
      listener.isCooperative,
    );
    const named = things.filter((thing) => thing.name !== thing.class).map(({ name }) => name);
    const team = listener.observation?.briefing.team ?? [];
    this.names = new Map([...named, ...team].map((name) => [wordsOf(name).join(" "), name]));
    this.nameStarts = startsOf(this.names.keys());
    this.words = this.respelt(split(message.normalize("NFC").replace(/[’‘`´]/g, "'"), listener));
  }

  private respelt(words: readonly Word[]): Word[] {
    const known = [this.vocabulary.words, this.own.words, this.colours, DETERMINERS, PRONOUN_STARTS];
    const others = [OTHER_WORDS, ADJECTIVES, catalogue!.words, this.nameStarts];
    let targets: string[] | undefined;
    const cache = new Map<string, string>();
    return words.flatMap((word) => {
      const { text } = word;
      if (word.name || !/^[a-z]+$/.test(text) || [...known, ...others].some((list) => list.has(text))) return word;
      targets ??= [...new Set(known.flatMap((list) => [...list.keys()]))];
      if (!cache.has(text)) cache.set(text, mended(text, targets));
      const parts = this.listener.isCooperative && cache.get(text) === text ? this.separated(text) : undefined;
      return parts?.map((part) => ({ text: part })) ?? { ...word, text: cache.get(text)! };
    });
  }

  /** The two words of "redmug" or "thedesk". One must be a colour, a noun or a verb of goals, or "nowhere" would be split. */
  private separated(text: string): [string, string] | undefined {
    const isKey = (word: string): boolean =>
      this.colours.has(word) || this.own.table.has(word) || /^(?:go|goes|needs|belongs)$/.test(word);
    const isKnown = (word: string): boolean => isKey(word) || this.vocabulary.entries.has(word) || word === "the";
    for (let at = 2; at < Math.min(text.length - 1, MAX_JOINED_LENGTH); at++) {
      const parts: [string, string] = [text.slice(0, at), text.slice(at)];
      if (parts.every(isKnown) && parts.some(isKey)) return parts;
    }
    return undefined;
  }

  run(): Token[] {
    for (let at = 0; at < this.words.length; ) at += this.read(at);
    return this.tokens;
  }

  private add(token: Token, length = 1): number {
    this.tokens.push(token);
    return length;
  }

  /** Adds the token that begins at a word, and returns how many words it took. */
  private read(at: number): number {
    const { words } = this;
    const { text, point } = words[at]!;
    if (point) return this.add({ tag: "point", text, point });
    if (/^[.?,:()]$/.test(text)) return this.add({ tag: text as Token["tag"], text });
    if (words[at + 1]?.text === "%" && /^\d+$/.test(text))
      return this.add(
        { tag: "part", text, share: Math.min(1, Number(text) / 100) },
        words[at + 2]?.text === "of" ? 3 : 2,
      );
    const { entries, starts } = this.vocabulary;
    const [entry, length] = longest(words, at, entries, starts);
    const [mention, taken] = this.nounPhrase(at, length);
    if (mention) return this.addMention(mention, at + taken) - at;
    const article = Number(text === "the");
    const colour = this.colours.get(words[at + article]?.text ?? "");
    if (colour) {
      const isOne = /^ones?$/.test(words[at + article + 1]?.text ?? "");
      return this.add(
        { tag: "thing", text: isOne ? "one" : "", mention: { pronoun: "it", colour } },
        article + 1 + Number(isOne),
      );
    }
    const [name, nameLength] = longest(words, at, this.names, this.nameStarts);
    if (name && nameLength >= length && !this.listener.things.has(name))
      return this.add({ tag: "agent", text: name }, nameLength);
    const [pronoun, pronounLength] = longest(words, at, PRONOUNS, PRONOUN_STARTS);
    if (pronoun && pronounLength >= length)
      return this.add({ tag: "thing", text, mention: { pronoun } }, pronounLength);
    const split = this.splitVerb(at, length);
    if (split) return this.add({ ...split, text });
    const phrase = words.slice(at, at + length).map((word) => word.text);
    if (entry) return this.add({ ...entry, text: phrase.join(" ") }, length);
    const isIdle = text.endsWith("ly") || text === "room" || text === "all";
    return this.add({ tag: isIdle ? "filler" : "unknown", text });
  }

  /** The verb of "switch the lamp on", whose second word comes after its object. That word is removed. */
  private splitVerb(at: number, length: number): Entry | undefined {
    const { words } = this;
    const { entries, starts } = this.vocabulary;
    if (length > 0 || !starts.has(words[at]!.text)) return undefined;
    for (let end = at + 2; end < Math.min(words.length, at + 12) && !/^[.?]$/.test(words[end]!.text); end++) {
      const entry = entries.get(`${words[at]!.text} ${words[end]!.text}`);
      if (!entry?.verb?.skill || this.nounPhrase(end + 1, 0)[0]?.sort === "furniture") continue;
      words[end] = { text: "up" };
      return entry;
    }
    return undefined;
  }

  /** The name or noun at a word, with any number after it. */
  private head(at: number): [Mention | undefined, number] {
    const { words, listener, own } = this;
    const word = words[at];
    if (!word) return [undefined, 0];
    if (word.name) return [{ name: word.name, sort: listener.things.get(word.name)!.sort }, 1];
    const [name, nameLength] = longest(words, at, this.names, this.nameStarts);
    const [ownNoun, ownLength] = longest(words, at, own.table, own.starts);
    const [anyNoun, anyLength] = longest(words, at, catalogue!.table, catalogue!.starts);
    const known = name ? listener.things.get(name) : undefined;
    const length = Math.max(ownLength, anyLength);
    if (known && nameLength >= length) return [{ name, sort: known.sort }, nameLength];
    const noun = ownLength >= anyLength ? ownNoun : anyNoun;
    if (!noun) return word.text === "floor" || word.text === "ground" ? [{ isFloor: true }, 1] : [undefined, 0];
    const kind = noun.own ?? noun.loose[0]!;
    const sort = [...listener.things.values()].find((thing) => thing.class === kind)?.sort ?? listener.sortOf(kind);
    const skip = Number(words[at + length]?.text === "number");
    const number = this.numberAt(at + length + skip);
    if (number === undefined) return [{ noun, sort }, length];
    // "cup_1" is a cup even if no cup is known, but "cup 1" may be loose for a mug.
    const isExact = words[at + length]!.isSuffix && anyLength === length && anyNoun!.own;
    const named = `${isExact || kind}_${number}`;
    return [{ name: named, sort, noun }, length + skip + 1];
  }

  private numberAt(at: number): number | undefined {
    const { text = "", isSuffix } = this.words[at] ?? {};
    const number = /^\d{1,9}$/.test(text) ? Number(text) : NUMBER_WORDS.indexOf(text);
    if (number < 0 || isSuffix) return number < 0 ? undefined : number;
    // In "kitchen 2 apples" and "the mug one more time", the number belongs to what follows.
    const next = this.words[at + 1]?.text ?? "";
    return /^(?:%|more|times?|min\w*|sec\w*)$/.test(next) || this.own.table.get(next)?.isPlural ? undefined : number;
  }

  /** A mention with its determiners and adjectives. A bare noun must be longer than the `rival` phrase at the same word. */
  private nounPhrase(at: number, rival: number): [Mention | undefined, number] {
    const determiners: Determiner[] = [];
    const details: Pick<Mention, "colour" | "count"> = {};
    const { entries } = this.vocabulary;
    for (let end = at; end <= at + MAX_MODIFIERS && end < this.words.length; end++) {
      const { text, name } = this.words[end]!;
      const [mention, length] = this.head(end);
      const isWord = !name && !mention?.name && length === 1 && entries.has(text) && (end === at || text !== "can");
      // With no word before it, "switch" is the verb.
      const isSwitching = this.listener.isCooperative && end === at && text === "switch";
      if (mention && !isWord && !isSwitching && end - at + length >= rival) {
        const determiner = PRECEDENCE.find((kind) => determiners.includes(kind));
        return [{ ...mention, ...details, determiner }, end - at + length];
      }
      const determiner = DETERMINERS.get(text);
      const entry = entries.get(text);
      const isAdjective = entry
        ? Boolean(entry.state) || entry.tag === "filler" || text === "of"
        : /^\p{L}/u.test(text);
      const count = text === "both" ? 2 : Number(text) || NUMBER_WORDS.indexOf(text);
      if (determiner && count > 0 && this.listener.isCooperative) details.count = count;
      if (determiner) determiners.push(determiner);
      else if (this.colours.has(text)) details.colour = this.colours.get(text);
      else if (!(ADJECTIVES.has(text) || (determiners.length > 0 && isAdjective && !PRONOUNS.has(text)))) break;
      // "The door of the kitchen" is not the kitchen, and "that" before "the" starts a clause.
      if (text === "of" && !DETERMINERS.has(this.words[end - 1]!.text)) break;
      if (determiner === "the" && end > at && !/^(?:all|both|of)$/.test(this.words[end - 1]!.text)) break;
    }
    return [undefined, 0];
  }

  /** Adds a mention, joined to the one before it if the two are one. Returns the index of the next word. */
  private addMention(mention: Mention, next: number): number {
    const { tokens, words, listener } = this;
    const last = tokens.at(-1)?.mention;
    const kind = mention.noun?.own;
    const isBare = !mention.determiner;
    if (
      last?.name &&
      last.sort !== "room" &&
      isBare &&
      !mention.name &&
      kind &&
      (kind === CONTAINER || last.name.startsWith(kind))
    ) {
      last.label = kind;
      return next;
    }
    const isRepeated = last?.noun && !last.name && isBare && mention.name && last.sort === mention.sort;
    const isInRoom = last?.sort === "room" && isBare && (mention.sort === "furniture" || mention.isFloor);
    // The name `floor_bathroom_1`
    if (listener.isCooperative && last?.isFloor && isBare && mention.sort === "room") {
      last.room = mention;
      return next;
    }
    if (isInRoom || isRepeated) tokens.pop();
    tokens.push({ tag: "thing", text: "", mention: isInRoom ? { ...mention, room: last } : mention });
    // "Apples 1 and 2"
    const kindOfName = mention.name && listener.thingNamed(mention.name)?.class;
    while (kindOfName && /^(?:and|,)$/.test(words[next]?.text ?? "") && /^\d+$/.test(words[next + 1]?.text ?? "")) {
      if (this.head(next + 2)[0] || this.numberAt(next + 1) === undefined) break;
      const name = `${kindOfName}_${words[next + 1]!.text}`;
      tokens.push({ tag: "and", text: "and" }, { tag: "thing", text: "", mention: { name, sort: mention.sort } });
      next += 2;
    }
    return next;
  }
}

export const tokensOf = (message: string, listener: Listener): Token[] => new Tokenizer(message, listener).run();
