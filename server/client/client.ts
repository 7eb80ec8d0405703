// A connection to `cohabit serve`, or to a run with a `remote` seat. It holds any number of seats, and resumes them by itself.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { io, type Socket } from "socket.io-client";
import type { Member } from "../../agents/team.js";
import { InputError } from "../../sim/errors.js";
import type { Observation } from "../../sim/observation.js";
import { WorkError } from "../errors.js";
import { expand } from "../live/compact.js";
import { tokenInEnvironment } from "../live/guard.js";
import { MOST_MESSAGE_BYTES } from "../live/limits.js";
import {
  type CompactObservation,
  type Ending,
  PROTOCOL,
  type Refusal,
  type Reply,
  type Request,
  type RequestName,
  type Results,
  type Seating,
  type SentTurn,
  type ServerEvents,
  type Terms,
} from "../live/protocol.js";
import { Refused } from "../live/refused.js";
import { type Agent, type Answer, type Performer, performerOf } from "./performer.js";

const USUAL_PATIENCE = 30;
const RATE_PAUSE_MILLISECONDS = 100;
/** These only mean that the episode has moved on, and a `turn` or an `end` follows. */
const PASSING: readonly Refusal["code"][] = ["stale", "no_episode", "not_your_seat"];

export interface ConnectOptions {
  /** By default, COHABIT_TOKEN. */
  readonly token?: string;
  /** For how many seconds to try to get a lost connection back. Default 30. */
  readonly patience?: number;
  /** @internal The connection does not keep the process alive. */
  readonly autoUnref?: boolean;
}

export interface PlayOptions {
  /** An episode to open, or one to join. With neither, it waits for a free seat in any. */
  readonly open?: Terms;
  readonly episode?: string;
  readonly seat?: number | string;
  /** A secret of 16 characters or more. Another process that gives the same one takes over the seat. */
  readonly ticket?: string;
  /** For an agent that is a function: what replays call it, and what each turn should carry. */
  readonly name?: string;
  readonly include?: readonly ("text" | "facts")[];
}

/** The server has stopped, as a run does when it is finished. */
export class ServerClosed extends WorkError {}

interface Hold {
  readonly request: Request<"join">;
  readonly performer: Performer;
  /** The caller gave the ticket, and so can come back with it. */
  readonly canReturn: boolean;
  seating?: Seating;
  last?: Observation;
  /** A turn that is sent again after a lost connection is not decided again. */
  answer?: { readonly turn: number; readonly promise: Promise<Answer> };
  resolve(ending: Ending): void;
  reject(error: unknown): void;
}

export class Client {
  private readonly holds = new Map<string, Hold>();
  private farewell: Error | undefined = undefined;
  private patienceTimer: NodeJS.Timeout | undefined = undefined;

  /** @internal */
  constructor(
    private readonly socket: Socket<ServerEvents, Record<string, (...args: never[]) => void>>,
    url: string,
    patience: number,
  ) {
    socket.on("seat", (seating) => {
      const hold = this.holds.get(seating.ticket);
      if (hold) Object.assign(hold, { seating, last: undefined });
    });
    socket.on("turn", (turn) => {
      const hold = this.holds.get(turn.ticket);
      if (hold) this.decide(hold, turn).catch((error) => this.abandon(turn.ticket, error));
    });
    socket.on("end", ({ ticket, ...ending }) => this.release(ticket)?.resolve(ending));
    socket.on("lost", ({ ticket, code, message }) => this.release(ticket)?.reject(new Refused(code, message)));
    socket.on("connect", () => {
      clearTimeout(this.patienceTimer);
      for (const hold of this.holds.values()) this.join(hold);
    });
    socket.on("connect_error", (error) => {
      if (!socket.active) this.finish(errorOf(error, url));
    });
    socket.on("disconnect", (reason) => {
      if (this.farewell) return;
      if (reason === "io server disconnect") return this.finish(new ServerClosed("The server has stopped."));
      const giveUp = (): void =>
        this.finish(new WorkError(`The connection to ${url} was lost for ${patience} seconds.`));
      this.patienceTimer = setTimeout(giveUp, patience * 1000);
    });
  }

  /**
   * Plays one episode to its end. The agent is a function of a turn, or a member, whose harness then runs here.
   * If the agent throws, it leaves its seat and this rejects.
   */
  play(agent: Agent | Member, options: PlayOptions = {}): Promise<Ending> {
    return this.perform(performerOf(agent, options.name), options);
  }

  /** @internal */
  perform(performer: Performer, options: PlayOptions): Promise<Ending> {
    const { open, episode, seat, ticket = randomUUID(), include } = options;
    return new Promise((resolve, reject) => {
      if (this.farewell) throw this.farewell;
      if (this.holds.has(ticket)) throw new InputError("This ticket is in use. Give each seat its own.");
      const { player } = performer;
      const request = { ticket, open, episode, seat, player, include: include && [...include], compact: true };
      const hold = { request, performer, canReturn: options.ticket !== undefined, resolve, reject };
      this.holds.set(ticket, hold);
      if (this.socket.connected) this.join(hold);
    });
  }

  /** Opens an episode without taking a seat, and returns its id. */
  async open(terms: Terms = {}): Promise<string> {
    return (await this.insist("open", terms)).episode;
  }

  /** The episodes that are running, and what can be opened. */
  list(): Promise<Results["list"]> {
    return this.insist("list", {});
  }

  /** Leaves its seats, except those that were given a `ticket`: the server keeps these for a while. */
  close(): void {
    const leaving = [...this.holds.values()].filter(({ canReturn }) => !canReturn);
    // Those that wait go first, or they would be given the episodes that a run starts again.
    leaving.sort((a, b) => Number(Boolean(a.seating)) - Number(Boolean(b.seating)));
    for (const { request } of leaving) void this.ask("leave", { ticket: request.ticket });
    this.finish(new WorkError("The client was closed."));
  }

  /** Undefined if the connection was lost first. */
  private async ask<Name extends RequestName>(
    name: Name,
    request: Request<Name>,
  ): Promise<Reply<Results[Name]> | undefined> {
    const socket = this.socket as Socket;
    for (const { id } = socket; socket.connected && socket.id === id; await sleep(RATE_PAUSE_MILLISECONDS)) {
      const reply: Reply<Results[Name]> | undefined = await socket
        .emitWithAck(name as string, request)
        .catch(() => undefined);
      if (!reply || reply.ok || reply.code !== "rate") return reply;
    }
    return undefined;
  }

  private async insist<Name extends RequestName>(name: Name, request: Request<Name>): Promise<Results[Name]> {
    const reply = await this.ask(name, request);
    if (!reply) throw this.farewell ?? new WorkError("The connection was lost before the server answered.");
    if (!reply.ok) throw new Refused(reply.code, reply.message);
    const { ok, ...result } = reply;
    return result as Results[Name];
  }

  /** Once it has a seat it names that episode, so that a server that has forgotten the ticket does not give it another. */
  private async join({ request, seating }: Hold): Promise<void> {
    const reply = await this.ask("join", seating ? { ...request, open: undefined, episode: seating.episode } : request);
    if (reply && !reply.ok) this.release(request.ticket)?.reject(new Refused(reply.code, reply.message));
  }

  private async decide(hold: Hold, sent: SentTurn): Promise<void> {
    const seating = hold.seating!;
    const { episode, agent, turn } = sent;
    hold.last = expand(sent.observation as CompactObservation, seating.briefing, hold.last);
    if (hold.answer?.turn !== turn) {
      hold.answer = { turn, promise: hold.performer.answer({ ...sent, observation: hold.last }, seating) };
    }
    const { command, notes } = await hold.answer.promise;
    const request = { episode, agent, turn, command };
    const fits = !notes || Buffer.byteLength(JSON.stringify(notes)) < MOST_MESSAGE_BYTES * 0.9;
    const reply = await this.ask("act", fits ? { ...request, notes } : request);
    if (reply && !reply.ok && !PASSING.includes(reply.code)) throw new Refused(reply.code, reply.message);
  }

  private release(ticket: string): Hold | undefined {
    const hold = this.holds.get(ticket);
    this.holds.delete(ticket);
    return hold;
  }

  private async abandon(ticket: string, error: unknown): Promise<void> {
    const hold = this.release(ticket);
    await this.ask("leave", { ticket });
    hold?.reject(error);
  }

  private finish(error: Error): void {
    this.farewell ??= error;
    clearTimeout(this.patienceTimer);
    this.socket.close();
    for (const ticket of this.holds.keys()) this.release(ticket)?.reject(this.farewell);
  }
}

function errorOf({ data }: Error & { data?: Refusal }, url: string): Error {
  if (data) return new Refused(data.code, data.message);
  return new InputError(`No Cohabit server answers at ${url}. Check the URL, and any --allow-host that it needs.`);
}

export async function connect(url: string, options: ConnectOptions = {}): Promise<Client> {
  const { token = tokenInEnvironment(), patience = USUAL_PATIENCE, autoUnref } = options;
  const origin = URL.canParse(url) && /^https?:/i.test(url) ? new URL(url).origin : undefined;
  if (!origin) throw new InputError("Give the URL that the server printed, as in http://127.0.0.1:8000.");
  const socket = io(origin, {
    auth: { protocol: PROTOCOL, token },
    transports: ["websocket"],
    forceNew: true,
    autoUnref,
    reconnectionDelay: 50,
    reconnectionDelayMax: 2000,
  });
  await new Promise<void>((resolve, reject) => socket.once("connect", resolve).once("connect_error", reject)).catch(
    (error) => {
      socket.close();
      throw errorOf(error, origin);
    },
  );
  return new Client(socket, origin, patience);
}
