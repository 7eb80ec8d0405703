// The state of one message as it is read, and the ways in which its clauses add statements.
import type { Point } from "../../sim/math.js";
import type { Clause } from "./clauses.js";
import type { Listener, Thing } from "./listener.js";
import { type Group, LOCATION, type Place, References } from "./references.js";
import { CONTAINER, type Statement } from "./statements.js";
import type { Mention, Token } from "./tokens.js";

/** The share of a room that "part of" it is taken for. */
const PART = 0.5;

export const namesOf = (things: readonly Thing[]): string[] => [...new Set(things.map(({ name }) => name))];
export const isPlace = ({ sort }: Thing): boolean => sort !== "object";
export const isDenied = ({ determiner }: Mention): boolean => determiner === "no";

export class Reading {
  readonly statements: Statement[] = [];
  readonly references: References;
  /** Where the statements of the last clause that gave any begin. */
  lastStart = 0;
  lastClause: Clause | undefined;
  /** The mentions of the current clause that could not be resolved. */
  unresolved: Mention[] = [];
  /** The position of "I am at (1, 2) and will…". */
  position: Point | undefined;
  /** Set once the message has spoken of what is wanted. From then on "mug on table" may be a goal, and not a find. */
  isAboutGoals = false;
  /** The "we need" or "Goals:" that governs the current clause, and the last clause that was worded as a goal. */
  opener: Token | undefined;
  lastGoalClause: Clause | undefined;
  /** The room, furniture or load at which the speaker says that it is. */
  speakerSpot: Thing | undefined;

  constructor(readonly listener: Listener) {
    this.references = new References(listener);
  }

  say(statement: Statement): void {
    if (!("subjects" in statement) || statement.subjects.length > 0) this.statements.push(statement);
  }

  /** The things that mentions refer to, which "it" and "them" then point to. */
  resolve(mentions: readonly Mention[], place?: Place, prefersPlace = false): Thing[] {
    const things = mentions.flatMap((mention) => {
      const found = this.references.resolve(mention, place, prefersPlace);
      if (found.length === 0) this.unresolved.push(mention);
      return found;
    });
    this.references.note(things);
    return things;
  }

  /** In a cooperative task, "move the red mug from the bed" also tells where a mug is that the listener has not seen. */
  noteSource(things: readonly Thing[], { room, placement, isUnknown }: Place): void {
    if (!this.listener.isCooperative || !room || isUnknown) return;
    for (const { name: subject, class: kind, sort, room: knownRoom } of things)
      if (sort === "object" && !knownRoom)
        this.say({ kind: "found", subject, class: kind, room, ...(placement && { placement }) });
  }

  /** The rooms and furniture that a clause is about, whether as objects of its verb or after a preposition. */
  placesIn(groups: readonly Group[]): Thing[] {
    const places = groups.flatMap((group) => {
      const given = group.places
        .filter(({ role }) => role !== "from" && role !== "beside")
        .map(({ mention }) => mention);
      const mentions = [...group.things, ...given].filter(({ sort }) => sort !== "object");
      const pieces = mentions.filter(({ sort }) => sort === "furniture");
      // In "the cabinet in the bathroom", the room only says which cabinet.
      const isQualified = pieces.length > 0 && given.at(-1)?.sort === "room";
      const room = isQualified ? this.references.resolve(given.at(-1)!)[0]?.name : undefined;
      const meant = isQualified ? mentions.filter((mention) => mention !== given.at(-1)) : mentions;
      const pointed = meant.length === 0 && group.deixis ? this.references.placeOf(group, []).room : undefined;
      return pointed ? [this.listener.things.get(pointed)!] : this.resolve(meant, { room }, true);
    });
    const known = places.filter((thing) => thing && isPlace(thing) && (thing.name !== thing.class || thing.room));
    this.references.note(known);
    return known;
  }

  searched(places: readonly Thing[], tokens: readonly Token[] = []): void {
    const part = tokens.find(({ tag }) => tag === "part");
    for (const subject of namesOf(places))
      this.say({ kind: "searched", subject, share: part ? (part.share ?? PART) : 1 });
  }

  /** Says that each group's things are, or are not, in its place. */
  located(groups: readonly Group[], isNegated: boolean, needsPlace: boolean): void {
    const { references, listener } = this;
    for (const group of groups) {
      let place = references.placeOf(group, LOCATION);
      const beside = group.places.find(({ role }) => role === "beside");
      if (beside && !place.room) place = { room: references.resolve(beside.mention)[0]?.room };
      const isGiven = group.places.some(({ role }) => role !== "from" && role !== "for") || group.deixis || group.point;
      if (!isGiven && !needsPlace) place = { room: references.lastRoom };
      references.lastRoom = place.room ?? references.lastRoom;
      const all: Thing[] = [];
      for (const mention of group.things) {
        const isAbsent = isNegated || isDenied(mention);
        const things = this.resolve([mention], isAbsent ? undefined : place);
        all.push(...things);
        if (place.isUnknown || (needsPlace && !isGiven)) continue;
        for (const { name: subject, class: kind, sort, isFixture } of things) {
          if (sort === "room" || isFixture || (isAbsent && !place.room)) continue;
          const { room, placement } = place;
          if (isAbsent) this.say({ kind: "absent", subject, room: room!, ...(placement && { placement }) });
          else {
            const label = mention.label ?? (listener.isDeliveryContainer(kind) ? CONTAINER : kind);
            const position = group.point && { position: group.point };
            this.say({
              kind: "found",
              subject,
              class: label,
              ...(room && { room }),
              ...position,
              ...(placement && { placement }),
            });
          }
        }
      }
      if (group.things.length > 1) references.note(all);
    }
  }

  work(clause: Clause, things: readonly Thing[], how: { skill?: string; isPlaceUnknown?: boolean } & Place = {}): void {
    const { subject, tense, isNegated, tags } = clause;
    // Doors and controls are neither taken nor searched.
    const subjects = namesOf(things.filter(({ rooms, isControl }) => how.skill || !(rooms || isControl)));
    const skill = how.skill && { skill: how.skill };
    const where = how.placement ? { placement: how.placement } : how.room && { room: how.room };
    if (isNegated || tags.has("stop")) {
      if (tense === "future" && subject === "listener") this.say({ kind: "cancel", subjects });
      if (tense === "future" && subject === "speaker") this.say({ kind: "decline", subjects });
    } else if (tense !== "future") {
      if (subject === "listener") return;
      this.searched(
        things.filter((thing) => isPlace(thing) && !skill && (thing.sort === "room" || thing.opens)),
        clause.after,
      );
      const done = things.filter(({ sort }) => sort === "object" || (skill && sort === "furniture"));
      this.say({ kind: "done", subjects: namesOf(done), ...skill, ...where });
    } else if (subject === "speaker") {
      this.say({
        kind: "claim",
        subjects,
        ...skill,
        ...(how.skill === "Carry" && where),
        ...(this.position && { position: this.position }),
      });
    } else if (subject === "listener") {
      this.say({ kind: "request", subjects, ...skill, ...(how.isPlaceUnknown ? { isPlaceUnknown: true } : where) });
    }
  }
}
