import type { Sighting } from "../../sim/observation.js";
import type { Hearsay, RecordedDecision, Replay } from "../../sim/replay/format.js";
import { groupBy, latestAt } from "./history.js";

export type Told = Hearsay & { readonly tick: number };

/** What an agent knows at one tick. What it saw is never mixed with what it was told. */
export interface Knowledge {
  readonly seen: readonly Sighting[];
  /** Where things were said to be, unless the agent has since seen them or been told that they are taken. */
  readonly reported: readonly Told[];
  /** What partners said they have picked up. */
  readonly taken: readonly Told[];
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
  private readonly furniture: Map<string, number>;
  private readonly found: Map<string, Told[]>;
  private readonly done: Map<string, Told[]>;
  private readonly searched: Map<string, Told[]>;
  private readonly claims: Map<string, { tick: number; told: Told[] }[]>;
  private readonly meetings: Map<string, { tick: number }[]>;

  constructor(beliefs: Replay["beliefs"][number], decisions: readonly RecordedDecision[]) {
    const toldAt = ({ heard = [], tick }: RecordedDecision, kind: string): Told[] =>
      heard.filter((item) => item.kind === kind).map((item) => ({ ...item, tick }));
    const bySubject = (kind: string): Map<string, Told[]> =>
      groupBy(
        decisions.flatMap((decision) => toldAt(decision, kind)),
        ({ subject }) => subject,
      );
    this.sightings = groupBy(beliefs.objects, ({ name }) => name);
    this.rooms = groupBy(beliefs.rooms, ({ name }) => name);
    this.furniture = new Map(beliefs.furniture.map(({ name, tick }) => [name, tick]));
    this.found = bySubject("found");
    this.done = bySubject("done");
    this.searched = bySubject("searched");
    const claims = decisions.flatMap((decision) =>
      [...groupBy(toldAt(decision, "claim"), ({ from }) => from).values()].map((told) => ({
        tick: decision.tick,
        told,
      })),
    );
    this.claims = groupBy(claims, ({ told }) => told[0]!.from);
    const meetings = decisions.flatMap(({ tick, sees }) => sees.map((partner) => ({ tick, partner })));
    this.meetings = groupBy(meetings, ({ partner }) => partner);
  }

  at(tick: number): Knowledge {
    const isNews = (told: Told): boolean =>
      !latestAt(this.done.get(told.subject), tick) &&
      !latestAt(this.sightings.get(told.subject), tick) &&
      !this.hasSeenFurniture(told.subject, tick);
    return {
      seen: latestOfEach(this.sightings, tick),
      reported: latestOfEach(this.found, tick).filter(isNews),
      taken: latestOfEach(this.done, tick),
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
    return (this.furniture.get(name) ?? Infinity) <= tick;
  }

  /** The tick of the last decision that the agent made with a partner in sight. */
  lastSaw(partner: string, tick: number): number | undefined {
    return latestAt(this.meetings.get(partner), tick)?.tick;
  }
}
