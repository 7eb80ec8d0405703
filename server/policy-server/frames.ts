// What goes over the wire. Every frame is binary: the length of a header, the header as JSON, and a body.
import { InputError } from "../../sim/errors.js";
import { MOST_HEADER_BYTES } from "./limits.js";

export const SOCKET_PATH = "/policy";
/** The size of the header's length, and of a number in a body. */
export const WORD = 4;

export const isVersion = (text: string): boolean => /^[\da-f]{16}$/.test(text);

export type Request =
  | { readonly type: "score"; readonly model: string; readonly ids: number[]; readonly lengths: number[] }
  | { readonly type: "hold"; readonly id: number; readonly model: string }
  | { readonly type: "upload"; readonly id: number; readonly name?: string }
  | { readonly type: "withdraw"; readonly id: number; readonly name: string };

export const REFUSAL_CODES = ["invalid", "unknown_model", "bad_model", "busy", "full", "failed"] as const;
export type RefusalCode = (typeof REFUSAL_CODES)[number];

export interface About {
  readonly version: string;
  readonly features: readonly string[];
  readonly hidden: number;
}

export type Reply =
  | { readonly type: "scores"; readonly version: string; readonly ids: number[]; readonly lengths: number[] }
  | ({ readonly type: "model"; readonly id: number } & About)
  | { readonly type: "error"; readonly ids: number[]; readonly code: RefusalCode; readonly message: string };

/** The server will not do what was asked, and nothing has changed. */
export class Refusal extends InputError {
  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

/** Spaces fill out the header, so that the body's numbers can be read where they lie. */
export function encodeFrame(header: Request | Reply, body: readonly (Float32Array | Uint8Array)[] = []): Buffer {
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
  if (length > Math.min(frame.length - WORD, MOST_HEADER_BYTES)) {
    const rule = `A frame starts with the length of its header, at most ${MOST_HEADER_BYTES}, in 4 little-endian bytes.`;
    throw new Refusal("invalid", rule);
  }
  try {
    return { header: JSON.parse(frame.toString("utf8", WORD, WORD + length)), body: frame.subarray(WORD + length) };
  } catch {
    throw new Refusal("invalid", "The frame's header is not JSON.");
  }
}

/** Cuts a body into runs of numbers, without copying it if it is aligned. */
export function partsOf(body: Buffer, lengths: readonly number[]): Float32Array[] {
  const wanted = lengths.reduce((sum, length) => sum + length, 0) * WORD;
  if (body.length !== wanted) {
    throw new Refusal("invalid", `The frame's lengths need a body of ${wanted} bytes, and it has ${body.length}.`);
  }
  const { buffer, byteOffset } = body.byteOffset % WORD === 0 ? body : new Uint8Array(body);
  let at = byteOffset;
  return lengths.map((length) => {
    const part = new Float32Array(buffer, at, length);
    at += length * WORD;
    return part;
  });
}
