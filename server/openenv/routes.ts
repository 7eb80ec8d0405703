// The HTTP routes that OpenEnv's tools read before they connect.
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { defaultFeatures } from "../../agents/features/encoder.js";
import { InputError, parseWith } from "../../sim/errors.js";
import type { HttpResponse } from "../http/responses.js";
import { MAX_MESSAGE_BYTES } from "../live/limits.js";
import type { MatchFactory } from "../live/match-factory.js";
import { PROTOCOL } from "../live/protocol.js";
import { type CameraRequest, cameraRequestSchema } from "../live/sent-picture.js";
import { VERSION } from "../process/version.js";
import { observationSchema, seatActionSchema, stateSchema } from "./messages.js";

/** The version of OpenEnv's standard, which its validator reads from here. */
const STANDARD = "1.0.0";
const DESCRIPTION = "Household and transport tasks in which agents cooperate by talking. Connect to /ws.";
const rpcSchema = z.object({ id: z.union([z.string(), z.number()]).nullable().default(null), method: z.string() });

const asJson = (value: unknown): HttpResponse => [200, "application/json", JSON.stringify(value)];

/** A camera's settings with their defaults, from which a client can size its spaces before the first episode. */
function cameraIn(query: URLSearchParams): CameraRequest | undefined {
  if (!query.has("camera")) return undefined;
  let given: unknown;
  try {
    given = JSON.parse(query.get("camera")!);
  } catch {
    throw new InputError('camera: Give its settings as JSON, such as {"width":64}.');
  }
  return parseWith(cameraRequestSchema, given, ["camera"]);
}

const PAGES: Readonly<Record<string, (factory: MatchFactory, query: URLSearchParams) => unknown>> = {
  "/metadata": (factory, query) => {
    const { isCooperative, hasMoves, seats } = factory.outline(query.get("scenario") ?? undefined);
    return {
      name: "cohabit",
      description: DESCRIPTION,
      version: VERSION,
      protocol: PROTOCOL,
      ...factory.menu,
      features: defaultFeatures(isCooperative, hasMoves || query.get("moves") === "true"),
      seatsNeeded: isCooperative ? seats : undefined,
      camera: cameraIn(query),
    };
  },
  "/schema": () => ({
    action: z.toJSONSchema(seatActionSchema),
    observation: z.toJSONSchema(observationSchema),
    state: z.toJSONSchema(stateSchema),
  }),
  "/openapi.json": () => {
    const responses = { 200: { description: "JSON" } };
    const pages = ["/health", ...Object.keys(PAGES)].map((path) => [path, { get: { responses } }]);
    const paths = Object.fromEntries([...pages, ["/mcp", { post: { responses } }]]);
    return { openapi: "3.1.0", info: { title: "Cohabit", description: DESCRIPTION, version: STANDARD }, paths };
  },
};

/** Answers OpenEnv's /mcp route with an empty list of tools. */
async function mcp(request: IncomingMessage): Promise<HttpResponse> {
  // Checking Content-Length is enough, since Node reads no more of a body than it states.
  if (!(Number(request.headers["content-length"]) <= MAX_MESSAGE_BYTES)) {
    return [413, "text/plain", `Give a Content-Length of at most ${MAX_MESSAGE_BYTES} bytes.`];
  }
  const body = await json(request).catch(() => undefined);
  const { data } = rpcSchema.safeParse(body);
  if (data?.method === "tools/list") return asJson({ jsonrpc: "2.0", id: data.id, result: { tools: [] } });
  const code = body === undefined ? -32_700 : data ? -32_601 : -32_600;
  const message = "This server answers tools/list alone. Play at /ws.";
  return asJson({ jsonrpc: "2.0", id: data?.id ?? null, error: { code, message } });
}

export async function openEnvRoute(request: IncomingMessage, factory: MatchFactory): Promise<HttpResponse | undefined> {
  const [path = "", query] = (request.url ?? "").split("?");
  if (path === "/mcp" && request.method === "POST") return mcp(request);
  return Object.hasOwn(PAGES, path) ? asJson(PAGES[path]!(factory, new URLSearchParams(query))) : undefined;
}
