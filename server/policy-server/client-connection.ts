// The server's end of one connection. Requests are validated here, so that a bad one cannot fail a shared batch.
import type { WebSocket } from "ws";
import { z } from "zod";
import { InputError, parseWith } from "../../sim/errors.js";
import { type AnyNetwork, isCustom } from "../network/contract.js";
import { decodeNetwork, MAX_MODEL_BYTES } from "../network/model-file.js";
import {
  decodeFrame,
  encodeFrame,
  type ModelInfo,
  PolicyRefusal,
  type PolicyReply,
  type PolicyRequest,
  partsOf,
} from "./frames.js";
import { MAX_DECISIONS_IN_A_FRAME, MAX_OPTIONS, MAX_UNREAD_BYTES } from "./limits.js";
import type { ServerMetrics } from "./metrics.js";
import type { Queue, Requester } from "./queue.js";
import { asBadModel, type ModelStore, type StoredModel } from "./store.js";

const whole = z.int().min(0);
const wholes = z.array(whole).min(1).max(MAX_DECISIONS_IN_A_FRAME);
const name = z.string().max(100);

const requestSchema: z.ZodType<PolicyRequest> = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("score"), model: name, ids: wholes, lengths: wholes }),
  z.strictObject({ type: z.literal("hold"), id: whole, model: name }),
  z.strictObject({ type: z.literal("upload"), id: whole, name: name.optional() }),
  z.strictObject({ type: z.literal("withdraw"), id: whole, name }),
]);

export interface ServerParts {
  readonly store: ModelStore;
  readonly queue: Queue;
  readonly metrics: ServerMetrics;
  readonly allowGraphUploads?: boolean;
  /** Reports an error that is the server's fault, not a client's. */
  report(error: unknown): void;
}

/** The request ids that can be read from a header, even an invalid one, so that a refusal can name them. */
function idsIn(header: unknown): number[] {
  const { id, ids } = Object(header);
  return (Array.isArray(ids) ? ids : [id]).filter(Number.isFinite);
}

/** Tests the sum, which finite floats cannot overflow. Adding four at a time takes half as long as testing each. */
function isAllFinite(values: Float32Array): boolean {
  let [sum, i] = [0, 0];
  for (; i + 4 <= values.length; i += 4) sum += values[i]! + values[i + 1]! + (values[i + 2]! + values[i + 3]!);
  for (; i < values.length; i++) sum += values[i]!;
  return Number.isFinite(sum);
}

function faultIn(decision: Float32Array, { features: { length: width }, stateSize }: ModelInfo): string | undefined {
  const options = (decision.length - stateSize) / width;
  if (options === 0) return "A decision needs at least one option.";
  if (options < 0 || !Number.isInteger(options)) {
    const state = stateSize > 0 ? `, plus its state of ${stateSize}` : "";
    return `A decision's length is its options times the model's ${width} features${state}.`;
  }
  if (options > MAX_OPTIONS) return `A decision has at most ${MAX_OPTIONS} options.`;
  return isAllFinite(decision) ? undefined : "A decision's features and state may not be NaN or infinite.";
}

function networkIn(body: Buffer, { allowGraphUploads }: ServerParts): AnyNetwork {
  if (body.length > MAX_MODEL_BYTES)
    throw new PolicyRefusal("bad_model", `An uploaded model has at most ${MAX_MODEL_BYTES / 1e6} MB.`);
  let network: AnyNetwork;
  try {
    network = decodeNetwork(body);
  } catch (error) {
    throw asBadModel(error);
  }
  if (!isCustom(network) || allowGraphUploads) return network;
  throw new PolicyRefusal(
    "forbidden",
    "This server does not take models with a graph of their own. Start it with the model's file, or with --allow-graph-uploads.",
  );
}

export class ClientConnection implements Requester {
  private readonly held = new Set<StoredModel>();
  private isClosed = false;

  constructor(
    private readonly socket: WebSocket,
    private readonly services: ServerParts,
  ) {
    socket.on("close", () => {
      this.isClosed = true;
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
    const isServerFault = !(error instanceof InputError);
    if (isServerFault) this.services.report(error);
    const code = error instanceof PolicyRefusal ? error.code : isServerFault ? "failed" : "invalid";
    const message = isServerFault ? "The server failed. Its output says why." : error.message;
    this.services.metrics.refusals[code] += Math.max(1, ids.length);
    this.send({ type: "error", ids, code, message });
  }

  private score({ model: asked, ids, lengths }: Extract<PolicyRequest, { type: "score" }>, body: Buffer): void {
    const { store, queue } = this.services;
    if (ids.length !== lengths.length)
      throw new PolicyRefusal("invalid", "A frame has one length for each of its ids.");
    const model = store.find(asked);
    const { about } = model;
    if (!about) throw new PolicyRefusal("busy", "The model is still loading. Ask again shortly.");
    const decisions = partsOf(body, lengths);
    const faults = decisions.map((features) => faultIn(features, about));
    const hasFault = faults.some(Boolean);
    const arrival = performance.now();
    const refused = new Map<string | PolicyRefusal, number[]>();
    decisions.forEach((own, place) => {
      const id = ids[place]!;
      // If some decisions are refused, copy the rest, so that the queue does not keep the whole frame in memory.
      const why =
        faults[place] ?? queue.add(model, { requester: this, id, features: hasFault ? own.slice() : own, arrival });
      if (why && !refused.get(why)?.push(id)) refused.set(why, [id]);
    });
    for (const [why, ids] of refused)
      this.refuse(ids, why instanceof PolicyRefusal ? why : new PolicyRefusal("invalid", why));
  }

  private async manage(request: Exclude<PolicyRequest, { type: "score" }>, body: Buffer): Promise<void> {
    const { store } = this.services;
    let model: StoredModel;
    if (request.type === "withdraw") model = store.withdraw(request.name);
    else if (request.type === "hold") {
      model = store.find(request.model);
      this.hold(model);
      // A model that fails to load must not stay held, or its version could not be uploaded again.
      await model.runner.catch((error) => {
        if (!this.isClosed && this.held.delete(model)) store.release(model);
        throw error;
      });
    } else {
      model = await store.add(networkIn(body, this.services), { name: request.name, isUpload: true });
      // A named model is kept only by its name, so that it is unloaded when another replaces it.
      if (request.name === undefined) this.hold(model);
      store.release(model);
    }
    this.send({ type: "model", id: request.id, ...model.about! });
  }

  private hold(model: StoredModel): void {
    if (this.isClosed || this.held.has(model)) return;
    this.held.add(model);
    this.services.store.use(model);
  }

  private send(reply: PolicyReply, body?: Float32Array[]): void {
    if (this.socket.bufferedAmount > MAX_UNREAD_BYTES) this.socket.terminate();
    else this.socket.send(encodeFrame(reply, body));
  }
}
