// Rewrites the phrases of cooperative tasks into tokens that clauses.ts can parse: coloured things, doors, loads and times.
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { withoutAsides } from "./asides.js";
import type { Listener, Thing } from "./listener.js";
import { classesOf, FOOD_CLASSES, LOAD_CLASSES } from "./nouns.js";
import { classInName } from "./statements.js";
import { PREPOSITIONS } from "./tag-sets.js";
import type { Mention, Token } from "./tokens.js";

/** Gives the tokens that replace the `length` tokens from `at`. `done` holds the rewritten tokens before those. */
type Rule = (
  tokens: readonly Token[],
  at: number,
  done: readonly Token[],
  listener: Listener,
) => { length: number; tokens: Token[] } | undefined;

const replace = (length: number, ...tokens: Token[]): ReturnType<Rule> => ({ length, tokens });
const thing = (mention: Mention): Token => ({ tag: "thing", text: "", mention });
const things = (listener: Listener): Thing[] => [...listener.things.values()];
const isJoiner = (token: Token | undefined): boolean => token?.tag === "and" || token?.tag === ",";
const isObject = (token: Token | undefined): boolean =>
  Boolean(token?.mention && (token.mention.sort ?? "object") === "object" && !token.mention.isFloor);
const MUST: Token = { tag: "will", text: "needs to" };
const BE: Token = { tag: "be", text: "be" };
/** The most colours in "the red, green and blue mugs". */
const MAX_COLOURS = 4;
/** How many tokens back "the red one" looks for its noun. */
const MAX_NOUN_DISTANCE = 24;

/** "The red mug" is a known mug of that colour, or else `red_mug`. In "the red and blue mugs", the colours share a noun. */
const colour: Rule = (tokens, at, done, listener) => {
  const { mention, text } = tokens[at]!;
  if (!mention?.colour || mention.name) return undefined;
  if (!mention.noun && text !== "one" && tokens[at + 1]?.tag === "unknown") return replace(1, { tag: "unknown", text });
  let last = at;
  while (!tokens[last]!.mention!.noun && last < at + 2 * MAX_COLOURS && isJoiner(tokens[last + 1])) {
    if (!tokens[last + 2]?.mention?.colour) break;
    last += 2;
  }
  // In "two mugs: red on the desk, blue on the bed", the noun came earlier.
  const earlier = done
    .slice(-MAX_NOUN_DISTANCE)
    .findLast(({ mention: each }) => each?.noun && (each.sort === "object" || each.noun.own === "button"));
  const { noun, sort } = (tokens[last]!.mention!.noun ? tokens[last] : earlier)?.mention ?? {};
  if (!noun) return undefined;
  const kinds = classesOf(noun);
  const known = things(listener).filter((each) => kinds.includes(each.class));
  // "The blue cup" is not the blue mug, since the listener may have yet to see the cup.
  const match = known.find((each) => each.colour === mention.colour && each.class === (noun.own ?? each.class));
  // Furniture, food and loads have a colour without being named by it.
  const isNamedByColour =
    known.some((each) => each.colour) ||
    (sort === "object" && !LOAD_CLASSES.has(kinds[0]!) && !FOOD_CLASSES.has(kinds[0]!));
  if (!isNamedByColour) return replace(1, thing({ ...mention, colour: undefined, noun, sort }));
  // "The red toy" may be of any of several classes.
  const kind = noun.own ?? known[0]?.class ?? (kinds.length === 1 ? kinds[0] : "");
  const name = match?.name ?? `${mention.colour}_${noun.isCategory ? "" : kind}`;
  return replace(1, thing({ name, noun, sort, count: mention.count }));
};

/** "Both" after two things adds nothing. */
const both: Rule = (tokens, at, done) =>
  tokens[at]!.text === "both" && isObject(done.at(-1)) && !done.at(-1)!.mention!.pronoun ? replace(1) : undefined;

/** Where either of two like pieces will do, as in "it goes on desk_1 or desk_2", the first is taken. */
const alternative: Rule = (tokens, at, done) => {
  if (tokens[at]!.tag !== "or" || done.at(-1)?.mention?.sort !== "furniture") return undefined;
  const length = PREPOSITIONS.has(tokens[at + 1]?.tag ?? "or") ? 3 : 2;
  const lead = done.slice(-12).findLast(({ tag }) => /^(?:wanted|will|verb|to|be|was|[.?])$/.test(tag));
  const isWanted =
    lead &&
    (lead === BE || lead.tag === "wanted" || lead.tag === "to" || /^(?:put|take|go|leave)$/.test(lead.verb?.act ?? ""));
  const [first, other] = [done.at(-1)!.mention!.name, tokens[at + length - 1]?.mention?.name];
  return isWanted && first && other && classInName(first) === classInName(other) ? replace(length) : undefined;
};

/** "If you find the mug, put it on the desk" leaves no doubt about where it goes. */
const onFinding: Rule = (tokens, at) => {
  const [first, second, third] = tokens.slice(at, at + 3);
  const isFinding = first!.text === "if" && second?.tag === "you" && third?.verb?.act === "find";
  return isFinding ? replace(1, { tag: "when", text: "when" }) : undefined;
};

/** "The task requires placing it there" is no report of what the speaker is doing. */
const gerund: Rule = (tokens, at, done) => {
  const token = tokens[at]!;
  if (token.verb?.form !== "ing" || !/^(?:put|take)$/.test(token.verb.act)) return undefined;
  const lead = done.slice(-16).findLast(({ tag }) => /^(?:wanted|i|we|be|[.?])$/.test(tag));
  const isGoverned = lead?.tag === "wanted" && !lead.isHeading && (done.at(-1) === lead || isJoiner(done.at(-1)));
  return isGoverned ? replace(1, { ...token, verb: { ...token.verb, form: "base" } }) : undefined;
};

/** The room whose only way in, or whose border with the listener's territory, "the doorway" means. */
function borderRoom({ observation }: Listener): string | undefined {
  const { self, briefing } = observation ?? {};
  const territory = briefing?.cooperation?.agents.find(({ name }) => name === self!.name)?.territory;
  const beyond = briefing?.doorways.flatMap(({ rooms }) => {
    const outside = rooms.filter((room) => territory && !territory.includes(room));
    return outside.length === 1 ? outside : [];
  });
  return new Set(beyond).size === 1 ? beyond![0] : undefined;
}

/** "The office door" is a door of that room. A doorway, or a door where there is none, stands for its room. */
const door: Rule = (tokens, at, done, listener) => {
  const { mention } = tokens[at]!;
  const kind = mention?.noun && !mention.name ? classesOf(mention.noun)[0] : undefined;
  if (kind !== "door" && kind !== "doorway") return undefined;
  const [link, first, and, second] = tokens.slice(at + 1, at + 5);
  const isPassed = done.at(-1)?.text === "through";
  const isQualified =
    !isPassed && /^(?:to|into|of|in|between)$/.test(link?.text ?? "") && first?.mention?.sort === "room";
  const isBetween = isQualified && link!.text === "between" && and?.tag === "and" && second?.mention?.sort === "room";
  const length = isBetween ? 5 : isQualified ? 3 : 1;
  const rooms = [mention!.room, isQualified && first!.mention, isBetween && second!.mention].filter((room) => !!room);
  const fits = (name: string, room: Mention): boolean =>
    room.name ? room.name === name : classesOf(room.noun!).includes(listener.things.get(name)!.class);
  const doors = things(listener).filter(
    (each) => each.rooms && rooms.every((room) => each.rooms!.some((name) => fits(name, room))),
  );
  if (kind === "door" && doors.length === 1)
    return replace(length, thing({ name: doors[0]!.name, sort: "furniture", room: rooms[0], isDoorway: true }));
  if (kind === "door" && doors.length > 1)
    return replace(length, thing({ ...mention, room: rooms[0], isDoorway: true }));
  const border = borderRoom(listener);
  const room = rooms.find((each) => border && fits(border, each)) ?? rooms[0] ?? (border && { name: border });
  return replace(length, thing({ ...(room || mention), sort: room ? "room" : "furniture", isDoorway: true }));
};

/** "The sofa" is the load, and not furniture of the same class, wherever it is not a place for things. */
const load: Rule = (tokens, at, done, listener) => {
  const { mention } = tokens[at]!;
  const kind = mention?.noun && !mention.name && classesOf(mention.noun).find((each) => LOAD_CLASSES.has(each));
  if (!kind) return undefined;
  const known = things(listener).filter((each) => classesOf(mention!.noun!).includes(each.class));
  const loads = known.filter(({ isLoad }) => isLoad);
  const last = done.at(-1);
  const act = last?.verb?.act ?? "";
  const isPlace = /^(?:on|in|onto|into|from)$/.test(last?.tag ?? "") || act === "search";
  const isMoved = /^(?:take|put|lift|press)$/.test(act) || last?.tag === "wanted" || tokens[at + 1]?.tag === "will";
  const isFurniture = known.length > loads.length && (isPlace || (loads.length === 0 && !isMoved));
  if (isFurniture) return replace(1, thing({ ...mention, sort: "furniture", isLoad: false }));
  const name = loads.length > 1 ? undefined : (loads[0]?.name ?? kind);
  return replace(1, thing({ ...mention, name, sort: "object", isLoad: true }));
};

/** "The other end" points to a load, as "it" does. */
const end: Rule = (tokens, at, done) => {
  const { tag, text } = tokens[at]!;
  if (tag !== "end") return undefined;
  if (tokens[at + 1]?.tag === "of") return replace(2);
  const isPlace = done.length > 0 && PREPOSITIONS.has(done.at(-1)!.tag);
  return replace(1, isPlace ? { tag: "unknown", text } : thing({ pronoun: "it", isLoad: true }));
};

const AMOUNTS = new Map(
  Object.entries({ a: 1, one: 1, two: 2, five: 5, ten: 10, fifteen: 15, twenty: 20, thirty: 30 }),
);

/** "In 20 seconds", "at 45 s" and "at tick 900". */
const time: Rule = (tokens, at, _, listener) => {
  const [{ tag }, first, second] = tokens.slice(at, at + 3) as [Token, Token?, Token?];
  if ((tag !== "in" && tag !== "at") || !first || !second) return undefined;
  const [amount, unit] = first.text === "tick" ? [second.text, first.text] : [first.text, second.text];
  const number = /^\d{1,7}$/.test(amount) ? Number(amount) : AMOUNTS.get(amount);
  const seconds = /^(?:s|secs?|seconds?)$/.test(unit) ? 1 : /^(?:mins?|minutes?)$/.test(unit) ? 60 : undefined;
  if (number === undefined || !(seconds || /^ticks?$/.test(unit))) return undefined;
  const start = tag === "in" ? (listener.observation?.tick ?? 0) : 0;
  return replace(3, { tag: "time", text: unit, tick: start + number * (seconds ? seconds * TICKS_PER_SECOND : 1) });
};

/** To wait at a place, or for the listener, is to ask for a meeting. So is "I need you at the sofa". */
const waiting: Rule = (tokens, at, done) => {
  const { text } = tokens[at]!;
  const isPlace = (token: Token | undefined): boolean => /^(?:in|at|beside)$/.test(token?.tag ?? "");
  const meet = (form: "ing" | "base"): Token => ({ tag: "verb", text, verb: { act: "meet", form } });
  if (text === "i" && tokens[at + 1]?.text === "need" && tokens[at + 2]?.tag === "you") return replace(3, meet("base"));
  if (!/^wait(?:ing| for me)?$/.test(text)) return undefined;
  const isForListener = tokens[at + 1]?.tag === "for" && tokens[at + 2]?.tag === "you";
  const isAboutThing = done.slice(-2).some(isObject) && done.at(-1)!.tag !== ",";
  if (isAboutThing || !(isForListener || isPlace(tokens[at + 1]))) return text === "waiting" ? replace(1) : undefined;
  return replace(isForListener ? 3 : 1, meet(text === "waiting" ? "ing" : "base"));
};

/** "I need help carrying it" asks for that, "help carry it" is the same as "carry it", and "my hands" are no verb. */
const help: Rule = (tokens, at, done) => {
  const { text, verb } = tokens[at]!;
  const next = tokens[at + 1];
  if (verb?.act === "give" && text.startsWith("hand") && done.at(-1)?.tag === "unknown")
    return replace(1, { tag: "unknown", text });
  if (text === "help" && next?.verb?.form === "base") return replace(1);
  const start = at + Number(text === "i");
  if (tokens[start]?.text !== "need") return undefined;
  const word = start + 1 + Number(tokens[start + 1]?.tag === "unknown");
  const please: Token = { tag: "please", text: "help me" };
  if (tokens[word]?.verb?.act === "lift") return replace(word - at, please);
  return tokens[word]?.text === "help" && tokens[word + 1]?.verb ? replace(word + 1 - at, please) : undefined;
};

/** What may stand between "goal" and the goal itself. */
const LEAD_IN = /^(?:(?:is|are)(?: to)?|[:,]|says?|said|reads|states|needs?|requires|wants|this|to|for|have|\d)$/;

/** Makes one token of "we need" or "my goal is to". A "goal" or "task" that introduces nothing is only a word. */
const opener: Rule = (tokens, at, done) => {
  const { tag, text } = tokens[at]!;
  const isNeed = (tag === "i" || tag === "we") && /^(?:need|want)$/.test(tokens[at + 1]?.text ?? "");
  // "Do we need it?" and "the one we need is…" introduce nothing.
  if (isNeed && done.at(-1)?.tag !== "do" && tokens[at + 2]?.tag !== "be")
    return replace(2, { tag: "wanted", text: `${text} need` });
  if (tag !== "wanted") return undefined;
  let next = at + 1;
  while (next < at + 5 && LEAD_IN.test(tokens[next]?.text ?? "")) next++;
  const isHeading = tokens.slice(at, next).some((each) => each.tag === ":");
  const isAsked = done.slice(-5).some((each) => each.tag === "wh") || (tokens[next]?.tag ?? "?") === "?";
  const isOpener = (next > at + 1 || /^(?:i|we|you|it|only|mine|task) /.test(text)) && !isAsked;
  return isOpener ? replace(next - at, { tag, text, isHeading }) : replace(1, { tag: "unknown", text });
};

/** "The mug goes on the desk" and "it needs washing" say what must be. "…, and has to go on the desk" gets its subject. */
const obligation: Rule = (tokens, at, done) => {
  const token = tokens[at]!;
  const { verb, text } = token;
  const last = done.at(-1);
  const isGoing = /^(?:go|goes|belongs?|ends up|(?:is|are) (?:needed|wanted|required))$/.test(text);
  if (text === "needs" && last?.mention && tokens[at + 1]?.verb?.form === "ing") return replace(1, MUST);
  if (isGoing && last?.mention && (isObject(last) || verb?.form !== "base")) return replace(1, MUST, BE);
  const earlier = done.slice(-12);
  const start = earlier.findLastIndex(({ tag }) => tag === "." || tag === ":" || tag === "wanted");
  // "I need the mug to be on the desk"
  const isInfinitive = text === "to" && (tokens[at + 1]?.tag === "be" || tokens[at + 1]?.verb?.act === "go");
  if (isInfinitive && last?.mention && earlier[start]?.tag === "wanted") return replace(1, MUST);
  const isThirdPerson = /^(?:needs to|has to|should|must|goes|belongs)$/.test(text);
  if (!isThirdPerson || !isJoiner(last)) return undefined;
  const sentence = earlier.slice(start + 1);
  if (!isObject(sentence[0]) || sentence.some(({ tag }) => tag === "i" || tag === "you" || tag === "we"))
    return undefined;
  return replace(1, sentence[0]!, ...(isGoing ? [MUST, BE] : [token]));
};

/** "Its destination is the desk", "the destination of the mug is the desk" and "Destination: desk". */
const destination: Rule = (tokens, at, done) => {
  const [first, second, third, fourth] = tokens.slice(at, at + 4) as [Token, ...(Token | undefined)[]];
  const isCopula = (token: Token | undefined): boolean => token?.tag === "be" || token?.tag === ":";
  const goes: Token[] = [MUST, BE, { tag: "to", text: "to" }];
  // The tokenizer reads "its" and "the mug's" as "it is" and "the mug is".
  if (
    first.tag === "be" &&
    (second?.tag === "destination" || second?.text === "target") &&
    isCopula(third) &&
    done.at(-1)?.mention
  )
    return replace(3, ...goes);
  if (first.tag === "be" && second?.tag === "destination" && third?.tag === "will" && done.at(-1)?.mention)
    return replace(2);
  if (first.tag !== "destination") return first.text === "target" ? replace(1) : undefined;
  if (isCopula(second)) return replace(2, { tag: "break", text: "" }, thing({ pronoun: "them" }), ...goes);
  return third?.mention && isCopula(fourth)
    ? replace(4, third, ...goes)
    : replace(1, { tag: "unknown", text: first.text });
};

/** In "What does the button do?" and "Does the mug go here?", "does" is not the verb of "I'll do the kitchen". */
const auxiliary: Rule = (tokens, at, done) => {
  const [first, subject, verb] = tokens.slice(at, at + 3);
  const isAuxiliary = first!.text === "does" || (/^(?:do|did)$/.test(first!.text) && verb?.verb?.form === "base");
  const last = done.at(-1);
  if (!isAuxiliary || !subject?.mention || last?.mention || last?.tag === "will") return undefined;
  if (last?.tag === "wh" && verb?.tag === "do") return replace(3, BE, subject);
  return first!.text === "does" || /^(?:go|skill)$/.test(verb!.verb!.act)
    ? replace(1, { tag: "can", text: first!.text })
    : undefined;
};

/** In "from inside the cabinet" and "off the top of the cabinet", the second preposition starts no place of its own. */
const source: Rule = (tokens, at) => {
  const [first, second, third] = tokens.slice(at, at + 3);
  if (first!.tag !== "from" || (second?.tag !== "in" && second?.tag !== "on") || !third?.mention) return undefined;
  return replace(3, first!, thing({ ...third.mention, relation: second.tag === "in" ? "within" : "on" }));
};

/** Each pass sees what the one before it made. Within a pass, the first rule that applies to a token is used. */
const PASSES: readonly (readonly Rule[])[] = [
  [colour, time, waiting, help, opener, end, auxiliary],
  [door, load, both, destination, obligation],
  [source, alternative, onFinding, gerund],
];

/** Fillers would hide a token's neighbours. These few tell a tense, change a verb, or may mean a destination. */
const KEPT_FILLERS = /^(?:already|ago|down|waiting|target)$/;

export function withCooperativePhrases(all: readonly Token[], listener: Listener): Token[] {
  let tokens = withoutAsides(all.filter(({ tag, text }) => tag !== "filler" || KEPT_FILLERS.test(text)));
  for (const rules of PASSES) {
    const done: Token[] = [];
    for (let at = 0; at < tokens.length; ) {
      let change: ReturnType<Rule>;
      for (const rule of rules) change ??= rule(tokens, at, done, listener);
      done.push(...(change?.tokens ?? [tokens[at]!]));
      at += change?.length ?? 1;
    }
    tokens = done;
  }
  return tokens;
}
