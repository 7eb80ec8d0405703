// All the live episodes, who holds which seat, and who waits for one. It knows no transport.
import QuickLRU from "quick-lru";
import { quote } from "../../sim/errors.js";
import { isOutside, isPerson, isRemote, pythonName, type Seat } from "../team/seat.js";
import type { Chair } from "./chair.js";
import { type Limits, MOST_WAITING } from "./limits.js";
import type { Ending, Player } from "./protocol.js";
import { Refused } from "./refused.js";
import { type Setup, Table } from "./table.js";

const ENDINGS_KEPT = 10_000;

export interface Place {
  readonly table: Table;
  readonly chair: Chair;
}

/** What one connection has done. */
export interface Visitor {
  /** The episodes that it has sat in, and has watched from above. */
  readonly satIn: WeakSet<Table>;
  readonly watched: WeakSet<Table>;
  /** The seat that it was first given without asking for one. */
  usualSeat?: number;
}

export interface Applicant {
  readonly ticket: string;
  readonly visitor: Visitor;
  readonly player: Player;
  readonly seat?: number | string;
  onSeated(place: Place): void;
}

export class Lobby {
  /** Oldest first. */
  readonly tables = new Map<string, Table>();
  private readonly places = new Map<string, Place>();
  private readonly waiting = new Map<string, Applicant>();
  /** By ticket, for a client that was away when its episode ended. */
  private readonly endings = new QuickLRU<string, Ending>({ maxSize: ENDINGS_KEPT });
  /** Who last joined with each ticket, so that a client that comes back to a run is known. */
  private readonly holders = new QuickLRU<string, Visitor>({ maxSize: ENDINGS_KEPT });
  private readonly notes = { characters: 0 };
  private isClosed = false;

  /** In a run, a connection gets the same seat in every episode, so that its agents are not mixed up. */
  constructor(
    readonly limits: Limits,
    private readonly runTeam?: readonly Seat[],
  ) {}

  requireRoom(): void {
    if (this.isClosed) throw new Refused("closing", "The server is stopping.");
    if (this.tables.size < this.limits.maxEpisodes) return;
    const most = this.limits.maxEpisodes;
    throw new Refused("full", `The server holds at most ${most} episodes at once. Wait, or raise its --max-episodes.`);
  }

  /** Starts an episode. `seatFirst` has the pick of its seats, and if it throws there is no episode. */
  host(setup: Setup, seatFirst?: (table: Table) => void): Table {
    const table = new Table(setup, this.limits, this.notes);
    try {
      this.requireRoom();
      seatFirst?.(table);
    } catch (error) {
      setup.match.episode.cutOff();
      throw error;
    }
    this.tables.set(table.id, table);
    table.prependOnceListener("end", () => this.tables.delete(table.id));
    for (const applicant of this.waiting.values()) {
      if (table.chairs.every(({ player }) => player)) break;
      const chair = this.chairFor(applicant, table);
      if (chair) this.give(applicant, { table, chair });
    }
    void table.play();
    return table;
  }

  table(episode: string): Table {
    const table = this.tables.get(episode);
    if (table) return table;
    throw new Refused("no_episode", `No episode ${quote(episode)} is running. It may have ended.`);
  }

  /** A new connection with an old ticket keeps the usual seat of the old one. */
  recognise(ticket: string, visitor: Visitor): void {
    if (!this.runTeam) return;
    visitor.usualSeat ??= this.holders.get(ticket)?.usualSeat;
    this.holders.set(ticket, visitor);
  }

  placeOf(ticket: string): Place | undefined {
    return this.places.get(ticket);
  }

  endingOf(ticket: string): Ending | undefined {
    return this.endings.get(ticket);
  }

  seatAt(applicant: Applicant, table: Table): void {
    if (applicant.visitor.watched.has(table)) {
      throw new Refused("forbidden", "You have watched this episode from above, so you cannot play in it.");
    }
    const chair = table.chairs.find((each) => fits(applicant, { table, chair: each }));
    if (chair) {
      this.give(applicant, { table, chair });
      return;
    }
    const { seat, player } = applicant;
    const seats = table.summary().seats.map(({ agent, policy, isFree }, index) => {
      return `${index} is ${quote(agent)} (${policy}${isFree ? ", free" : ""})`;
    });
    const wanted = `${player.isPerson ? "person" : "remote"} seat${seat === undefined ? "" : ` ${JSON.stringify(seat)}`}`;
    throw new Refused("no_seat", `This episode has no free ${wanted}. Seat ${seats.join(", ")}.`);
  }

  /** Gives the oldest free seat, now or when there is one. */
  seatAnywhere(applicant: Applicant): void {
    if (this.runTeam) requireSeatIn(this.runTeam, applicant);
    for (const table of this.tables.values()) {
      const chair = this.chairFor(applicant, table);
      if (!chair) continue;
      this.give(applicant, { table, chair });
      return;
    }
    if (this.waiting.size >= MOST_WAITING && !this.waiting.has(applicant.ticket)) {
      throw new Refused("full", `At most ${MOST_WAITING} can wait for a seat. Try again later.`);
    }
    this.waiting.set(applicant.ticket, applicant);
  }

  stopWaiting(ticket: string, visitor: Visitor): void {
    if (this.waiting.get(ticket)?.visitor === visitor) this.waiting.delete(ticket);
  }

  /** Cuts off every episode, and starts no other. */
  close(): void {
    this.isClosed = true;
    this.waiting.clear();
    for (const table of this.tables.values()) table.stop({ reason: "shutdown" });
  }

  /** One who names no seat gets one in an episode, and leaves the others for partners. */
  private chairFor(applicant: Applicant, table: Table): Chair | undefined {
    const { seat, visitor } = applicant;
    if (visitor.watched.has(table) || (seat === undefined && visitor.satIn.has(table))) return undefined;
    const usual = this.runTeam && seat === undefined ? visitor.usualSeat : undefined;
    return table.chairs.find((chair) => fits(applicant, { table, chair }) && chair.seat === (usual ?? chair.seat));
  }

  private give(applicant: Applicant, place: Place): void {
    const { ticket, visitor, player, seat } = applicant;
    this.waiting.delete(ticket);
    this.places.set(ticket, place);
    place.table.once("end", (ending) => {
      this.places.delete(ticket);
      this.endings.set(ticket, ending);
    });
    if (seat === undefined) visitor.usualSeat ??= place.chair.seat;
    place.chair.claim(player);
    applicant.onSeated(place);
  }
}

/** A seat that is kept for a Python class goes only to that class, when it names the seat. */
function suits(kind: Seat, { player, seat }: Applicant): boolean {
  if (!isOutside(kind) || isPerson(kind) !== Boolean(player.isPerson)) return false;
  return isPerson(kind) || isRemote(kind) || (seat !== undefined && pythonName(kind)?.split(":")[1] === player.name);
}

function fits(applicant: Applicant, { table, chair }: Place): boolean {
  const { seat = chair.seat } = applicant;
  return !chair.player && (seat === chair.seat || seat === chair.agent) && suits(table.seats[chair.seat]!, applicant);
}

/** It would otherwise wait for ever. */
function requireSeatIn(team: readonly Seat[], applicant: Applicant): void {
  const { seat } = applicant;
  if (team.some((kind, index) => (typeof seat !== "number" || seat === index) && suits(kind, applicant))) return;
  const seats = team.map(({ policy }, index) => `${index} is ${policy}`).join(", ");
  throw new Refused("no_seat", `This run has no such seat for you. Seat ${seats}.`);
}
