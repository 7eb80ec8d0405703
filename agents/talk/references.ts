// Groups a clause's mentions into things and their places, and settles what each mention refers to.
import type { Point } from "../../sim/math.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import type { Listener, Thing } from "./listener.js";
import { CONTAINER, classInName, type Placement } from "./statements.js";
import { PREPOSITIONS } from "./tag-sets.js";
import type { Mention, Token } from "./tokens.js";

export type Role = Token["tag"];

export const LOCATION: readonly Role[] = ["in", "on", "at"];
export const DESTINATION: readonly Role[] = ["to", "into", "onto"];
export const SITE: readonly Role[] = ["in", "on", "into", "onto"];

/** Things that are spoken of together, with the places given for them: "the mug and the vase on the desk". */
export interface Group {
  readonly things: Mention[];
  readonly places: { readonly role: Role; readonly mention: Mention }[];
  point?: Point;
  /** Set by "here" and "there". */
  deixis?: "here" | "there";
}

export interface Place {
  readonly room?: string;
  readonly placement?: Placement;
  /** Set if a place was given that the listener cannot identify, or that is not in the house. */
  readonly isUnknown?: boolean;
  /** Set if the things have been moved, so that where the listener saw them does not tell which they are. */
  readonly isAnywhere?: boolean;
}

export function groupsIn(tokens: readonly Token[]): Group[] {
  const groups: Group[] = [{ things: [], places: [] }];
  /** The preposition that governs the next mention. "unknown" if the next mention is to be passed over. */
  let role: Role | undefined;
  let isJoined = false;
  let isExcepted = false;
  tokens.forEach(({ tag, mention, point }, at) => {
    const group = groups.at(-1)!;
    const next = tokens[at + 1];
    if (tag === "and" || tag === "," || tag === ":") {
      isJoined = true;
      if (role === "unknown") role = undefined;
    } else if (tag === "unknown" || tag === "need") role = "unknown";
    else if (tag === "except") isExcepted = true;
    else if (isExcepted) return;
    else if (tag === "of") role = role === "unknown" ? role : group.places.length > 0 ? "in" : "unknown";
    else if (PREPOSITIONS.has(tag)) [role, isJoined] = [tag, false];
    else if (tag === "here" || tag === "there") group.deixis = tag;
    else if (point) group.point = point;
    else if (mention && role !== "unknown") {
      // In "I took the mug and the vase broke", the vase is the subject of a verb that was not understood.
      if (isJoined && next?.tag === "unknown" && /(?:s|ed|ke|ll)$/.test(next.text)) return;
      const lastPlace = group.places.at(-1)?.mention;
      const isNewSubject =
        isJoined && role !== "for" && lastPlace?.sort !== mention.sort && mention.sort !== "furniture";
      if (role && !(isNewSubject && (mention.sort !== "room" || lastPlace?.sort !== "furniture"))) {
        group.places.push({ role, mention });
      } else if (group.places.length > 0 && group.things.length > 0) groups.push({ things: [mention], places: [] });
      else group.things.push(mention);
      if (group.places.at(-1)?.mention !== mention) role = undefined;
      isJoined = false;
    }
  });
  return groups;
}

/** How many of the latest groups of things "it" and "the mug" may look back over. */
const MAX_TOPICS = 8;
/** The most things that "them" stands for, so that a message cannot multiply its own length. */
const MAX_TOPIC_THINGS = 24;

/** Resolves the mentions of one message in order, so that each can point to those before it. */
export class References {
  private readonly topics: Thing[][];
  /** The room that the message last spoke of, and the one that the speaker is in. */
  lastRoom: string | undefined;
  speakerRoom: string | undefined;

  constructor(readonly listener: Listener) {
    this.topics = listener.background.topics.map((names) => names.flatMap((name) => listener.thingNamed(name) ?? []));
    this.speakerRoom = listener.speakerRoom;
    this.note(listener.objectsAskedAbout.flatMap((name) => listener.thingNamed(name) ?? []));
  }

  note(things: readonly Thing[]): void {
    const distinct = [...new Map(things.map((thing) => [thing.name, thing])).values()].slice(0, MAX_TOPIC_THINGS);
    if (distinct.length > 0 && this.topics.push(distinct) > MAX_TOPICS) this.topics.shift();
    this.lastRoom = things.findLast(({ sort }) => sort === "room")?.name ?? this.lastRoom;
  }

  /** Makes "it" refer to nothing, after something was spoken of that the listener cannot identify. */
  forget(): void {
    this.topics.length = 0;
  }

  /** The last thing of some kind that was spoken of. */
  latest(test: (thing: Thing) => boolean): Thing | undefined {
    return this.topics.flat().findLast(test);
  }

  /** "The red one" is of the class that was last spoken of, or a control if the listener has just asked for one. */
  private ofColour(colour: string): Thing[] {
    const isAsked = this.listener.background.questions?.some(({ topic }) => topic === "link");
    const spokenOf = isAsked ? this.topics.slice(-1).flat() : this.topics.flat();
    const kind =
      spokenOf.findLast(({ sort, isControl }) => sort === "object" || isControl)?.class ?? (isAsked && "button");
    if (!kind) return [];
    const known = this.ofClass(kind).filter((thing) => thing.colour === colour);
    return known.length > 0 ? known.slice(0, 1) : [this.listener.thingNamed(`${colour}_${kind}`) ?? []].flat();
  }

  private pronoun({ pronoun, colour }: Mention, prefersPlace: boolean): Thing[] {
    if (colour) return this.ofColour(colour);
    const isFit = (things: readonly Thing[]): boolean =>
      things.some(({ sort }) => (sort !== "object") === prefersPlace);
    // Partners in a cooperative task report rooms and furniture between two mentions of an object.
    const reach =
      this.listener.isCooperative &&
      !prefersPlace &&
      !this.topics.at(-1)?.[0]?.isControl &&
      !this.topics.at(-1)?.[0]?.rooms
        ? 4
        : 2;
    const topic = this.topics.slice(-reach).findLast(isFit) ?? this.topics.at(-1) ?? [];
    if (pronoun === "them") return topic;
    if (topic.length !== 1) return [];
    if (pronoun === "it") return topic;
    const others = this.ofClass(topic[0]!.class).filter(({ name }) => name !== topic[0]!.name);
    return others.length === 1 ? others : [];
  }

  private ofClass(kind: string): Thing[] {
    const isOfClass = (thing: Thing): boolean =>
      thing.class === kind || (kind === CONTAINER && thing.isContainer === true);
    const { things } = this.listener;
    // A coloured object is known by its name once it has been spoken of.
    const named = new Map(
      this.topics.flat().flatMap((each) => (each.colour && !things.has(each.name) ? [[each.name, each]] : [])),
    );
    return [...things.values(), ...named.values()].filter(isOfClass);
  }

  /** The known things that a noun may mean, and the class that it means if the task may have more of them. */
  candidates({ noun, isLoad }: Mention): { known: Thing[]; kind: string | undefined } {
    const { listener } = this;
    for (const classes of noun ? [noun.own ? [noun.own] : [], noun.loose] : []) {
      const known = classes
        .flatMap((kind) => this.ofClass(kind))
        .filter((thing) => isLoad === undefined || isLoad === Boolean(thing.isLoad));
      const named = (kind: string): number =>
        known.filter((thing) => thing.class === kind && thing.name !== kind).length;
      const expected = classes.filter((kind) => listener.expects(kind, named(kind)));
      if (known.length + expected.length > 0) return { known, kind: expected.length === 1 ? expected[0] : undefined };
    }
    return { known: [], kind: undefined };
  }

  /** What a mention refers to. `place` is where the things are said to be. Empty unless it is sure. */
  resolve(mention: Mention, place: Place = {}, prefersPlace = false): Thing[] {
    const { listener } = this;
    const { name, noun, determiner } = mention;
    if (mention.pronoun) return this.pronoun(mention, prefersPlace);
    if (name) return [listener.thingNamed(name) ?? []].flat();
    const { known, kind } = this.candidates(mention);
    const room = (mention.room && this.resolve(mention.room)[0]?.name) ?? place.room;
    const site = place.placement?.site;
    const isThere = (thing: Thing): boolean =>
      (!room || (thing.rooms?.includes(room) ?? (!thing.room || thing.room === room))) &&
      (!site || !thing.site || thing.site === site);
    const there = known.filter(isThere);
    // "The toy train" is the one that the task is about, wherever the listener last saw it.
    const inGoal = known.filter((thing) => thing.colour && listener.isInGoal(thing.name));
    if (inGoal.length === 1 && there.length === 0 && determiner === "the" && !noun?.isPlural) return inGoal;
    const unnamed: Thing[] = kind ? [{ name: kind, class: kind, sort: listener.sortOf(kind)! }] : [];
    // An object may have been moved since the listener saw it, but furniture stays where it is.
    const pool = there.length > 0 || kind || mention.sort === "furniture" ? there : known;
    const narrowed = (things: Thing[], keep: (thing: Thing) => boolean): Thing[] =>
      things.some(keep) ? things.filter(keep) : things;
    if (noun?.isPlural || determiner === "all") {
      const all = narrowed(pool, (thing) => listener.isWanted(thing));
      return all.length > 0 ? all : unnamed;
    }
    const recent = this.topics.findLast((things) =>
      things.some((each) => pool.some((thing) => thing.name === each.name)),
    );
    const isRecent = (thing: Thing): boolean => recent?.some((each) => each.name === thing.name) ?? false;
    let left = pool;
    if (determiner === "other") left = pool.filter((thing) => !isRecent(thing));
    else if (determiner !== "a" || !kind) left = narrowed(left, isRecent);
    if (mention.sort !== "room") left = narrowed(left, (thing) => listener.isWanted(thing));
    // With more to be found, "an apple" is a known one only if it is said to be where that one is.
    if (kind && (determiner === "a" || determiner === "other") && !site) return unnamed;
    if (kind && place.isAnywhere && !left.some(isRecent)) return unnamed;
    return left.length === 1 ? left : left.length === 0 ? unnamed : [];
  }

  /**
   * A piece that will do as the destination "a cabinet" or "the kitchen counter". There is none for "the cabinet" if several
   * rooms have one, since the speaker then means a certain one.
   */
  private anyFitting(mention: Mention, room = mention.room): Thing[] {
    const rooms = room && (room.name ? [room.name] : this.candidates(room).known.map(({ name }) => name));
    const fitting = this.candidates(mention).known.filter(
      (piece) => piece.opens !== undefined && (rooms?.includes(piece.room!) ?? true),
    );
    const isAny = mention.determiner === "a" || mention.determiner === "any";
    const isAlike = fitting.every((piece) => piece.room === fitting[0]!.room && piece.class === fitting[0]!.class);
    return isAny || isAlike ? fitting.slice(0, 1) : [];
  }

  /** The place that a group gives under any of these prepositions. `isDestination` if things are to be put there. */
  placeOf({ places, deixis }: Group, roles: readonly Role[], isDestination = false): Place {
    const { isCooperative } = this.listener;
    const given = places.filter(({ role }) => roles.includes(role));
    const rooms = given.filter(({ mention }) => mention.sort === "room");
    const sites = given.filter(({ mention }) => mention.sort !== "room");
    const named = rooms.flatMap(({ mention }) => this.resolve(mention));
    if (rooms.length > 1 || named.length > 1 || (rooms[0]?.mention.name && named.length === 0))
      return { isUnknown: true };
    let room = named[0]?.name;
    const [first] = sites;
    let pieces = first ? this.resolve(first.mention, { room }, true) : [];
    if (first && isDestination && isCooperative) {
      if (pieces.length !== 1) pieces = this.anyFitting(first.mention, rooms[0]?.mention);
      // In "put the mug on the desk in the cabinet", either piece may be where it is now.
      const isOther = ({ mention }: Group["places"][number]): boolean =>
        mention.sort === "furniture" && this.resolve(mention, { room }, true)[0]?.name !== pieces[0]?.name;
      if (sites.slice(1).some((each) => SITE.includes(each.role) && isOther(each))) return { isUnknown: true };
    }
    const [thing, rival] = pieces;
    const site =
      rival || (thing && thing.name === thing.class && !this.listener.things.has(thing.name)) ? undefined : thing;
    room ??= site?.room ?? (first?.mention.room && this.resolve(first.mention.room)[0]?.name);
    if (given.length === 0) return { room: deixis === "here" ? this.speakerRoom : deixis && this.lastRoom };
    if (first?.mention.isFloor) room ??= this.lastRoom ?? this.speakerRoom;
    // A place that contradicts the floor plan is not believed.
    if (site?.sort === "furniture" && site.room && site.room !== room) return { isUnknown: true };
    const isInside =
      first?.role === "in" ||
      first?.role === "into" ||
      first?.mention.relation === "within" ||
      ((first?.role === "to" || (isCooperative && first?.role === "from")) && site?.opens && hasNoTop(site));
    const isSite =
      site &&
      first!.role !== "at" &&
      !site.rooms &&
      !site.isControl &&
      (site.sort === "furniture" || site.isContainer || first!.mention.name);
    const siteName = first?.mention.isFloor && room ? FLOOR_PREFIX + room : isSite ? site.name : undefined;
    if (!siteName) return { room, isUnknown: !room };
    // Things are said to be "in" a sink, but only furniture that opens, and containers, have an inside.
    const relation = isInside && site?.opens !== false ? "within" : "on";
    const beside = places.find(({ role }) => role === "beside");
    const reference = beside && this.resolve(beside.mention, { room })[0]?.name;
    return { room, placement: { relation, site: siteName, ...(reference && { reference }) } };
  }
}

/** Whether taking a thing "to" this furniture means putting it inside, since nothing is put on top. */
const hasNoTop = ({ name }: Thing): boolean => ["fridge", "wardrobe"].includes(classInName(name));
