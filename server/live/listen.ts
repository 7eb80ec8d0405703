// Serves socket.io, OpenEnv and the viewer on one port, with the same access checks.
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type Address, Guard, NEEDS_TOKEN } from "../http/guard.js";
import { DEFAULT_HOST, HEALTHY, openPort, pathOf, rejectUpgrade } from "../http/port.js";
import { type HttpResponse, send } from "../http/responses.js";
import { refusalOf } from "./refused.js";
import { openSockets, type SocketHost } from "./sockets.js";

export interface ServerRoutes extends SocketHost {
  readonly token: string | undefined;
  /** The viewer's HTML. It holds no data, so it is served without a token. */
  readonly page?: string;
  /** Answers any other HTTP request. Returns undefined for an unknown route. */
  route?(request: IncomingMessage): Promise<HttpResponse | undefined>;
  /** The OpenEnv handler for WebSockets at /ws. */
  readonly environments?: {
    accept(request: IncomingMessage, socket: Duplex, head: Buffer): void;
    disconnectAll(): void;
  };
  /** Cuts off the episodes of any other threads. Their clients stay connected until it is done. */
  stopThreads?(): Promise<void>;
}

export interface Listener {
  readonly url: string;
  /** Cuts off the episodes that are running, and tells their players. */
  close(): Promise<void>;
}

const isForSockets = (request: IncomingMessage): boolean => pathOf(request) === "/socket.io/";

async function answer(request: IncomingMessage, guard: Guard, routes: ServerRoutes): Promise<HttpResponse> {
  const path = pathOf(request);
  if (path === "/health") return HEALTHY;
  if (path === "/" && routes.page) return [200, "text/html", routes.page];
  if (!guard.admitsHeader(request)) return [401, "text/plain", NEEDS_TOKEN];
  try {
    return (await routes.route?.(request)) ?? [404, "text/plain", "There is no such page."];
  } catch (error) {
    const { code, message } = refusalOf(error, routes.report);
    return [code === "failed" ? 500 : 400, "text/plain", message];
  }
}

export async function listen(address: Address, routes: ServerRoutes): Promise<Listener> {
  const guard = new Guard(address.host ?? DEFAULT_HOST, address.allowHost ?? [], routes.token);
  const { engine, disconnectAll } = openSockets(guard, routes);
  const port = await openPort(address, guard, {
    async onRequest(request, response) {
      if (isForSockets(request)) engine.handleRequest(request, response);
      else send(response, await answer(request, guard, routes));
    },
    onUpgrade(request, socket, head) {
      if (isForSockets(request)) engine.handleUpgrade(request, socket, head);
      else if (!guard.admitsHeader(request)) rejectUpgrade(socket, 401, NEEDS_TOKEN);
      else if (pathOf(request) === "/ws" && routes.environments) routes.environments.accept(request, socket, head);
      else rejectUpgrade(socket, 404, "There is no such socket.");
    },
  });
  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    routes.lobby.close();
    await port.close(async () => {
      await routes.stopThreads?.();
      // Yield once, so that OpenEnv steps that were waiting send their replies before the sockets close.
      await new Promise(setImmediate);
      disconnectAll();
      routes.environments?.disconnectAll();
    });
    engine.close();
  };
  return {
    url: port.url,
    close() {
      closing ??= close();
      return closing;
    },
  };
}
