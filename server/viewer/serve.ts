import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { InputError } from "../../sim/errors.js";
import { codeOf } from "../errors.js";
import { readBytes } from "../files.js";
import { type Answer, send } from "../http.js";
import { viewerPage } from "./page.js";
import type { Shelf } from "./shelf.js";

const LOOPBACK = "127.0.0.1";
/** Any port, since a tunnel may change it. Any other name is another site's, pointed at this machine. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const refusal = (status: number, why: string): Answer => [status, "text/plain", why];

/** The listing and the replays. Undefined for any other request. */
export function shelfRoute({ url = "" }: IncomingMessage, shelf: Shelf): Answer | undefined {
  const [path, query] = url.split("?");
  if (path === "/episodes") return [200, "application/json", JSON.stringify(shelf.list())];
  // A key is looked up among those that were listed. No path is ever made from a request.
  const file = path === "/replay" ? shelf.fileOf(new URLSearchParams(query).get("key") ?? "") : undefined;
  return file ? [200, "application/json", readBytes(file)] : undefined;
}

function answer(request: IncomingMessage, shelf: Shelf, page: string): Answer {
  const { method, url = "", headers } = request;
  if (!OWN_HOST.test(headers.host ?? "")) return refusal(403, `Open the viewer at ${LOOPBACK} or localhost.`);
  if (method !== "GET" && method !== "HEAD") return refusal(405, "The viewer only reads.");
  if (url.split("?")[0] === "/") return [200, "text/html", page];
  return shelfRoute(request, shelf) ?? refusal(404, "There is no such page or episode.");
}

export interface ViewerServer {
  readonly url: string;
  close(): Promise<void>;
}

/** Port 0 takes any free one. */
export async function serveViewer(shelf: Shelf, port: number): Promise<ViewerServer> {
  const page = viewerPage().join("");
  const server = createServer((request, response) => {
    let reply: Answer;
    try {
      reply = answer(request, shelf, page);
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
