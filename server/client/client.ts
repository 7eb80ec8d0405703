// A connection to `cohabit serve`, or to a run with a `remote` seat. It holds any number of seats, and resumes them by itself.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { io, type Socket } from "socket.io-client";
import type { Member } from "../../agents/team.js";
import { WorkError } from "../../scenarios/disk/errors.js";
import type { CameraOptions } from "../../sim/camera-settings.js";
import { InputError } from "../../sim/errors.js";
import type { Observation } from "../../sim/observation.js";
import { tokenInEnvironment } from "../http/guard.js";
import { expand } from "../live/compact.js";
import { MAX_MESSAGE_BYTES } from "../live/limits.js";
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
import { receivedPicture } from "../live/sent-picture.js";
import { type Agent, type AgentAnswer, type AgentRunner, runnerOf } from "./agent-runner.js";

const DEFAULT_PATIENCE_SECONDS = 30;
const RATE_PAUSE_MILLISECONDS = 100;
/** Refusals that are safe to ignore: the episode has moved on, and a `turn` or an `end` follows. */
const IGNORED_REFUSALS: readonly Refusal["code"][] = ["stale", "no_episode", "not_your_seat"];

export interface ConnectOptions {
  /** The server's token. By default, COHABIT_TOKEN. */
  readonly token?: string;
  /** For how many seconds to try to get a lost connection back. Default 30. */
  readonly patience?: number;
  /** @internal The connection does not keep the process alive. */
  readonly autoUnref?: boolean;
}

export interface PlayOptions {
  /** An episode to open, or one to join. With neither, the client waits for a free seat in any episode. */
  readonly open?: Terms;
  readonly episode?: string;
  readonly seat?: number | string;
  /** A secret of 16 characters or more. Another process that gives the same one takes over the seat. */
  readonly ticket?: string;
  /** For an agent that is a function: what replays call it, and what each turn should carry. */
  readonly name?: string;
  readonly include?: readonly ("text" | "facts")[];
  /** Adds a picture from this camera to each turn. A member has its harness's camera. */
  readonly camera?: CameraOptions;
}

/** The server has stopped, as a run does when it is finished. */
export class ServerClosed extends WorkError {}

interface HeldSeat {
  readonly request: Request<"join">;
  readonly runner: AgentRunner;
  /** The caller chose the ticket, and so can rejoin with it after this client closes. */
  readonly canReturn: boolean;
  seating?: Seating;
  last?: Observation;
  /** The answer to the latest turn, reused if that turn is resent after a reconnection. */
  answer?: { readonly turn: number; readonly promise: Promise<AgentAnswer> };
  resolve(ending: Ending): void;
  reject(error: unknown): void;
}

export class Client {
  private readonly heldSeats = new Map<string, HeldSeat>();
  private closeReason: Error | undefined = undefined;
  private reconnectTimer: NodeJS.Timeout | undefined = undefined;

  /** @internal */
  constructor(
    private readonly socket: Socket<ServerEvents, Record<string, (...args: never[]) => void>>,
    url: string,
    patience: number,
  ) {
    socket.on("seat", (seating) => {
      const held = this.heldSeats.get(seating.ticket);
      if (held) Object.assign(held, { seating, last: undefined });
    });
    socket.on("turn", (turn) => {
      const held = this.heldSeats.get(turn.ticket);
      if (held) this.decide(held, turn).catch((error) => this.abandon(turn.ticket, error));
    });
    socket.on("end", ({ ticket, ...ending }) => this.release(ticket)?.resolve(ending));
    socket.on("lost", ({ ticket, code, message }) => this.release(ticket)?.reject(new Refused(code, message)));
    socket.on("connect", () => {
      clearTimeout(this.reconnectTimer);
      for (const held of this.heldSeats.values()) this.join(held);
    });
    socket.on("connect_error", (error) => {
      if (!socket.active) this.finish(errorOf(error, url));
    });
    socket.on("disconnect", (reason) => {
      if (this.closeReason) return;
      if (reason === "io server disconnect") return this.finish(new ServerClosed("The server has stopped."));
      const giveUp = (): void =>
        this.finish(new WorkError(`The connection to ${url} was lost for ${patience} seconds.`));
      this.reconnectTimer = setTimeout(giveUp, patience * 1000);
    });
  }

  /**
   * Plays one episode to its end. The agent is a function of a turn, or a member, whose harness then runs here.
   * If the agent throws, it leaves its seat and this rejects.
   */
  play(agent: Agent | Member, options: PlayOptions = {}): Promise<Ending> {
    return this.playWith(runnerOf(agent, options.name), options);
  }

  /** @internal */
  playWith(runner: AgentRunner, options: PlayOptions): Promise<Ending> {
    const { open, episode, seat, ticket = randomUUID(), include } = options;
    return new Promise((resolve, reject) => {
      if (this.closeReason) throw this.closeReason;
      if (this.heldSeats.has(ticket)) throw new InputError("This ticket is in use. Give each seat its own.");
      const { player } = runner;
      // The server checks the camera's settings, and fills in their defaults.
      const camera = (runner.camera ?? options.camera) as Request<"join">["camera"];
      const request = { ticket, open, episode, seat, player, include: include && [...include], camera, compact: true };
      const held = { request, runner, canReturn: options.ticket !== undefined, resolve, reject };
      this.heldSeats.set(ticket, held);
      if (this.socket.connected) this.join(held);
    });
  }

  /** Opens an episode without taking a seat, and returns its id. */
  async open(terms: Terms = {}): Promise<string> {
    return (await this.sendOrThrow("open", terms)).episode;
  }

  /** The episodes that are running, and what can be opened. */
  list(): Promise<Results["list"]> {
    return this.sendOrThrow("list", {});
  }

  /** Disconnects and leaves every seat, except those with a caller's `ticket`, which the server holds for a while. */
  close(): void {
    const leaving = [...this.heldSeats.values()].filter(({ canReturn }) => !canReturn);
    // Withdraw waiting tickets first, or they would be seated in the episodes that a run restarts.
    leaving.sort((a, b) => Number(Boolean(a.seating)) - Number(Boolean(b.seating)));
    for (const { request } of leaving) void this.send("leave", { ticket: request.ticket });
    this.finish(new WorkError("The client was closed."));
  }

  /** Sends a request, retrying while it is rate-limited. Undefined if the connection is lost before the reply. */
  private async send<Name extends RequestName>(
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

  private async sendOrThrow<Name extends RequestName>(name: Name, request: Request<Name>): Promise<Results[Name]> {
    const reply = await this.send(name, request);
    if (!reply) throw this.closeReason ?? new WorkError("The connection was lost before the server answered.");
    if (!reply.ok) throw new Refused(reply.code, reply.message);
    const { ok, ...result } = reply;
    return result as Results[Name];
  }

  /** Joins a seat. A rejoin names its episode, so that a server that has forgotten the ticket does not give another. */
  private async join({ request, seating }: HeldSeat): Promise<void> {
    const reply = await this.send(
      "join",
      seating ? { ...request, open: undefined, episode: seating.episode } : request,
    );
    if (reply && !reply.ok) this.release(request.ticket)?.reject(new Refused(reply.code, reply.message));
  }

  private async decide(held: HeldSeat, sent: SentTurn): Promise<void> {
    const seating = held.seating!;
    const { episode, agent, turn } = sent;
    held.last = expand(sent.observation as CompactObservation, seating.briefing, held.last);
    if (held.answer?.turn !== turn) {
      const picture = sent.picture && receivedPicture(sent.picture);
      held.answer = { turn, promise: held.runner.answer({ ...sent, observation: held.last, picture }, seating) };
    }
    const { command, notes } = await held.answer.promise;
    const request = { episode, agent, turn, command };
    const fits = !notes || Buffer.byteLength(JSON.stringify(notes)) < MAX_MESSAGE_BYTES * 0.9;
    const reply = await this.send("act", fits ? { ...request, notes } : request);
    if (reply && !reply.ok && !IGNORED_REFUSALS.includes(reply.code)) throw new Refused(reply.code, reply.message);
  }

  private release(ticket: string): HeldSeat | undefined {
    const held = this.heldSeats.get(ticket);
    this.heldSeats.delete(ticket);
    return held;
  }

  private async abandon(ticket: string, error: unknown): Promise<void> {
    const held = this.release(ticket);
    await this.send("leave", { ticket });
    held?.reject(error);
  }

  private finish(error: Error): void {
    this.closeReason ??= error;
    clearTimeout(this.reconnectTimer);
    this.socket.close();
    for (const ticket of this.heldSeats.keys()) this.release(ticket)?.reject(this.closeReason);
  }
}

function errorOf({ data }: Error & { data?: Refusal }, url: string): Error {
  if (data) return new Refused(data.code, data.message);
  return new InputError(`No Cohabit server answers at ${url}. Check the URL, and any --allow-host that it needs.`);
}

export async function connect(url: string, options: ConnectOptions = {}): Promise<Client> {
  const { token = tokenInEnvironment(), patience = DEFAULT_PATIENCE_SECONDS, autoUnref } = options;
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
