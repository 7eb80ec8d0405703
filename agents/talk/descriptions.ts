// Reads the clauses that say how things or agents are, and those with no verb.
import { SKILLS } from "../../sim/skills/registry.js";
import { HANDLE, readAction, readHandling } from "./actions.js";
import type { Clause } from "./clauses.js";
import type { Reading } from "./reading.js";
import { type Group, groupsIn, LOCATION } from "./references.js";

/** Reads a clause whose subject is a thing, or that has no verb: "The mug is clean", "Nothing in the kitchen". */
export function readDescription(reading: Reading, clause: Clause, next: Clause | undefined): void {
  const { before, after, tags, verb, tense, isNegated } = clause;
  const tokens = [...before, ...after];
  const groups = groupsIn(tokens);
  const topics = groupsIn(before).flatMap(({ things }) => things);
  const state = after.find((token) => token.state)?.state;
  const as = (subject: Clause["subject"], when: Clause["tense"]): Clause => ({ ...clause, subject, tense: when });
  if (tense === "future" && !tags.has("please")) reading.isAboutGoals = true;
  else if (tags.has("nothing") && !isNegated) {
    reading.searched(
      reading.placesIn(groups.map((group) => ({ ...group, things: group.things.filter(({ sort }) => sort) }))),
    );
  } else if (verb && verb.act !== "find") {
    if (verb.form !== "past" && verb.form !== "either") return;
    if (!isNegated && !tags.has("was") && before.some(({ text }) => text === "being")) return;
    readAction(reading, as("speaker", "past"), verb, groups, undefined);
  } else if ((tags.has("mine") || tags.has("yours")) && !tags.has("except")) {
    reading.work(as(tags.has("mine") ? "speaker" : "listener", "future"), reading.resolve(topics));
  } else if (tags.has("finished")) reading.work(as("speaker", "past"), reading.resolve(topics));
  else if (state || (after.at(-1)?.tag === "on" && after.length <= 3)) {
    const things = reading.resolve(topics);
    const skill = state ?? "PowerOn";
    const { effect } = SKILLS.get(skill)!;
    // Things start empty, off and closed, so only "now" says that someone made them so.
    const isNews = (effect?.value !== false || tags.has("now")) && !tags.has("was");
    if (skill === "Pour" && !isNegated) reading.searched(things.filter(({ sort, opens }) => sort === "room" || opens));
    if (isNews)
      reading.work(
        as("speaker", "past"),
        things.filter(({ sort }) => sort !== "room"),
        { skill },
      );
    if (groups.some(({ places }) => places.length > 0)) reading.located(groups, isNegated, true);
  } else if (topics[0]?.sort && topics[0].sort !== "object" && after[0]?.tag === "have") {
    const places = topics.map((mention) => ({ role: mention.sort === "room" ? "in" : "on", mention }) as const);
    const own = (group: Group): Group["places"] => group.places.filter(({ mention }) => !mention.pronoun);
    reading.located(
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
    if (isOver) reading.resolve(topics);
    else reading.located(place, isNegated, !verb);
  } else readFragment(reading, clause, groups);
}

/** Reads a clause with no verb at all. */
function readFragment(reading: Reading, clause: Clause, groups: readonly Group[]): void {
  const { tags, after, isNegated } = clause;
  const direct = groups.flatMap(({ things }) => things);
  const last = reading.lastClause;
  if (tags.has("unknown") || tags.has("need") || direct.length === 0) return;
  if (tags.has("please")) {
    readHandling(
      reading,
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
    if (last.verb && last.subject) readAction(reading, last, last.verb, groupsIn(things), undefined);
    else
      readDescription(
        reading,
        { ...last, before: things, after: last.after.slice(last.before.length > 0 ? 0 : 1) },
        undefined,
      );
  } else if (reading.isAboutGoals) return;
  else if (direct[0]!.sort === "room" && after[1]?.tag === ":") {
    const places = [{ role: "in", mention: direct[0]! } as const];
    reading.located(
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
    reading.located([{ things: [direct[0]!], places }], isNegated, true);
  } else reading.located(groups, isNegated, true);
}

/** Reads "I am in the kitchen", "I am on it", "I have the mug", "me kitchen" and "I can't". */
export function readPersonal(reading: Reading, clause: Clause): void {
  const { subject, tags, after, isNegated, tense } = clause;
  const groups = groupsIn(after);
  const [{ things, places, point }] = groups as [Group];
  if (tags.has("have") && !tags.has("be")) {
    if (isNegated || subject !== "speaker") return;
    const isHeld = !things.some(({ sort }) => sort === "room") && !tags.has("finished");
    reading.work({ ...clause, tense: isHeld ? "present" : "future" }, reading.resolve(things));
  } else if (things.length + places.length === 0 && !point) {
    if (subject === "speaker" && isNegated && (tags.has("can") || tags.has("will")))
      reading.statements.push({ kind: "decline", subjects: [] });
    if (subject === "speaker" && tags.has("stop")) reading.say({ kind: "stop" });
  } else if (tags.has("finished") && subject === "speaker" && tense !== "future" && !isNegated) {
    reading.searched(reading.placesIn(groups));
  } else if (places[0]?.role === "on" && places[0].mention.sort !== "furniture" && !tags.has("was")) {
    reading.work({ ...clause, tense: "future" }, reading.resolve(places.map(({ mention }) => mention)));
  } else if (tags.has("be") || tags.has("was")) {
    const { room } = reading.references.placeOf(groups[0]!, LOCATION);
    reading.references.lastRoom = room ?? reading.references.lastRoom;
    if (subject !== "speaker" || isNegated || tense !== "present") return;
    reading.references.speakerRoom = room ?? reading.references.speakerRoom;
    reading.position = point;
  } else if (!tags.has("unknown") && !tags.has("need") && things.length > 0) {
    readHandling(reading, { ...clause, tense: "future" }, HANDLE, groups);
  }
}
