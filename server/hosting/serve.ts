// `cohabit serve`: the live server, OpenEnv and the viewer on one port.
import { randomBytes } from "node:crypto";
import { type Address, tokenInEnvironment } from "../http/guard.js";
import { type Listener, listen, type ServerRoutes } from "../live/listen.js";
import type { Terms } from "../live/protocol.js";
import { openEnvRoute } from "../openenv/routes.js";
import { Environments } from "../openenv/socket.js";
import { viewerPage } from "../viewer/page.js";
import { ReplayIndex } from "../viewer/replay-index.js";
import { routesOf } from "../viewer/serve.js";
import { type Host, openHost, type ServeListeners, type ServeRequest } from "./host.js";

export interface Served extends Listener {
  /** Where replays are saved. Undefined with --no-save. */
  readonly folder: string | undefined;
  readonly watchKey: string;
  readonly token: string | undefined;
}

/** Lets clients open and join a host's episodes. Closing the server closes the host. */
export async function serveHost(host: Host, address: Address, onError: ServeListeners["onError"]): Promise<Served> {
  const { lobby, factory, folder, setUp } = host;
  const services = {
    menu: factory.menu,
    lineup: (terms: Terms) => factory.lineup(terms),
    watchKey: randomBytes(16).toString("hex"),
    setUp,
  };
  const token = tokenInEnvironment();
  let replayIndexRoutes: ServerRoutes["route"];
  const listener = await listen(address, {
    lobby,
    services,
    token,
    report: onError,
    page: viewerPage({ needsToken: token !== undefined }).join(""),
    route: async (asked) => (await openEnvRoute(asked, factory.menu)) ?? replayIndexRoutes?.(asked),
    environments: new Environments({ lobby, setUp, defaultTeam: factory.menu.usual.team, report: onError }),
  });
  const close = async (): Promise<void> => {
    await listener.close();
    await host.close();
  };
  try {
    host.prepareFolder();
    replayIndexRoutes = routesOf(new ReplayIndex(folder));
  } catch (error) {
    await close();
    throw error;
  }
  return { url: listener.url, folder, watchKey: services.watchKey, token, close };
}

export async function serve(request: ServeRequest, listeners: ServeListeners): Promise<Served> {
  return serveHost(await openHost(request, listeners), request, listeners.onError);
}
