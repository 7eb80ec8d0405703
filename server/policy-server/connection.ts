// The client's end of a policy-server connection. Every request gets its reply, or an error that names the server.
import { text } from "node:stream/consumers";
import { WebSocket } from "ws";
import type { Scores } from "../../agents/network.js";
import { codeOf, WorkError } from "../../scenarios/disk/errors.js";
import { InputError, quote } from "../../sim/errors.js";
import { TOKEN_VARIABLE, tokenInEnvironment } from "../http/guard.js";
import {
  decodeFrame,
  encodeFrame,
  type ModelInfo,
  type PolicyRefusalCode,
  type PolicyReply,
  type PolicyRequest,
  partsOf,
  SOCKET_PATH,
} from "./frames.js";
import { MAX_FRAME_BYTES, MAX_HEADER_BYTES } from "./limits.js";

const DEFAULT_PATIENCE_SECONDS = 30;
/** The timeout is counted in this many heartbeats, not by the clock, so a busy thread does not blame the server. */
const HEARTBEATS = 30;
/** A frame is sent once it is this large, so that the server starts on it while the caller fills the next. */
const FULL_FRAME_BYTES = 256_000;
const FULL_FRAME_DECISIONS = 256;
const BUSY_MILLISECONDS = 10;

export interface ConnectionOptions {
  /** For how many seconds the server may be silent, or busy. */
  readonly patience?: number;
}

export class ServerRefusal extends WorkError {
  constructor(
    readonly code: PolicyRefusalCode,
    message: string,
  ) {
    super(message);
  }
}

interface Waiter {
  readonly decision?: PendingDecision;
  resolve(result: never): void;
  reject(error: Error): void;
}

interface PendingDecision {
  readonly id: number;
  readonly model: string;
  readonly features: Float32Array;
  timesBusy: number;
}

/** Checks a policy server's URL, and returns its origin. Errors never quote the text, which may hold a secret. */
export function originOf(given: string): string {
  const url = URL.canParse(given.trim()) ? new URL(given.trim()) : undefined;
  if (!url || !/^(?:http|ws)s?:$/.test(url.protocol)) {
    throw new InputError("A policy server's URL starts with http:// or https://, as in http://127.0.0.1:8700.");
  }
  if (url.username || url.password || url.search) {
    throw new InputError(`A policy server's URL holds no password or query. Put its token in ${TOKEN_VARIABLE}.`);
  }
  return url.origin;
}

export class PolicyConnection {
  private readonly socket: WebSocket;
  private readonly opened: Promise<void>;
  private readonly heartbeat: NodeJS.Timeout;
  private readonly waiting = new Map<number, Waiter>();
  private unsent: PendingDecision[] = [];
  private unsentBytes = 0;
  private isDue = false;
  private nextId = 0;
  private silentBeats = 0;
  private failure: WorkError | undefined = undefined;
  private onIdle: (() => void) | undefined = undefined;
  private closing: Promise<void> | undefined = undefined;

  private constructor(
    private readonly origin: string,
    private readonly patience: number,
  ) {
    const token = tokenInEnvironment();
    if (token && !/^[!-~]+$/.test(token)) throw new InputError(`${TOKEN_VARIABLE} has odd characters. Copy it again.`);
    this.heartbeat = setInterval(() => this.beat(), (patience * 1000) / HEARTBEATS);
    this.socket = new WebSocket(origin.replace(/^http/, "ws") + SOCKET_PATH, {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      perMessageDeflate: false,
      // WebSocket masks only protect proxies from browser scripts. A zero mask saves both ends a pass over every byte.
      generateMask: (mask) => mask.fill(0),
    });
    const opening = this.nextId++;
    this.opened = this.wait(opening);
    this.socket
      // Only the heartbeat timer keeps the process alive, and only while a reply is awaited.
      .on("upgrade", ({ socket }) => socket.unref())
      .on("open", () => this.settle(opening)?.resolve(undefined as never))
      .on("unexpected-response", async (_, response) => {
        const isPlain = response.headers["content-type"] === "text/plain" && response.statusCode !== 404;
        const said = isPlain ? await text(response).catch(() => "") : "Check that it is a cohabit policy-server.";
        this.fail(`answered with status ${response.statusCode}. ${said.slice(0, 200)}`);
      })
      .on("error", (error) => {
        this.fail(`cannot be reached: ${codeOf(error) ?? error.message}. Check that cohabit policy-server runs there.`);
      })
      .on("close", () => this.fail("has stopped, or the connection was lost. Start it, and try again."))
      .on("pong", () => {
        this.silentBeats = 0;
      })
      .on("message", (frame: Buffer) => {
        this.silentBeats = 0;
        try {
          this.take(frame);
        } catch {
          this.fail("sent a frame that cannot be read. Check that it is a cohabit policy-server of this version.");
        }
      });
  }

  static async open(
    url: string,
    { patience = DEFAULT_PATIENCE_SECONDS }: ConnectionOptions = {},
  ): Promise<PolicyConnection> {
    const connection = new PolicyConnection(originOf(url), patience);
    await connection.opened;
    return connection;
  }

  /** Keeps the weights that `model` now refers to loaded on the server, until this connection closes. */
  hold(model: string): Promise<ModelInfo> {
    return this.ask({ type: "hold", id: this.nextId++, model });
  }

  /** Uploads a model. Unnamed, it lasts as long as this connection. Named, it replaces that name's model and stays. */
  upload(file: Uint8Array, name?: string): Promise<ModelInfo> {
    return this.ask({ type: "upload", id: this.nextId++, name }, file);
  }

  withdraw(name: string): Promise<ModelInfo> {
    return this.ask({ type: "withdraw", id: this.nextId++, name });
  }

  /** Scores one decision. Decisions from the same turn of the event loop are sent in one frame. */
  score(model: string, features: Float32Array): Promise<Scores> {
    if (this.failure) return Promise.reject(this.failure);
    if (features.byteLength > MAX_FRAME_BYTES - MAX_HEADER_BYTES) return Promise.reject(this.tooLarge());
    const decision = { id: this.nextId++, model, features, timesBusy: 0 };
    const scores = this.wait<Scores>(decision.id, decision);
    this.post(decision);
    return scores;
  }

  /** Closes the connection once the pending requests are answered. */
  close(): Promise<void> {
    this.closing ??= new Promise<void>((resolve) => {
      this.onIdle = resolve;
      if (this.waiting.size === 0) resolve();
    }).then(() => this.fail("was asked for more after the connection was closed."));
    return this.closing;
  }

  private tooLarge(): Error {
    return new ServerRefusal("invalid", this.about(`takes frames of at most ${MAX_FRAME_BYTES / 1e6} MB.`));
  }

  private about(what: string): string {
    return `The policy server at ${this.origin} ${what}`;
  }

  private ask(request: Exclude<PolicyRequest, { type: "score" }>, body?: Uint8Array): Promise<ModelInfo> {
    if (this.failure) return Promise.reject(this.failure);
    const frame = encodeFrame(request, body && [body]);
    if (frame.length > MAX_FRAME_BYTES) return Promise.reject(this.tooLarge());
    this.socket.send(frame);
    return this.wait(request.id);
  }

  private wait<Result>(id: number, decision?: PendingDecision): Promise<Result> {
    if (this.waiting.size === 0) this.heartbeat.ref();
    return new Promise((resolve, reject) => this.waiting.set(id, { decision, resolve, reject }));
  }

  private settle(id: number): Waiter | undefined {
    const waiter = this.waiting.get(id);
    this.waiting.delete(id);
    if (this.waiting.size === 0) {
      this.heartbeat.unref();
      this.onIdle?.();
    }
    return waiter;
  }

  private post(decision: PendingDecision): void {
    const { byteLength } = decision.features;
    const isFull = this.unsentBytes + byteLength > FULL_FRAME_BYTES || this.unsent.length === FULL_FRAME_DECISIONS;
    if (isFull || this.unsent[0]?.model !== decision.model) this.flush();
    this.unsent.push(decision);
    this.unsentBytes += byteLength;
    if (this.isDue) return;
    this.isDue = true;
    setImmediate(() => {
      this.isDue = false;
      this.flush();
    });
  }

  private flush(): void {
    const { unsent } = this;
    if (unsent.length === 0) return;
    [this.unsent, this.unsentBytes] = [[], 0];
    const body = unsent.map(({ features }) => features);
    const [ids, lengths] = [unsent.map(({ id }) => id), body.map(({ length }) => length)];
    this.socket.send(encodeFrame({ type: "score", model: unsent[0]!.model, ids, lengths }, body));
  }

  private take(frame: Buffer): void {
    const { header, body } = decodeFrame(frame);
    const reply = header as PolicyReply;
    if (reply.type === "scores") {
      const { ids, version } = reply;
      partsOf(body, reply.lengths).forEach((logits, place) => {
        this.settle(ids[place]!)!.resolve({ logits, version } as never);
      });
    } else if (reply.type === "model") {
      const { type, id, ...about } = reply;
      this.settle(id)!.resolve(about as never);
    } else if (reply.ids.length === 0) this.fail(`refused a frame: ${quote(reply.message)}`);
    else for (const id of reply.ids) this.refused(id, reply);
  }

  private refused(id: number, { code, message }: Extract<PolicyReply, { type: "error" }>): void {
    const { decision } = this.waiting.get(id)!;
    if (decision && code === "busy" && ++decision.timesBusy * BUSY_MILLISECONDS <= this.patience * 1000) {
      setTimeout(() => this.post(decision), BUSY_MILLISECONDS);
    } else this.settle(id)!.reject(new ServerRefusal(code, this.about(`refused: ${message}`)));
  }

  private beat(): void {
    if (this.waiting.size === 0) this.silentBeats = 0;
    else if (++this.silentBeats > HEARTBEATS) this.fail(`has been silent for ${this.patience} s. Check its machine.`);
    else if (this.socket.readyState === WebSocket.OPEN) this.socket.ping();
  }

  private fail(what: string): void {
    this.failure ??= new WorkError(this.about(what));
    clearInterval(this.heartbeat);
    this.socket.terminate();
    for (const id of this.waiting.keys()) this.settle(id)!.reject(this.failure);
  }
}
