// One port for socket.io, OpenEnv and the viewer, behind one guard.
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type Answer, send } from "../http.js";
import { type Address, Guard, NEEDS_TOKEN } from "./guard.js";
import { HEALTHY, openPort, pathOf, turnAway, USUAL_HOST } from "./port.js";
import { refusalOf } from "./refused.js";
import { type Hosting, openSockets } from "./sockets.js";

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

const isForSockets = (request: IncomingMessage): boolean => pathOf(request) === "/socket.io/";

async function answer(request: IncomingMessage, guard: Guard, site: Site): Promise<Answer> {
  const path = pathOf(request);
  if (path === "/health") return HEALTHY;
  if (path === "/" && site.page) return [200, "text/html", site.page];
  if (!guard.admitsHeader(request)) return [401, "text/plain", NEEDS_TOKEN];
  try {
    return (await site.route?.(request)) ?? [404, "text/plain", "There is no such page."];
  } catch (error) {
    const { code, message } = refusalOf(error, site.report);
    return [code === "failed" ? 500 : 400, "text/plain", message];
  }
}

export async function listen(address: Address, site: Site): Promise<Listener> {
  const guard = new Guard(address.host ?? USUAL_HOST, address.allowHost ?? [], site.token);
  const { engine, dismiss } = openSockets(guard, site);
  const port = await openPort(address, guard, {
    async onRequest(request, response) {
      if (isForSockets(request)) engine.handleRequest(request, response);
      else send(response, await answer(request, guard, site));
    },
    onUpgrade(request, socket, head) {
      if (isForSockets(request)) engine.handleUpgrade(request, socket, head);
      else if (!guard.admitsHeader(request)) turnAway(socket, 401, NEEDS_TOKEN);
      else if (pathOf(request) === "/ws" && site.environments) site.environments.accept(request, socket, head);
      else turnAway(socket, 404, "There is no such socket.");
    },
  });
  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    site.lobby.close();
    await port.close(async () => {
      // An environment answers a waiting step once its promise is settled.
      await new Promise(setImmediate);
      dismiss();
      site.environments?.dismiss();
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
