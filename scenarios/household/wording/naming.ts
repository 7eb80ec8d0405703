import type { Random } from "../../../sim/random.js";
import type { HouseInput } from "../../../sim/scenario/schema.js";
import { pluralOf, singularOf } from "../../catalogue/words.js";
import { listed } from "./phrases.js";

/**
 * The things that one noun phrase covers, such as "table" with " in the office". Without a noun, it is one thing, called by
 * name.
 */
interface NounGroup {
  readonly members: readonly string[];
  readonly noun?: string;
  readonly colour?: string;
  readonly where?: string;
  /** The room's type, if it can go before the noun: "the kitchen counter". */
  readonly prefix?: string;
}

export interface NameableObject {
  readonly name: string;
  readonly class: string;
  readonly colour?: string | undefined;
  /** The room and the furniture where the object starts, if they may be used to tell it from others of its class. */
  readonly from?: readonly string[] | undefined;
  /** True if the class alone would not do, since furniture has it too. */
  readonly isAlsoFurniture?: boolean | undefined;
}

const NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/** A coffee table is also a table. */
const GENERAL_NOUN = /_(table|lamp|chair)$/;
const NEEDLESS_ROOM_CHANCE = 0.4;

const inWords = (count: number): string => NUMBERS[count] ?? String(count);
const withArticle = (noun: string): string => `${/^(?!uti)[aeiou]/i.test(noun) ? "an" : "a"} ${noun}`;
const namesOf = (things: readonly { name: string }[]): string[] => things.map(({ name }) => name);

/** For each room and piece of furniture, the kinds that it is one of, largest first. */
function kindsIn({ rooms, furniture = [] }: HouseInput): Map<string, NounGroup[]> {
  const kinds: NounGroup[] = [];
  const areas: { rooms: string[]; where: string; prefix?: string }[] = [];
  for (const type of new Set(rooms.map((room) => room.type))) {
    const members = namesOf(rooms.filter((room) => room.type === type));
    const words = singularOf(type);
    kinds.push({ members, noun: type });
    if (members.length === 1) areas.push({ rooms: members, where: ` in the ${words}`, prefix: words });
    else areas.push(...members.map((name) => ({ rooms: [name], where: ` in ${name}` })));
  }
  const nounsOf = (kind: string): string[] => [kind, ...(GENERAL_NOUN.exec(kind)?.slice(1) ?? [])];
  const pieces = furniture.map((piece) => ({ ...piece, nouns: nounsOf(piece.class) }));
  for (const noun of new Set(pieces.flatMap(({ nouns }) => nouns))) {
    const all = pieces.filter(({ nouns }) => nouns.includes(noun));
    kinds.push({ members: namesOf(all), noun });
    for (const { rooms: within, where, prefix } of areas) {
      const members = namesOf(all.filter(({ room }) => within.includes(room)));
      const repeatsRoom = members.length === all.length && where.includes(noun.split("_")[0]!);
      if (members.length === 0 || repeatsRoom) continue;
      kinds.push({ members, noun, where, ...(prefix && !noun.includes("_") && { prefix }) });
    }
  }
  const byMember = new Map<string, NounGroup[]>();
  for (const kind of kinds.sort((a, b) => b.members.length - a.members.length)) {
    for (const name of kind.members) byMember.set(name, [...(byMember.get(name) ?? []), kind]);
  }
  return byMember;
}

const kindsByHouse = new WeakMap<HouseInput, Map<string, NounGroup[]>>();

/** Words for lists of objects, furniture and rooms that pick out exactly what is listed. */
export class Naming {
  private readonly houseKinds: Map<string, NounGroup[]>;
  /** The phrases chosen for each list of names, so that an instruction always calls a list the same. */
  private readonly settled = new Map<string, NounGroup[]>();

  constructor(
    house: HouseInput,
    private readonly objects: readonly NameableObject[],
    private readonly random: Random,
  ) {
    this.houseKinds = kindsByHouse.get(house) ?? kindsIn(house);
    kindsByHouse.set(house, this.houseKinds);
  }

  /** `number` of the listed things, as parts to be joined by "and": "the mug", "two of the three apples". */
  some(names: readonly string[], number: number): string[] {
    const kinds = this.kindsOf(names);
    if (number >= names.length) return kinds.map((kind) => this.allOf(kind));
    if (kinds.length > 1 && number === 1) return [`either ${this.any(names)}`];
    if (kinds.length > 1) return [`any ${inWords(number)} out of ${listed(kinds.map((kind) => this.allOf(kind)))}`];
    const total = this.random.chance(0.6) ? `${inWords(names.length)} ` : "";
    return [`${inWords(number)} of the ${total}${nounPhrase(kinds[0]!, pluralOf)}`];
  }

  /** Any one of them: "the desk or a table in the office". With `freely`, "any table", so as not to imply one for all. */
  any(names: readonly string[], freely = false): string {
    const oneOf = (kind: NounGroup): string => {
      if (kind.members.length === 1) return this.allOf(kind);
      const words = nounPhrase(kind, singularOf);
      return freely || this.random.chance(0.3) ? `any ${words}` : withArticle(words);
    };
    return listed(this.kindsOf(names).map(oneOf), "or");
  }

  /** "table in the office" or its plural, if one such phrase covers the list. */
  kind(names: readonly string[], plural = false): string | undefined {
    const [kind, other] = this.kindsOf(names);
    return kind?.noun && !other ? nounPhrase(kind, plural ? pluralOf : singularOf) : undefined;
  }

  private allOf(kind: NounGroup): string {
    const count = kind.members.length;
    if (!kind.noun) return kind.members[0]!;
    if (count === 1) return `the ${nounPhrase(kind, singularOf)}`;
    const determiner = this.random.pick([`the ${inWords(count)}`, count === 2 ? "both" : `all ${inWords(count)}`]);
    return `${determiner} ${nounPhrase(kind, pluralOf)}`;
  }

  private kindsOf(names: readonly string[]): NounGroup[] {
    const key = String(names.toSorted());
    let kinds = this.settled.get(key);
    if (!kinds) {
      const objects = names.filter((name) => !this.houseKinds.has(name));
      kinds = [...this.objectKinds(objects), ...this.cover(names.filter((name) => this.houseKinds.has(name)))];
      this.settled.set(key, kinds);
    }
    return kinds;
  }

  /** Groups the listed objects by class if the list holds every object of its classes, and otherwise describes them. */
  private objectKinds(names: readonly string[]): NounGroup[] {
    const objects = this.objects.filter(({ name }) => names.includes(name));
    const kinds = [...new Set(objects.map((object) => object.class))].map((noun) => ({
      noun,
      members: namesOf(this.objects.filter((object) => object.class === noun)),
    }));
    const covered = kinds.flatMap(({ members }) => members);
    const isExact = covered.length === names.length && covered.every((name) => names.includes(name));
    if (isExact && !objects.some(({ isAlsoFurniture }) => isAlsoFurniture)) return kinds;
    const described: NounGroup[] = [];
    for (let left = names; left.length > 0; left = left.filter((name) => !described.at(-1)!.members.includes(name))) {
      const object = objects.find(({ name }) => name === left[0]);
      const fitting =
        object && this.descriptionsOf(object).find(({ members }) => members.every((name) => left.includes(name)));
      described.push(fitting ?? { members: [left[0]!] });
    }
    return described;
  }

  /** The phrases that cover an object by its colour or by where it starts, the shortest first. */
  private descriptionsOf({ class: kind, colour, from = [] }: NameableObject): NounGroup[] {
    const alike = this.objects.filter((object) => object.class === kind);
    const coloured = colour
      ? [{ noun: kind, colour, objects: alike.filter((object) => object.colour === colour) }]
      : [];
    const placed = [...coloured, { noun: kind, objects: alike }].flatMap((group) =>
      from.flatMap((place) => {
        const words = this.kind([place]);
        const objects = group.objects.filter((object) => object.from?.includes(place));
        return words ? { ...group, objects, where: ` from the ${words}` } : [];
      }),
    );
    return [...coloured, ...placed].map(({ objects, ...words }) => ({ ...words, members: namesOf(objects) }));
  }

  private cover(names: readonly string[]): NounGroup[] {
    const kinds: NounGroup[] = [];
    let left = names;
    while (left.length > 0) {
      const fitting = this.houseKinds
        .get(left[0]!)!
        .filter(({ members }) => members.every((one) => left.includes(one)));
      const widest = fitting.filter(({ members }) => members.length === fitting[0]!.members.length);
      // Where "the desk" would do, "in the office" is sometimes added, but never "in bedroom_2".
      const givesRoom = this.random.chance(NEEDLESS_ROOM_CHANCE);
      const plain = widest.filter(({ where }) => !where || (givesRoom && !where.includes("_")));
      const byName: NounGroup = { members: [left[0]!] };
      const { prefix, ...kind } = this.random.pick([plain, widest].find(({ length }) => length > 0) ?? [byName]);
      kinds.push(prefix && this.random.chance(0.5) ? { ...kind, prefix } : kind);
      left = left.filter((name) => !kind.members.includes(name));
    }
    return kinds;
  }
}

function nounPhrase({ noun = "", colour, where = "", prefix }: NounGroup, inflect: (noun: string) => string): string {
  return prefix ? `${prefix} ${inflect(noun)}` : `${colour ? `${colour} ` : ""}${inflect(noun)}${where}`;
}
