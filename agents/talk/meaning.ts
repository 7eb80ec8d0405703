// Turns clauses into statements. A clause gives one only if it is sure, since a wrong belief costs more than a missed one.
import type { Point } from "../../sim/math.js";
import { SKILLS } from "../../sim/skills/registry.js";
import type { Clause } from "./clauses.js";
import type { Listener, Thing } from "./listener.js";
import { type Group, groupsIn, type Place, References, type Role } from "./references.js";
import { CONTAINER, type QuestionTopic, type Statement } from "./statements.js";
import type { Mention, Token } from "./tokens.js";
import type { Verb } from "./vocabulary.js";

const LOCATION: readonly Role[] = ["in", "on", "at"];
const SOURCE: readonly Role[] = [...LOCATION, "from"];
const DESTINATION: readonly Role[] = ["to", "into", "onto"];
const SITE: readonly Role[] = ["in", "on", "into", "onto"];
const HANDLE: Verb = { act: "handle", form: "base" };
/** The share of a room that "part of" it is taken for. */
const PART = 0.5;
const LOCKED = /^(?:locked|jammed|blocked)$/;

const namesOf = (things: readonly Thing[]): string[] => [...new Set(things.map(({ name }) => name))];
const isPlace = ({ sort }: Thing): boolean => sort !== "object";
const isDenied = ({ determiner }: Mention): boolean => determiner === "no";

class Reading {
  readonly statements: Statement[] = [];
  private readonly references: References;
  /** Where the statements of the last clause that gave any begin. */
  private lastStart = 0;
  private lastClause: Clause | undefined;
  /** The mentions of the current clause that could not be resolved. */
  private unresolved: Mention[] = [];
  /** The position of "I am at (1, 2) and will…". */
  private position: Point | undefined;
  /** Set once the message has spoken of what is wanted. From then on "mug on table" may be a goal, and not a find. */
  private isAboutGoals = false;

  constructor(private readonly listener: Listener) {
    this.references = new References(listener);
  }

  private say(statement: Statement): void {
    if (!("subjects" in statement) || statement.subjects.length > 0) this.statements.push(statement);
  }

  /** The things that mentions refer to, which "it" and "them" then point to. */
  private resolve(mentions: readonly Mention[], place?: Place, prefersPlace = false): Thing[] {
    const things = mentions.flatMap((mention) => {
      const found = this.references.resolve(mention, place, prefersPlace);
      if (found.length === 0) this.unresolved.push(mention);
      return found;
    });
    this.references.note(things);
    return things;
  }

  /** The rooms and furniture that a clause is about, whether as objects of its verb or after a preposition. */
  private placesIn(groups: readonly Group[]): Thing[] {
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

  private searched(places: readonly Thing[], tokens: readonly Token[] = []): void {
    const part = tokens.find(({ tag }) => tag === "part");
    for (const subject of namesOf(places))
      this.say({ kind: "searched", subject, share: part ? (part.share ?? PART) : 1 });
  }

  /** Says that each group's things are, or are not, in its place. */
  private located(groups: readonly Group[], isNegated: boolean, needsPlace: boolean): void {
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

  private work(
    clause: Clause,
    things: readonly Thing[],
    how: { skill?: string; isPlaceUnknown?: boolean } & Place = {},
  ): void {
    const { subject, tense, isNegated, tags } = clause;
    const subjects = namesOf(things);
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
      this.say({ kind: "claim", subjects, ...skill, ...(this.position && { position: this.position }) });
    } else if (subject === "listener") {
      this.say({ kind: "request", subjects, ...skill, ...(how.isPlaceUnknown ? { isPlaceUnknown: true } : where) });
    }
  }

  /** Reads a clause whose verb moves or changes objects. */
  private handled(clause: Clause, { act, skill }: Verb, groups: readonly Group[]): void {
    const { references } = this;
    const isPutting = act === "put" || act === "leave";
    const all: Thing[] = [];
    for (const group of groups) {
      const source = references.placeOf(group, isPutting ? ["from"] : SOURCE);
      const hasDestination = group.places.some(({ role }) => DESTINATION.includes(role));
      const first = group.places.findIndex(({ role }) => (hasDestination ? DESTINATION : LOCATION).includes(role));
      const onward = { ...group, places: group.places.filter(({ role }, at) => at >= first || role === "beside") };
      const isMoved = !skill && (isPutting || hasDestination);
      const destination = isMoved ? references.placeOf(onward, [...DESTINATION, ...LOCATION]) : {};
      // "On the shelf", where the listener knows of none, and "in the mug" must not be taken for some other place.
      const hasSite = onward.places.some(({ role, mention }) => SITE.includes(role) && mention.sort !== "room");
      const isPlaceUnknown = isMoved && !destination.placement && (destination.isUnknown || hasSite);
      const mentions = group.things.filter((mention) => !isDenied(mention));
      const isAnywhere = clause.tense !== "future" && !source.room;
      const things = this.resolve(mentions, isAnywhere ? { isAnywhere } : hasDestination ? {} : source).filter(
        ({ sort }) => sort === "object" || (skill ? sort === "furniture" : !isMoved && act !== "hold"),
      );
      all.push(...things);
      // "I've got the kitchen" is a claim, where "I've got the mug" says that it is in hand.
      const isShare =
        act === "take" && clause.tense === "past" && (things.some(isPlace) || clause.tags.has("finished"));
      if (isShare && !things.some(({ sort }) => sort === "furniture"))
        this.work({ ...clause, tense: "future" }, things);
      else if (clause.tense === "future" || !(destination.isUnknown || isShare))
        this.work(clause, things, { skill, ...destination, isPlaceUnknown });
      else
        this.work(
          clause,
          things.filter((thing) => !isPlace(thing)),
        );
      references.lastRoom = destination.room ?? references.lastRoom;
    }
    if (groups.length > 1) references.note(all);
  }

  private acted(clause: Clause, verb: Verb, groups: readonly Group[], next: Clause | undefined): void {
    const { subject, tense, tags, isNegated } = clause;
    const direct = groups.flatMap(({ things }) => things);
    // "Moving to the bedroom" has no object, so it is the speaker that moves.
    const act = verb.act === "take" && clause.after[0]?.tag === "to" && tense === "future" ? "go" : verb.act;
    const sought = groups.flatMap(({ places }) =>
      places.flatMap(({ role, mention }) => (role === "for" ? mention : [])),
    );
    // "You will find it on the desk" tells the listener where it is.
    const isDirection = subject === "listener" && clause.before[0]?.tag === "you" && groups[0]!.places.length > 0;
    if (act === "find" && isDirection && tense === "future" && !isNegated) this.located(groups, false, true);
    else if (act === "find" && tense !== "future") {
      if (subject === "listener") return;
      if (!tags.has(isNegated ? "anything" : "nothing")) this.located(groups, isNegated, isNegated);
      else this.searched(this.placesIn(groups.map((group) => ({ ...group, things: [] }))));
    } else if (act === "search" || act === "go" || (act === "find" && direct.length === 0)) {
      if (act === "go" && verb.form === "past" && clause.before.some(({ mention }) => mention)) return;
      const isBare = groups.every((group) => group.things.length + group.places.length === 0) && !tags.has("unknown");
      const room = isBare && clause.isContinued && this.listener.things.get(this.references.lastRoom ?? "");
      const places = room ? [room] : this.placesIn(groups);
      const wanted = act === "go" ? places.filter(({ sort }) => sort === "room") : places;
      // In "I'll go to the kitchen and get the mug", the kitchen is only on the way.
      const isOnTheWay = act === "go" && next?.isContinued && next.verb && next.verb.act !== "find";
      if (tense !== "future") {
        // "I tried the fridge, but it won't open."
        const isShut =
          next?.link === "but" &&
          ((next.isNegated && next.verb?.skill === "Open") || next.after.some(({ text }) => LOCKED.test(text)));
        if (act === "search" && !isNegated && !isShut && subject !== "listener")
          this.searched(places, [...clause.before, ...clause.after]);
      } else if (places.length > 0) {
        if (!isOnTheWay) this.work(clause, wanted);
      } else if (verb.form !== "ing" || act === "go") {
        this.work(clause, this.resolve([...sought, ...(act === "go" ? [] : direct)]));
      }
    } else if (act === "leave") this.left(clause, verb, groups);
    else if (act === "skip" || act === "touch") {
      const isCalledOff = (act === "skip") !== isNegated && tense === "future";
      if (act === "skip" && isNegated && tense === "future")
        this.work({ ...clause, isNegated: false }, this.resolve(direct));
      if (isCalledOff) this.work({ ...clause, isNegated: true }, this.resolve(direct));
    } else if (act === "hold" && tense === "future") return;
    else if (
      direct.length === 0 &&
      next?.isContinued &&
      next.link === "and" &&
      !tags.has("unknown") &&
      act === "skill"
    ) {
      // "Wash and fill the kettle"
      this.handled(clause, verb, groupsIn(next.after));
    } else if (tags.has("nothing") && subject === "speaker" && tense === "future" && direct.length === 0) {
      this.statements.push({ kind: "claim", subjects: [], ...(this.position && { position: this.position }) });
    } else this.handled(clause, verb, groups);
  }

  /** "Leave the mug" calls it off, "leave it to me" claims it, and "I left it on the desk" says where it is. */
  private left(clause: Clause, verb: Verb, groups: readonly Group[]): void {
    const { subject, tense, tags, isNegated } = clause;
    const direct = groups.flatMap(({ things }) => things);
    const hasPlace = groups.some(({ places }) => places.some(({ role }) => LOCATION.includes(role)));
    if (isNegated) return;
    if (tense !== "future") {
      if (hasPlace && subject === "speaker" && !tags.has("yours")) this.handled(clause, verb, groups);
      else if (hasPlace) this.located(groups, false, true);
    } else if (tags.has("mine") || tags.has("yours")) {
      this.work({ ...clause, subject: tags.has("mine") ? "speaker" : "listener" }, this.resolve(direct));
    } else if (subject === "listener" || !hasPlace) {
      this.work(
        { ...clause, isNegated: true },
        this.resolve(direct.filter(({ sort }) => sort !== "room" || !hasPlace)),
      );
    }
  }

  /** Reads a clause whose subject is a thing, or that has no verb: "The mug is clean", "Nothing in the kitchen". */
  private described(clause: Clause, next: Clause | undefined): void {
    const { before, after, tags, verb, tense, isNegated } = clause;
    const tokens = [...before, ...after];
    const groups = groupsIn(tokens);
    const topics = groupsIn(before).flatMap(({ things }) => things);
    const state = after.find((token) => token.state)?.state;
    const as = (subject: Clause["subject"], when: Clause["tense"]): Clause => ({ ...clause, subject, tense: when });
    if (tense === "future" && !tags.has("please")) this.isAboutGoals = true;
    else if (tags.has("nothing") && !isNegated) {
      this.searched(
        this.placesIn(groups.map((group) => ({ ...group, things: group.things.filter(({ sort }) => sort) }))),
      );
    } else if (verb && verb.act !== "find") {
      if (verb.form !== "past" && verb.form !== "either") return;
      if (!isNegated && !tags.has("was") && before.some(({ text }) => text === "being")) return;
      this.acted(as("speaker", "past"), verb, groups, undefined);
    } else if ((tags.has("mine") || tags.has("yours")) && !tags.has("except")) {
      this.work(as(tags.has("mine") ? "speaker" : "listener", "future"), this.resolve(topics));
    } else if (tags.has("finished")) this.work(as("speaker", "past"), this.resolve(topics));
    else if (state || (after.at(-1)?.tag === "on" && after.length <= 3)) {
      const things = this.resolve(topics);
      const skill = state ?? "PowerOn";
      const { effect } = SKILLS.get(skill)!;
      // Things start empty, off and closed, so only "now" says that someone made them so.
      const isNews = (effect?.value !== false || tags.has("now")) && !tags.has("was");
      if (skill === "Pour" && !isNegated) this.searched(things.filter(({ sort, opens }) => sort === "room" || opens));
      if (isNews)
        this.work(
          as("speaker", "past"),
          things.filter(({ sort }) => sort !== "room"),
          { skill },
        );
      if (groups.some(({ places }) => places.length > 0)) this.located(groups, isNegated, true);
    } else if (topics[0]?.sort && topics[0].sort !== "object" && after[0]?.tag === "have") {
      const places = topics.map((mention) => ({ role: mention.sort === "room" ? "in" : "on", mention }) as const);
      const own = (group: Group): Group["places"] => group.places.filter(({ mention }) => !mention.pronoun);
      this.located(
        groupsIn(after).map((group) => ({ ...group, places: [...own(group), ...places] })),
        isNegated,
        true,
      );
    } else if (tags.has("be") || tags.has("was") || verb) {
      // "It was on the desk, but…" no longer holds.
      const isOver =
        tags.has("was") &&
        !verb &&
        (next?.link === "but" || next?.link === "when" || (next?.link && next.tense === "past"));
      const isExistential = before[0]?.tag === "there";
      const place = isExistential ? groupsIn(after) : groups;
      if (isOver) this.resolve(topics);
      else this.located(place, isNegated, !verb);
    } else this.fragment(clause, groups);
  }

  /** Reads a clause with no verb at all. */
  private fragment(clause: Clause, groups: readonly Group[]): void {
    const { tags, after, isNegated } = clause;
    const direct = groups.flatMap(({ things }) => things);
    const last = this.lastClause;
    if (tags.has("unknown") || tags.has("need") || direct.length === 0) return;
    if (tags.has("please")) {
      this.handled(
        { ...clause, subject: "listener", tense: "future" },
        { ...HANDLE, act: groups[0]!.places[0] ? "put" : "handle" },
        groups,
      );
    } else if (
      last &&
      groups.every(({ places }) => places.length === 0) &&
      (tags.has("too") || clause.link === "retract")
    ) {
      // "Book too", and "I'll take the mug, no wait, the vase", repeat the clause before with other things.
      const things = after.filter(({ mention }) => mention);
      if (last.verb && last.subject) this.acted(last, last.verb, groupsIn(things), undefined);
      else
        this.described({ ...last, before: things, after: last.after.slice(last.before.length > 0 ? 0 : 1) }, undefined);
    } else if (this.isAboutGoals) return;
    else if (direct[0]!.sort === "room" && after[1]?.tag === ":") {
      const places = [{ role: "in", mention: direct[0]! } as const];
      this.located(
        groupsIn(after.slice(2)).map((group) => ({ ...group, places: [...group.places, ...places] })),
        false,
        true,
      );
    } else if (
      after[1]?.tag === ":" &&
      direct.length > 1 &&
      direct.slice(1).every(({ sort }) => sort && sort !== "object")
    ) {
      const places = direct
        .slice(1)
        .map((mention) => ({ role: mention.sort === "room" ? "in" : "on", mention }) as const);
      this.located([{ things: [direct[0]!], places }], isNegated, true);
    } else this.located(groups, isNegated, true);
  }

  /** Reads "I am in the kitchen", "I am on it", "I have the mug", "me kitchen" and "I can't". */
  private personal(clause: Clause): void {
    const { subject, tags, after, isNegated, tense } = clause;
    const groups = groupsIn(after);
    const [{ things, places, point }] = groups as [Group];
    if (tags.has("have") && !tags.has("be")) {
      if (isNegated || subject !== "speaker") return;
      const isHeld = !things.some(({ sort }) => sort === "room") && !tags.has("finished");
      this.work({ ...clause, tense: isHeld ? "present" : "future" }, this.resolve(things));
    } else if (things.length + places.length === 0 && !point) {
      if (subject === "speaker" && isNegated && (tags.has("can") || tags.has("will")))
        this.statements.push({ kind: "decline", subjects: [] });
      if (subject === "speaker" && tags.has("stop")) this.say({ kind: "stop" });
    } else if (tags.has("finished") && subject === "speaker" && tense !== "future" && !isNegated) {
      this.searched(this.placesIn(groups));
    } else if (places[0]?.role === "on" && places[0].mention.sort !== "furniture" && !tags.has("was")) {
      this.work({ ...clause, tense: "future" }, this.resolve(places.map(({ mention }) => mention)));
    } else if (tags.has("be") || tags.has("was")) {
      const { room } = this.references.placeOf(groups[0]!, LOCATION);
      this.references.lastRoom = room ?? this.references.lastRoom;
      if (subject !== "speaker" || isNegated || tense !== "present") return;
      this.references.speakerRoom = room ?? this.references.speakerRoom;
      this.position = point;
    } else if (!tags.has("unknown") && !tags.has("need") && things.length > 0) {
      this.handled({ ...clause, tense: "future" }, HANDLE, groups);
    }
  }

  private topicOf({ tags, verb, before, after, subject }: Clause, things: readonly Thing[]): QuestionTopic | undefined {
    const says = (pattern: RegExp): boolean => [...before, ...after].some(({ text }) => pattern.test(text));
    const isAboutRooms = says(/^rooms?$/) || things.some(({ sort }) => sort === "room");
    if (says(/^mean$/)) return "which";
    if (verb?.act === "search" || (isAboutRooms && (tags.has("finished") || verb?.act === "go" || says(/^been$/))))
      return verb?.form === "ing" ? "doing" : subject === "speaker" ? "needs" : "searched";
    // "What is in the fridge?" asks for its contents, and not where it stands.
    const isAboutContents =
      things.every(({ sort }) => sort === "furniture") &&
      (says(/^what$/) || tags.has("anything")) &&
      [...before, ...after].some(({ tag }, at, all) => LOCATION.includes(tag) && all[at + 1]?.mention);
    if (isAboutContents && subject !== "speaker" && !says(/^rooms?$/)) return "found";
    if (things.length > 0 && !isAboutRooms) {
      const isAboutWork =
        tags.has("state") || tags.has("finished") || tags.has("status") || (verb && verb.act !== "find");
      if (subject === "speaker" && verb && verb.act !== "find") return "needs";
      return (isAboutWork || after.at(-1)?.tag === "on") && !says(/^where/) ? "done" : "where";
    }
    if (verb?.act === "find" || tags.has("anything") || says(/^any (?:luck|news)$/) || (isAboutRooms && tags.has("wh")))
      return "found";
    if (tags.has("need") || (subject === "speaker" && tags.has("will")) || says(/^(?:left|remains|remaining)$/))
      return "needs";
    const isAboutListener =
      subject === "listener" ? tags.has("wh") || tags.has("finished") || verb : tags.has("you") && tags.has("wh");
    return isAboutListener || tags.has("status") || says(/^(?:any |going$)/) ? "doing" : undefined;
  }

  private asked(clause: Clause): void {
    const mentions = groupsIn(
      [...clause.before, ...clause.after].filter(({ tag }) => tag !== "unknown" && tag !== "of"),
    )
      .flatMap(({ things, places }) => (things.length > 0 ? things : places.map(({ mention }) => mention)))
      .filter((mention) => !mention.pronoun || clause.verb?.act !== "go");
    // A question about "the apple" is about every apple.
    const things = mentions.flatMap((mention) => {
      const found = this.references.resolve(mention);
      return found.length > 0 ? found : this.references.candidates(mention).known;
    });
    this.references.note(things);
    const unknown = mentions.flatMap(
      ({ noun, name }) => (things.length === 0 && (name ?? noun?.own ?? noun?.loose[0])) || [],
    );
    const topic = unknown.length > 0 && !clause.tags.has("or") ? "where" : this.topicOf(clause, things);
    if (topic) this.statements.push({ kind: "question", topic, subjects: namesOf(things) });
  }

  read(clause: Clause, next: Clause | undefined): void {
    const { statements, references } = this;
    const { subject, verb, tags } = clause;
    const start = statements.length;
    const tokens = [...clause.before, ...clause.after];
    this.unresolved = [];
    if (tags.has("retract")) this.retract(clause, next);
    else if (clause.isAsked) {
      if (!clause.isForOther) this.asked(clause);
    } else if (clause.isSupposed || subject === "other" || (clause.isForOther && subject === "listener")) {
      this.isAboutGoals ||= tags.has("hedge") || tags.has("need");
    } else if (verb?.act === "ensure" && next) {
      Object.assign(next, {
        subject,
        tense: clause.tense,
        verb: HANDLE,
        after: next.before.concat(next.after),
        before: [],
      });
    } else if (subject && verb) {
      this.acted(clause, verb, groupsIn(clause.after), next);
    } else if (subject) this.personal(clause);
    else this.described(clause, next);

    const isRequest = subject === "listener" && clause.tense === "future" && !clause.isNegated && !clause.isAsked;
    for (const mention of isRequest && !clause.isForOther ? this.unresolved : []) {
      const kind = mention.noun?.own ?? mention.noun?.loose[0];
      if (kind) this.say({ kind: "unclear", subject: kind, candidates: namesOf(references.candidates(mention).known) });
    }
    if (statements.length > start) {
      [this.lastStart, this.lastClause] = [start, clause];
      return;
    }
    const groups = groupsIn(tokens.filter(({ tag }) => tag !== "unknown" && tag !== "except"));
    const direct = groups.flatMap(({ things }) => things);
    const mentioned = this.resolve(
      direct.length > 0 ? direct : groups.flatMap(({ places }) => places.map(({ mention }) => mention)),
    );
    const isAboutUnknown =
      verb && verb.act !== "go" && verb.act !== "search" && /^(?:the|an?|some|my)$/.test(clause.after[0]?.text ?? "");
    if (mentioned.length === 0 && (direct.some(({ pronoun }) => !pronoun) || isAboutUnknown)) references.forget();
  }

  /** The names in a clause that has nothing else. */
  namesIn({ before, after }: Clause): string[] {
    const isBare =
      before.length === 0 && after.every(({ tag }) => ["thing", "and", ",", "please", "retract"].includes(tag));
    return isBare ? namesOf(this.resolve(after.flatMap(({ mention }) => mention ?? []))) : [];
  }

  private retract(clause: Clause, next: Clause | undefined): void {
    const { statements } = this;
    const isFollowed = next?.link !== undefined && !next.subject && !next.verb && next.after[0]?.mention;
    if (statements.length > 0 && isFollowed && clause.after[0]!.text !== "never mind")
      Object.assign(next, { link: "retract" });
    else if (next?.link && (isFollowed || next.verb?.form === "ing")) {
      Object.assign(next, { subject: "listener", tense: "future", verb: HANDLE, isNegated: true });
      return;
    }
    if (statements.length > 0) statements.length = this.lastStart;
    else if (clause.after[0]!.text !== "i mean") statements.push({ kind: "cancel", subjects: [] });
  }
}

/** "I will take a, then search b" is one claim. */
function withClaimsJoined(statements: readonly Statement[]): Statement[] {
  const joined: Statement[] = [];
  let subjects: string[] = [];
  for (const statement of statements) {
    const last = joined.at(-1);
    if (statement.kind !== "claim") joined.push(statement);
    else if (last?.kind === "claim" && last.skill === statement.skill) subjects.push(...statement.subjects);
    else {
      subjects = [...statement.subjects];
      joined.push({ ...statement, subjects });
    }
  }
  return joined;
}

/** Interjections, in order of precedence. They count only in a message that says nothing else. */
const SIGNALS = ["wait", "ready", "decline", "agree", "courtesy"] as const;

export function statementsOf(clauses: readonly Clause[], listener: Listener): Statement[] {
  const reading = new Reading(listener);
  const says = (tag: Token["tag"]): boolean => clauses.some(({ tags }) => tags.has(tag));
  // What follows "I did not understand" is an example, and must not be acted on.
  if (says("confused") && clauses[0]!.tags.has("confused")) return [{ kind: "confused" }];
  for (const [at, clause] of clauses.entries()) reading.read(clause, clauses[at + 1]);
  if (reading.statements.length > 0) return withClaimsJoined(reading.statements);
  const names = clauses.length === 1 ? reading.namesIn(clauses[0]!) : [];
  if (names.length > 0) return [{ kind: "name", subjects: names }];
  const isSincere = ({ isNegated, isAsked, isForOther, subject }: Clause, tag: Token["tag"]): boolean =>
    tag === "wait" ? !isNegated && !isForOther && subject !== "speaker" : !isNegated && !isAsked && !isForOther;
  const signal = SIGNALS.find((tag) =>
    clauses.some((clause) => clause.tags.has(tag) && (tag === "courtesy" || isSincere(clause, tag))),
  );
  const isOnlyStop =
    clauses.length === 1 && clauses[0]!.after.every(({ tag }) => tag === "stop" || tag === "please") && says("stop");
  if (signal === "wait" || signal === "ready" || isOnlyStop) return [{ kind: signal === "ready" ? "ready" : "wait" }];
  if (signal === "agree" || signal === "decline") return [{ kind: signal, subjects: [] }];
  // A denial or a guess about a known thing has been read, though it gives nothing to act on.
  const isRemark = ({ isNegated, tags, isForOther, subject }: Clause): boolean =>
    isForOther ||
    tags.has("nothing") ||
    (tags.has("thing") && (isNegated || tags.has("hedge") || tags.has("be"))) ||
    (subject === "speaker" && tags.has("finished"));
  return signal || says("unknowing") || clauses.some(isRemark) ? [{ kind: "remark" }] : [];
}
