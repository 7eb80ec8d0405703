// What one socket.io connection can ask of the lobby.
import { once, setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { Socket } from "socket.io";
import { promptFor } from "../../agents/prompt/prompt.js";
import { quote } from "../../sim/errors.js";
import type { Observation } from "../../sim/observation.js";
import type { Chair, Occupant } from "./chair.js";
import { compact } from "./compact.js";
import { isSameSecret } from "./guard.js";
import type { Applicant, Lobby, Place, Visitor } from "./lobby.js";
import type { Menu, Request, RequestName, Results, ServerEvents, Terms } from "./protocol.js";
import { recollect, stampOf } from "./recollect.js";
import { Refused } from "./refused.js";
import type { Setup, Table } from "./table.js";

/** What a server offers beyond seats in its own episodes. A run offers none of it. */
export interface Services {
  readonly menu: Menu;
  readonly watchKey: string;
  setUp(terms: Terms): Setup;
}

export type Handlers = { [Name in RequestName]: (request: Request<Name>) => Results[Name] | Promise<Results[Name]> };

export class Visit implements Handlers {
  private readonly visitor: Visitor = { satIn: new WeakSet(), watched: new WeakSet() };
  /** By ticket. One that waits for a seat has no place yet. */
  private readonly tickets = new Map<string, (Place & { occupant: Occupant }) | undefined>();
  private readonly occupants = new WeakSet<Occupant>();
  private readonly watching = new Set<Table>();
  private readonly recalling = new Set<Chair>();
  private readonly gone = new AbortController();

  constructor(
    private readonly socket: Pick<Socket<object, ServerEvents>, "emit">,
    private readonly lobby: Lobby,
    private readonly services: Services | undefined,
  ) {
    setMaxListeners(0, this.gone.signal);
  }

  open(terms: Terms): Results["open"] {
    return { episode: this.lobby.host(this.setUp(terms)).id };
  }

  join(request: Request<"join">): Results["join"] {
    const { ticket, episode, open, seat, player = { name: "agent" } } = request;
    const { lobby, visitor } = this;
    if (this.tickets.has(ticket)) return {};
    lobby.recognise(ticket, visitor);
    const [ending, held] = [lobby.endingOf(ticket), lobby.placeOf(ticket)];
    const applicant: Applicant = { ticket, visitor, player, seat, onSeated: (place) => this.sit(place, request) };
    if (ending) this.socket.emit("end", { ticket, ...ending });
    else if (held) this.resume(held, request);
    else if (open) lobby.host(this.setUp(open), (table) => lobby.seatAt(applicant, table));
    else if (episode) lobby.seatAt(applicant, lobby.table(episode));
    else {
      lobby.seatAnywhere(applicant);
      if (!this.tickets.has(ticket)) this.tickets.set(ticket, undefined);
    }
    return {};
  }

  act({ turn, command, notes, ...which }: Request<"act">): Results["act"] {
    const { table, chair } = this.ownPlace(which);
    return table.act(chair, turn, command, notes);
  }

  leave({ ticket }: Request<"leave">): Results["leave"] {
    const place = this.tickets.get(ticket);
    this.tickets.delete(ticket);
    this.lobby.stopWaiting(ticket, this.visitor);
    if (place) place.table.once("end", (ending) => this.socket.emit("end", { ticket, ...ending }));
    place?.chair.leave();
    return {};
  }

  list(): Results["list"] {
    return { episodes: [...this.lobby.tables.values()].map((table) => table.summary()), menu: this.services?.menu };
  }

  /** Answers once the episode is past the tick `after`, so a slow watcher is never sent more than it asks for. */
  async watch({ episode, key, after = -1 }: Request<"watch">): Promise<Results["watch"]> {
    if (!this.services || !isSameSecret(key, this.services.watchKey)) {
      throw new Refused("forbidden", "Watching needs the key in the link that cohabit serve printed.");
    }
    const table = this.lobby.table(episode);
    if (this.visitor.satIn.has(table))
      throw new Refused("forbidden", "A player cannot watch its own episode from above.");
    if (this.watching.has(table)) throw new Refused("rate", "Wait for the answer to your last watch of this episode.");
    this.visitor.watched.add(table);
    this.watching.add(table);
    const { signal } = this.gone;
    while (!table.ending && !signal.aborted && table.match.episode.tick <= after) {
      await once(table, "step", { signal }).catch(() => {});
    }
    this.watching.delete(table);
    return { replay: table.replay() };
  }

  /** Answers once there is more to tell than there was at the stamp `after`. */
  async recall({ after, ...which }: Request<"recall">): Promise<Results["recall"]> {
    const { table, chair } = this.ownPlace(which);
    if (!chair.player?.isPerson) throw new Refused("forbidden", "Only a person's seat can recall. Keep your turns.");
    if (this.recalling.has(chair)) throw new Refused("rate", "Wait for the answer to your last recall of this seat.");
    this.recalling.add(chair);
    const { signal } = this.gone;
    while (!table.ending && !signal.aborted && stampOf(table) === after) {
      await once(table, "change", { signal }).catch(() => {});
      // Built-in agents take their steps first.
      await setImmediate();
    }
    this.recalling.delete(chair);
    return recollect(table, chair);
  }

  /** The connection is gone. Its seats wait for it to come back. */
  end(): void {
    this.gone.abort();
    for (const [ticket, place] of this.tickets) {
      this.lobby.stopWaiting(ticket, this.visitor);
      place?.chair.detach(place.occupant);
    }
  }

  private ownPlace({ episode, agent }: { episode: string; agent: string }): Place {
    const table = this.lobby.table(episode);
    const chair = table.chairs.find((each) => each.agent === agent);
    if (chair?.occupant && this.occupants.has(chair.occupant)) return { table, chair };
    throw new Refused("not_your_seat", `This connection does not hold ${quote(agent)}. Join with that seat's ticket.`);
  }

  private setUp(terms: Terms): Setup {
    if (!this.services)
      throw new Refused("forbidden", "This is a run, which opens its own episodes. Join without terms.");
    this.lobby.requireRoom();
    return this.services.setUp(terms);
  }

  private resume(place: Place, request: Request<"join">): void {
    if (this.visitor.watched.has(place.table)) {
      throw new Refused("forbidden", "You have watched this episode from above, so you cannot play in it.");
    }
    this.sit(place, request);
  }

  private sit({ table, chair }: Place, { ticket, include = [], compact: isCompact }: Request<"join">): void {
    const { socket, tickets } = this;
    let last: Observation | undefined;
    const occupant: Occupant = {
      onTurn(decision, turn) {
        const { observation, options, facts, team } = decision;
        const prompt = include.includes("text") ? promptFor(decision) : undefined;
        socket.emit("turn", {
          ticket,
          episode: table.id,
          agent: chair.agent,
          turn,
          observation: isCompact ? compact(observation, last) : observation,
          options,
          system: prompt?.system,
          text: prompt?.user,
          facts: include.includes("facts") ? options.map(facts) : undefined,
          team,
        });
        last = observation;
      },
      onEnd(ending) {
        tickets.delete(ticket);
        socket.emit("end", { ticket, ...ending });
      },
      onDisplaced() {
        tickets.delete(ticket);
        socket.emit("lost", { ticket, code: "displaced", message: "Another connection has joined with this ticket." });
      },
    };
    this.visitor.satIn.add(table);
    this.occupants.add(occupant);
    tickets.set(ticket, { table, chair, occupant });
    socket.emit("seat", { ticket, ...table.seating(chair) });
    chair.attach(occupant);
    table.emit("change");
  }
}
