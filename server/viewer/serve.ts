import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { codeOf } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { readReplayBytes } from "../disk/files.js";
import { unkeptEpisode } from "../formats/replay-files.js";
import { type HttpResponse, send } from "../http/responses.js";
import { loadReplay } from "../rebuild/load-replay.js";
import { MARKING_PATH, Marking } from "./marking.js";
import { viewerPage } from "./page.js";
import type { ReplayIndex } from "./replay-index.js";

const LOOPBACK = "127.0.0.1";
/** The accepted Host headers, with any port, as a tunnel may change it. Refusing other names stops DNS rebinding. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const refusal = (status: number, why: string): HttpResponse => [status, "text/plain", why];

const jsonOf = (data: object | undefined): HttpResponse | undefined =>
  data && [200, "application/json", JSON.stringify(data)];

async function replayIndexRoute(
  { url = "" }: IncomingMessage,
  replayIndex: ReplayIndex,
): Promise<HttpResponse | undefined> {
  const [path, query] = url.split("?");
  const field = (name: string): string => new URLSearchParams(query).get(name) ?? "";
  if (path === "/episodes") return jsonOf(replayIndex.list());
  if (path === "/trainings") return jsonOf(replayIndex.trainings.list());
  if (path === "/curves") return jsonOf(replayIndex.trainings.curves(field("training")));
  if (path === "/checkpoint")
    return jsonOf(replayIndex.checkpoint(field("training"), Number(field("iteration") || Number.NaN)));
  // A key is looked up among those that were listed. No path is ever made from a request.
  if (path === "/analysis") return jsonOf(await replayIndex.analysisOf(field("key")));
  const file = path === "/replay" ? replayIndex.fileOf(field("key")) : undefined;
  if (file && unkeptEpisode(file)) return jsonOf(await loadReplay(file));
  return file ? [200, "application/json", readReplayBytes(file)] : undefined;
}

type Routes = (request: IncomingMessage) => Promise<HttpResponse | undefined>;

/** The routes for listings, curves, replays, analyses and preferences. They give undefined for any other request. */
export function routesOf(replayIndex: ReplayIndex): Routes {
  const marking = new Marking(replayIndex);
  return async (request) => (await marking.answer(request)) ?? replayIndexRoute(request, replayIndex);
}

async function answer(request: IncomingMessage, routes: Routes, page: string): Promise<HttpResponse> {
  const { method, url = "", headers } = request;
  if (!OWN_HOST.test(headers.host ?? "")) return refusal(403, `Open the viewer at ${LOOPBACK} or localhost.`);
  const [path] = url.split("?");
  if (method !== "GET" && method !== "HEAD" && path !== MARKING_PATH) return refusal(405, "This is only for reading.");
  if (path === "/") return [200, "text/html", page];
  return (await routes(request)) ?? refusal(404, "There is no such page or episode.");
}

export interface ViewerServer {
  readonly url: string;
  close(): Promise<void>;
}

/** Serves the viewer on the loopback address. Port 0 takes any free port. */
export async function serveViewer(replayIndex: ReplayIndex, port: number): Promise<ViewerServer> {
  const page = viewerPage().join("");
  const routes = routesOf(replayIndex);
  const server = createServer(async (request, response) => {
    let reply: HttpResponse;
    try {
      reply = await answer(request, routes, page);
    } catch (error) {
      reply = refusal(error instanceof InputError ? 404 : 500, (error as Error).message);
    }
    send(response, reply);
  });
  await once(server.listen(port, LOOPBACK), "listening").catch((error) => {
    const why = codeOf(error) === "EADDRINUSE" ? "it is in use" : codeOf(error);
    throw new InputError(`Cannot listen on port ${port}: ${why}. Choose another --port, or leave it out.`);
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
