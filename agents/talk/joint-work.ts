// Reads the work that takes two agents: meeting, holding controls, carrying loads and handing things over.
import { readHandling } from "./actions.js";
import { type Clause, tokensIn } from "./clauses.js";
import type { Thing } from "./listener.js";
import { isPlace, type Reading } from "./reading.js";
import { DESTINATION, type Group, groupsIn, LOCATION } from "./references.js";
import type { Mention } from "./tokens.js";
import type { Verb } from "./vocabulary.js";

const isControl = (thing: Thing): boolean => thing.isControl === true;
const isLoad = (thing: Thing): boolean => thing.isLoad === true;
const mentionsOf = (places: Group["places"]): Mention[] => places.map(({ mention }) => mention);

/** The one spot that mentions such as "the office, by the desk" name. */
function spotOf(reading: Reading, mentions: readonly Mention[]): Thing | undefined {
  const rooms = mentions.filter(({ sort }) => sort === "room");
  const room = rooms[0] && reading.references.resolve(rooms[0])[0];
  const other = mentions.find((mention) => mention.sort !== "room" && !mention.isFloor);
  const things = other && !rooms[0]?.isDoorway ? reading.references.resolve(other, { room: room?.name }, true) : [];
  return things.length === 1 && (things[0]!.name !== things[0]!.class || isLoad(things[0]!)) ? things[0] : room;
}

function sayMeet(reading: Reading, { after }: Clause, spot: Thing | undefined): void {
  if (!spot) return;
  const tick = after.find(({ tag }) => tag === "time")?.tick;
  reading.say({ kind: "meet", subject: spot.name, ...(tick !== undefined && { tick }) });
  reading.references.note([spot]);
}

function readMeeting(reading: Reading, clause: Clause, [group]: readonly Group[]): void {
  if (clause.isNegated || clause.tags.has("stop") || clause.tense !== "future") return;
  const { references, listener } = reading;
  const { places, things, deixis } = group!;
  const given = mentionsOf(places.filter(({ role }) => role !== "from" && role !== "for"));
  const isAtSpeaker = deixis === "here" || clause.verb?.form === "ing" || clause.tags.has("mine");
  const room = listener.things.get((isAtSpeaker ? references.speakerRoom : deixis && references.lastRoom) ?? "");
  if (given.length > 0) sayMeet(reading, clause, spotOf(reading, given));
  else if (things.length === 0) sayMeet(reading, clause, (isAtSpeaker && reading.speakerSpot) || room);
}

/** The control or load that the agent has hold of, or else the last one that was spoken of, or else the only one. */
function inQuestion({ listener, references }: Reading, test: (thing: Thing) => boolean): Thing | undefined {
  const { self, partners = [] } = listener.observation ?? {};
  const speaker = partners.find(({ name }) => name === listener.speaker);
  const held = [self?.pressing, self?.bearing, speaker?.bearing].flatMap(
    (name) => listener.things.get(name ?? "") ?? [],
  );
  const all = [...listener.things.values()].filter(test);
  return held.find(test) ?? references.latest(test) ?? (all.length === 1 ? all[0] : undefined);
}

/** Reads a clause about a control, or about letting go. Returns false if it is about something else. */
function readControl(reading: Reading, clause: Clause, verb: Verb, group: Group, next: Clause | undefined): boolean {
  const { act, form } = verb;
  const isHolding = act === "press" || act === "hold";
  if (!isHolding && act !== "release" && !/^(?:take|handle|leave)$/.test(act) && verb.skill !== "PowerOn") return false;
  const mentions = [
    ...group.things,
    ...(act === "hold" ? mentionsOf(group.places).slice(0, Number(group.things.length === 0)) : []),
  ];
  const [first] = mentions;
  const isVague = !first || (first.pronoun !== undefined && !first.isLoad && !first.colour);
  let things = mentions.flatMap((mention) => reading.references.resolve(mention));
  if (act === "release" && (isVague || things.length === 0))
    things = [inQuestion(reading, (thing) => isControl(thing) || isLoad(thing)) ?? []].flat();
  else if (isHolding && isVague) {
    // In "press and hold the button", the second verb has the object.
    if (!first && (next?.isContinued || clause.tags.has("unknown"))) return true;
    const isAboutControl = act === "press" ? !things.some(isLoad) : things.length === 0 || !first;
    if (isAboutControl || reading.references.latest(() => true)?.isControl)
      things = [inQuestion(reading, isControl) ?? []].flat();
  } else if (act === "press" && things.length === 0) reading.resolve(mentions);
  const isLettingGo =
    act === "release" || clause.tags.has("stop") || (act === "leave" && /^(?:drop|put|set)/.test(clause.verbText));
  const meant = things.filter(
    (thing) => isControl(thing) || (isLettingGo && isLoad(thing)) || (act === "hold" && thing.rooms),
  );
  if (meant.length === 0 || (act === "leave" && (!isLettingGo || group.places.length > 0))) return act === "release";
  reading.references.note(meant);
  // "Pressing it opens the door" is a link, and "don't let go" asks for no change.
  if ((form === "ing" && next?.verb?.form === "third") || (isLettingGo && clause.isNegated)) return true;
  const isUnderWay =
    form === "ing" && !clause.tags.has("will") && !clause.tags.has("stop") && !clause.tags.has("please");
  const tense = isUnderWay
    ? "past"
    : clause.tense === "present" && clause.subject === "listener"
      ? "future"
      : clause.tense;
  const tags = new Set([...clause.tags].filter((tag) => tag !== "stop"));
  const skill = isLettingGo ? "Release" : meant[0]!.rooms ? "Open" : "Press";
  reading.work({ ...clause, tense, tags }, meant, { skill });
  return true;
}

/** Reads what a clause says of one group, if that has a load. Returns false if it has none. */
function readCarrying(reading: Reading, clause: Clause, { act, form }: Verb, { things, places }: Group): boolean {
  if (!/^(?:take|put|lift|hold|handle|press)$/.test(act)) return false;
  const loads = things
    .flatMap((mention) =>
      mention.pronoun && mention.isLoad ? (inQuestion(reading, isLoad) ?? []) : reading.references.resolve(mention),
    )
    .filter(isLoad);
  if (loads.length === 0) return false;
  const start = places.findIndex(
    ({ role }) => DESTINATION.includes(role) || role === "beside" || (act === "put" && LOCATION.includes(role)),
  );
  // In "Carry[sofa, office_1]", the place has no preposition.
  const spot = spotOf(
    reading,
    start < 0 ? things.filter(({ sort }) => sort === "room") : mentionsOf(places.slice(start)),
  );
  const site = spot?.sort === "furniture" && !spot.rooms && { placement: { relation: "on", site: spot.name } as const };
  const place = spot?.sort === "room" ? { room: spot.name } : site || { isPlaceUnknown: start >= 0 };
  const isOrder = clause.subject === "listener" && form === "base" && clause.tense === "present";
  reading.references.note(loads);
  if (clause.tense === "future" || isOrder || spot)
    reading.work(isOrder ? { ...clause, tense: "future" } : clause, loads, { skill: "Carry", ...place });
  // "I have got one end": the speaker is waiting at the load.
  else if (clause.subject === "speaker" && !clause.isNegated && start < 0) sayMeet(reading, clause, loads[0]);
  return true;
}

/** Reads "pass me the mug", "bring it to me" and "bring it to the doorway". Returns false for anything else. */
function readGiving(reading: Reading, clause: Clause, { act }: Verb, { things, places }: Group): boolean {
  const { after, tags, subject, tense } = clause;
  const partner = subject === "listener" ? "mine" : "yours";
  const isToPartner = after.some(({ tag }, at) => tag === partner && after[at - 1]?.tag === "to");
  const meetingPlaces = places.filter(({ role, mention }) =>
    mention.isDoorway ? role !== "from" && (act !== "take" || role === "to") : act === "give" && role === "at",
  );
  const isAtDoorway = meetingPlaces.length > 0 && tense === "future" && /^(?:take|put|leave)$/.test(act);
  if (act !== "give" && !(act === "take" && isToPartner) && !isAtDoorway) return false;
  // Give has no word for a third agent, or for furniture.
  if (tags.has("agent") || places.some(({ role, mention }) => DESTINATION.includes(role) && !mention.isDoorway))
    return false;
  const source = reading.references.placeOf(
    { things, places: places.filter((place) => !meetingPlaces.includes(place)) },
    ["from", "on"],
  );
  const objects = reading.resolve(things, source).filter((thing) => !isPlace(thing));
  reading.noteSource(objects, source);
  if (objects.length > 0 && tense === "future" && !clause.isNegated)
    sayMeet(reading, clause, spotOf(reading, mentionsOf(meetingPlaces)));
  reading.work(clause, objects, { skill: "Give" });
  reading.references.note(objects);
  return true;
}

/** Reads a sure clause that has an agent as its subject. Returns false if it is not about joint work. */
export function readJointWork(reading: Reading, given: Clause, next: Clause | undefined): boolean {
  const { verb, tense, tags } = given;
  const groups = groupsIn(given.after);
  const [group] = groups as [Group];
  if (!verb) {
    if (given.subject !== "speaker" || !tags.has("be") || given.isNegated) return false;
    reading.speakerSpot = spotOf(reading, mentionsOf(group.places));
    if (tense === "future" && (tags.has("time") || reading.speakerSpot?.sort !== "room"))
      sayMeet(reading, given, reading.speakerSpot);
    return false;
  }
  // "Let's move it" asks the listener to, and "we moved it" is the speaker's report.
  const clause: Clause =
    given.subject === "both" ? { ...given, subject: tense === "future" ? "listener" : "speaker" } : given;
  const { act } = verb;
  const isSent = act === "go" && clause.subject === "listener" && !next?.isContinued;
  const target = isSent ? spotOf(reading, mentionsOf(group.places)) : undefined;
  const isSentToWork = target && (target.isLoad || target.isControl || group.places[0]!.mention.isDoorway);
  if (act === "meet" || (act === "come" && clause.subject === "listener") || isSentToWork)
    readMeeting(reading, clause, groups);
  else if (act === "come" || act === "link") return true;
  else if (!readControl(reading, clause, verb, group, next)) {
    const rest = groups.filter(
      (each) => !readCarrying(reading, clause, verb, each) && !readGiving(reading, clause, verb, each),
    );
    const isProposal = given !== clause && tokensIn(given).some(({ text }) => /^(?:lets|let us|should)$/.test(text));
    if (rest.length === groups.length && !isProposal) return act === "press";
    if (act === "take" || act === "put") readHandling(reading, clause, verb, rest);
  }
  return true;
}
