// socket.io: who may connect, how fast they may ask, and the checking of each request.
import { Server as Engine } from "engine.io";
import { TokenBucket } from "limiter";
import { Server, type Socket } from "socket.io";
import { parseWith, quote } from "../../sim/errors.js";
import { type Guard, NEEDS_TOKEN } from "./guard.js";
import { MOST_CONNECTIONS, MOST_MESSAGE_BYTES } from "./limits.js";
import type { Lobby } from "./lobby.js";
import { PROTOCOL, REQUESTS, type Refusal, type RequestName } from "./protocol.js";
import { Refused, refusalOf } from "./refused.js";
import { type Services, Visit } from "./visit.js";

/** What each request takes from a connection's rate, by the work that it causes. */
const COSTS: Readonly<Record<RequestName, number>> = { act: 1, leave: 1, join: 5, open: 20, list: 50, watch: 100 };
const GREETING_MILLISECONDS = 10_000;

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
    if (name) return visit[name](parseWith(REQUESTS[name], data) as never);
    throw new Refused("invalid", `There is no request ${quote(`${event}`)}. Use ${Object.keys(REQUESTS).join(", ")}.`);
  };
  socket.onAny((event, ...args) => {
    const answer = typeof args.at(-1) === "function" ? args.pop() : undefined;
    handle(event, args[0] ?? {}).then(
      (result) => answer?.({ ok: true, ...result }),
      (error) => {
        const refusal = refusalOf(error, report);
        answer?.({ ok: false, ...refusal });
      },
    );
  });
  socket.on("disconnect", () => visit.end());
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
  const engine = new Engine({ maxHttpBufferSize: MOST_MESSAGE_BYTES });
  const io = new Server({ serveClient: false, connectTimeout: GREETING_MILLISECONDS }).bind(engine);
  io.use((socket, next) => {
    const refusal = objectionTo(socket, guard);
    next(refusal && Object.assign(new Error(refusal.message), { data: refusal }));
  });
  io.on("connection", (socket) => serve(socket, hosting));
  return { engine, dismiss: () => io.disconnectSockets(true) };
}
