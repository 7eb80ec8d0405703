// One port for socket.io, OpenEnv and the viewer, behind one guard.
import { once } from "node:events";
import { createServer, type IncomingMessage, STATUS_CODES } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { hostname } from "node:os";
import type { Duplex } from "node:stream";
import { InputError } from "../../sim/errors.js";
import { codeOf } from "../errors.js";
import { type Answer, send } from "../http.js";
import { type Address, Guard, hostName, NEEDS_TOKEN } from "./guard.js";
import { MOST_TCP_CONNECTIONS } from "./limits.js";
import { refusalOf } from "./refused.js";
import { type Hosting, openSockets } from "./sockets.js";

/** How long clients have to take their last messages. */
const FAREWELL_MILLISECONDS = 1000;
/** OpenEnv has no heartbeat, so only TCP can tell that a client's machine has gone. */
const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelay: 60_000 };
const ANY_ADDRESS = ["0.0.0.0", "[::]"];

export interface Site extends Hosting {
  readonly token: string | undefined;
  /** The viewer. It holds no data, so it needs no token. */
  readonly page?: string;
  /** Undefined if it has no such route. */
  route?(request: IncomingMessage): Promise<Answer | undefined>;
  /** What answers at /ws. */
  readonly environments?: { accept(request: IncomingMessage, socket: Duplex, head: Buffer): void; dismiss(): void };
}

export interface Listener {
  readonly url: string;
  /** Cuts off the episodes that are running, and tells their players. */
  close(): Promise<void>;
}

const pathOf = ({ url = "" }: IncomingMessage): string => url.split("?")[0]!;
const isForSockets = (request: IncomingMessage): boolean => pathOf(request) === "/socket.io/";

async function answer(request: IncomingMessage, guard: Guard, site: Site): Promise<Answer> {
  const path = pathOf(request);
  if (path === "/health") return [200, "application/json", '{"status":"healthy"}'];
  if (path === "/" && site.page) return [200, "text/html", site.page];
  if (!guard.admitsHeader(request)) return [401, "text/plain", NEEDS_TOKEN];
  try {
    return (await site.route?.(request)) ?? [404, "text/plain", "There is no such page."];
  } catch (error) {
    const { code, message } = refusalOf(error, site.report);
    return [code === "failed" ? 500 : 400, "text/plain", message];
  }
}

function turnAway(socket: Duplex, status: number, why: string): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: text/plain`;
  socket
    .on("error", () => {})
    .end(`${head}\r\nContent-Length: ${Buffer.byteLength(why)}\r\n\r\n${why}`, () => socket.destroy());
}

export async function listen({ host = "127.0.0.1", port = 0, allowHost = [] }: Address, site: Site): Promise<Listener> {
  const guard = new Guard(host, allowHost, site.token);
  const { engine, dismiss } = openSockets(guard, site);
  const server = createServer(KEEP_ALIVE, async (request, response) => {
    const foreign = guard.foreignness(request);
    if (foreign) send(response, [403, "text/plain", foreign]);
    else if (isForSockets(request)) engine.handleRequest(request, response);
    else send(response, await answer(request, guard, site));
  });
  server.maxConnections = MOST_TCP_CONNECTIONS;
  server.on("upgrade", (request, socket, head) => {
    const foreign = guard.foreignness(request);
    if (foreign) turnAway(socket, 403, foreign);
    else if (isForSockets(request)) engine.handleUpgrade(request, socket, head);
    else if (!guard.admitsHeader(request)) turnAway(socket, 401, NEEDS_TOKEN);
    else if (pathOf(request) === "/ws" && site.environments) site.environments.accept(request, socket, head);
    else turnAway(socket, 404, "There is no such socket.");
  });
  // closeAllConnections passes over those that were upgraded.
  const connections = new Set<Socket>();
  server.on("connection", (socket) => connections.add(socket.once("close", () => connections.delete(socket))));
  await once(server.listen(port, host), "listening").catch((error) => {
    const why = codeOf(error) === "EADDRINUSE" ? "it is in use" : codeOf(error);
    throw new InputError(`Cannot listen on port ${port} of ${host}: ${why}. Change --port or --host.`);
  });
  const name = ANY_ADDRESS.includes(hostName(host)!) ? hostname() : hostName(host);
  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    site.lobby.close();
    const closed = once(server.close(), "close");
    // An environment answers a waiting step once its promise is settled.
    await new Promise(setImmediate);
    dismiss();
    site.environments?.dismiss();
    const patience = setTimeout(() => {
      for (const socket of connections) socket.destroy();
    }, FAREWELL_MILLISECONDS);
    await closed;
    clearTimeout(patience);
    engine.close();
  };
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    close() {
      closing ??= close();
      return closing;
    },
  };
}
