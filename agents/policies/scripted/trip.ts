// Plans one trip: a few stops, then the drop-off. All is reckoned in metres of walking.
import type { Situation } from "../../situation.js";
import { SETTINGS } from "./settings.js";
import type { Home, Place, Stop } from "./stops.js";

const MOST_STOPS = 5;
/** Only so many of the most promising first stops are planned out. */
const FIRST_STOPS_TRIED = 6;
/** A container that has only been heard of is taken to hold this many. */
const USUAL_CAPACITY = 3;
const REQUEST_WORTH = 20;
const HOPEFUL_DETOUR = 0.9;
const UNKNOWN = -0.5;
/** A load counts as delivered somewhat short of the drop-off's centre. */
const LAST_METRES_SAVED = 2;

/** A trip so far. */
interface Progress {
  readonly stops: readonly number[];
  readonly at: number;
  readonly length: number;
  readonly worth: number;
  /** Targets that can still be taken, and how many of them need no putting in. */
  readonly room: number;
  readonly roomInHand: number;
}

class Planner {
  private readonly places: readonly Place[];
  private readonly distances: number[];
  private readonly start: number;
  private readonly home: number;
  private readonly putIn: number;
  private readonly budget: number;

  constructor(
    private readonly situation: Situation,
    private readonly stops: readonly Stop[],
    home: Home,
    detour: number,
  ) {
    const { self, briefing } = situation.observation;
    this.places = (stops as readonly Place[]).concat({ position: self.position, room: situation.room }, home);
    this.start = stops.length;
    this.home = stops.length + 1;
    this.distances = new Array<number>(this.places.length * this.places.length).fill(UNKNOWN);
    const metresPerTick = briefing.costs.walkSpeed / detour;
    this.putIn = briefing.costs.putIn * metresPerTick;
    this.budget = situation.ticksLeft * metresPerTick + (home.isKnown ? LAST_METRES_SAVED : 0);
  }

  best(): Stop[] {
    const { load, observation } = this.situation;
    const room = load.freeHands + load.usableSlots;
    const outset: Progress = { stops: [], at: this.start, length: 0, worth: 0, room, roomInHand: load.freeHands };
    // With nothing to deliver, going home is no plan at all.
    let best = { trip: outset, score: load.owed > 0 ? this.score(outset) : -Infinity };
    for (const first of this.firstStops(outset)) {
      const bias = this.stops[first]!.command === observation.doing ? SETTINGS.persistence : 0;
      for (let trip: Progress | undefined = this.extend(outset, first); trip; trip = this.extendGreedily(trip)) {
        const isWorthMaking = trip.worth > 0;
        const score = this.score(trip) + bias;
        if (isWorthMaking && score > best.score) best = { trip, score };
      }
    }
    return best.trip.stops.map((index) => this.stops[index]!);
  }

  private firstStops(outset: Progress): number[] {
    const { load, canUseContainers } = this.situation;
    const canUseContainer = canUseContainers && !load.container && load.freeHands > 0;
    const ranked = this.stops
      .map((_, index) => ({ index, appeal: this.appeal(outset, index) }))
      .filter(({ appeal }) => appeal > -Infinity)
      .sort((a, b) => b.appeal - a.appeal)
      .map(({ index }) => index);
    const isContainer = (index: number): boolean => this.stops[index]!.kind === "container";
    return [
      ...ranked.filter((index) => !isContainer(index)).slice(0, FIRST_STOPS_TRIED),
      ...ranked.filter((index) => isContainer(index) && canUseContainer).slice(0, 2),
    ];
  }

  private distance(from: number, to: number): number {
    const cell = Math.min(from, to) * this.places.length + Math.max(from, to);
    if (this.distances[cell] === UNKNOWN) {
      const a = this.places[from]!;
      const b = this.places[to]!;
      this.distances[cell] = this.situation.plan.distance(a.position, b.position, a.room, b.room);
    }
    return this.distances[cell]!;
  }

  private worthOf(trip: Progress, index: number): number {
    const stop = this.stops[index]!;
    const each = SETTINGS.targetWorth + SETTINGS.worthPerMetre * this.distance(index, this.home);
    const taken = Math.min(stop.yield, trip.room);
    const { requests } = this.situation.memory;
    const asked = requests.size > 0 && requests.has(stop.name) && stop.yield > 0.1 ? REQUEST_WORTH : 0;
    return asked + each * (stop.kind === "room" ? taken + SETTINGS.findingShare * stop.yield : taken);
  }

  private lengthOf(trip: Progress, index: number): number {
    const stop = this.stops[index]!;
    const taken = Math.min(stop.yield, trip.room);
    const finding = stop.kind === "room" ? SETTINGS.findCost * taken : 0;
    return this.distance(trip.at, index) + stop.cost + finding + this.putIn * Math.max(0, taken - trip.roomInHand);
  }

  /** How good a next stop looks by itself; −∞ if the load could not then be delivered in time. */
  private appeal(trip: Progress, index: number): number {
    const length = this.lengthOf(trip, index);
    const wayHome = this.distance(index, this.home);
    if (trip.room <= 0 || trip.length + length + wayHome > this.budget) return -Infinity;
    return this.worthOf(trip, index) - length - SETTINGS.homewardPull * wayHome;
  }

  private extend(trip: Progress, index: number): Progress {
    const stop = this.stops[index]!;
    const isContainer = stop.kind === "container";
    const taken = isContainer ? 1 : Math.min(stop.yield, trip.room);
    const slots = isContainer ? (this.situation.sightingOf(stop.name)?.capacity ?? USUAL_CAPACITY) : 0;
    return {
      stops: [...trip.stops, index],
      at: index,
      length: trip.length + this.lengthOf(trip, index),
      worth: trip.worth + this.worthOf(trip, index),
      room: trip.room - taken + slots,
      roomInHand: Math.max(0, trip.roomInHand - taken),
    };
  }

  private extendGreedily(trip: Progress): Progress | undefined {
    if (trip.stops.length >= MOST_STOPS || trip.room <= 0) return undefined;
    let next = -1;
    let most = -Infinity;
    for (let index = 0; index < this.stops.length; index++) {
      if (this.stops[index]!.kind === "container" || trip.stops.includes(index)) continue;
      const appeal = this.appeal(trip, index);
      if (appeal > most) {
        most = appeal;
        next = index;
      }
    }
    return next < 0 ? undefined : this.extend(trip, next);
  }

  private score(trip: Progress): number {
    const length = trip.length + this.distance(trip.at, this.home);
    const ofUseLater = Math.max(0, this.budget - SETTINGS.shortestTrip);
    // Even spare time costs a little, so that of two equal loads the quicker is chosen.
    return trip.worth - Math.min(length, ofUseLater) - 0.1 * Math.max(0, length - ofUseLater);
  }
}

/** The stops to make before next going to the drop-off. Empty: go there now or, with nothing to bring, do nothing. */
export function planTrip(situation: Situation, stops: readonly Stop[], home: Home): Stop[] {
  const trip = new Planner(situation, stops, home, SETTINGS.detour).best();
  // A trip that will probably be late is still better than standing idle.
  return trip.length > 0 || situation.load.owed > 0 ? trip : new Planner(situation, stops, home, HOPEFUL_DETOUR).best();
}
