// Tracks the live episodes, who holds which seat, and who waits for one. It has no networking.

import QuickLRU from "quick-lru";
import { quote } from "../../sim/errors.js";
import { isExternal, isPerson, isRemote, pythonName } from "../formats/agent-names.js";
import type { Seat } from "../team/seat.js";
import { type LiveLimits, MAX_WAITING } from "./limits.js";
import { type EpisodeSetup, LiveEpisode } from "./live-episode.js";
import type { Ending, Player } from "./protocol.js";
import { Refused } from "./refused.js";
import type { RemoteSeat } from "./remote-seat.js";
import { SharedCounts } from "./shared-counts.js";

export const ENDINGS_KEPT = 10_000;

export interface SeatRef {
  readonly live: LiveEpisode;
  readonly remoteSeat: RemoteSeat;
}

/** What the lobby remembers about one connection. */
export interface ClientState {
  /** The episodes that the client has played in, and those that it has watched. It may not do both in one. */
  readonly played: WeakSet<LiveEpisode>;
  readonly watched: WeakSet<LiveEpisode>;
  /** The first seat that the client was given without naming one. In a run, it keeps getting that seat. */
  defaultSeat?: number;
}

export interface Applicant {
  readonly ticket: string;
  readonly client: ClientState;
  readonly player: Player;
  readonly seat?: number | string;
  onSeated(seatRef: SeatRef): void;
}

export class Lobby {
  /** The running episodes by id, oldest first. */
  readonly episodes = new Map<string, LiveEpisode>();
  private readonly seatRefs = new Map<string, SeatRef>();
  private readonly waiting = new Map<string, Applicant>();
  /** Recent endings by ticket, for a client that was disconnected when its episode ended. */
  private readonly endings = new QuickLRU<string, Ending>({ maxSize: ENDINGS_KEPT });
  /** The client that last joined with each ticket, so that one that reconnects to a run is recognised. */
  private readonly holders = new QuickLRU<string, ClientState>({ maxSize: ENDINGS_KEPT });
  private isClosed = false;

  /** `runTeam` is given in a run, where a connection keeps one seat in every episode so agents are not mixed up. */
  constructor(
    readonly limits: LiveLimits,
    private readonly runTeam?: readonly Seat[],
    private readonly counts = new SharedCounts(),
  ) {}

  requireRoom(running = this.counts.get("episodes")): void {
    if (this.isClosed) throw new Refused("closing", "The server is stopping.");
    if (running < this.limits.maxEpisodes) return;
    const most = this.limits.maxEpisodes;
    throw new Refused("full", `The server holds at most ${most} episodes at once. Wait, or raise its --max-episodes.`);
  }

  /** Starts an episode. `seatFirst` takes seats before any waiting client. If it throws, the episode is dropped. */
  host(setup: EpisodeSetup, seatFirst?: (live: LiveEpisode) => void): LiveEpisode {
    const live = new LiveEpisode(setup, this.limits, this.counts);
    // The place is taken before it is checked, so that two threads cannot both take the last.
    const others = this.counts.add("episodes", 1);
    try {
      this.requireRoom(others);
      seatFirst?.(live);
    } catch (error) {
      this.counts.add("episodes", -1);
      setup.match.episode.cutOff();
      throw error;
    }
    this.episodes.set(live.id, live);
    live.prependOnceListener("end", () => {
      this.episodes.delete(live.id);
      this.counts.add("episodes", -1);
    });
    for (const applicant of this.waiting.values()) {
      if (live.remoteSeats.every(({ player }) => player)) break;
      const remoteSeat = this.freeSeatFor(applicant, live);
      if (remoteSeat) this.give(applicant, { live, remoteSeat });
    }
    void live.play();
    return live;
  }

  findEpisode(episode: string): LiveEpisode {
    const live = this.episodes.get(episode);
    if (live) return live;
    throw new Refused("no_episode", `No episode ${quote(episode)} is running. It may have ended.`);
  }

  /** In a run, gives a new connection with a known ticket the same seat number as the old connection had. */
  recognise(ticket: string, client: ClientState): void {
    if (!this.runTeam) return;
    client.defaultSeat ??= this.holders.get(ticket)?.defaultSeat;
    this.holders.set(ticket, client);
  }

  knows(ticket: string): boolean {
    return this.seatRefs.has(ticket) || this.waiting.has(ticket) || this.endings.has(ticket);
  }

  seatOf(ticket: string): SeatRef | undefined {
    return this.seatRefs.get(ticket);
  }

  endingOf(ticket: string): Ending | undefined {
    return this.endings.get(ticket);
  }

  seatAt(applicant: Applicant, live: LiveEpisode): void {
    if (applicant.client.watched.has(live)) {
      throw new Refused("forbidden", "You have watched this episode from above, so you cannot play in it.");
    }
    const remoteSeat = live.remoteSeats.find((each) => fits(applicant, { live, remoteSeat: each }));
    if (remoteSeat) {
      this.give(applicant, { live, remoteSeat });
      return;
    }
    const { seat, player } = applicant;
    const seats = live.summary().seats.map(({ agent, policy, isFree }, index) => {
      return `${index} is ${quote(agent)} (${policy}${isFree ? ", free" : ""})`;
    });
    const wanted = `${player.isPerson ? "person" : "remote"} seat${seat === undefined ? "" : ` ${JSON.stringify(seat)}`}`;
    throw new Refused("no_seat", `This episode has no free ${wanted}. Seat ${seats.join(", ")}.`);
  }

  /** Seats the applicant in the oldest episode with a suitable free seat, or else makes it wait for one. */
  seatAnywhere(applicant: Applicant): void {
    if (this.runTeam) requireSeatIn(this.runTeam, applicant);
    for (const live of this.episodes.values()) {
      const remoteSeat = this.freeSeatFor(applicant, live);
      if (!remoteSeat) continue;
      this.give(applicant, { live, remoteSeat });
      return;
    }
    if (this.waiting.size >= MAX_WAITING && !this.waiting.has(applicant.ticket)) {
      throw new Refused("full", `At most ${MAX_WAITING} can wait for a seat. Try again later.`);
    }
    this.waiting.set(applicant.ticket, applicant);
  }

  stopWaiting(ticket: string, client: ClientState): void {
    if (this.waiting.get(ticket)?.client === client) this.waiting.delete(ticket);
  }

  /** Cuts off every episode, and starts no other. */
  close(): void {
    this.isClosed = true;
    this.waiting.clear();
    for (const live of this.episodes.values()) live.stop({ reason: "shutdown" });
  }

  /** A free seat for the applicant. A client that names no seat gets at most one an episode, leaving the rest. */
  private freeSeatFor(applicant: Applicant, live: LiveEpisode): RemoteSeat | undefined {
    const { seat, client } = applicant;
    if (client.watched.has(live) || (seat === undefined && client.played.has(live))) return undefined;
    const preferred = this.runTeam && seat === undefined ? client.defaultSeat : undefined;
    return live.remoteSeats.find(
      (remoteSeat) => fits(applicant, { live, remoteSeat }) && remoteSeat.seat === (preferred ?? remoteSeat.seat),
    );
  }

  private give(applicant: Applicant, seatRef: SeatRef): void {
    const { ticket, client, player, seat } = applicant;
    this.waiting.delete(ticket);
    this.seatRefs.set(ticket, seatRef);
    seatRef.live.once("end", (ending) => {
      this.seatRefs.delete(ticket);
      this.endings.set(ticket, ending);
    });
    if (seat === undefined) client.defaultSeat ??= seatRef.remoteSeat.seat;
    seatRef.remoteSeat.claim(player);
    applicant.onSeated(seatRef);
  }
}

/** Whether the applicant may take this kind of seat. A `py:` seat goes only to its class, which must name the seat. */
function suits(kind: Seat, { player, seat }: Applicant): boolean {
  if (!isExternal(kind) || isPerson(kind) !== Boolean(player.isPerson)) return false;
  return isPerson(kind) || isRemote(kind) || (seat !== undefined && pythonName(kind)?.split(":")[1] === player.name);
}

function fits(applicant: Applicant, { live, remoteSeat }: SeatRef): boolean {
  const { seat = remoteSeat.seat } = applicant;
  return (
    !remoteSeat.player &&
    (seat === remoteSeat.seat || seat === remoteSeat.agent) &&
    suits(live.seats[remoteSeat.seat]!, applicant)
  );
}

/** Refuses an applicant that fits no seat of the run's team, since it would wait for ever. */
function requireSeatIn(team: readonly Seat[], applicant: Applicant): void {
  const { seat } = applicant;
  if (team.some((kind, index) => (typeof seat !== "number" || seat === index) && suits(kind, applicant))) return;
  const seats = team.map(({ policy }, index) => `${index} is ${policy}`).join(", ");
  throw new Refused("no_seat", `This run has no such seat for you. Seat ${seats}.`);
}
