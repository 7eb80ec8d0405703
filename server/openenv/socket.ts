// OpenEnv's WebSocket: one connection is one environment, and every request gets exactly one reply.
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { TokenBucket } from "limiter";
import { type WebSocket, WebSocketServer } from "ws";
import { MAX_CONNECTIONS, MAX_MESSAGE_BYTES } from "../live/limits.js";
import { parseRequest } from "../live/parse.js";
import { Refused, refusalOf } from "../live/refused.js";
import { Environment, type EnvironmentHost } from "./environment.js";
import { resetSchema } from "./messages.js";

const GOING_AWAY = 1001;
const TOO_MANY = 1008;
/** The most requests that a client may have awaiting replies. */
const MAX_QUEUED = 64;
/** How much of a connection's rate limit a reset uses. A step uses 1. */
const RESET_COST = 20;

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

class OpenEnvSession {
  private environment: Environment | undefined = undefined;
  private readonly rateLimiter: TokenBucket;
  private queue: Promise<void> = Promise.resolve();
  private queued = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly host: EnvironmentHost,
  ) {
    const { maxRate } = host.lobby.limits;
    this.rateLimiter = new TokenBucket({ bucketSize: maxRate, tokensPerInterval: maxRate, interval: "second" });
    this.rateLimiter.content = maxRate;
    socket.on("close", () => this.environment?.close());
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
    if (message) await new Promise((sent) => socket.send(JSON.stringify(message), sent));
    if (!message || isFull(message)) socket.close();
    this.queued--;
  }

  /** The reply to a request, or undefined to close. A fast client is slowed, since trainers do not catch errors. */
  private async answer(text: string): Promise<Message | undefined> {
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
      case "reset": {
        const reset = parseRequest(resetSchema, withoutNulls(request.data));
        this.environment = new Environment(reset, this.host, this.environment);
        return { type: "observation", data: await this.environment.begin() };
      }
      case "step":
        if (!this.environment) throw new Refused("no_episode", "There is no episode yet. Send reset first.");
        return { type: "observation", data: await this.environment.step(withoutNulls(request.data)) };
      case "state":
        return { type: "state", data: this.environment?.state ?? { episode_id: null, step_count: 0, tick: 0 } };
      case "close":
        return undefined;
      default:
        return errorOf("UNKNOWN_TYPE", "The type is reset, step, state or close.");
    }
  }
}

export class Environments {
  private readonly server = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });

  constructor(private readonly host: EnvironmentHost) {}

  accept(request: IncomingMessage, connection: Duplex, head: Buffer): void {
    this.server.handleUpgrade(request, connection, head, (socket) => {
      // Ignore errors: the ws library has already closed the connection, with a code that says why.
      socket.on("error", () => {});
      if (this.server.clients.size <= MAX_CONNECTIONS) {
        new OpenEnvSession(socket, this.host);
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
