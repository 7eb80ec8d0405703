// Plans one trip: a few stops, then the drop-off. All is reckoned in metres of walking.
import type { DeliveryPart } from "../../goals/delivery/kind.js";
import type { Place } from "../../goals/kind.js";
import { canUseContainers, type Load } from "../../goals/load.js";
import type { Situation } from "../../situation.js";
import { SETTINGS } from "./settings.js";
import type { Stop } from "./stop.js";
import type { DropOffTarget } from "./stops.js";

const MAX_STOPS = 5;
/** How many of the best-scoring first stops are extended into whole trips. */
const FIRST_STOPS_TRIED = 6;
const CONTAINERS_TRIED = 2;
/** A container that has only been heard of is taken to hold this many. */
const DEFAULT_CAPACITY = 3;
const REQUEST_WORTH = 20;
const OPTIMISTIC_DETOUR = 0.9;
const UNKNOWN = -0.5;
const NO_STOP = -1;
/** A load counts as delivered somewhat short of the drop-off's centre. */
const LAST_METRES_SAVED = 2;

/** The index of a pair of places in the triangular table of distances. */
const cellOf = (higher: number, lower: number): number => ((higher * (higher + 1)) >> 1) + lower;

/** Inserts an index into a list that is sorted by falling score, and keeps only the first `most`. */
function rank(ranked: number[], index: number, scores: readonly number[], most: number): void {
  let place = ranked.length;
  for (; place > 0 && scores[ranked[place - 1]!]! < scores[index]!; place--) ranked[place] = ranked[place - 1]!;
  ranked[place] = index;
  if (ranked.length > most) ranked.pop();
}

/** Searches for the best trip. Every candidate reuses the same fields, which spares the garbage collector. */
class TripSearch {
  private readonly places: Place[];
  private readonly distances: number[] = [];
  private readonly start: number;
  private readonly target: number;
  private readonly putIn: number;
  private readonly budget: number;
  /**
   * For each stop: the worth of each target there, the bonus if a partner requested it, and its distance to the drop-
   * off.
   */
  private readonly eachWorth: number[] = [];
  private readonly askedWorth: number[] = [];
  private readonly onward: number[] = [];

  /** The trip so far. */
  private route: number[] = [];
  private at = 0;
  private length = Number.NaN;
  private worth = Number.NaN;
  /** How many more targets the agent can carry, and how many of those fit in its hands. */
  private room = Number.NaN;
  private roomInHand = Number.NaN;

  constructor(
    private readonly situation: Situation,
    private readonly load: Load,
    private readonly stops: readonly Stop[],
    target: DropOffTarget,
    detour: number,
  ) {
    const { self, briefing } = situation.observation;
    const { requests } = situation.memory;
    this.places = stops.slice();
    this.start = this.places.push({ position: self.position, room: situation.room }) - 1;
    this.target = this.places.push(target) - 1;
    for (let pair = cellOf(this.target + 1, 0); pair > 0; pair--) this.distances.push(UNKNOWN);
    const metresPerTick = briefing.costs.walkSpeed / detour;
    this.putIn = briefing.costs.putIn * metresPerTick;
    this.budget = situation.ticksLeft * metresPerTick + (target.isKnown ? LAST_METRES_SAVED : 0);
    for (let index = 0; index < stops.length; index++) {
      const stop = stops[index]!;
      this.onward.push(this.distance(index, this.target));
      this.eachWorth.push(SETTINGS.targetWorth + SETTINGS.worthPerMetre * this.onward[index]!);
      this.askedWorth.push(requests.size > 0 && requests.has(stop.name) && stop.yield > 0.1 ? REQUEST_WORTH : 0);
    }
  }

  best(): Stop[] {
    const { load } = this;
    const { observation } = this.situation;
    this.reset();
    let best = this.route;
    let count = 0;
    // Going straight to the drop-off is a candidate only if there is something to deliver.
    let highest = load.owed > 0 ? this.score() : -Infinity;
    for (const first of this.firstStops()) {
      const bias = this.stops[first]!.command === observation.doing ? SETTINGS.persistence : 0;
      this.reset();
      for (let next = first; next !== NO_STOP; next = this.bestNextStop()) {
        this.extend(next);
        const score = this.score() + bias;
        if (this.worth > 0 && score > highest) {
          best = this.route;
          count = best.length;
          highest = score;
        }
      }
    }
    const trip: Stop[] = [];
    for (let i = 0; i < count; i++) trip.push(this.stops[best[i]!]!);
    return trip;
  }

  private reset(): void {
    const { freeHands, usableSlots } = this.load;
    this.route = [];
    this.at = this.start;
    this.length = 0;
    this.worth = 0;
    this.room = freeHands + usableSlots;
    this.roomInHand = freeHands;
  }

  private firstStops(): number[] {
    const { load } = this;
    const canUseContainer = canUseContainers(this.situation.observation) && !load.container && load.freeHands > 0;
    const scores: number[] = [];
    const subjects: number[] = [];
    const containers: number[] = [];
    for (let index = 0; index < this.stops.length; index++) {
      scores.push(this.stopScore(index));
      if (scores[index] === -Infinity) continue;
      if (this.stops[index]!.kind !== "container") rank(subjects, index, scores, FIRST_STOPS_TRIED);
      else if (canUseContainer) rank(containers, index, scores, CONTAINERS_TRIED);
    }
    for (const index of containers) subjects.push(index);
    return subjects;
  }

  private distance(from: number, to: number): number {
    const cell = from > to ? cellOf(from, to) : cellOf(to, from);
    if (this.distances[cell] === UNKNOWN) this.measure(cell, this.places[from]!, this.places[to]!);
    return this.distances[cell]!;
  }

  private measure(cell: number, a: Place, b: Place): void {
    this.distances[cell] = this.situation.plan.distance(a.position, b.position, a.room, b.room);
  }

  private worthOf(index: number): number {
    const stop = this.stops[index]!;
    const taken = Math.min(stop.yield, this.room);
    const share = stop.kind === "room" ? taken + SETTINGS.findingShare * stop.yield : taken;
    return this.askedWorth[index]! + this.eachWorth[index]! * share;
  }

  private lengthOf(index: number): number {
    const stop = this.stops[index]!;
    const taken = Math.min(stop.yield, this.room);
    const finding = stop.kind === "room" ? SETTINGS.findCost * taken : 0;
    return this.distance(this.at, index) + stop.cost + finding + this.putIn * Math.max(0, taken - this.roomInHand);
  }

  /** The score of a next stop, or −∞ if the load could not then be delivered in time. */
  private stopScore(index: number): number {
    const length = this.lengthOf(index);
    const onward = this.onward[index]!;
    if (this.room <= 0 || this.length + length + onward > this.budget) return -Infinity;
    return this.worthOf(index) - length - SETTINGS.dropOffWeight * onward;
  }

  private extend(index: number): void {
    const stop = this.stops[index]!;
    const isContainer = stop.kind === "container";
    const taken = isContainer ? 1 : Math.min(stop.yield, this.room);
    const slots = isContainer ? (this.situation.sightingOf(stop.name)?.capacity ?? DEFAULT_CAPACITY) : 0;
    this.length += this.lengthOf(index);
    this.worth += this.worthOf(index);
    this.room = this.room - taken + slots;
    this.roomInHand = Math.max(0, this.roomInHand - taken);
    this.route.push(index);
    this.at = index;
  }

  private bestNextStop(): number {
    if (this.route.length >= MAX_STOPS || this.room <= 0) return NO_STOP;
    let next = NO_STOP;
    let most = -Infinity;
    for (let index = 0; index < this.stops.length; index++) {
      if (this.stops[index]!.kind === "container" || this.route.includes(index)) continue;
      const stopScore = this.stopScore(index);
      if (stopScore > most) {
        most = stopScore;
        next = index;
      }
    }
    return next;
  }

  private score(): number {
    const length = this.length + this.distance(this.at, this.target);
    const ofUseLater = Math.max(0, this.budget - SETTINGS.shortestTrip);
    // Even spare time costs a little, so that of two equal loads the quicker is chosen.
    return this.worth - Math.min(length, ofUseLater) - 0.1 * Math.max(0, length - ofUseLater);
  }
}

/** The stops to make before the next visit to the drop-off. If there are none, the agent delivers its load or waits. */
export function planTrip(
  situation: Situation,
  { load }: DeliveryPart,
  stops: readonly Stop[],
  target: DropOffTarget,
): Stop[] {
  if (stops.length === 0) return [];
  const trip = new TripSearch(situation, load, stops, target, SETTINGS.detour).best();
  // A trip that will probably be late is still better than standing idle.
  return trip.length > 0 || load.owed > 0
    ? trip
    : new TripSearch(situation, load, stops, target, OPTIMISTIC_DETOUR).best();
}
