// socket.io: who may connect, how fast they may ask, and the checking of each request.
import { Server as Engine } from "engine.io";
import { TokenBucket } from "limiter";
import { Server, type Socket } from "socket.io";
import { z } from "zod";
import { quote } from "../../sim/errors.js";
import { type Guard, NEEDS_TOKEN } from "../http/guard.js";
import { ClientSession, type EventSink, type Session } from "./client-session.js";
import { MAX_CONNECTIONS, MAX_MESSAGE_BYTES, MAX_UNAUTHENTICATED, MAX_UNREAD_CHARACTERS } from "./limits.js";
import type { Lobby } from "./lobby.js";
import { parseRequest } from "./parse.js";
import { PROTOCOL, REQUESTS, type Refusal, type RequestName, type ServerEvents } from "./protocol.js";
import { Refused, refusalOf } from "./refused.js";

/** How much of a connection's rate limit each request uses, in proportion to the work that it causes. */
const COSTS: Readonly<Record<RequestName, number>> = {
  act: 1,
  leave: 1,
  join: 5,
  open: 20,
  list: 50,
  watch: 100,
  recall: 100,
  look: 200,
};
/** Only the schema of `act` is compiled for speed, since nearly every request is an `act`. */
const SCHEMAS = { ...REQUESTS, act: z.compile(REQUESTS.act) };
const HANDSHAKE_MILLISECONDS = 10_000;
const MIN_HEARTBEAT_SECONDS = 20;
/** The longest ping timeout. Clients put it in a timer, and timers hold less than 25 days. */
const MAX_HEARTBEAT_SECONDS = 1_000_000;

export interface SocketHost {
  readonly lobby: Lobby;
  /** Makes the handler of a new connection. By default it can only join the lobby's episodes, as in a run. */
  sessionFor?(socket: EventSink): Session;
  /** Reports an error that is the server's fault, not a client's. */
  report(error: unknown): void;
}

function serve(socket: Socket<Record<string, never>, ServerEvents>, { lobby, sessionFor, report }: SocketHost): void {
  const session = sessionFor?.(socket) ?? new ClientSession(socket, lobby, undefined);
  const { maxRate } = lobby.limits;
  const rateLimiter = new TokenBucket({ bucketSize: maxRate, tokensPerInterval: maxRate, interval: "second" });
  rateLimiter.content = maxRate;
  const handle = async (event: unknown, data: unknown): Promise<object> => {
    const name = Object.hasOwn(REQUESTS, event as string) ? (event as RequestName) : undefined;
    if (!rateLimiter.tryRemoveTokens(Math.min(maxRate, name ? COSTS[name] : 1))) {
      throw new Refused("rate", `A connection may send ${maxRate} commands a second. Wait, and send it again.`);
    }
    if (name) return session[name](parseRequest(SCHEMAS[name], data) as never);
    throw new Refused("invalid", `There is no request ${quote(`${event}`)}. Use ${Object.keys(REQUESTS).join(", ")}.`);
  };
  const tcpSocket = socket.request.socket;
  let unread = 0;
  socket.conn.on("packetCreate", ({ data }) => {
    unread += data?.length ?? 0;
  });
  socket.conn.on("flush", () => {
    unread = 0;
    // Cork the TCP socket, so that the packets that have gathered go out in one system call.
    tcpSocket.cork();
    setImmediate(() => tcpSocket.uncork());
  });
  socket.onAny((event, ...args) => {
    if (unread > MAX_UNREAD_CHARACTERS) socket.conn.close(true);
    // socket.io still delivers requests after a disconnect. Ignore them: a seat given now would never be freed.
    if (!socket.connected || socket.conn.readyState !== "open") return;
    const answer = typeof args.at(-1) === "function" ? args.pop() : undefined;
    handle(event, args[0] ?? {}).then(
      (result) => answer?.({ ok: true, ...result }),
      (error) => {
        const refusal = refusalOf(error, report);
        answer?.({ ok: false, ...refusal });
      },
    );
  });
  socket.on("disconnect", () => {
    session.end();
    socket.conn.close();
  });
}

function handshakeRefusal({ handshake, nsp }: Socket, guard: Guard): Refusal | undefined {
  const { token, protocol } = handshake.auth;
  if (!guard.admits(token)) return { code: "forbidden", message: NEEDS_TOKEN };
  if (protocol !== PROTOCOL) {
    return {
      code: "protocol",
      message: `This server speaks protocol ${PROTOCOL}. Connect with auth { protocol: ${PROTOCOL} }.`,
    };
  }
  const isFull = nsp.sockets.size >= MAX_CONNECTIONS;
  return isFull ? { code: "full", message: `The server takes at most ${MAX_CONNECTIONS} connections.` } : undefined;
}

export interface Sockets {
  /** The engine.io server. Pass it only requests that the guard has accepted. */
  readonly engine: Engine;
  /** Disconnects every client after its pending messages, and tells it not to reconnect. */
  disconnectAll(): void;
}

export function openSockets(guard: Guard, host: SocketHost): Sockets {
  // An agent that blocks its event loop answers no ping while it thinks, so a ping gets as long as a turn does.
  const heartbeatSeconds = Math.max(MIN_HEARTBEAT_SECONDS, host.lobby.limits.turnTimeout || MAX_HEARTBEAT_SECONDS);
  const engine: Engine = new Engine({
    pingTimeout: Math.ceil(heartbeatSeconds) * 1000,
    maxHttpBufferSize: MAX_MESSAGE_BYTES,
    allowRequest(_, decide) {
      const hasRoom = engine.clientsCount - io.sockets.sockets.size < MAX_UNAUTHENTICATED;
      decide(hasRoom ? null : `At most ${MAX_UNAUTHENTICATED} connections may be starting at once.`, hasRoom);
    },
  });
  const io = new Server({ serveClient: false, connectTimeout: HANDSHAKE_MILLISECONDS }).bind(engine);
  // One handshake for each connection, so that it can neither try many tokens nor get several rate limits.
  const handshaken = new WeakSet<object>();
  io.use((socket, next) => {
    if (handshaken.has(socket.conn)) return void socket.conn.close(true);
    handshaken.add(socket.conn);
    const refusal = handshakeRefusal(socket, guard);
    next(refusal && Object.assign(new Error(refusal.message), { data: refusal }));
  });
  io.on("connection", (socket) => serve(socket, host));
  return { engine, disconnectAll: () => io.disconnectSockets(true) };
}
