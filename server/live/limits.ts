/** The limits of a live server that flags can change. */
export interface LiveLimits {
  readonly maxEpisodes: number;
  /** Requests a second, for each connection. */
  readonly maxRate: number;
  /** In seconds, with 0 for none: to answer a turn, to come back after a lost connection, and for a seat to be taken. */
  readonly turnTimeout: number;
  readonly returnTimeout: number;
  readonly seatTimeout: number;
}

export const DEFAULT_LIMITS: LiveLimits = {
  maxEpisodes: 256,
  maxRate: 10_000,
  turnTimeout: 600,
  returnTimeout: 30,
  seatTimeout: 600,
};

/** MCP clients give up on a call after a minute, so a call returns after this many seconds even if a partner is slow. */
export const DEFAULT_CALL_TIMEOUT = 45;

export const MAX_MESSAGE_BYTES = 1_000_000;
/** The most open connections. socket.io and OpenEnv each have this many. */
export const MAX_CONNECTIONS = 1024;
/** The most socket.io connections that have not yet sent their token. */
export const MAX_UNAUTHENTICATED = 1024;
/** A connection is closed once this much has been sent to it and not read. */
export const MAX_UNREAD_CHARACTERS = 100_000_000;
export const MAX_WAITING = 4096;
/** The most characters of notes (prompts, replies and the like) that one episode keeps. */
export const MAX_NOTE_CHARACTERS = 32_000_000;
export const MAX_NOTE_CHARACTERS_IN_ALL = 500_000_000;

export function limitsFrom(given: Partial<LiveLimits>): LiveLimits {
  const keys = Object.keys(DEFAULT_LIMITS) as (keyof LiveLimits)[];
  return Object.fromEntries(keys.map((key) => [key, given[key] ?? DEFAULT_LIMITS[key]])) as Record<
    keyof LiveLimits,
    number
  >;
}
