// socket.io: who may connect, how fast they may ask, and the checking of each request.
import { Server as Engine } from "engine.io";
import { TokenBucket } from "limiter";
import { Server, type Socket } from "socket.io";
import { z } from "zod";
import { quote } from "../../sim/errors.js";
import { type Guard, NEEDS_TOKEN } from "./guard.js";
import { MOST_CONNECTIONS, MOST_MESSAGE_BYTES, MOST_STRANGERS, MOST_UNREAD_CHARACTERS } from "./limits.js";
import type { Lobby } from "./lobby.js";
import { parseRequest } from "./parse.js";
import { PROTOCOL, REQUESTS, type Refusal, type RequestName } from "./protocol.js";
import { Refused, refusalOf } from "./refused.js";
import { type Services, Visit } from "./visit.js";

/** What each request takes from a connection's rate, by the work that it causes. */
const COSTS: Readonly<Record<RequestName, number>> = {
  act: 1,
  leave: 1,
  join: 5,
  open: 20,
  list: 50,
  watch: 100,
  recall: 100,
};
/** Nearly every request is an `act`. */
const SCHEMAS = { ...REQUESTS, act: z.compile(REQUESTS.act) };
const GREETING_MILLISECONDS = 10_000;
const MIN_HEARTBEAT_SECONDS = 20;
/** Clients put it in a timer, and timers hold less than 25 days. */
const MAX_HEARTBEAT_SECONDS = 1_000_000;

export interface Hosting {
  readonly lobby: Lobby;
  readonly services?: Services;
  /** For faults that are not a client's. */
  report(error: unknown): void;
}

function serve(socket: Socket, { lobby, services, report }: Hosting): void {
  const visit = new Visit(socket, lobby, services);
  const { maxRate } = lobby.limits;
  const allowance = new TokenBucket({ bucketSize: maxRate, tokensPerInterval: maxRate, interval: "second" });
  allowance.content = maxRate;
  const handle = async (event: unknown, data: unknown): Promise<object> => {
    const name = Object.hasOwn(REQUESTS, event as string) ? (event as RequestName) : undefined;
    if (!allowance.tryRemoveTokens(Math.min(maxRate, name ? COSTS[name] : 1))) {
      throw new Refused("rate", `A connection may send ${maxRate} commands a second. Wait, and send it again.`);
    }
    if (name) return visit[name](parseRequest(SCHEMAS[name], data) as never);
    throw new Refused("invalid", `There is no request ${quote(`${event}`)}. Use ${Object.keys(REQUESTS).join(", ")}.`);
  };
  const line = socket.request.socket;
  let unread = 0;
  socket.conn.on("packetCreate", ({ data }) => {
    unread += data?.length ?? 0;
  });
  socket.conn.on("flush", () => {
    unread = 0;
    // Packets that have gathered go out in one system call, and not in one each.
    line.cork();
    setImmediate(() => line.uncork());
  });
  socket.onAny((event, ...args) => {
    if (unread > MOST_UNREAD_CHARACTERS) socket.conn.close(true);
    // socket.io still hands over what came just before the end, and a seat given now would never be freed.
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
    visit.end();
    socket.conn.close();
  });
}

function objectionTo({ handshake, nsp }: Socket, guard: Guard): Refusal | undefined {
  const { token, protocol } = handshake.auth;
  if (!guard.admits(token)) return { code: "forbidden", message: NEEDS_TOKEN };
  if (protocol !== PROTOCOL) {
    return {
      code: "protocol",
      message: `This server speaks protocol ${PROTOCOL}. Connect with auth { protocol: ${PROTOCOL} }.`,
    };
  }
  const isFull = nsp.sockets.size >= MOST_CONNECTIONS;
  return isFull ? { code: "full", message: `The server takes at most ${MOST_CONNECTIONS} connections.` } : undefined;
}

export interface Sockets {
  /** It is handed requests only after the guard has seen them. */
  readonly engine: Engine;
  /** Tells clients not to come back, after what was already sent. */
  dismiss(): void;
}

export function openSockets(guard: Guard, hosting: Hosting): Sockets {
  // An agent that blocks its event loop answers no ping while it thinks, so a ping gets as long as a turn does.
  const heartbeatSeconds = Math.max(MIN_HEARTBEAT_SECONDS, hosting.lobby.limits.turnTimeout || MAX_HEARTBEAT_SECONDS);
  const engine: Engine = new Engine({
    pingTimeout: Math.ceil(heartbeatSeconds) * 1000,
    maxHttpBufferSize: MOST_MESSAGE_BYTES,
    allowRequest(_, decide) {
      const hasRoom = engine.clientsCount - io.sockets.sockets.size < MOST_STRANGERS;
      decide(hasRoom ? null : `At most ${MOST_STRANGERS} connections may be starting at once.`, hasRoom);
    },
  });
  const io = new Server({ serveClient: false, connectTimeout: GREETING_MILLISECONDS }).bind(engine);
  // One greeting each, so that a connection can neither try many tokens nor have many allowances.
  const greeted = new WeakSet<object>();
  io.use((socket, next) => {
    if (greeted.has(socket.conn)) return void socket.conn.close(true);
    greeted.add(socket.conn);
    const refusal = objectionTo(socket, guard);
    next(refusal && Object.assign(new Error(refusal.message), { data: refusal }));
  });
  io.on("connection", (socket) => serve(socket, hosting));
  return { engine, dismiss: () => io.disconnectSockets(true) };
}
