// Opens an HTTP port that rejects cross-site requests before any handler sees them.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { hostname } from "node:os";
import type { Duplex } from "node:stream";
import { codeOf } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { type Address, type Guard, hostName } from "./guard.js";
import { type HttpResponse, send } from "./responses.js";

export const DEFAULT_HOST = "127.0.0.1";
export const HEALTHY: HttpResponse = [200, "application/json", '{"status":"healthy"}'];
/** How long clients have to read their last messages when the server closes. */
const CLOSE_GRACE_MILLISECONDS = 1000;
/** A plain WebSocket has no heartbeat, so only TCP can tell that a client's machine has gone. */
const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelay: 60_000 };
const ANY_ADDRESS = ["0.0.0.0", "[::]"];
/** The most TCP connections of all kinds, so that file handles are always left for saving replays. */
const MAX_TCP_CONNECTIONS = 8192;

/** Handlers for requests that passed the cross-site check. They must check the token themselves. */
interface PortHandlers {
  onRequest(request: IncomingMessage, response: ServerResponse): void;
  onUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

interface Port {
  readonly url: string;
  /** Stops accepting connections, calls `disconnectAll`, and destroys any sockets that remain. */
  close(disconnectAll: () => Promise<void>): Promise<void>;
}

export const pathOf = ({ url = "" }: IncomingMessage): string => url.split("?")[0]!;

export function rejectUpgrade(socket: Duplex, status: number, why: string): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: text/plain`;
  socket
    .on("error", () => {})
    .end(`${head}\r\nContent-Length: ${Buffer.byteLength(why)}\r\n\r\n${why}`, () => socket.destroy());
}

export async function openPort(
  { host = DEFAULT_HOST, port = 0 }: Address,
  guard: Guard,
  handlers: PortHandlers,
): Promise<Port> {
  const server = createServer(KEEP_ALIVE, (request, response) => {
    const crossSite = guard.crossSiteReason(request);
    if (crossSite) send(response, [403, "text/plain", crossSite]);
    else handlers.onRequest(request, response);
  });
  server.maxConnections = MAX_TCP_CONNECTIONS;
  server.on("upgrade", (request, socket, head) => {
    const crossSite = guard.crossSiteReason(request);
    if (crossSite) rejectUpgrade(socket, 403, crossSite);
    else handlers.onUpgrade(request, socket, head);
  });
  // Track the sockets here, because Node's closeAllConnections skips those that were upgraded to WebSockets.
  const connections = new Set<Socket>();
  server.on("connection", (socket) => connections.add(socket.once("close", () => connections.delete(socket))));
  await once(server.listen(port, host), "listening").catch((error) => {
    const why = codeOf(error) === "EADDRINUSE" ? "it is in use" : codeOf(error);
    throw new InputError(`Cannot listen on port ${port} of ${host}: ${why}. Change --port or --host.`);
  });
  const name = ANY_ADDRESS.includes(hostName(host)!) ? hostname() : hostName(host);
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    async close(disconnectAll) {
      const closed = once(server.close(), "close");
      await disconnectAll();
      const deadline = setTimeout(() => {
        for (const socket of connections) socket.destroy();
      }, CLOSE_GRACE_MILLISECONDS);
      await closed;
      clearTimeout(deadline);
    },
  };
}
