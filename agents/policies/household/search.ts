// Where to look next: in a room, in closed furniture, or where a partner would have put the thing.
import { ITEMS } from "../../../scenarios/catalogue/items.js";
import { storageFor } from "../../../scenarios/household/errands.js";
import type { Selection } from "../../../sim/goal/brief.js";
import { floorPoint, minBy } from "../../../sim/math.js";
import type { KnownFurniture } from "../../../sim/observation.js";
import { commandText } from "../../../sim/skills/command.js";
import { type Step, selects, targetsOf } from "../../household/agenda.js";
import { type Belief, isLost } from "../../household/beliefs.js";
import { gather } from "../../household/gather.js";
import { classInName } from "../../talk/statements.js";
import { atThing } from "./moves.js";
import type { Errand, Outlook } from "./outlook.js";
import { sitesFor } from "./sites.js";

/** The promise of a room where a thing does not belong, and of furniture in which it is not kept, against the likeliest. */
const WRONG_ROOM = 0.15;
const WRONG_FURNITURE = 0.03;
const SHUT_AWAY = 0.25;
/** A searched room may still hide something that a closer look would show. */
const OVERLOOKED = 0.005;
/** That a partner who tells nothing has put in its place something that the agent has never seen. */
const ALREADY_MOVED = 0.4;
/** What is left of that chance after each look that was in vain. */
const AFTER_A_LOOK = 0.25;
/** After this long, a place is as worth a look as if it had never had one. */
const STALE_TICKS = 900;
/** By now, a partner at work will have moved most of what it is going to. */
const PARTNER_TICKS = 3000;
/** In metres. */
const DECISION = 4;
const SEARCH_PER_AREA = 0.15;
const PERSISTENCE = 4;

/** Something that a step lacks. `isMoved` if it has been seen, and has gone. */
interface Want {
  readonly step: Step;
  readonly kind: string;
  readonly isMoved: boolean;
}

function isGone(outlook: Outlook, thing: Belief): boolean {
  return (isLost(thing) || (thing.heldBy !== undefined && !outlook.holds(thing))) && !outlook.isWithPartner(thing);
}

/** Whether it has to stay where it is, for another step. */
function isSpokenFor({ standing }: Outlook, { kind, predicate }: Step, thing: Belief): boolean {
  return (
    kind === "place" && standing.restingOn(thing).some((other) => other.predicate === predicate && other.isTerminal)
  );
}

function wantsFor(outlook: Outlook, step: Step, selection: Selection, number: number): Want[] {
  const { standing } = outlook;
  const known =
    selection === step
      ? standing.candidates[step.index]!.filter(({ name }) => standing.allows(step, "objects", name))
      : standing.among(selection);
  const gone: Belief[] = [];
  let atHand = 0;
  for (const thing of known) {
    if (standing.holders[step.index]!.includes(thing)) atHand++;
    else if (isGone(outlook, thing)) gone.push(thing);
    else if (!isSpokenFor(outlook, step, thing)) atHand++;
  }
  if (atHand >= number) return [];
  if (gone.length > 0) return gone.map((thing) => ({ step, kind: thing.class, isMoved: true }));
  const unseen = selection.names.filter((name) => !standing.beliefs.things.has(name));
  return [...selection.classes, ...unseen.map(classInName)].map((kind) => ({ step, kind, isMoved: false }));
}

/** What the agent needs to find, for itself or to tell a partner. */
export function wantsOf(outlook: Outlook): Want[] {
  return gather(outlook.pending, (step) => {
    const isOfUse = outlook.can(step.skill ?? "Place") || outlook.mayTalk || outlook.isInTouch || step.isAwaited;
    if (!isOfUse) return [];
    if (step.groups) return step.groups.flatMap((group) => wantsFor(outlook, step, group, group.number));
    const wants = wantsFor(outlook, step, step, step.number);
    return step.kind === "link" ? wants.concat(wantsFor(outlook, step, targetsOf(step), 1)) : wants;
  });
}

function staleness({ situation, observation }: Outlook, place: string): number {
  return Math.min(1, (observation.tick - (situation.memory.visits.get(place) ?? 0)) / STALE_TICKS);
}

/** The furniture to which a partner would have taken a thing of this class. */
function likelyStops(outlook: Outlook, kind: string): string[] {
  const { standing } = outlook;
  const isAbout = (step: Step): boolean =>
    selects(step, { name: "", class: kind }) || step.names.some((name) => classInName(name) === kind);
  return standing.steps.flatMap((step) => {
    if (step.kind !== "place" || !isAbout(step)) return [];
    const isFree = step.ties.length > 0 || outlook.isInformed;
    return sitesFor(outlook, step)
      .slice(0, isFree ? 3 : 1)
      .flatMap(({ piece }) => piece?.name ?? []);
  });
}

/** A room or piece of furniture, and how likely a look there is to turn something up. */
interface Prospect {
  readonly subject: string;
  chance: number;
}

function addChance(prospects: Prospect[], subject: string, chance: number): void {
  for (const prospect of prospects) {
    if (prospect.subject !== subject) continue;
    prospect.chance += chance;
    return;
  }
  prospects.push({ subject, chance });
}

/** Where an unseen thing may lie. Where things belong is common sense: it orders the search and rules nothing out. */
function hidingPlaces(
  { observation, situation }: Outlook,
  kind: string,
  unopened: readonly KnownFurniture[],
): Prospect[] {
  const item = Object.hasOwn(ITEMS, kind) ? (kind as keyof typeof ITEMS) : undefined;
  const homes: readonly string[] | undefined = item && ITEMS[item].rooms;
  const storage: readonly string[] | undefined = item && storageFor(item);
  const places: Prospect[] = [];
  const strange: string[] = [];
  for (const { name, type, seen, searches } of observation.rooms) {
    const isHome = !homes || homes.includes(type);
    if (!isHome) strange.push(name);
    const unseen = 1 - Math.max(seen, situation.partnerSearched(name));
    const promise = Math.max(unseen * unseen, searches > 1 ? 0 : OVERLOOKED);
    places.push({ subject: name, chance: (isHome ? 1 : WRONG_ROOM) * promise });
  }
  for (const { name, class: type, room } of unopened) {
    const prior = strange.includes(room) ? WRONG_ROOM : 1;
    places.push({
      subject: name,
      chance: prior * SHUT_AWAY * (!storage || storage.includes(type) ? 0.5 : WRONG_FURNITURE),
    });
  }
  return places;
}

function roomsMovedTo(outlook: Outlook): Prospect[] {
  return outlook.observation.rooms.map(({ name, seen }) => ({
    subject: name,
    chance: Math.max(0.1 * (1 - seen), 0.05 * staleness(outlook, name)),
  }));
}

function addStops(outlook: Outlook, { kind, isMoved }: Want, places: Prospect[]): void {
  for (const name of likelyStops(outlook, kind)) {
    const age = staleness(outlook, name);
    let chance = isMoved ? 1 : ALREADY_MOVED * Math.min(1, outlook.observation.tick / PARTNER_TICKS);
    for (const look of outlook.state.looks) if (look === name) chance *= isMoved ? 0.7 : AFTER_A_LOOK;
    addChance(places, name, chance * age * age);
  }
}

/** For each place, how many of the wanted things a look there can be expected to turn up. */
function prospectsOf(outlook: Outlook, wants: readonly Want[]): Prospect[] {
  const { observation, situation } = outlook;
  const unopened: KnownFurniture[] = [];
  for (const piece of outlook.can("Open") ? observation.furniture : []) {
    if (piece.opens && !piece.states?.is_open && situation.partnerSearched(piece.name) === 0) unopened.push(piece);
  }
  const prospects: Prospect[] = [];
  for (const want of wants) {
    if (wants.find(({ kind, isMoved }) => kind === want.kind && isMoved === want.isMoved) !== want) continue;
    const places = want.isMoved ? roomsMovedTo(outlook) : hidingPlaces(outlook, want.kind, unopened);
    if (want.isMoved || !outlook.isInformed) addStops(outlook, want, places);
    let total = 0;
    for (const { chance } of places) total += chance;
    for (const { subject, chance } of places) if (chance > 0) addChance(prospects, subject, chance / total);
  }
  return prospects;
}

/** The look that promises most for what it costs. Its `cost` is in metres for each thing found. */
export function bestSearch(outlook: Outlook, wants: readonly Want[]): Errand | undefined {
  const { observation, situation, standing, state } = outlook;
  const { plan } = situation;
  const { beliefs } = standing;
  const errands: Errand[] = [];
  for (const { subject, chance } of prospectsOf(outlook, wants)) {
    if (outlook.isClaimed(subject)) continue;
    const piece = beliefs.piece(subject);
    const room = plan.indexOf(piece?.room ?? subject)!;
    const isShut = piece?.opens && !piece.states?.is_open && outlook.can("Open");
    let command: string | undefined;
    let effort = DECISION;
    if (piece) {
      command = isShut ? atThing(outlook, subject, `Open[${subject}]`) : commandText("Navigate", subject);
      effort += situation.distanceTo(floorPoint(piece.position), room) + (isShut ? DECISION : 0);
    } else {
      command = commandText("Explore", subject);
      const { seen } = observation.rooms[room]!;
      effort += SEARCH_PER_AREA * plan.sizes[room]! * (seen === 1 ? 3 : 1 - seen);
      if (room !== situation.room) effort += situation.distanceTo(plan.centres[room]!, room);
    }
    if (!command || !outlook.isAllowed(command) || (state.at === subject && command.startsWith("Navigate"))) continue;
    // Having walked up to a door, it always pays to open it.
    const isAtDoor = isShut && state.at === subject;
    const cost = isAtDoor ? 0 : effort / chance / (subject === state.subject ? PERSISTENCE : 1);
    errands.push({ subject, command, cost, skill: isShut ? "Open" : undefined });
  }
  const best = minBy(errands, ({ cost }) => cost);
  if (!best?.skill || best.cost === 0) return best;
  // One claim covers the neighbours that will be opened next.
  const isNext = ({ skill, subject, cost }: Errand): boolean =>
    skill === "Open" && beliefs.piece(subject)!.room === beliefs.piece(best.subject)!.room && cost < 3 * best.cost;
  return { ...best, subjects: errands.filter(isNext).map(({ subject }) => subject) };
}

/** With a partner who tells nothing, goes to see whether what the agent waits for has been done. */
export function checking(outlook: Outlook): Errand | undefined {
  const { standing, state } = outlook;
  if (outlook.isInformed) return undefined;
  const places = standing.steps.flatMap((step) => {
    if (!standing.isPending(step) || !standing.isOpen(step)) return [];
    if (step.kind === "place") return sitesFor(outlook, step)[0]?.piece?.name ?? [];
    return standing.candidates[step.index]!.flatMap(({ name, piece, sighting, site }) =>
      piece || (sighting && site) ? name : [],
    );
  });
  const due = places.filter(
    (name) => name !== state.at && staleness(outlook, name) > 0.5 && outlook.isAllowed(`Navigate[${name}]`),
  );
  const subject = minBy(due, (name) => (name === state.subject ? -2 : -staleness(outlook, name)));
  return subject === undefined ? undefined : { subject, command: `Navigate[${subject}]`, cost: 0 };
}
