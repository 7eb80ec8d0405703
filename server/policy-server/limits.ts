/** The limits that a flag can move, both in decisions. */
export interface Limits {
  readonly maxBatch: number;
  readonly maxQueue: number;
}

export const USUAL_LIMITS: Limits = { maxBatch: 1024, maxQueue: 16_384 };

/** Room for the largest model file and its header. */
export const MOST_FRAME_BYTES = 33_000_000;
export const MOST_HEADER_BYTES = 100_000;
export const MOST_DECISIONS_IN_A_FRAME = 4096;
export const MOST_OPTIONS = 4096;
export const MOST_QUEUED_BYTES = 256_000_000;
export const MOST_MODELS = 64;
export const MOST_WEIGHT_BYTES = 256_000_000;
export const MOST_CLIENTS = 4096;
/** What one connection has been sent and has not read. */
export const MOST_UNREAD_BYTES = 64_000_000;
