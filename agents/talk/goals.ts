// Reads what a task wants: "The red mug needs to go on the desk", "Goals: red mug -> desk", "Swap the two mugs".
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { type Clause, tokensIn } from "./clauses.js";
import type { Thing } from "./listener.js";
import { classesOf } from "./nouns.js";
import { namesOf, type Reading } from "./reading.js";
import { DESTINATION, type Group, groupsIn, LOCATION, type Place, SITE } from "./references.js";
import { ANY_FLOOR, type GoalStatement, type Placement } from "./statements.js";
import { PREPOSITIONS } from "./tag-sets.js";
import type { Mention, Token } from "./tokens.js";

type Wanted = Omit<GoalStatement, "kind" | "subjects">;

const OBLIGATION = /^(?:should|must|(?:needs?|ha(?:s|ve)(?: got)?|ought|is|are|am|.* (?:supposed|meant|required)) to)$/;
/** How an agent says that something is its own duty. "I should" and "my plan is to" are only plans. */
const DUTY = /^(?:my (?:goal|task|job) is to|must|(?:need|have|have got|.* supposed) to)$/;
const THEN = /^(?:then|and then|after that|afterwards|followed by)$/;
const MOVING_ACTS = /^(?:go|take|put|leave|lift|skill)$/;

/** Whether a clause says what must be so of a thing. */
export const isObligation = (tokens: readonly Token[]): boolean =>
  tokens.some(({ tag, text }) => tag === "will" && OBLIGATION.test(text));

/** Some things, and the words that say what is wanted of them. */
interface Item {
  readonly things: Mention[];
  readonly rest: Token[];
  readonly isThen: boolean;
}

/** Splits "the mug and the cup on the desk, then the lamp on" into its items. */
function itemsIn(tokens: readonly Token[], isThen: boolean): Item[] {
  const items: Item[] = [{ things: [], rest: [], isThen }];
  tokens.forEach((token, at) => {
    const { things, rest } = items.at(-1)!;
    const [last, next] = [tokens[at - 1], tokens[at + 1]];
    const { mention } = token;
    const isJoined = last?.tag === "and" || last?.tag === ",";
    const isDescribed = rest.some(({ tag }) => PREPOSITIONS.has(tag) || tag === "state" || tag === "together");
    if (!mention) rest.push(token);
    else if (!isDescribed && (things.length === 0 || isJoined)) things.push(mention);
    else if (isJoined && mention.sort !== "room" && (mention.sort !== "furniture" || next?.tag === "on" || next?.state))
      items.push({ things: [mention], rest: [], isThen: THEN.test(last.text) });
    else rest.push(token);
  });
  return items;
}

/** Where an item's things are now, and where they are wanted. */
function placesOf(rest: readonly Token[]): { source: Group["places"]; target: Group["places"] } {
  const placesIn = (tokens: readonly Token[]): Group["places"] => groupsIn(tokens).flatMap(({ places }) => places);
  const pivot = Math.max(
    0,
    rest.findIndex(({ tag }) => tag === "will"),
  );
  const [early, late] = [placesIn(rest.slice(0, pivot)), placesIn(rest.slice(pivot))];
  const destination = late.findIndex(({ role }) => DESTINATION.includes(role));
  const start = destination >= 0 ? destination : late.some(({ role }) => role === "from") ? late.length : 0;
  return { source: [...early, ...late.slice(0, start)], target: late.slice(start) };
}

/** The goal that a list of places sets. Undefined unless it is sure. */
function wantedPlace(reading: Reading, places: Group["places"]): Wanted | undefined {
  const { references } = reading;
  // A doorway is where things are handed over, and never where they end.
  if (places.some(({ mention }) => mention.isDoorway)) return undefined;
  const isNear = ({ role, mention }: Group["places"][number]): boolean =>
    role === "beside" || (role === "at" && mention.sort !== "room");
  const near = places.find(isNear);
  const given = places.filter((place) => !isNear(place) && place.role !== "for");
  const sites = given.filter(({ mention }) => mention.sort !== "room");
  const [site] = sites;
  const place = references.placeOf({ things: [], places: given }, [...DESTINATION, ...LOCATION], true);
  const beside = near && references.resolve(near.mention, { room: place.room })[0]?.name;
  if (sites.length > 1 || (near && !beside)) return undefined;
  if (!site) return beside ? { beside } : given.length > 0 && place.room ? { room: place.room } : undefined;
  const at = (placement: Placement): Wanted => ({ placement: { ...placement, ...(beside && { reference: beside }) } });
  const { mention, role } = site;
  if (mention.isFloor && given.length === 1 && !mention.room) return at({ relation: "on", site: ANY_FLOOR });
  const kind = mention.name ? undefined : mention.noun?.own;
  if (place.placement) return at(place.placement);
  if (kind && SITE.includes(role) && reading.listener.mayMeet(kind))
    return at({ relation: role === "in" || role === "into" ? "within" : "on", site: kind });
  if (references.candidates(mention).known.length !== 1) reading.unresolved.push(mention);
  return undefined;
}

/** The skill that leaves things as an item says: "clean", "switched on", or a last "on" or "off". */
function wantedState(rest: readonly Token[]): string | undefined {
  const last = rest.findLast(({ tag }) => tag !== "," && tag !== "and");
  const power = last?.text === "on" ? "PowerOn" : last?.text === "off" ? "PowerOff" : undefined;
  return rest.map(({ state, verb }) => state ?? verb?.skill).find((skill) => skill) ?? power;
}

/** The subjects of a goal. "The toys", "two apples" and "any mug" are about classes, since most may be unseen. */
function subjectsIn(
  reading: Reading,
  mention: Mention,
  source: Place,
): Pick<GoalStatement, "subjects" | "count" | "isEvery"> {
  const { name, noun, determiner, count } = mention;
  if (determiner === "no") return { subjects: [] };
  const isSeveral = noun?.isPlural || determiner === "all";
  if (!name && noun && mention.sort === "object" && (isSeveral || determiner === "a" || determiner === "any")) {
    const subjects = noun.own ? [noun.own] : classesOf(noun);
    if (count !== undefined && (count > 1 || subjects.length > 1)) return { subjects, count };
    return isSeveral ? { subjects, isEvery: true } : { subjects, ...(subjects.length > 1 && { count: 1 }) };
  }
  const things = reading.resolve([mention], source);
  reading.noteSource(things, source);
  return { subjects: namesOf(things.filter(({ sort }) => sort !== "room")), ...(name && count && { count }) };
}

/** States the goal of one item. Returns false if the item says nothing that is wanted. */
function readItem(reading: Reading, { things, rest, isThen }: Item, verbSkill: string | undefined): boolean {
  const { source, target } = placesOf(rest);
  const first = rest.findIndex(({ tag }) => PREPOSITIONS.has(tag));
  // An unknown word may turn the goal round, as in "must be banned from".
  const isUnsure = rest
    .slice(0, first < 0 ? undefined : first + 1)
    .some(({ tag }) => tag === "unknown" || tag === "except");
  if (things.length === 0 || isUnsure) return false;
  const skill = verbSkill ?? wantedState(rest);
  const asked = reading.unresolved.length;
  const isTogether = rest.some(({ tag }) => tag === "together") && target.length === 0;
  const wanted: Wanted | undefined = skill ? { skill } : isTogether ? { isTogether } : wantedPlace(reading, target);
  if (!wanted) return reading.unresolved.length > asked;
  // "mug -> cabinet (inside)"
  const isInside = wanted.placement && rest.at(-1)?.text === "inside";
  if (isInside) Object.assign(wanted, { placement: { ...wanted.placement, relation: "within" } });
  const from = reading.references.placeOf({ things: [], places: source }, [...LOCATION, "from"]);
  const parts = things.map((mention) => subjectsIn(reading, mention, from));
  // "The mug and the cup" is one goal, but "two apples and the cup" is two.
  const isOne = parts.slice(1).every(({ count }) => !count) && (!parts[0]!.count || things[0]!.name);
  const isAlike = parts.every(({ isEvery }) => isEvery === parts[0]!.isEvery);
  const joined = { ...parts[0], subjects: [...new Set(parts.flatMap(({ subjects }) => subjects))] };
  for (const part of isTogether || (isOne && isAlike) ? [joined] : parts) {
    const known = part.subjects.flatMap((name) => reading.listener.thingNamed(name) ?? []);
    reading.references.note(known);
    // "The door has to be open" is a step on the way, and no part of the task.
    const means = known.filter(({ rooms, isControl }) => rooms || isControl);
    if (means.length > 0 && skill) reading.say({ kind: "request", subjects: namesOf(means), skill });
    else if (skill ? SKILLS.get(skill)?.effect : known.every(({ sort }) => sort === "object"))
      reading.say({ kind: "goal", ...part, ...wanted, ...(isThen && { isAfterLast: true }) });
  }
  return true;
}

function restingPlace({ listener }: Reading, { name, site, room }: Thing): Placement | undefined {
  const seen = listener.observation?.objects.find((sighting) => sighting.name === name);
  if (seen?.heldBy || seen?.missing) return undefined;
  if (site) return { relation: (seen ? seen.within : listener.things.get(site)?.opens) ? "within" : "on", site };
  return seen && { relation: "on", site: FLOOR_PREFIX + room };
}

/** Each of two things goes where the other is. If that is unknown, the listener is asked to move it, and says that it cannot. */
function readSwap(reading: Reading, tokens: readonly Token[]): void {
  const starts = [...tokens.keys()].filter(
    (at) => tokens[at]!.mention?.sort === "object" || tokens[at]!.mention?.pronoun,
  );
  const pair = starts.flatMap((start, at) => {
    const [group] = groupsIn(tokens.slice(start, starts[at + 1]));
    const place = reading.references.placeOf(group!, [...LOCATION, "from"]);
    const things = reading.resolve([tokens[start]!.mention!], place);
    reading.noteSource(things, place);
    const { placement } = reading.references.placeOf(group!, [...LOCATION, "from"], true);
    return things.map((thing) => ({ name: thing.name, placement: placement ?? restingPlace(reading, thing) }));
  });
  if (pair.length !== 2) return;
  for (const [at, { name }] of pair.entries()) {
    const { placement } = pair[1 - at]!;
    const subjects = [name];
    reading.say(
      placement ? { kind: "goal", subjects, placement } : { kind: "request", subjects, isPlaceUnknown: true },
    );
  }
}

/** Follows how far "we need" and "Goals:" reach: the first to the end of its sentence, and a heading until someone is addressed. */
export function noteOpener(reading: Reading, clause: Clause): void {
  const opener = [...clause.links, ...clause.after].findLast(({ tag }) => tag === "wanted");
  const isPersonal = clause.tags.has("please") || clause.before.some(({ tag }) => /^(?:i|iWill|you|we)$/.test(tag));
  if (isPersonal || clause.isAsked || (clause.isFirst && !reading.opener?.isHeading)) reading.opener = undefined;
  reading.opener = opener ?? reading.opener;
}

/** "So it must be in the kitchen" guesses where a thing is. So does any such room for a thing whose goal is known. */
function isDeduction({ references, listener }: Reading, { before, after, link }: Clause): boolean {
  if (!before.some(({ text }) => text === "must" || text === "should")) return false;
  const things = before.flatMap(({ mention }) => (mention ? references.resolve(mention) : []));
  const isRoom =
    after.some(({ mention }) => mention) && after.every(({ mention }) => !mention || mention.sort === "room");
  return (
    isRoom &&
    !things.some(({ isLoad }) => isLoad) &&
    (link === "break" || things.some(({ name }) => listener.isInGoal(name)))
  );
}

/** Whether a sure clause is worded as a goal. */
function isWordedAsGoal(reading: Reading, clause: Clause, previous: Clause | undefined): boolean {
  const { subject, verb, tags, before, tense } = clause;
  const { opener, listener } = reading;
  const question = listener.background.questions?.at(-1);
  if (verb && !MOVING_ACTS.test(verb.act) && !(verb.act === "press" && !subject)) return false;
  if (
    previous &&
    previous === reading.lastGoalClause &&
    (clause.isContinued || (verb && before.length === 0 && clause.link === "and"))
  )
    return tense === "future" || !subject;
  if (before.some(({ tag }) => tag === "i" || tag === "we" || tag === "iWill"))
    return before.some(({ text }) => DUTY.test(text));
  if (tags.has("please") || tags.has("you")) return false;
  if (!subject && isObligation(before)) {
    if (!verb && !opener && isDeduction(reading, clause)) return false;
    // In answer to "Where is it?", "it should be on the desk" is a guess.
    return Boolean(verb || opener) || question?.topic !== "where" || !before.some(({ text }) => text === "should");
  }
  if (tags.has("be") || tags.has("was") || tags.has("have")) {
    const isEnsured =
      previous?.verb?.act === "ensure" && !previous.isNegated && !previous.isSupposed && !previous.isAsked;
    return isEnsured || clause.links.some(({ text, isHeading }) => /^(?:goal|objective)/.test(text) && !isHeading);
  }
  if (opener) return subject !== "speaker";
  if (subject || verb || clause.after[0]?.mention?.sort !== "object") return false;
  const isAnswer = listener.background.questions?.findLast(({ topic }) => topic !== "link")?.topic === "goal";
  return clause.after.some(
    ({ tag }) => DESTINATION.includes(tag) || (isAnswer && (PREPOSITIONS.has(tag) || tag === "state")),
  );
}

/** Reads a sure clause as a goal. Returns false if it is none. */
export function readGoal(
  reading: Reading,
  clause: Clause,
  previous: Clause | undefined,
  next: Clause | undefined,
): boolean {
  const { verb, subject, links } = clause;
  const tokens = tokensIn(clause).filter(({ tag }) => tag !== ":");
  if (clause.isNegated || clause.tags.has("stop")) return Boolean(reading.opener) && !subject && !clause.tags.has("be");
  if (verb?.act === "swap") {
    if (clause.tense === "future" || reading.opener) readSwap(reading, tokens);
    return true;
  }
  if (!isWordedAsGoal(reading, clause, previous)) return false;
  // "We need to move it to the kitchen so that you can reach it" is a step on the way.
  const hasPurpose = subject && next?.link === "break" && next.before[1]?.tag === "can" && !next.isNegated;
  if (hasPurpose || clause.tags.has("interim")) return !subject;
  const items = itemsIn(
    tokens,
    links.some(({ text }) => THEN.test(text)),
  );
  const [first] = items as [Item];
  // "It must be washed and put on the desk"
  if (first.things.length === 0 && previous === reading.lastGoalClause) first.things.push({ pronoun: "them" });
  // In "pick up the mug on the desk and…", the desk is where it is.
  const isFetching =
    verb?.act === "take" && subject && /^(?:pick|grab|fetch|collect|retrieve|take)/.test(clause.verbText);
  if (isFetching && !tokens.some(({ tag }) => DESTINATION.includes(tag))) {
    reading.lastGoalClause = clause;
    return false;
  }
  const skill = verb?.act === "press" ? "Press" : verb?.skill;
  const isRead = items.map((item) => readItem(reading, item, item === first ? skill : undefined)).includes(true);
  const need = links.find(({ text }) => text.endsWith(" need"));
  if (!isRead && need && first.things.length > 0 && first.rest.every(({ tag }) => tag === "and" || tag === ",")) {
    const subjects = namesOf(reading.resolve(first.things).filter(({ sort, isLoad }) => sort === "object" && !isLoad));
    reading.say({ kind: "request", subjects, ...(need.text === "i need" && { skill: "Give" }) });
  }
  reading.lastGoalClause = clause;
  // What was wanted but not understood must not be taken for a find.
  return isRead || !subject;
}
