// A port behind a guard, which turns away other sites' requests before anything else sees them.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { hostname } from "node:os";
import type { Duplex } from "node:stream";
import { InputError } from "../../sim/errors.js";
import { codeOf } from "../errors.js";
import { type Answer, send } from "../http.js";
import { type Address, type Guard, hostName } from "./guard.js";
import { MOST_TCP_CONNECTIONS } from "./limits.js";

export const USUAL_HOST = "127.0.0.1";
export const HEALTHY: Answer = [200, "application/json", '{"status":"healthy"}'];
/** How long clients have to take their last messages. */
const FAREWELL_MILLISECONDS = 1000;
/** A plain WebSocket has no heartbeat, so only TCP can tell that a client's machine has gone. */
const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelay: 60_000 };
const ANY_ADDRESS = ["0.0.0.0", "[::]"];

/** The token is theirs to check. */
interface Handlers {
  onRequest(request: IncomingMessage, response: ServerResponse): void;
  onUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

interface Port {
  readonly url: string;
  /** Takes no more connections, has `dismiss` see off the clients, and cuts off those that linger. */
  close(dismiss: () => Promise<void>): Promise<void>;
}

export const pathOf = ({ url = "" }: IncomingMessage): string => url.split("?")[0]!;

export function turnAway(socket: Duplex, status: number, why: string): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: text/plain`;
  socket
    .on("error", () => {})
    .end(`${head}\r\nContent-Length: ${Buffer.byteLength(why)}\r\n\r\n${why}`, () => socket.destroy());
}

export async function openPort(
  { host = USUAL_HOST, port = 0 }: Address,
  guard: Guard,
  handlers: Handlers,
): Promise<Port> {
  const server = createServer(KEEP_ALIVE, (request, response) => {
    const foreign = guard.foreignness(request);
    if (foreign) send(response, [403, "text/plain", foreign]);
    else handlers.onRequest(request, response);
  });
  server.maxConnections = MOST_TCP_CONNECTIONS;
  server.on("upgrade", (request, socket, head) => {
    const foreign = guard.foreignness(request);
    if (foreign) turnAway(socket, 403, foreign);
    else handlers.onUpgrade(request, socket, head);
  });
  // closeAllConnections passes over those that were upgraded.
  const connections = new Set<Socket>();
  server.on("connection", (socket) => connections.add(socket.once("close", () => connections.delete(socket))));
  await once(server.listen(port, host), "listening").catch((error) => {
    const why = codeOf(error) === "EADDRINUSE" ? "it is in use" : codeOf(error);
    throw new InputError(`Cannot listen on port ${port} of ${host}: ${why}. Change --port or --host.`);
  });
  const name = ANY_ADDRESS.includes(hostName(host)!) ? hostname() : hostName(host);
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    async close(dismiss) {
      const closed = once(server.close(), "close");
      await dismiss();
      const patience = setTimeout(() => {
        for (const socket of connections) socket.destroy();
      }, FAREWELL_MILLISECONDS);
      await closed;
      clearTimeout(patience);
    },
  };
}
