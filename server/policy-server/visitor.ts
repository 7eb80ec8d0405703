// The server's end of one connection. Whatever is wrong with a request is found here, before it can join a batch.
import type { WebSocket } from "ws";
import { z } from "zod";
import { InputError, parseWith } from "../../sim/errors.js";
import { decodeNetwork, MOST_MODEL_BYTES } from "../network/model-file.js";
import type { Network } from "../network/network.js";
import { decodeFrame, encodeFrame, partsOf, Refusal, type Reply, type Request } from "./frames.js";
import { MOST_DECISIONS_IN_A_FRAME, MOST_OPTIONS, MOST_UNREAD_BYTES } from "./limits.js";
import type { Metrics } from "./metrics.js";
import type { Asker, Queue } from "./queue.js";
import type { Model, Store } from "./store.js";

const whole = z.int().min(0);
const wholes = z.array(whole).min(1).max(MOST_DECISIONS_IN_A_FRAME);
const name = z.string().max(100);

const requestSchema: z.ZodType<Request> = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("score"), model: name, ids: wholes, lengths: wholes }),
  z.strictObject({ type: z.literal("hold"), id: whole, model: name }),
  z.strictObject({ type: z.literal("upload"), id: whole, name: name.optional() }),
  z.strictObject({ type: z.literal("withdraw"), id: whole, name }),
]);

export interface Services {
  readonly store: Store;
  readonly queue: Queue;
  readonly metrics: Metrics;
  /** For an error that is no client's fault. */
  report(error: unknown): void;
}

/** As many as can be read, even from a header that is wrong. */
function idsIn(header: unknown): number[] {
  const { id, ids } = Object(header);
  return (Array.isArray(ids) ? ids : [id]).filter(Number.isFinite);
}

/** Floats cannot overflow a double's sum. Adding four at a time takes half as long as testing each. */
function isAllFinite(values: Float32Array): boolean {
  let [sum, i] = [0, 0];
  for (; i + 4 <= values.length; i += 4) sum += values[i]! + values[i + 1]! + (values[i + 2]! + values[i + 3]!);
  for (; i < values.length; i++) sum += values[i]!;
  return Number.isFinite(sum);
}

function faultIn(features: Float32Array, width: number): string | undefined {
  if (features.length === 0) return "A decision needs at least one option.";
  if (features.length % width !== 0) return `A decision's length is its options times the model's ${width} features.`;
  if (features.length > MOST_OPTIONS * width) return `A decision has at most ${MOST_OPTIONS} options.`;
  return isAllFinite(features) ? undefined : "A decision's features may not be NaN or infinite.";
}

function networkIn(body: Buffer): Network {
  if (body.length > MOST_MODEL_BYTES)
    throw new Refusal("bad_model", `A model has at most ${MOST_MODEL_BYTES / 1e6} MB.`);
  try {
    return decodeNetwork(body);
  } catch (error) {
    throw error instanceof InputError ? new Refusal("bad_model", error.message) : error;
  }
}

export class Visitor implements Asker {
  private readonly held = new Set<Model>();
  private hasLeft = false;

  constructor(
    private readonly socket: WebSocket,
    private readonly services: Services,
  ) {
    socket.on("close", () => {
      this.hasLeft = true;
      for (const model of this.held) services.store.release(model);
    });
  }

  take(frame: Buffer): void {
    let header: unknown;
    try {
      const decoded = decodeFrame(frame);
      header = decoded.header;
      const request = parseWith(requestSchema, header);
      if (request.type === "score") this.score(request, decoded.body);
      else this.manage(request, decoded.body).catch((error) => this.refuse([request.id], error));
    } catch (error) {
      this.refuse(idsIn(header), error);
    }
  }

  answer(version: string, ids: number[], logits: Float32Array[]): void {
    this.send({ type: "scores", version, ids, lengths: logits.map(({ length }) => length) }, logits);
  }

  refuse(ids: number[], error: unknown): void {
    const isOurs = !(error instanceof InputError);
    if (isOurs) this.services.report(error);
    const code = error instanceof Refusal ? error.code : isOurs ? "failed" : "invalid";
    const message = isOurs ? "The server failed. Its output says why." : error.message;
    this.services.metrics.refusals[code] += Math.max(1, ids.length);
    this.send({ type: "error", ids, code, message });
  }

  private score({ model: asked, ids, lengths }: Extract<Request, { type: "score" }>, body: Buffer): void {
    const { store, queue } = this.services;
    if (ids.length !== lengths.length) throw new Refusal("invalid", "A frame has one length for each of its ids.");
    const model = store.find(asked);
    const decisions = partsOf(body, lengths);
    const faults = decisions.map((features) => faultIn(features, model.about.features.length));
    const hasFault = faults.some(Boolean);
    const arrival = performance.now();
    const refused = new Map<string | Refusal, number[]>();
    decisions.forEach((own, place) => {
      const id = ids[place]!;
      // A copy, so that the queue does not keep alive the parts of the frame that it does not count.
      const why =
        faults[place] ?? queue.add(model, { asker: this, id, features: hasFault ? own.slice() : own, arrival });
      if (why && !refused.get(why)?.push(id)) refused.set(why, [id]);
    });
    for (const [why, ids] of refused) this.refuse(ids, why instanceof Refusal ? why : new Refusal("invalid", why));
  }

  private async manage(request: Exclude<Request, { type: "score" }>, body: Buffer): Promise<void> {
    const { store } = this.services;
    let model: Model;
    if (request.type === "withdraw") model = store.withdraw(request.name);
    else if (request.type === "hold") {
      model = store.find(request.model);
      this.hold(model);
      await model.loaded;
    } else {
      model = await store.add(networkIn(body), request.name);
      // One with a name is kept by the name, and so goes when the next takes its place.
      if (request.name === undefined) this.hold(model);
      store.release(model);
    }
    this.send({ type: "model", id: request.id, ...model.about });
  }

  private hold(model: Model): void {
    if (this.hasLeft || this.held.has(model)) return;
    this.held.add(model);
    this.services.store.use(model);
  }

  private send(reply: Reply, body?: Float32Array[]): void {
    if (this.socket.bufferedAmount > MOST_UNREAD_BYTES) this.socket.terminate();
    else this.socket.send(encodeFrame(reply, body));
  }
}
