import type { States } from "../../sim/goal/scene.js";
import { mergeRects } from "../../sim/house/patches.js";
import { distanceToRect, type Point, type Rect } from "../../sim/math.js";
import type { Sighting } from "../../sim/observation.js";
import type { Hearsay, RecordedDecision, Replay } from "../../sim/replay/format.js";
import { groupBy, indexAt, latestAt } from "../common/lookup.js";

/** In metres. It is less than half a wall, so that a door does not count as seen from the floor beside it. */
const AT_WALL = 0.04;

export type HeardStatement = Hearsay & { readonly tick: number };

/** What an agent knows at one tick. What it saw is never mixed with what it was told. */
export interface BeliefState {
  readonly seen: readonly Sighting[];
  /** Partners' reports of where things are, without those replaced by a later report or sighting. */
  readonly reported: readonly HeardStatement[];
  /** What partners said they have picked up. */
  readonly taken: readonly HeardStatement[];
  /** What partners said they have cleaned, filled, emptied, switched or opened. */
  readonly changed: readonly HeardStatement[];
  /** What partners have asked for. */
  readonly requests: readonly HeardStatement[];
  /** What each partner last said it would see to. */
  readonly claims: readonly HeardStatement[];
}

function latestOfEach<Entry extends { tick: number }>(histories: Map<string, Entry[]>, tick: number): Entry[] {
  return [...histories.values()].flatMap((history) => latestAt(history, tick) ?? []);
}

/** The part of the floor plan that an agent has seen, if it started without one. */
export interface SeenMap {
  readonly floor: readonly Rect[];
  /** The faces of the walls. */
  readonly walls: readonly Rect[];
}

/** The history of one agent's beliefs. */
export class BeliefHistory {
  readonly sightings: Map<string, Sighting[]>;
  /** Every statement that the agent took from a message, in order. */
  readonly hearsay: readonly HeardStatement[];
  private readonly map: Replay["beliefs"][number]["map"];
  private lastMap: { entries: number; map: SeenMap } | undefined;
  private readonly goals: Map<string, HeardStatement[]>;
  private readonly links: Map<string, HeardStatement[]>;
  private readonly rooms: Map<string, { tick: number; seen: number }[]>;
  private readonly furniture: Map<string, { tick: number; states?: States }[]>;
  private readonly found: Map<string, HeardStatement[]>;
  /** What was said to be found, picked up or put somewhere. */
  private readonly moves: Map<string, HeardStatement[]>;
  /** What was said not to be somewhere, or to be left alone, by kind and subject. */
  private readonly retractions: Map<string, HeardStatement[]>;
  private readonly changes: Map<string, HeardStatement[]>;
  private readonly requests: Map<string, HeardStatement[]>;
  private readonly searched: Map<string, HeardStatement[]>;
  private readonly claims: Map<string, { tick: number; told: HeardStatement[] }[]>;
  private readonly meetings: Map<string, { tick: number }[]>;

  constructor(beliefs: Replay["beliefs"][number], decisions: readonly RecordedDecision[]) {
    const toldAt = ({ heard = [], tick }: RecordedDecision, kind: string): HeardStatement[] =>
      heard.filter((item) => item.kind === kind).map((item) => ({ ...item, tick }));
    const hearsay = decisions.flatMap(({ heard = [], tick }) => heard.map((item) => ({ ...item, tick })));
    const bySubject = (matches: (told: HeardStatement) => boolean): Map<string, HeardStatement[]> =>
      groupBy(hearsay.filter(matches), ({ subject }) => subject);
    const byDeed = (matches: (told: HeardStatement) => boolean): Map<string, HeardStatement[]> =>
      groupBy(hearsay.filter(matches), ({ skill, subject }) => `${skill} ${subject}`);
    this.hearsay = hearsay;
    this.map = beliefs.map;
    this.goals = byDeed(({ kind }) => kind === "goal");
    this.links = bySubject(({ kind }) => kind === "link");
    this.sightings = groupBy(beliefs.objects, ({ name }) => name);
    this.rooms = groupBy(beliefs.rooms, ({ name }) => name);
    this.furniture = groupBy(beliefs.furniture, ({ name }) => name);
    this.found = bySubject(({ kind }) => kind === "found");
    this.moves = bySubject(({ kind, skill }) => kind === "found" || (kind === "done" && !skill));
    this.retractions = groupBy(
      hearsay.filter(({ kind }) => kind === "absent" || kind === "cancel"),
      ({ kind, subject }) => `${kind} ${subject}`,
    );
    this.searched = bySubject(({ kind }) => kind === "searched");
    this.changes = byDeed(({ kind, skill }) => kind === "done" && skill !== undefined);
    this.requests = byDeed(({ kind }) => kind === "request");
    const claims = decisions.flatMap((decision) =>
      [...groupBy(toldAt(decision, "claim"), ({ from }) => from).values()].map((told) => ({
        tick: decision.tick,
        told,
      })),
    );
    this.claims = groupBy(claims, ({ told }) => told[0]!.from);
    const meetings = [
      ...decisions.flatMap(({ tick, sees }) => sees.map((partner) => ({ tick, partner }))),
      ...beliefs.objects.flatMap(({ tick, heldBy, missing }) => (heldBy && !missing ? { tick, partner: heldBy } : [])),
    ].sort((a, b) => a.tick - b.tick);
    this.meetings = groupBy(meetings, ({ partner }) => partner);
  }

  at(tick: number): BeliefState {
    const isNews = ({ kind, subject, placement, tick: heardAt }: HeardStatement): boolean => {
      const sighting = latestAt(this.sightings.get(subject), tick);
      if (!sighting) return !this.hasSeenFurniture(subject, tick);
      const isSeenThere = !sighting.missing && (sighting.within ?? sighting.on) === placement?.site;
      return kind === "done" && sighting.tick < heardAt && !isSeenThere;
    };
    const isTaken = ({ kind, placement }: HeardStatement): boolean => kind === "done" && !placement;
    const retracted = (kind: string, told: HeardStatement): HeardStatement[] =>
      (this.retractions.get(`${kind} ${told.subject}`) ?? []).filter(
        (each) => each.tick > told.tick && each.tick <= tick,
      );
    const isDenied = (told: HeardStatement): boolean =>
      retracted("absent", told).some(({ placement, room }) =>
        placement ? placement.site === told.placement?.site : room === told.room,
      );
    const moves = latestOfEach(this.moves, tick);
    return {
      seen: latestOfEach(this.sightings, tick),
      reported: moves.filter((told) => !isTaken(told) && isNews(told) && !isDenied(told)),
      taken: moves.filter(isTaken),
      changed: latestOfEach(this.changes, tick),
      requests: latestOfEach(this.requests, tick).filter((told) => retracted("cancel", told).length === 0),
      claims: latestOfEach(this.claims, tick).flatMap(({ told }) => told),
    };
  }

  /** What partners have said that the task needs. A later message about an object replaces an earlier one. */
  goalsAt(tick: number): HeardStatement[] {
    return [...this.goals.values()].flatMap((history) => {
      const latest = latestAt(history, tick)?.tick;
      return history.filter((told) => told.tick === latest);
    });
  }

  /** What partners have said that each control works. */
  linksAt(tick: number): HeardStatement[] {
    return latestOfEach(this.links, tick);
  }

  /** The agent's map, which is the same object until the agent sees more. Undefined if it has the floor plan. */
  mapAt(tick: number): SeenMap | undefined {
    if (!this.map) return undefined;
    const entries = indexAt(this.map, tick) + 1;
    if (this.lastMap?.entries !== entries) {
      const seen = this.map.slice(0, entries);
      const floor = mergeRects(seen.flatMap(({ areas }) => areas));
      this.lastMap = { entries, map: { floor, walls: mergeRects(seen.flatMap(({ walls }) => walls)) } };
    }
    return this.lastMap.map;
  }

  /** Whether a point is on floor that the agent has on its map, or at the wall beside it. */
  hasMapped([x, z]: Point, tick: number): boolean {
    return this.mapAt(tick)?.floor.some((area) => distanceToRect(x, z, area) < AT_WALL) ?? true;
  }

  /** A lower bound on the share of a room seen, because replays record it only at each quarter. */
  shareSeen(room: string, tick: number): number {
    return latestAt(this.rooms.get(room), tick)?.seen ?? 0;
  }

  toldOfSearch(room: string, tick: number): HeardStatement | undefined {
    return latestAt(this.searched.get(room), tick);
  }

  firstToldOf(subject: string): HeardStatement | undefined {
    return this.found.get(subject)?.[0];
  }

  hasSeenFurniture(name: string, tick: number): boolean {
    return this.furnitureSighting(name, tick) !== undefined;
  }

  furnitureSighting(name: string, tick: number): { tick: number; states?: States } | undefined {
    return latestAt(this.furniture.get(name), tick);
  }

  /** The last tick on which a partner was in sight, judged from decisions and from objects seen in its hands. */
  lastSaw(partner: string, tick: number): number | undefined {
    return latestAt(this.meetings.get(partner), tick)?.tick;
  }
}
