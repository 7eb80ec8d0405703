import type { States } from "../../sim/goal/scene.js";
import type { Sighting } from "../../sim/observation.js";
import type { Hearsay, RecordedDecision, Replay } from "../../sim/replay/format.js";
import { groupBy, latestAt } from "./history.js";

export type Told = Hearsay & { readonly tick: number };

/** What an agent knows at one tick. What it saw is never mixed with what it was told. */
export interface Knowledge {
  readonly seen: readonly Sighting[];
  /** Where things were said to be or to have been put, unless the agent has later word or sight of them. */
  readonly reported: readonly Told[];
  /** What partners said they have picked up. */
  readonly taken: readonly Told[];
  /** What partners said they have cleaned, filled, emptied, switched or opened. */
  readonly changed: readonly Told[];
  /** What partners have asked for. */
  readonly requests: readonly Told[];
  /** What each partner last said it would see to. */
  readonly claims: readonly Told[];
}

function latestOfEach<Entry extends { tick: number }>(histories: Map<string, Entry[]>, tick: number): Entry[] {
  return [...histories.values()].flatMap((history) => latestAt(history, tick) ?? []);
}

/** The history of one agent's beliefs. */
export class Mind {
  readonly sightings: Map<string, Sighting[]>;
  private readonly rooms: Map<string, { tick: number; seen: number }[]>;
  private readonly furniture: Map<string, { tick: number; states?: States }[]>;
  private readonly found: Map<string, Told[]>;
  /** What was said to be found, picked up or put somewhere. */
  private readonly moves: Map<string, Told[]>;
  private readonly changes: Map<string, Told[]>;
  private readonly requests: Map<string, Told[]>;
  private readonly searched: Map<string, Told[]>;
  private readonly claims: Map<string, { tick: number; told: Told[] }[]>;
  private readonly meetings: Map<string, { tick: number }[]>;

  constructor(beliefs: Replay["beliefs"][number], decisions: readonly RecordedDecision[]) {
    const toldAt = ({ heard = [], tick }: RecordedDecision, kind: string): Told[] =>
      heard.filter((item) => item.kind === kind).map((item) => ({ ...item, tick }));
    const hearsay = decisions.flatMap(({ heard = [], tick }) => heard.map((item) => ({ ...item, tick })));
    const bySubject = (matches: (told: Told) => boolean): Map<string, Told[]> =>
      groupBy(hearsay.filter(matches), ({ subject }) => subject);
    const byDeed = (matches: (told: Told) => boolean): Map<string, Told[]> =>
      groupBy(hearsay.filter(matches), ({ skill, subject }) => `${skill} ${subject}`);
    this.sightings = groupBy(beliefs.objects, ({ name }) => name);
    this.rooms = groupBy(beliefs.rooms, ({ name }) => name);
    this.furniture = groupBy(beliefs.furniture, ({ name }) => name);
    this.found = bySubject(({ kind }) => kind === "found");
    this.moves = bySubject(({ kind, skill }) => kind === "found" || (kind === "done" && !skill));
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

  at(tick: number): Knowledge {
    const isNews = ({ kind, subject, placement, tick: heardAt }: Told): boolean => {
      const sighting = latestAt(this.sightings.get(subject), tick);
      if (!sighting) return !this.hasSeenFurniture(subject, tick);
      const isSeenThere = !sighting.missing && (sighting.within ?? sighting.on) === placement?.site;
      return kind === "done" && sighting.tick < heardAt && !isSeenThere;
    };
    const isTaken = ({ kind, placement }: Told): boolean => kind === "done" && !placement;
    const moves = latestOfEach(this.moves, tick);
    return {
      seen: latestOfEach(this.sightings, tick),
      reported: moves.filter((told) => !isTaken(told) && isNews(told)),
      taken: moves.filter(isTaken),
      changed: latestOfEach(this.changes, tick),
      requests: latestOfEach(this.requests, tick),
      claims: latestOfEach(this.claims, tick).flatMap(({ told }) => told),
    };
  }

  /** The share of a room that the agent has seen, at least: it is recorded each time it passes a quarter. */
  shareSeen(room: string, tick: number): number {
    return latestAt(this.rooms.get(room), tick)?.seen ?? 0;
  }

  toldOfSearch(room: string, tick: number): Told | undefined {
    return latestAt(this.searched.get(room), tick);
  }

  firstToldOf(subject: string): Told | undefined {
    return this.found.get(subject)?.[0];
  }

  hasSeenFurniture(name: string, tick: number): boolean {
    return this.furnitureSighting(name, tick) !== undefined;
  }

  furnitureSighting(name: string, tick: number): { tick: number; states?: States } | undefined {
    return latestAt(this.furniture.get(name), tick);
  }

  /** The last tick at which the record shows a partner in sight: at a decision, or by what it was seen to carry. */
  lastSaw(partner: string, tick: number): number | undefined {
    return latestAt(this.meetings.get(partner), tick)?.tick;
  }
}
