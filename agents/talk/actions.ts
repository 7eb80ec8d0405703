// Reads the clauses in which an agent does something: orders, plans and reports.
import type { Clause } from "./clauses.js";
import type { Thing } from "./listener.js";
import { isDenied, isPlace, type Reading } from "./reading.js";
import { DESTINATION, type Group, groupsIn, LOCATION, type Role, SITE } from "./references.js";
import type { Verb } from "./vocabulary.js";

const SOURCE: readonly Role[] = [...LOCATION, "from"];
export const HANDLE: Verb = { act: "handle", form: "base" };
const LOCKED = /^(?:locked|jammed|blocked)$/;

/** Reads a clause whose verb moves or changes objects. */
export function readHandling(reading: Reading, clause: Clause, { act, skill }: Verb, groups: readonly Group[]): void {
  const { references } = reading;
  // Partners that give each other goals say "move it on the desk", and quote commands such as Rearrange.
  const isMovedOn = reading.listener.isCooperative && /^(?:move|rearrange|relocate)$/.test(clause.verbText);
  const isPutting = act === "put" || act === "leave" || isMovedOn;
  const all: Thing[] = [];
  for (const group of groups) {
    const source = references.placeOf(group, isPutting ? ["from"] : SOURCE);
    const hasDestination = group.places.some(({ role }) => DESTINATION.includes(role));
    const first = group.places.findIndex(({ role }) => (hasDestination ? DESTINATION : LOCATION).includes(role));
    const onward = { ...group, places: group.places.filter(({ role }, at) => at >= first || role === "beside") };
    const isMoved = !skill && (isPutting || hasDestination);
    const destination = isMoved
      ? references.placeOf(onward, [...DESTINATION, ...LOCATION], clause.tense === "future")
      : {};
    // "On the shelf", where the listener knows of none, and "in the mug" must not be taken for some other place.
    const hasSite = onward.places.some(({ role, mention }) => SITE.includes(role) && mention.sort !== "room");
    const isPlaceUnknown = isMoved && !destination.placement && (destination.isUnknown || hasSite);
    if (isPlaceUnknown && reading.listener.isCooperative)
      for (const { mention } of onward.places.slice(0, 1))
        if (references.candidates(mention).known.length > 1 && onward.places.length === 1)
          reading.unresolved.push(mention);
    const mentions = group.things.filter((mention) => !isDenied(mention));
    const isAnywhere = clause.tense !== "future" && !source.room;
    const things = reading
      .resolve(mentions, isAnywhere ? { isAnywhere } : hasDestination ? {} : source)
      .filter(({ sort }) => sort === "object" || (skill ? sort === "furniture" : !isMoved && act !== "hold"));
    all.push(...things);
    if (clause.tense === "future" && !clause.isNegated && !skill) {
      reading.noteSource(
        things,
        references.placeOf(
          { things: [], places: group.places.slice(0, hasDestination ? first : undefined) },
          isPutting ? ["from"] : SOURCE,
        ),
      );
      // "Put the toys in the bedroom" is also about the toys that the listener has yet to see.
      const classes = mentions.flatMap(({ name, noun, count }) =>
        !name && !count && noun?.isPlural ? (noun.own ?? noun.loose) : [],
      );
      const { placement, room } = destination;
      if (reading.listener.isCooperative && clause.subject === "listener" && !isPlaceUnknown && room)
        reading.say({ kind: "goal", subjects: classes, isEvery: true, ...(placement ? { placement } : { room }) });
    }
    // "I've got the kitchen" is a claim, where "I've got the mug" says that it is in hand.
    const isShare = act === "take" && clause.tense === "past" && (things.some(isPlace) || clause.tags.has("finished"));
    if (isShare && !things.some(({ sort }) => sort === "furniture"))
      reading.work({ ...clause, tense: "future" }, things);
    else if (clause.tense === "future" || !(destination.isUnknown || isShare))
      reading.work(clause, things, { skill, ...destination, isPlaceUnknown });
    else
      reading.work(
        clause,
        things.filter((thing) => !isPlace(thing)),
      );
    references.lastRoom = destination.room ?? references.lastRoom;
  }
  if (groups.length > 1) references.note(all);
}

export function readAction(
  reading: Reading,
  clause: Clause,
  verb: Verb,
  groups: readonly Group[],
  next: Clause | undefined,
): void {
  const { subject, tense, tags, isNegated } = clause;
  const direct = groups.flatMap(({ things }) => things);
  // "Moving to the bedroom" has no object, so it is the speaker that moves.
  const act = verb.act === "take" && clause.after[0]?.tag === "to" && tense === "future" ? "go" : verb.act;
  const sought = groups.flatMap(({ places }) => places.flatMap(({ role, mention }) => (role === "for" ? mention : [])));
  // "You will find it on the desk" tells the listener where it is.
  const isDirection = subject === "listener" && clause.before[0]?.tag === "you" && groups[0]!.places.length > 0;
  if (act === "find" && isDirection && tense === "future" && !isNegated) reading.located(groups, false, true);
  else if (act === "find" && tense !== "future") {
    if (subject === "listener") return;
    if (!tags.has(isNegated ? "anything" : "nothing")) reading.located(groups, isNegated, isNegated);
    else reading.searched(reading.placesIn(groups.map((group) => ({ ...group, things: [] }))));
  } else if (act === "search" || act === "go" || (act === "find" && direct.length === 0)) {
    if (act === "go" && verb.form === "past" && clause.before.some(({ mention }) => mention)) return;
    const isBare = groups.every((group) => group.things.length + group.places.length === 0) && !tags.has("unknown");
    const room = isBare && clause.isContinued && reading.listener.things.get(reading.references.lastRoom ?? "");
    const places = room ? [room] : reading.placesIn(groups);
    const wanted = act === "go" ? places.filter(({ sort }) => sort === "room") : places;
    // In "I'll go to the kitchen and get the mug", the kitchen is only on the way.
    const isOnTheWay = act === "go" && next?.isContinued && next.verb && next.verb.act !== "find";
    if (tense !== "future") {
      // "I tried the fridge, but it won't open."
      const isShut =
        next?.link === "but" &&
        ((next.isNegated && next.verb?.skill === "Open") || next.after.some(({ text }) => LOCKED.test(text)));
      if (act === "search" && !isNegated && !isShut && subject !== "listener")
        reading.searched(places, [...clause.before, ...clause.after]);
    } else if (places.length > 0) {
      if (!isOnTheWay) reading.work(clause, wanted);
    } else if (verb.form !== "ing" || act === "go") {
      reading.work(clause, reading.resolve([...sought, ...(act === "go" ? [] : direct)]));
    }
  } else if (act === "leave") readLeaving(reading, clause, verb, groups);
  else if (act === "skip" || act === "touch") {
    const isCalledOff = (act === "skip") !== isNegated && tense === "future";
    if (act === "skip" && isNegated && tense === "future")
      reading.work({ ...clause, isNegated: false }, reading.resolve(direct));
    if (isCalledOff) reading.work({ ...clause, isNegated: true }, reading.resolve(direct));
  } else if (act === "hold" && tense === "future") return;
  else if (direct.length === 0 && next?.isContinued && next.link === "and" && !tags.has("unknown") && act === "skill") {
    // "Wash and fill the kettle"
    readHandling(reading, clause, verb, groupsIn(next.after));
  } else if (tags.has("nothing") && subject === "speaker" && tense === "future" && direct.length === 0) {
    reading.statements.push({ kind: "claim", subjects: [], ...(reading.position && { position: reading.position }) });
  } else readHandling(reading, clause, verb, groups);
}

/** Whether the listener believes that a group's things are on the furniture that is given for them. */
function isInPlace({ references }: Reading, group: Group): boolean {
  const { placement } = references.placeOf(group, LOCATION);
  const things = group.things.flatMap((mention) => references.resolve(mention));
  return things.every(({ site }) => site !== undefined && site === placement?.site && placement.relation === "on");
}

/** "Leave the mug" calls it off, "leave it to me" claims it, and "I left it on the desk" says where it is. */
function readLeaving(reading: Reading, clause: Clause, verb: Verb, groups: readonly Group[]): void {
  const { subject, tense, tags, isNegated } = clause;
  const direct = groups.flatMap(({ things }) => things);
  const hasPlace = groups.some(({ places }) => places.some(({ role }) => LOCATION.includes(role)));
  if (isNegated) return;
  if (tense !== "future") {
    if (hasPlace && subject === "speaker" && !tags.has("yours")) readHandling(reading, clause, verb, groups);
    else if (hasPlace) reading.located(groups, false, true);
  } else if (tags.has("mine") || tags.has("yours")) {
    reading.work({ ...clause, subject: tags.has("mine") ? "speaker" : "listener" }, reading.resolve(direct));
  } else if (hasPlace && reading.listener.isCooperative && !groups.every((group) => isInPlace(reading, group))) {
    readHandling(reading, clause, verb, groups);
  } else if (subject === "listener" || !hasPlace) {
    reading.work(
      { ...clause, isNegated: true },
      reading.resolve(direct.filter(({ sort }) => sort !== "room" || !hasPlace)),
    );
  }
}
