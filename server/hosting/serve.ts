// `cohabit serve`: the live server, OpenEnv and the viewer on one port.
import { randomBytes } from "node:crypto";
import { type Address, tokenInEnvironment } from "../http/guard.js";
import { type Listener, listen, type ServerRoutes } from "../live/listen.js";
import { openEnvRoute } from "../openenv/routes.js";
import { LocalRunner } from "../openenv/runner.js";
import { Environments } from "../openenv/socket.js";
import { viewerPage } from "../viewer/page.js";
import { ReplayIndex } from "../viewer/replay-index.js";
import { routesOf } from "../viewer/serve.js";
import { environmentHostOf, type Host, openHost, type ServeListeners, type ServeRequest, servicesOf } from "./host.js";
import { ThreadedRunner } from "./threaded-runner.js";
import { SessionRouter } from "./threaded-session.js";
import { Threads } from "./threads.js";

export interface Served extends Listener {
  /** Where replays are saved. Undefined with --no-save. */
  readonly folder: string | undefined;
  readonly watchKey: string;
  readonly token: string | undefined;
}

/** Lets clients open and join a host's episodes. Closing the server closes the host. */
export async function serveHost(
  host: Host,
  address: Address & Pick<ServeRequest, "workers">,
  onError: ServeListeners["onError"],
): Promise<Served> {
  const { lobby, factory, folder } = host;
  const services = servicesOf(host, randomBytes(16).toString("hex"));
  const token = tokenInEnvironment();
  const page = viewerPage({ needsToken: token !== undefined }).join("");
  const threads = await Threads.open(host, services.watchKey, address.workers);
  const router = new SessionRouter(threads, lobby, services);
  const runner = new ThreadedRunner(threads, new LocalRunner(environmentHostOf(host)));
  let replayIndexRoutes: ServerRoutes["route"];
  const listener = await listen(address, {
    ...{ lobby, token, page },
    sessionFor: (socket) => router.sessionFor(socket),
    report: onError,
    route: async (asked) => (await openEnvRoute(asked, factory)) ?? replayIndexRoutes?.(asked),
    environments: new Environments({ runner, maxRate: lobby.limits.maxRate, report: onError }),
    stopThreads: () => threads.close(),
  }).catch(async (error) => {
    await threads.close();
    throw error;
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
