/** The limits of a policy server that flags can change. Both count decisions. */
export interface QueueLimits {
  readonly maxBatch: number;
  readonly maxQueue: number;
}

export const DEFAULT_LIMITS: QueueLimits = { maxBatch: 1024, maxQueue: 16_384 };

/** Room for the largest model file and its header. */
export const MAX_FRAME_BYTES = 33_000_000;
export const MAX_HEADER_BYTES = 100_000;
export const MAX_DECISIONS_IN_A_FRAME = 4096;
export const MAX_OPTIONS = 4096;
export const MAX_QUEUED_BYTES = 256_000_000;
export const MAX_MODELS = 64;
/** The limit for all uploaded models together. The files that the owner names do not count. */
export const MAX_UPLOADED_BYTES = 256_000_000;
export const MAX_CLIENTS = 4096;
/** A connection is closed once this much has been sent to it and not read. */
export const MAX_UNREAD_BYTES = 64_000_000;
