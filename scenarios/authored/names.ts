// Giving things names, and finding the things that an author's words stand for.
import { quote, suggestion } from "../../sim/errors.js";
import type { Path } from "../../sim/scenario/problem-list.js";
import { commaList, refuse } from "./faults.js";

/** "Living room" and "living_room" are one word, and so are "Zoë's" and "Zoë’s". */
export const keyOf = (word: string): string => word.replace(/\s+/g, "_").replaceAll("’", "'").toLowerCase();

export interface Named {
  readonly name: string;
  /** The thing's class. For a room, its type. */
  readonly class: string;
  /** The `name` of an entry with a `count`, which stands for all its copies. */
  readonly group?: string | undefined;
  readonly colour?: string | undefined;
}

/** General words that cover several classes: "table" also finds a coffee_table. */
const GENERAL_NOUN = /_(table|lamp|chair)$/;

function kindsOf(thing: Named): string[] {
  const kind = keyOf(thing.class);
  const nouns = [kind, ...(GENERAL_NOUN.exec(kind)?.slice(1) ?? [])];
  const spellings = thing.colour === "grey" ? ["grey", "gray"] : thing.colour ? [thing.colour] : [];
  const coloured = spellings.flatMap((colour) => nouns.map((noun) => `${colour}_${noun}`));
  return [...nouns, ...coloured, ...(thing.group ? [keyOf(thing.group)] : [])];
}

/** Looks up things of one sort, such as rooms, by name or else by class. */
export class Directory<Thing extends Named> {
  private readonly byWord = new Map<string, Thing[]>();

  constructor(
    private readonly sort: string,
    readonly things: readonly Thing[],
    /** Gives the error message for a word that names a thing of another sort, such as a room instead of furniture. */
    private readonly misuseOf: (word: string) => string | undefined = () => undefined,
  ) {
    for (const thing of things) {
      for (const kind of new Set(kindsOf(thing))) this.byWord.set(kind, [...(this.byWord.get(kind) ?? []), thing]);
    }
    for (const thing of things) this.byWord.set(keyOf(thing.name), [thing]);
  }

  has(word: string): boolean {
    return this.byWord.has(keyOf(word));
  }

  /** Every thing that any of the words stands for. */
  find(words: readonly string[], path: Path): Thing[] {
    const found = words.flatMap((word, i) => this.byWord.get(keyOf(word)) ?? this.refuse(word, path, words.length, i));
    return [...new Set(found)];
  }

  /** The one thing that a word stands for. */
  one(word: string, path: Path): Thing {
    const found = this.find([word], path);
    if (found.length === 1) return found[0]!;
    return refuse(path, `${quote(word)} could be any of ${commaList(found.map(({ name }) => name))}. Name one.`);
  }

  private refuse(word: string, path: Path, count: number, index: number): never {
    const place = count > 1 ? [...path, index] : path;
    const misuse = this.misuseOf(word);
    if (misuse) refuse(place, `${quote(word)} ${misuse}`);
    const advice = suggestion(keyOf(word), [...this.byWord.keys()]);
    const words = this.things.map(({ name, class: kind }) => (name.replace(/_\d+$/, "") === kind ? kind : name));
    const remedy = words.length > 0 ? `Add one, or choose from: ${commaList(words.sort())}.` : "Add one.";
    refuse(place, `There is no ${this.sort} called ${quote(word)}.${advice} ${remedy}`);
  }
}

interface Entry {
  readonly name?: string | undefined;
  readonly count: number;
}

/** Hands out the names of rooms, furniture and objects, which must all differ. */
export class NameRegistry {
  private readonly taken = new Set<string>();
  private readonly counts = new Map<string, number>();

  /** Generated names such as mug_1 avoid every name that the author chose, anywhere in the file. */
  constructor(private readonly chosen: ReadonlySet<string>) {}

  claim(name: string, path: Path): string {
    if (this.taken.has(keyOf(name))) refuse(path, `The name ${quote(name)} is used twice. Rename one.`);
    this.taken.add(keyOf(name));
    return name;
  }

  next(stem: string): string {
    const number = (this.counts.get(stem) ?? 0) + 1;
    this.counts.set(stem, number);
    const name = `${stem}_${number}`;
    return this.taken.has(keyOf(name)) || this.chosen.has(keyOf(name)) ? this.next(stem) : this.claim(name, []);
  }

  /** The stem itself, or a numbered name if that is in use. */
  plain(stem: string): string {
    return this.taken.has(keyOf(stem)) || this.chosen.has(keyOf(stem)) ? this.next(stem) : this.claim(stem, []);
  }

  /** Names one of the copies that an entry asks for. */
  member({ name, count }: Entry, kind: string, path: Path): Named {
    if (name !== undefined && count === 1) return { name: this.claim(name, [...path, "name"]), class: kind };
    return { name: this.next(name ?? kind), class: kind, group: name };
  }
}

/** Refuses entries that add up to more things than the limit. */
export function checkTotal(entries: readonly Entry[], most: number, path: Path): void {
  let total = 0;
  entries.forEach(({ count }, index) => {
    total += count;
    if (total > most) refuse([...path, index, "count"], `That makes ${total} in all, and the limit is ${most}.`);
  });
}

/** The classes of a catalogue, and the key of a task file under which they are used. */
interface Catalogue {
  readonly key: string;
  readonly classes: readonly string[];
}

export function refuseClass(word: string, known: readonly string[], other: Catalogue, path: Path): never {
  const kind = keyOf(word);
  const sortsIn = (classes: readonly string[]): string[] =>
    classes.filter((each) => each === kind || each.endsWith(`_${kind}`));
  const [here, there] = [sortsIn(known), sortsIn(other.classes)];
  let advice = suggestion(kind, known);
  if (here.length > 0) advice = ` It has ${commaList(here)}.`;
  else if (there.length > 0) advice = ` Under ${quote(other.key)}, it has ${commaList(there)}.`;
  const remedy = "For a class of your own, add size: [width, height, depth], in metres.";
  refuse([...path, "class"], `The catalogue has no ${quote(word)} for this list.${advice} ${remedy}`);
}
