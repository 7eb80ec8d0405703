// What goes over the wire. Every frame is binary: the length of a header, the header as JSON, and a body.
import { InputError } from "../../sim/errors.js";
import { unpackArrays } from "../network/packing.js";
import { MAX_HEADER_BYTES } from "./limits.js";

export const SOCKET_PATH = "/policy";
/** The size in bytes of the header's length field, and of each number in a body. */
export const WORD = 4;

export const isVersion = (text: string): boolean => /^[\da-f]{16}$/.test(text);

export type PolicyRequest =
  | { readonly type: "score"; readonly model: string; readonly ids: number[]; readonly lengths: number[] }
  | { readonly type: "hold"; readonly id: number; readonly model: string }
  | { readonly type: "upload"; readonly id: number; readonly name?: string }
  | { readonly type: "withdraw"; readonly id: number; readonly name: string };

export const REFUSAL_CODES = ["invalid", "unknown_model", "bad_model", "forbidden", "busy", "full", "failed"] as const;
export type PolicyRefusalCode = (typeof REFUSAL_CODES)[number];

export interface ModelInfo {
  readonly version: string;
  readonly features: readonly string[];
  /** The width of a compact network. A custom network has none. */
  readonly hidden?: number;
  /** The length of the recurrent state, or 0. */
  readonly stateSize: number;
  readonly device: string;
}

export type PolicyReply =
  | { readonly type: "scores"; readonly version: string; readonly ids: number[]; readonly lengths: number[] }
  | ({ readonly type: "model"; readonly id: number } & ModelInfo)
  | { readonly type: "error"; readonly ids: number[]; readonly code: PolicyRefusalCode; readonly message: string };

/** A refused request, with a code for the client. A refusal changes nothing on the server. */
export class PolicyRefusal extends InputError {
  constructor(
    readonly code: PolicyRefusalCode,
    message: string,
  ) {
    super(message);
  }
}

/** Encodes a frame. The header is padded with spaces, so that the body's floats are aligned and need no copy. */
export function encodeFrame(
  header: PolicyRequest | PolicyReply,
  body: readonly (Float32Array | Uint8Array)[] = [],
): Buffer {
  const text = JSON.stringify(header);
  const length = Math.ceil(Buffer.byteLength(text) / WORD) * WORD;
  const frame = Buffer.allocUnsafe(body.reduce((sum, part) => sum + part.byteLength, WORD + length));
  frame.writeUInt32LE(length);
  let at = WORD + length;
  frame.fill(" ", WORD + frame.write(text, WORD), at);
  for (const { buffer, byteOffset, byteLength } of body) {
    frame.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
  return frame;
}

export function decodeFrame(frame: Buffer): { header: unknown; body: Buffer } {
  const length = frame.length < WORD ? Infinity : frame.readUInt32LE();
  if (length > Math.min(frame.length - WORD, MAX_HEADER_BYTES)) {
    const rule = `A frame starts with the length of its header, at most ${MAX_HEADER_BYTES}, in 4 little-endian bytes.`;
    throw new PolicyRefusal("invalid", rule);
  }
  try {
    return { header: JSON.parse(frame.toString("utf8", WORD, WORD + length)), body: frame.subarray(WORD + length) };
  } catch {
    throw new PolicyRefusal("invalid", "The frame's header is not JSON.");
  }
}

/** Splits a body into float arrays of these lengths, without copying it if it is aligned. */
export function partsOf(body: Buffer, lengths: readonly number[]): Float32Array[] {
  const wanted = lengths.reduce((sum, length) => sum + length, 0) * WORD;
  if (body.length !== wanted) {
    throw new PolicyRefusal(
      "invalid",
      `The frame's lengths need a body of ${wanted} bytes, and it has ${body.length}.`,
    );
  }
  const { buffer, byteOffset } = body.byteOffset % WORD === 0 ? body : new Uint8Array(body);
  return unpackArrays({ data: new Float32Array(buffer, byteOffset, wanted / WORD), lengths });
}
