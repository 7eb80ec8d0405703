// OpenEnv's WebSocket: one connection is one environment, and every request gets exactly one reply. Cohabit adds the
// `batch` request, with which a connection steps many environments.
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { TokenBucket } from "limiter";
import { type WebSocket, WebSocketServer } from "ws";
import { z } from "zod";
import { MAX_CONNECTIONS, MAX_MESSAGE_BYTES } from "../live/limits.js";
import { parseRequest } from "../live/parse.js";
import { Refused, refusalOf } from "../live/refused.js";
import { asFrame, asOpenEnv } from "./encoding.js";
import {
  batchSchema,
  jointActionSchema,
  type Reset,
  resetSchema,
  type StepResult,
  seatActionSchema,
  stateRequestSchema,
} from "./messages.js";
import { type EnvironmentRequest, type EnvironmentRunner, noEpisode } from "./runner.js";

const GOING_AWAY = 1001;
const TOO_MANY = 1008;
/** The most requests that a client may have awaiting replies. */
const MAX_QUEUED = 64;
/** How much of a connection's rate limit a reset uses. A step or a batch uses 1. */
const RESET_COST = 20;
/** An environment keeps its last episode in memory, so those of batches have the same limit as connections. */
const MAX_ENVIRONMENTS = MAX_CONNECTIONS;
/** The number of the environment that `reset` and `step` address. A batch cannot name it. */
const OWN_ENVIRONMENT = -1;
/** The most pixels in the pictures of one connection's batch, which are all in memory at once: 256 of 256 × 256. */
const MAX_BATCH_PIXELS = 2 ** 24;
const BATCH_SCHEMA = z.compile(batchSchema);

interface Message {
  readonly type: string;
  readonly data: unknown;
}

const errorOf = (code: string, message: string): Message => ({ type: "error", data: { message, code } });
const isFull = ({ type, data }: Message): boolean =>
  type === "error" && (data as { code: string }).code === "CAPACITY_REACHED";

/** OpenEnv's client sends None for an argument that is not given. */
function withoutNulls(data: unknown): unknown {
  if (typeof data !== "object" || data === null || Array.isArray(data)) return data ?? {};
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null));
}

/** What the connections of one server share. */
interface SocketHost {
  readonly runner: EnvironmentRunner;
  readonly maxRate: number;
  report(error: unknown): void;
}

/** The runner's numbers for the environments that are open. A connection's own numbers mean nothing to another. */
class EnvironmentIds {
  private readonly open = new Set<number>();
  private next = 0;

  take(): number {
    if (this.open.size >= MAX_ENVIRONMENTS)
      throw new Refused("full", `The server holds at most ${MAX_ENVIRONMENTS} environments.`);
    this.open.add(this.next);
    return this.next++;
  }

  free(ids: readonly number[]): void {
    for (const id of ids) this.open.delete(id);
  }
}

class OpenEnvSession {
  /** The runner's number for each environment of this connection, by its number in a batch or OWN_ENVIRONMENT. */
  private readonly ids = new Map<number, number>();
  /** The pixels in a picture of each environment of a batch that has a camera. */
  private readonly pixels = new Map<number, number>();
  private isJoint = false;
  private readonly rateLimiter: TokenBucket;
  private queue: Promise<void>;
  private queued = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly host: SocketHost,
    private readonly allIds: EnvironmentIds,
  ) {
    const { maxRate } = host;
    this.rateLimiter = new TokenBucket({ bucketSize: maxRate, tokensPerInterval: maxRate, interval: "second" });
    this.rateLimiter.content = maxRate;
    // Wait until the episodes of closed connections are freed, so that a client can close and at once start afresh.
    this.queue = host.runner.close([]);
    socket.on("close", () => {
      const ids = [...this.ids.values()];
      allIds.free(ids);
      void host.runner.close(ids);
    });
    socket.on("message", (bytes) => {
      if (++this.queued > MAX_QUEUED) socket.close(TOO_MANY, `At most ${MAX_QUEUED} requests may await replies.`);
      else this.queue = this.queue.then(() => this.reply(`${bytes}`));
    });
  }

  private async reply(text: string): Promise<void> {
    const { socket } = this;
    const message = await this.answer(text).catch((error) => {
      const { code, message } = refusalOf(error, this.host.report);
      return errorOf(
        code === "invalid" ? "VALIDATION_ERROR" : code === "full" ? "CAPACITY_REACHED" : "EXECUTION_ERROR",
        message,
      );
    });
    const isFrame = Buffer.isBuffer(message);
    if (message) await new Promise((sent) => socket.send(isFrame ? message : JSON.stringify(message), sent));
    if (!message || (!isFrame && isFull(message))) socket.close();
    this.queued--;
  }

  /** The reply to a request, or undefined to close. A fast client is slowed, since trainers do not catch errors. */
  private async answer(text: string): Promise<Message | Buffer | undefined> {
    let request: Partial<Message> | null;
    try {
      request = JSON.parse(text);
    } catch {
      return errorOf("INVALID_JSON", "Send one JSON object in each frame.");
    }
    const cost = Math.min(request?.type === "reset" ? RESET_COST : 1, this.rateLimiter.bucketSize);
    if (!this.rateLimiter.tryRemoveTokens(cost)) await this.rateLimiter.removeTokens(cost);
    if (this.socket.readyState !== this.socket.OPEN) return undefined;
    switch (request?.type) {
      case "reset":
        return this.reset(withoutNulls(request.data));
      case "step":
        return this.step(withoutNulls(request.data));
      case "batch":
        return this.batch(request.data);
      case "state": {
        const { env = OWN_ENVIRONMENT, map = false } = parseRequest(stateRequestSchema, withoutNulls(request.data));
        const id = this.ids.get(env);
        const state = id === undefined ? undefined : await this.host.runner.state(id, map);
        return { type: "state", data: state ?? { episode_id: null, step_count: 0, tick: 0 } };
      }
      case "close":
        return undefined;
      default:
        return errorOf("UNKNOWN_TYPE", "The type is reset, step, state, close or batch.");
    }
  }

  private async reset(data: unknown): Promise<Message> {
    const reset = parseRequest(resetSchema, data);
    const [result] = await this.run([{ id: this.idOf(OWN_ENVIRONMENT, true), reset }]);
    this.isJoint = reset.mode === "joint";
    return { type: "observation", data: asOpenEnv(result!) };
  }

  private async step(data: unknown): Promise<Message> {
    const id = this.idOf(OWN_ENVIRONMENT, false);
    const action = this.isJoint
      ? parseRequest(jointActionSchema, data).commands
      : parseRequest(seatActionSchema, data).command;
    const [result] = await this.run([{ id, action }]);
    return { type: "observation", data: asOpenEnv(result!) };
  }

  private async batch(data: unknown): Promise<Buffer> {
    const { terms, requests } = parseRequest(BATCH_SCHEMA, data);
    this.reservePixels(
      requests.flatMap((each) => ("seed" in each ? each.env : [])),
      terms?.camera,
    );
    const asked = requests.map((each): EnvironmentRequest => {
      const id = this.idOf(each.env, "seed" in each);
      return "seed" in each ? { id, reset: { ...terms, seed: each.seed } } : { id, action: each.command };
    });
    return asFrame(await this.run(asked));
  }

  /** Notes that these environments are to be reset with this camera, unless that would make a batch too large. */
  private reservePixels(envs: readonly number[], camera: Reset["camera"]): void {
    if (!camera && this.pixels.size === 0) return;
    const wanted = new Map(envs.map((env) => [env, camera ? camera.width * camera.height : 0]));
    const total = [...new Map([...this.pixels, ...wanted]).values()].reduce((sum, pixels) => sum + pixels, 0);
    if (total > MAX_BATCH_PIXELS) {
      const advice = "Use smaller pictures, or fewer environments.";
      throw new Refused("invalid", `A batch's pictures may have ${MAX_BATCH_PIXELS} pixels, not ${total}. ${advice}`);
    }
    for (const [env, pixels] of wanted) this.pixels.set(env, pixels);
  }

  private idOf(env: number, isReset: boolean): number {
    if (!this.ids.has(env)) {
      if (!isReset) throw noEpisode();
      this.ids.set(env, this.allIds.take());
    }
    return this.ids.get(env)!;
  }

  /** Carries out all the requests, and then throws the first refusal, if there was one. */
  private async run(requests: readonly EnvironmentRequest[]): Promise<StepResult[]> {
    return (await this.host.runner.answer(requests)).map((reply) => {
      if ("refusal" in reply) throw new Refused(reply.refusal.code, reply.refusal.message);
      return reply;
    });
  }
}

export class Environments {
  private readonly server = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });

  private readonly ids = new EnvironmentIds();

  constructor(private readonly host: SocketHost) {}

  accept(request: IncomingMessage, connection: Duplex, head: Buffer): void {
    this.server.handleUpgrade(request, connection, head, (socket) => {
      // Ignore errors: the ws library has already closed the connection, with a code that says why.
      socket.on("error", () => {});
      if (this.server.clients.size <= MAX_CONNECTIONS) {
        new OpenEnvSession(socket, this.host, this.ids);
        return;
      }
      socket.send(
        JSON.stringify(errorOf("CAPACITY_REACHED", `The server takes at most ${MAX_CONNECTIONS} connections.`)),
      );
      socket.close();
    });
  }

  disconnectAll(): void {
    for (const socket of this.server.clients) socket.close(GOING_AWAY, "The server is stopping.");
  }
}
