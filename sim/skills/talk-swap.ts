// Swapped talk, a control for studies: the names, class words and colours in a message are exchanged for others of their kind.
import { pluralOf, spaced } from "../goal/words.js";
import { Random, type RandomState } from "../random.js";
import { COLOURS, type Scenario } from "../scenario/schema.js";

const WORD = /[\p{L}\p{M}]+|\p{N}+/gu;
/** What may come between the words of one name: `desk_1`, "desk 1", "desk-1", "desk #1" and "desk1" are the same. */
const JOINT = /^[\s_#-]*$/;
/** Classes that stand in for the only member of a kind. The first that the scenario does not use is taken. */
const STAND_INS = {
  object: ["umbrella", "kettle", "candle"],
  furniture: ["wardrobe", "stool", "dresser"],
  room: ["attic", "garage", "cellar"],
  door: ["gate", "hatch", "shutter"],
  control: ["lever", "pedal", "crank"],
} as const;

interface Thing {
  readonly name: string;
  readonly class: string;
}

/** A node of the tree of phrases, reached by a phrase's words in turn. */
interface Phrase {
  readonly next: Map<string, Phrase>;
  /** Set where a phrase ends: how it is written in commands, and its replacement in that form. */
  swap?: { readonly from: string; readonly to: string };
}

const keyOf = (word: string): string => word.normalize("NFC").toLowerCase();
const wordsOf = (text: string): string[] => (text.match(WORD) ?? []).map(keyOf);
const sortedSet = (texts: readonly string[]): string[] => [...new Set(texts)].sort();

/** The things of each kind. It reads neither the goal nor the secrets, so a swapped message cannot give them away. */
function thingsByKind({
  objects,
  house,
  doors = [],
  controls = [],
}: Scenario): [keyof typeof STAND_INS, readonly Thing[]][] {
  const classless = ({ name }: { name: string }): Thing => ({ name, class: name });
  return [
    ["object", objects],
    ["furniture", house.furniture],
    ["room", house.rooms.map(({ name, type }) => ({ name, class: type }))],
    ["door", doors.map(classless)],
    ["control", controls.map(classless)],
  ];
}

/** The classes of a scenario's objects and furniture, and the types of its rooms. */
export function classesIn({ objects, house }: Scenario): string[] {
  const things = [...objects, ...house.furniture];
  return sortedSet([...things.map((thing) => thing.class), ...house.rooms.map(({ type }) => type)]);
}

/**
 * Pairs each text with another. Texts of one group, such as two apples, are paired with each other only if the group
 * is more than half of all, since "apple_2" for "apple_1" would still tell the listener something.
 */
function deranged(texts: readonly string[], groupOf: (text: string) => string, random: Random): [string, string][] {
  const groups = new Map<string, string[]>();
  // Sorted first, because the scenario's own order could depend on the goal.
  for (const text of random.shuffled(sortedSet(texts))) {
    const group = groupOf(text);
    if (!groups.has(group)) groups.set(group, []);
    groups.get(group)!.push(text);
  }
  const ring = random.shuffled([...groups.values()]).flat();
  const largest = Math.max(...[...groups.values()].map(({ length }) => length));
  const shift = Math.min(largest, Math.floor(ring.length / 2));
  return ring.map((text, index) => [text, ring[(index + shift) % ring.length]!]);
}

/** Every phrase that is replaced, with its replacement. Where two read alike, the earlier one holds. */
function pairsFor(scenario: Scenario, random: Random): [string, string][] {
  const inUse = new Set(
    thingsByKind(scenario).flatMap(([, things]) => things.flatMap((thing) => wordsOf(`${thing.name} ${thing.class}`))),
  );
  const names: [string, string][] = [];
  const classes: [string, string][] = [];
  for (const [kind, things] of thingsByKind(scenario)) {
    const standIn = STAND_INS[kind].find((word) => !inUse.has(word)) ?? "thing";
    const classOf = new Map(things.map((thing) => [thing.name, thing.class]));
    const named = deranged([...classOf.keys()], (name) => classOf.get(name)!, random);
    names.push(...named.map(([from, to]): [string, string] => [from, from === to ? `${standIn}_1` : to]));
    if (kind === "door" || kind === "control") continue;
    const classed = deranged([...classOf.values()], (each) => wordsOf(each).at(-1) ?? each, random);
    classes.push(...classed.map(([from, to]): [string, string] => [from, from === to ? standIn : to]));
  }
  const colours = deranged(COLOURS, (colour) => colour, random);
  const { synonyms = {} } = scenario.talk;
  const looser = classes.flatMap(([from, to]) =>
    (Object.hasOwn(synonyms, from) ? synonyms[from]! : []).map((synonym): [string, string] => [synonym, to]),
  );
  const nouns = [...classes, ...looser];
  const plurals = nouns.map(([from, to]): [string, string] => [pluralOf(spaced(from)), pluralOf(spaced(to))]);
  const gray: [string, string] = ["gray", new Map(colours).get("grey")!];
  return [...names, ...classes, ...colours, gray, ...looser, ...plurals];
}

function treeOf(pairs: readonly (readonly [string, string])[]): Phrase {
  const root: Phrase = { next: new Map() };
  for (const [from, to] of pairs) {
    let phrase = root;
    for (const word of wordsOf(from)) {
      if (!phrase.next.has(word)) phrase.next.set(word, { next: new Map() });
      phrase = phrase.next.get(word)!;
    }
    phrase.swap ??= { from, to };
  }
  return root;
}

/** A replacement in the style of the text that it replaces: as in a command, or as words. */
function inStyleOf(written: string, { from, to }: NonNullable<Phrase["swap"]>): string {
  if (written.includes("_") || (written === from && /\d$/.test(to))) return to;
  const words = spaced(to);
  return /^\p{Lu}/u.test(written) ? words.replace(/^./u, (first) => first.toUpperCase()) : words;
}

/** Returns the function that swaps an episode's messages. Its time is linear in the message, since a name's length is bounded. */
export function swapperFor(scenario: Scenario, seed: RandomState): (message: string) => string {
  const root = treeOf(pairsFor(scenario, new Random(seed.slice())));
  return (message) => {
    const words = Array.from(message.matchAll(WORD), ({ 0: word, index }) => ({
      key: keyOf(word),
      start: index,
      end: index + word.length,
    }));
    const isJoined = words.map(({ start }, index) => JOINT.test(message.slice(words[index - 1]?.end ?? start, start)));
    let swapped = "";
    let copied = 0;
    for (let first = 0; first < words.length; first++) {
      const { start } = words[first]!;
      if (start < copied) continue;
      let longest: { swap: NonNullable<Phrase["swap"]>; end: number } | undefined;
      let phrase: Phrase | undefined = root;
      for (let last = first; phrase && last < words.length && (last === first || isJoined[last]); last++) {
        phrase = phrase.next.get(words[last]!.key);
        if (phrase?.swap) longest = { swap: phrase.swap, end: words[last]!.end };
      }
      if (!longest) continue;
      swapped += message.slice(copied, start) + inStyleOf(message.slice(start, longest.end), longest.swap);
      copied = longest.end;
    }
    return swapped + message.slice(copied);
  };
}
