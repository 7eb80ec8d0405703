// Passes each request of a socket.io connection to the thread that simulates its episode. An episode plays on a worker
// only if the client that opens it takes its one open seat, because clients find each other in the main thread's lobby.
import QuickLRU from "quick-lru";
import { isExternal } from "../formats/agent-names.js";
import { ClientSession, type EventSink, type ServeServices, type Session } from "../live/client-session.js";
import { ENDINGS_KEPT, type Lobby } from "../live/lobby.js";
import type { Request, RequestName, Results, ServerEvents } from "../live/protocol.js";
import { Refused } from "../live/refused.js";
import type { Thread, Threads } from "./threads.js";

/** What the connections of one server share. */
export class SessionRouter {
  /** The thread of each ticket whose seat a connection holds, and of recent ones that a client may yet come back with. */
  readonly held = new Map<string, Thread>();
  readonly released = new QuickLRU<string, Thread>({ maxSize: ENDINGS_KEPT });
  private connections = 0;

  constructor(
    readonly threads: Threads,
    readonly lobby: Lobby,
    readonly services: ServeServices,
  ) {}

  sessionFor(socket: EventSink): Session {
    return new ThreadedSession(this, socket, this.connections++);
  }

  hold(ticket: string, thread: Thread): void {
    if (!this.held.has(ticket)) thread.load++;
    this.held.set(ticket, thread);
  }

  release(ticket: string): void {
    const thread = this.held.get(ticket);
    if (!thread) return;
    thread.load--;
    this.held.delete(ticket);
    this.released.set(ticket, thread);
  }
}

class ThreadedSession implements Session {
  private readonly local: ClientSession;
  /** This connection's tickets that the router has placed, and the threads of their episodes. */
  private readonly tickets = new Set<string>();
  private readonly episodes = new Map<string, Thread>();
  private hasEnded = false;

  constructor(
    private readonly router: SessionRouter,
    private readonly socket: EventSink,
    private readonly connection: number,
  ) {
    const emit = (event: string, data: unknown): void => this.emit(event, data);
    this.local = new ClientSession({ emit }, router.lobby, router.services);
    router.threads.connections.set(connection, (event, json, picture) => emit(event, { ...JSON.parse(json), picture }));
  }

  open(request: Request<"open">): Results["open"] {
    return this.local.open(request);
  }

  async join(request: Request<"join">): Promise<Results["join"]> {
    const { router } = this;
    const { ticket, episode } = request;
    const known = router.held.get(ticket) ?? router.released.get(ticket);
    const thread = known ?? (this.isSelfContained(request) ? router.threads.leastLoaded() : undefined);
    if (!thread) return episode ? this.inEpisode(episode, "join", request) : this.local.join(request);
    if (this.tickets.has(ticket)) return this.inThread(thread, "join", request);
    this.tickets.add(ticket);
    const wasHeld = router.held.has(ticket);
    router.hold(ticket, thread);
    return this.inThread(thread, "join", request).catch((error) => {
      if (this.tickets.delete(ticket) && !wasHeld) router.release(ticket);
      if (!known) router.released.delete(ticket);
      throw error;
    });
  }

  act(request: Request<"act">): Promise<Results["act"]> {
    return this.inEpisode(request.episode, "act", request);
  }

  leave(request: Request<"leave">): Promise<Results["leave"]> {
    const { held, threads } = this.router;
    return this.inThread(held.get(request.ticket) ?? threads.main, "leave", request);
  }

  async list(request: Request<"list">): Promise<Results["list"]> {
    const own = this.local.list(request);
    const others = await Promise.all(this.router.threads.workers.map(({ worker }) => worker.summaries()));
    // An episode's id is the time at which it began, a hyphen and random digits.
    const began = ({ episode }: { episode: string }): number => Number.parseInt(episode, 10);
    return { ...own, episodes: [...own.episodes, ...others.flat()].sort((a, b) => began(a) - began(b)) };
  }

  watch(request: Request<"watch">): Promise<Results["watch"]> {
    return this.inEpisode(request.episode, "watch", request);
  }

  recall(request: Request<"recall">): Promise<Results["recall"]> {
    return this.inEpisode(request.episode, "recall", request);
  }

  look(request: Request<"look">): Promise<Results["look"]> {
    return this.inEpisode(request.episode, "look", request);
  }

  end(): void {
    const { router, connection } = this;
    this.hasEnded = true;
    this.local.end();
    router.threads.connections.delete(connection);
    for (const { worker } of router.threads.workers) void worker.disconnect.asEvent(connection);
    for (const ticket of this.tickets) router.release(ticket);
  }

  private isSelfContained({ ticket, open, player }: Request<"join">): boolean {
    const { lobby, services } = this.router;
    // A person's page asks for much besides turns, and a ticket that the main lobby knows must resume there.
    if (!open || player?.isPerson || lobby.knows(ticket)) return false;
    return (open.team ?? services.menu.usual.team).filter((policy) => isExternal({ policy })).length === 1;
  }

  private emit(event: string, data: unknown): void {
    const { ticket, episode = "" } = data as { ticket: string; episode?: string };
    const thread = this.router.held.get(ticket);
    if (event === "seat" && thread) this.episodes.set(episode, thread);
    // A lost seat has gone to another connection, which now holds its ticket.
    if (event === "lost") this.tickets.delete(ticket);
    if (event === "end") {
      this.episodes.delete(episode);
      if (this.tickets.delete(ticket)) this.router.release(ticket);
    }
    this.socket.emit(event as keyof ServerEvents, data as never);
  }

  private async inEpisode<Name extends RequestName>(
    episode: string,
    name: Name,
    request: Request<Name>,
  ): Promise<Results[Name]> {
    const { lobby, threads } = this.router;
    const { main, workers } = threads;
    const known = lobby.episodes.has(episode) || workers.length === 0 ? main : this.episodes.get(episode);
    if (known) return this.inThread(known, name, request);
    const found = await Promise.all(workers.map(({ worker }) => worker.hasEpisode(episode)));
    if (this.hasEnded) throw new Refused("closing", "This connection has closed.");
    return this.inThread(workers[found.indexOf(true)] ?? main, name, request);
  }

  private async inThread<Name extends RequestName>(
    { worker }: Thread,
    name: Name,
    request: Request<Name>,
  ): Promise<Results[Name]> {
    if (!worker) return this.local[name](request as never) as Results[Name];
    const reply = await worker.request(this.connection, name, request);
    if ("refusal" in reply) throw new Refused(reply.refusal.code, reply.refusal.message);
    return JSON.parse(reply.json);
  }
}
