// Where to look next: in a room, in closed furniture, or where a partner would have put the thing.
import { FURNITURE } from "../../../scenarios/catalogue/furniture.js";
import { ITEMS } from "../../../scenarios/catalogue/items.js";
import { storageFor } from "../../../scenarios/household/themes.js";
import type { Selection } from "../../../sim/goal/brief.js";
import { floorPoint, minBy } from "../../../sim/math.js";
import { type KnownFurniture, UNSEEN_ROOM } from "../../../sim/observation.js";
import { commandText } from "../../../sim/skills/command.js";
import { finishersOf } from "../../cooperation/reach.js";
import { type Belief, isLost } from "../../goals/household/beliefs.js";
import { flatMap } from "../../goals/household/flat-map.js";
import { needsFaucet } from "../../goals/household/needs.js";
import { type Step, selects, targetsOf } from "../../goals/household/steps.js";
import { classInName } from "../../talk/statements.js";
import { canOpen, openCommand } from "./commands.js";
import type { PlannerContext, Subtask } from "./context.js";
import { isOpenToPartner, searchPenalty } from "./search-limits.js";
import { sitesFor } from "./sites.js";

/** Search weights, where the likeliest room has 1: a room or furniture of the wrong type, and any closed furniture. */
const WRONG_ROOM = 0.15;
const WRONG_FURNITURE = 0.03;
const SHUT_AWAY = 0.25;
/** The weight of a room that has been searched, where a closer search may still find something. */
const OVERLOOKED = 0.005;
/** The weight of a room in which a partner says that the object is. */
const REPORTED = 20;
/** The chance that a silent partner has already put in place an object that the agent has never seen. */
const ALREADY_MOVED = 0.4;
/** Multiplies that chance after each visit that found nothing. */
const AFTER_A_LOOK = 0.25;
/** After this many ticks, a past visit to a place no longer lowers its weight. */
const STALE_TICKS = 900;
/** By this tick, a working partner will have moved most of the objects that it is going to move. */
const PARTNER_TICKS = 3000;
/** What one decision costs, as metres of walking. */
const DECISION_COST = 4;
const SEARCH_PER_AREA = 0.15;
const PERSISTENCE = 4;

/** Something that a step needs and the agent cannot locate. `isMoved` if it was seen and has since gone. */
interface MissingItem {
  readonly kind: string;
  readonly isMoved: boolean;
  readonly isFurniture?: boolean;
}

function isGone(context: PlannerContext, thing: Belief): boolean {
  return (isLost(thing) || (thing.heldBy !== undefined && !context.holds(thing))) && !context.isWithPartner(thing);
}

/** Whether an object must stay where it is for another step. */
function isReserved({ progress }: PlannerContext, { kind, predicate }: Step, thing: Belief): boolean {
  return (
    kind === "place" && progress.dependentOn(thing).some((other) => other.predicate === predicate && other.isTerminal)
  );
}

/** Whether only partners can finish a step, so that an object which has gone is in their hands or their rooms. */
function isLeftToOthers({ situation, observation }: PlannerContext, step: Step): boolean {
  return situation.access !== undefined && !finishersOf(situation, step).includes(observation.self.name);
}

function missingFor(context: PlannerContext, step: Step, selection: Selection, number: number): MissingItem[] {
  const { progress } = context;
  const known =
    selection === step
      ? progress.candidates[step.index]!.filter(({ name }) => progress.allows(step, "objects", name))
      : progress.among(selection);
  const gone: Belief[] = [];
  let atHand = 0;
  for (const thing of known) {
    if (progress.satisfiers[step.index]!.includes(thing)) atHand++;
    else if (isGone(context, thing)) gone.push(thing);
    else if (!isReserved(context, step, thing)) atHand++;
  }
  if (atHand >= number) return [];
  if (gone.length > 0 && isLeftToOthers(context, step)) return [];
  if (gone.length > 0) return gone.map((thing) => ({ kind: thing.class, isMoved: true }));
  const unseen = selection.names.filter((name) => !progress.beliefs.things.has(name));
  return [...selection.classes, ...unseen.map(classInName)].map((kind) => {
    const isFurniture = !context.observation.briefing.senses.knowsFurniture && Object.hasOwn(FURNITURE, kind);
    return { kind, isMoved: false, isFurniture };
  });
}

/** Whether a step needs furniture that the agent has yet to find: a place to put things, or a faucet. */
function lacksFurniture(context: PlannerContext, step: Step): boolean {
  const { progress, observation, situation } = context;
  const { skill, predicate, targets, index } = step;
  if (observation.briefing.senses.knowsFurniture) return false;
  // With the map unknown one place is enough, and it may be a room, or lie in a partner's rooms.
  if (situation.plan.isPartial && step.kind === "place" && step.comparisons.length === 0)
    return !isLeftToOthers(context, step) && sitesFor(context, step).length === 0;
  if (predicate === "is_on_top" || predicate === "is_inside")
    return targets.some((name) => !progress.beliefs.piece(name));
  const usesFaucet = skill && progress.candidates[index]!.some((thing) => needsFaucet(thing, skill));
  return Boolean(usesFaucet) && !observation.furniture.some(({ faucet }) => faucet);
}

/** Everything that the agent needs to find, to use itself or to tell a partner of. */
export function missingItems(context: PlannerContext): MissingItem[] {
  return flatMap(context.pending, (step) => {
    const isOfUse = context.canDo(step) || context.mayTalk || context.hasTalkingPartner || step.isAwaited;
    // The delivery planner searches the rooms, but not inside furniture.
    if (step.kind === "delivery" ? !context.can("Open") : !isOfUse) return [];
    if (step.groups) return step.groups.flatMap((group) => missingFor(context, step, group, group.number));
    const missing = missingFor(context, step, step, step.number);
    if (context.canDo(step) && lacksFurniture(context, step))
      missing.push({ kind: "", isMoved: false, isFurniture: true });
    const lacksReceptacle = step.kind === "place" && sitesFor(context, step).length === 0;
    return step.kind === "link" || lacksReceptacle
      ? missing.concat(missingFor(context, step, targetsOf(step), 1))
      : missing;
  });
}

function staleness({ situation, observation }: PlannerContext, place: string): number {
  return Math.min(1, (observation.tick - (situation.memory.visits.get(place) ?? 0)) / STALE_TICKS);
}

/** The furniture to which a partner would have taken an object of this class. */
function likelyStops(context: PlannerContext, kind: string): string[] {
  const { progress } = context;
  const isAbout = (step: Step): boolean =>
    selects(step, { name: "", class: kind }) || step.names.some((name) => classInName(name) === kind);
  return progress.steps.flatMap((step) => {
    if (step.kind !== "place" || !isAbout(step)) return [];
    const isFree = step.comparisons.length > 0 || context.isInformed;
    return sitesFor(context, step)
      .slice(0, isFree ? 3 : 1)
      .flatMap(({ piece }) => piece?.name ?? []);
  });
}

/** A room or piece of furniture, and the chance that searching it finds something. */
interface SearchCandidate {
  readonly subject: string;
  chance: number;
}

function addChance(candidates: SearchCandidate[], subject: string, chance: number): void {
  for (const candidate of candidates) {
    if (candidate.subject !== subject) continue;
    candidate.chance += chance;
    return;
  }
  candidates.push({ subject, chance });
}

/** The places where an unseen object may be, weighted by where its class is typically kept. */
function hidingPlaces(
  { observation, situation }: PlannerContext,
  kind: string,
  unopened: readonly KnownFurniture[],
): SearchCandidate[] {
  const item = Object.hasOwn(ITEMS, kind) ? (kind as keyof typeof ITEMS) : undefined;
  // In tasks made to need a partner, things are where that requires, and not where they belong.
  const homes: readonly string[] | undefined = item && !situation.access ? ITEMS[item].rooms : undefined;
  const storage: readonly string[] | undefined = item && storageFor(item);
  const places: SearchCandidate[] = [];
  const strange: string[] = [];
  for (const { name, type, seen, searches } of observation.rooms) {
    const isHome = !homes || homes.includes(type) || type === UNSEEN_ROOM;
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

/** The rooms that may have furniture which the agent has not seen. Those of which it knows least are the likeliest. */
function roomsWithNewFurniture({ observation: { rooms, furniture } }: PlannerContext): SearchCandidate[] {
  return rooms.map(({ name, searches }) => {
    const known = furniture.filter(({ room }) => room === name).length;
    return { subject: name, chance: ([1, OVERLOOKED, OVERLOOKED * OVERLOOKED][searches] ?? 0) / (1 + known) };
  });
}

function roomsMovedTo(context: PlannerContext): SearchCandidate[] {
  return context.observation.rooms.map(({ name, seen }) => ({
    subject: name,
    chance: Math.max(0.1 * (1 - seen), 0.05 * staleness(context, name)),
  }));
}

function addStops(context: PlannerContext, { kind, isMoved }: MissingItem, places: SearchCandidate[]): void {
  for (const name of likelyStops(context, kind)) {
    if (!isOpenToPartner(context, context.progress.beliefs.piece(name)?.room ?? name)) continue;
    const age = staleness(context, name);
    let chance = isMoved ? 1 : ALREADY_MOVED * Math.min(1, context.observation.tick / PARTNER_TICKS);
    for (const look of context.state.looks) if (look === name) chance *= isMoved ? 0.7 : AFTER_A_LOOK;
    addChance(places, name, chance * age * age);
  }
}

/** For each place, the expected number of missing items that searching it would find. */
function searchCandidates(context: PlannerContext, missing: readonly MissingItem[]): SearchCandidate[] {
  const { observation, situation } = context;
  const unopened: KnownFurniture[] = [];
  for (const piece of context.can("Open")
    ? observation.furniture
    : observation.furniture.filter(({ name }) => canOpen(context, name))) {
    if (piece.opens && !piece.states?.is_open && situation.partnerSearched(piece.name) === 0) unopened.push(piece);
  }
  const candidates: SearchCandidate[] = [];
  for (const item of missing) {
    if (missing.find(({ kind, isMoved }) => kind === item.kind && isMoved === item.isMoved) !== item) continue;
    const places = item.isFurniture
      ? roomsWithNewFurniture(context)
      : item.isMoved
        ? roomsMovedTo(context)
        : hidingPlaces(context, item.kind, unopened);
    if (item.isMoved || !context.isInformed) addStops(context, item, places);
    for (const report of situation.memory.reports.values()) {
      const isLocated = context.progress.beliefs.things.get(report.name)?.site !== undefined;
      if (report.isVague && report.class === item.kind && !isLocated && situation.isRoom(report.room))
        addChance(places, report.room, REPORTED);
    }
    let total = 0;
    for (const { chance } of places) total += chance;
    for (const { subject, chance } of places) if (chance > 0) addChance(candidates, subject, chance / total);
  }
  return candidates;
}

/** The search with the lowest cost, which is the metres of walking for each item expected to be found. */
export function bestSearch(
  context: PlannerContext,
  missing: readonly MissingItem[],
  mayLookIn?: (room: string) => boolean,
): Subtask | undefined {
  const { observation, situation, progress, state } = context;
  const { plan } = situation;
  const { beliefs } = progress;
  const subtasks: Subtask[] = [];
  for (const { subject, chance } of searchCandidates(context, missing)) {
    // A partner cannot show the agent furniture, so a room that it has claimed may still need a visit.
    if (context.isClaimed(subject) && !(situation.isRoom(subject) && missing.some((item) => item.isFurniture)))
      continue;
    const piece = beliefs.piece(subject);
    if (mayLookIn?.(piece?.room ?? subject) === false) continue;
    const room = plan.indexOf(piece?.room ?? subject)!;
    const isShut = piece?.opens && !piece.states?.is_open && canOpen(context, subject);
    let command: string | undefined;
    let effort = DECISION_COST;
    if (piece) {
      command = isShut ? openCommand(context, subject) : commandText("Navigate", subject);
      effort += situation.distanceTo(floorPoint(piece.position), room) + (isShut ? DECISION_COST : 0);
    } else {
      command = commandText("Explore", subject);
      const { seen } = observation.rooms[room]!;
      effort += SEARCH_PER_AREA * situation.expectedSize(room) * (seen === 1 ? 3 : 1 - seen);
      if (room !== situation.room) effort += situation.distanceTo(plan.centres[room]!, room);
    }
    if (!command || !context.isAllowed(command) || (state.at === subject && command.startsWith("Navigate"))) continue;
    // Once the agent is at closed furniture, opening it is always the best search.
    const isAtDoor = isShut && state.at === subject;
    const penalty =
      situation.access && !mayLookIn ? searchPenalty(context, subject, piece?.room ?? subject, chance) : 1;
    if (penalty === Infinity) continue;
    const cost = isAtDoor ? 0 : (penalty * effort) / chance / (subject === state.subject ? PERSISTENCE : 1);
    subtasks.push({
      subject,
      command,
      cost,
      skill: isShut ? "Open" : undefined,
      isSearch: !command.startsWith("Open["),
    });
  }
  const best = minBy(subtasks, ({ cost }) => cost);
  if (!best?.skill || best.cost === 0) return best;
  // The claim includes nearby furniture that the agent will open next, which saves messages.
  const isNext = ({ skill, subject, cost }: Subtask): boolean =>
    skill === "Open" && beliefs.piece(subject)!.room === beliefs.piece(best.subject)!.room && cost < 3 * best.cost;
  return { subjects: subtasks.filter(isNext).map(({ subject }) => subject), ...best };
}

/** If partners are silent, a subtask that goes to see whether the step that the agent waits for has been done. */
export function checkOnPartner(context: PlannerContext): Subtask | undefined {
  const { progress, state } = context;
  if (context.isInformed) return undefined;
  const places = progress.steps.flatMap((step) => {
    if (!progress.isPending(step) || !progress.isOpen(step)) return [];
    if (step.kind === "place") return sitesFor(context, step)[0]?.piece?.name ?? [];
    return progress.candidates[step.index]!.flatMap(({ name, piece, sighting, site }) =>
      piece || (sighting && site) ? name : [],
    );
  });
  const due = places.filter(
    (name) => name !== state.at && staleness(context, name) > 0.5 && context.isAllowed(`Navigate[${name}]`),
  );
  const subject = minBy(due, (name) => (name === state.subject ? -2 : -staleness(context, name)));
  return subject === undefined ? undefined : { subject, command: `Navigate[${subject}]`, cost: 0 };
}
