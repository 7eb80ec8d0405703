// `cohabit policy-server`: scores the decisions of many clients in shared batches.
import { setMaxListeners } from "node:events";
import type { IncomingMessage } from "node:http";
import { WebSocketServer } from "ws";
import { Random } from "../../sim/random.js";
import { type Address, Guard, NEEDS_TOKEN, tokenInEnvironment } from "../http/guard.js";
import { DEFAULT_HOST, HEALTHY, openPort, pathOf, rejectUpgrade } from "../http/port.js";
import { type HttpResponse, send } from "../http/responses.js";
import { type AnyNetwork, isCustom } from "../network/contract.js";
import { providerOf } from "../network/devices.js";
import { Engine } from "../network/engine.js";
import { openFastest } from "../network/fastest.js";
import { openIsolated } from "../network/isolated.js";
import { randomNetwork } from "../network/network.js";
import type { Runner } from "../network/runner.js";
import type { Placement } from "../network/runtime.js";
import { ClientConnection } from "./client-connection.js";
import { modelFilesOf, type Watcher } from "./files.js";
import { SOCKET_PATH } from "./frames.js";
import { DEFAULT_LIMITS, MAX_CLIENTS, MAX_FRAME_BYTES, type QueueLimits } from "./limits.js";
import { ServerMetrics } from "./metrics.js";
import { Queue } from "./queue.js";
import { ModelStore } from "./store.js";

const GOING_AWAY = 1001;

export interface PolicyServerRequest extends Address, Placement, Partial<QueueLimits> {
  /** The model files, each as `NAME=FILE` or `FILE`. */
  readonly files: readonly string[];
  readonly watch?: boolean;
  /** Whether clients may upload custom networks. */
  readonly allowGraphUploads?: boolean;
  /** The seconds that loading a custom network, or one call of it, may take. */
  readonly modelTimeout?: number;
}

export interface PolicyServer {
  readonly url: string;
  readonly device: string;
  /** The version that each file had at the start, by name. */
  readonly models: Readonly<Record<string, string>>;
  /** The device that each of those models runs on. */
  readonly devices: Readonly<Record<string, string>>;
  /** Settles if the server can no longer compute. */
  readonly broken: Promise<Error>;
  /** Answers the queued decisions, and then disconnects the clients. */
  close(): Promise<void>;
}

export type MetricsReport = ReturnType<ServerMetrics["report"]> & {
  device: string;
  connections: number;
  models: number;
};

const asJson = (value: unknown): HttpResponse => [200, "application/json", JSON.stringify(value)];

function open(network: AnyNetwork, request: PolicyServerRequest, engine: Engine): Promise<Runner> {
  if (!isCustom(network)) return engine.load(network, request);
  if ((request.device ?? "auto") !== "auto") return openIsolated(network, request);
  return openFastest((device) => openIsolated(network, { ...request, device, isQuiet: true }), network.features.length);
}

async function start(
  request: PolicyServerRequest,
  engine: Engine,
  store: ModelStore,
  watcher: Watcher,
): Promise<PolicyServer> {
  const { maxBatch = DEFAULT_LIMITS.maxBatch, maxQueue = DEFAULT_LIMITS.maxQueue, allowGraphUploads } = request;
  const guard = new Guard(request.host ?? DEFAULT_HOST, request.allowHost ?? [], tokenInEnvironment());
  const files = modelFilesOf(request.files);
  const device = providerOf(request.device);
  // Load a tiny model now, so that a missing device stops the server even if it starts with no model.
  await (await engine.load(randomNetwork(["trial"], 1, Random.of("trial")), request)).close();
  const models: [string, string][] = [];
  for (const file of files) models.push([file.name, await file.loadInto(store)]);

  const metrics = new ServerMetrics();
  const queue = new Queue({ store, metrics }, { maxBatch, maxQueue });
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
  const stopping = new AbortController();
  const { signal } = stopping;
  const page = (asked: IncomingMessage): HttpResponse => {
    const path = pathOf(asked);
    if (path === "/health") return HEALTHY;
    if (!guard.admitsHeader(asked)) return [401, "text/plain", NEEDS_TOKEN];
    if (path === "/models") return asJson(store.list());
    if (path !== "/metrics") return [404, "text/plain", "A policy server has /health, /models and /metrics."];
    const now = { device, connections: sockets.clients.size, models: store.list().length };
    return asJson({ ...now, ...metrics.report(queue.depth) } satisfies MetricsReport);
  };
  const port = await openPort(request, guard, {
    onRequest: (asked, response) => send(response, page(asked)),
    onUpgrade(asked, connection, head) {
      if (!guard.admitsHeader(asked)) return rejectUpgrade(connection, 401, NEEDS_TOKEN);
      if (pathOf(asked) !== SOCKET_PATH) return rejectUpgrade(connection, 404, `The socket is at ${SOCKET_PATH}.`);
      if (sockets.clients.size >= MAX_CLIENTS) {
        return rejectUpgrade(connection, 503, `The server takes at most ${MAX_CLIENTS} connections.`);
      }
      sockets.handleUpgrade(asked, connection, head, (socket) => {
        const client = new ClientConnection(socket, {
          store,
          queue,
          metrics,
          allowGraphUploads,
          report: watcher.onError,
        });
        socket.on("message", (frame: Buffer) => signal.aborted || client.take(frame));
        // The ws library has already closed the connection, with a code that says why.
        socket.on("error", () => metrics.refusals.invalid++);
      });
    },
  });
  setMaxListeners(files.length + 1, signal);
  const following = request.watch ? files.map((file) => file.follow(store, watcher, signal)) : [];
  return {
    url: port.url,
    device,
    models: Object.fromEntries(models),
    devices: Object.fromEntries(models.map(([name, version]) => [name, store.find(version).about!.device])),
    broken: engine.ended,
    async close() {
      stopping.abort();
      await port.close(async () => {
        await Promise.all([queue.drained(), ...following]);
        for (const socket of sockets.clients) socket.close(GOING_AWAY, "The server is stopping.");
      });
      await store.close();
      await engine.close();
    },
  };
}

export async function servePolicies(request: PolicyServerRequest, watcher: Watcher): Promise<PolicyServer> {
  const engine = Engine.inThread();
  const store = new ModelStore((network) => open(network, request, engine));
  try {
    return await start(request, engine, store, watcher);
  } catch (error) {
    await store.close();
    await engine.close();
    throw error;
  }
}
