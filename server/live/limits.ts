/** The limits that a flag can move. */
export interface Limits {
  readonly maxEpisodes: number;
  /** Requests a second, for each connection. */
  readonly maxRate: number;
  /** In seconds, with 0 for none: to answer a turn, to come back after a lost connection, and for a seat to be taken. */
  readonly turnTimeout: number;
  readonly returnTimeout: number;
  readonly seatTimeout: number;
}

export const USUAL_LIMITS: Limits = {
  maxEpisodes: 256,
  maxRate: 10_000,
  turnTimeout: 600,
  returnTimeout: 30,
  seatTimeout: 600,
};

export const MOST_MESSAGE_BYTES = 1_000_000;
/** Of each of socket.io and OpenEnv. */
export const MOST_CONNECTIONS = 1024;
/** Of socket.io's, those that have not yet shown their token. */
export const MOST_STRANGERS = 1024;
/** Of every kind, so that there are always file handles left for saving. */
export const MOST_TCP_CONNECTIONS = 8192;
/** What one connection has been sent and has not read. */
export const MOST_UNREAD_CHARACTERS = 100_000_000;
export const MOST_WAITING = 4096;
/** Of prompts, replies and the like, in one episode. */
export const MOST_NOTE_CHARACTERS = 32_000_000;
export const MOST_NOTE_CHARACTERS_IN_ALL = 500_000_000;

export function limitsFrom(given: Partial<Limits>): Limits {
  const keys = Object.keys(USUAL_LIMITS) as (keyof Limits)[];
  return Object.fromEntries(keys.map((key) => [key, given[key] ?? USUAL_LIMITS[key]])) as Record<keyof Limits, number>;
}
