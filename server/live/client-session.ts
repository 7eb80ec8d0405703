// Handles the requests of one socket.io connection.
import { once, setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import { promptFor } from "../../agents/prompt/prompt.js";
import { loadedVision, loadVision } from "../../agents/vision/load.js";
import { quote } from "../../sim/errors.js";
import type { Observation } from "../../sim/observation.js";
import type { Replay } from "../../sim/replay/format.js";
import { isSameSecret } from "../http/guard.js";
import { buildSeatHistory, stampOf } from "./build-seat-history.js";
import { compact } from "./compact.js";
import type { EpisodeSetup, LiveEpisode } from "./live-episode.js";
import type { Applicant, ClientState, Lobby, SeatRef } from "./lobby.js";
import {
  type Lineup,
  LOOK_SIZE,
  type Menu,
  type Request,
  type RequestName,
  type Results,
  type ServerEvents,
  type Terms,
} from "./protocol.js";
import { Refused } from "./refused.js";
import type { RemoteSeat, SeatConnection } from "./remote-seat.js";
import { pictureToSend, settingsFor } from "./sent-picture.js";

/** What `cohabit serve` adds to joining seats: opening and watching episodes. A run offers neither. */
export interface ServeServices {
  readonly menu: Menu;
  readonly watchKey: string;
  lineup(terms: Terms): Lineup;
  setUp(terms: Terms): EpisodeSetup;
}

type RequestHandlers = {
  [Name in RequestName]: (request: Request<Name>) => Results[Name] | Promise<Results[Name]>;
};

export interface Session extends RequestHandlers {
  /** Called when the connection closes. */
  end(): void;
}

/** Where a session sends its events: a socket, or the thread that holds one. */
export interface EventSink {
  emit<Name extends keyof ServerEvents>(event: Name, ...data: Parameters<ServerEvents[Name]>): unknown;
}

export class ClientSession implements Session {
  private readonly client: ClientState = { played: new WeakSet(), watched: new WeakSet() };
  /** This connection's seats by ticket. The value is undefined while a ticket waits for a seat. */
  private readonly tickets = new Map<string, (SeatRef & { connection: SeatConnection }) | undefined>();
  private readonly connections = new WeakSet<SeatConnection>();
  private readonly watching = new Set<LiveEpisode>();
  private readonly recalling = new Set<RemoteSeat>();
  /** The seat of the last episode that this connection played to its end as a person, which it may still recall. */
  private finished: SeatRef | undefined = undefined;
  /** The replay from which `look` last drew. The camera indexes each replay once, so it is kept until the episode moves on. */
  private looked: { readonly live: LiveEpisode; readonly replay: Replay } | undefined = undefined;
  private readonly disconnected = new AbortController();

  constructor(
    private readonly socket: EventSink,
    private readonly lobby: Lobby,
    private readonly services: ServeServices | undefined,
  ) {
    setMaxListeners(0, this.disconnected.signal);
  }

  open(terms: Terms): Results["open"] {
    return { episode: this.lobby.host(this.setUp(terms)).id };
  }

  join(request: Request<"join">): Results["join"] | Promise<Results["join"]> {
    // A seat that is given to a connection which has closed meanwhile would never be freed.
    if (request.camera && !loadedVision())
      return loadVision().then(() => (this.disconnected.signal.aborted ? {} : this.join(request)));
    const { ticket, episode, open, seat, player = { name: "agent" } } = request;
    const { lobby, client } = this;
    if (this.tickets.has(ticket)) return {};
    lobby.recognise(ticket, client);
    const [ending, held] = [lobby.endingOf(ticket), lobby.seatOf(ticket)];
    const applicant: Applicant = {
      ticket,
      client,
      player,
      seat,
      onSeated: (seatRef) => this.takeSeat(seatRef, request),
    };
    if (ending) this.socket.emit("end", { ticket, ...ending });
    else if (held) this.resume(held, request);
    else if (open) lobby.host(this.setUp(open), (live) => lobby.seatAt(applicant, live));
    else if (episode) lobby.seatAt(applicant, lobby.findEpisode(episode));
    else {
      lobby.seatAnywhere(applicant);
      if (!this.tickets.has(ticket)) this.tickets.set(ticket, undefined);
    }
    return {};
  }

  act({ turn, command, notes, ...which }: Request<"act">): Results["act"] {
    const { live, remoteSeat } = this.ownSeat(which);
    return live.act(remoteSeat, turn, command, notes);
  }

  leave({ ticket }: Request<"leave">): Results["leave"] {
    const seatRef = this.tickets.get(ticket);
    this.tickets.delete(ticket);
    this.lobby.stopWaiting(ticket, this.client);
    if (seatRef) seatRef.live.once("end", (ending) => this.socket.emit("end", { ticket, ...ending }));
    seatRef?.remoteSeat.leave();
    seatRef?.live.emit("change");
    return {};
  }

  list({ lineup }: Request<"list">): Results["list"] {
    const episodes = [...this.lobby.episodes.values()].map((live) => live.summary());
    return { episodes, menu: this.services?.menu, lineup: lineup && this.services?.lineup(lineup) };
  }

  /** Answers once the episode is past the tick `after`, so a slow watcher is never sent more than it asks for. */
  async watch({ episode, key, after = -1 }: Request<"watch">): Promise<Results["watch"]> {
    if (!this.services || !isSameSecret(key, this.services.watchKey)) {
      throw new Refused("forbidden", "Watching needs the key in the link that cohabit serve printed.");
    }
    const live = this.lobby.findEpisode(episode);
    if (this.client.played.has(live))
      throw new Refused("forbidden", "A player cannot watch its own episode from above.");
    if (this.watching.has(live)) throw new Refused("rate", "Wait for the answer to your last watch of this episode.");
    this.client.watched.add(live);
    this.watching.add(live);
    const { signal } = this.disconnected;
    while (!live.ending && !signal.aborted && live.match.episode.tick <= after) {
      await once(live, "step", { signal }).catch(() => {});
    }
    this.watching.delete(live);
    return { replay: live.replay() };
  }

  /** Returns the seat's history once its stamp differs from `after` (long polling). */
  async recall({ after, ...which }: Request<"recall">): Promise<Results["recall"]> {
    const { live, remoteSeat } = this.personSeat(which, "recall. Keep your turns");
    if (this.recalling.has(remoteSeat))
      throw new Refused("rate", "Wait for the answer to your last recall of this seat.");
    this.recalling.add(remoteSeat);
    const { signal } = this.disconnected;
    while (!live.ending && !signal.aborted && stampOf(live) === after) {
      await once(live, "change", { signal }).catch(() => {});
      // Yield, so that built-in agents take their steps before the history is built.
      await setImmediate();
    }
    this.recalling.delete(remoteSeat);
    return buildSeatHistory(live, remoteSeat);
  }

  /** What a person's agent saw at a tick so far. The page animates what has already been simulated, so it asks for the past. */
  async look({ tick, ...which }: Request<"look">): Promise<Results["look"]> {
    const { cameraWith } = await loadVision();
    const { live, remoteSeat } = this.personSeat(which, "look. Join with a camera");
    const now = live.match.episode.tick;
    if (this.looked?.live !== live || this.looked.replay.result.ticks !== now)
      this.looked = { live, replay: live.replay() };
    const picture = cameraWith(LOOK_SIZE).viewReplay(this.looked.replay, remoteSeat.agent, Math.min(tick, now));
    return { picture: pictureToSend(picture, ["colour"]) };
  }

  /** Called when the connection closes. Its seats stay reserved for a while, in case the client reconnects. */
  end(): void {
    this.disconnected.abort();
    for (const [ticket, seatRef] of this.tickets) {
      this.lobby.stopWaiting(ticket, this.client);
      seatRef?.remoteSeat.detach(seatRef.connection);
      seatRef?.live.emit("change");
    }
  }

  private ownSeat({ episode, agent }: { episode: string; agent: string }): SeatRef {
    const live = this.lobby.findEpisode(episode);
    const remoteSeat = live.remoteSeats.find((each) => each.agent === agent);
    if (remoteSeat?.connection && this.connections.has(remoteSeat.connection)) return { live, remoteSeat };
    throw new Refused("not_your_seat", `This connection does not hold ${quote(agent)}. Join with that seat's ticket.`);
  }

  private personSeat(which: { episode: string; agent: string }, wish: string): SeatRef {
    const { finished } = this;
    const isFinished = finished?.live.id === which.episode && finished.remoteSeat.agent === which.agent;
    const seatRef = isFinished ? finished : this.ownSeat(which);
    if (!seatRef.remoteSeat.player?.isPerson) throw new Refused("forbidden", `Only a person's seat can ${wish}.`);
    return seatRef;
  }

  private setUp(terms: Terms): EpisodeSetup {
    if (!this.services)
      throw new Refused("forbidden", "This is a run, which opens its own episodes. Join without terms.");
    this.lobby.requireRoom();
    return this.services.setUp(terms);
  }

  private resume(seatRef: SeatRef, request: Request<"join">): void {
    if (this.client.watched.has(seatRef.live)) {
      throw new Refused("forbidden", "You have watched this episode from above, so you cannot play in it.");
    }
    this.takeSeat(seatRef, request);
  }

  private takeSeat({ live, remoteSeat }: SeatRef, request: Request<"join">): void {
    const { ticket, include = [], compact: isCompact, camera } = request;
    const { socket, tickets } = this;
    let last: Observation | undefined;
    const connection: SeatConnection = {
      onTurn(decision, turn) {
        const { observation, options, facts, team } = decision;
        const prompt = include.includes("text") ? promptFor(decision) : undefined;
        const picture = camera
          ? loadedVision()!
              .cameraWith(settingsFor(camera, observation.briefing))
              .view(live.match.episode, remoteSeat.agent)
          : decision.picture;
        socket.emit("turn", {
          ticket,
          episode: live.id,
          agent: remoteSeat.agent,
          turn,
          observation: isCompact ? compact(observation, last) : observation,
          options,
          system: prompt?.system,
          text: prompt?.user,
          image: prompt?.image,
          picture: picture && pictureToSend(picture, camera?.images),
          facts: include.includes("facts") ? options.map(facts) : undefined,
          team,
        });
        last = observation;
      },
      onEnd: (ending) => {
        if (remoteSeat.player?.isPerson) this.finished = { live, remoteSeat };
        tickets.delete(ticket);
        socket.emit("end", { ticket, ...ending });
      },
      onDisplaced() {
        tickets.delete(ticket);
        socket.emit("lost", { ticket, code: "displaced", message: "Another connection has joined with this ticket." });
      },
    };
    this.client.played.add(live);
    this.connections.add(connection);
    tickets.set(ticket, { live, remoteSeat, connection });
    socket.emit("seat", { ticket, ...live.seating(remoteSeat) });
    remoteSeat.attach(connection);
    live.emit("change");
  }
}
