// Locks a folder, so that only one command at a time writes to it.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import pRetry from "p-retry";
import { lock } from "proper-lockfile";
import { z } from "zod";
import { codeOf, WorkError, writeError } from "../../scenarios/disk/errors.js";
import { writeAtomically } from "../../scenarios/disk/write.js";
import { InputError } from "../../sim/errors.js";

const LOCK_FOLDER = ".lock";
const HOLDER_FILE = ".lock-holder";
const TOUCH_MILLISECONDS = 1000;
/** How long a lock must be untouched before it is taken over, by what is known of its holder. */
const STALE_MILLISECONDS = { alive: Infinity, dead: 2000, unknown: 30_000 };
/** A second command waits for the stale time plus this long before it gives up. */
const GRACE_MILLISECONDS = 3000;

/** `host` is left out by a holder that could not open its socket, as in a sandbox. */
const holderSchema = z.object({ id: z.uuid(), host: z.string().optional() });
type Holder = z.output<typeof holderSchema>;

// Node ignores SIGXFSZ so that an oversized write fails with EFBIG, but proper-lockfile's exit hook makes it fatal
// unless another listener exists. This one is never removed, since the signal arrives some time after the write.
process.on("SIGXFSZ", () => {});

export interface FolderLock {
  /** Aborted if another command takes the folder. */
  readonly signal: AbortSignal;
  /** Throws if another command has taken the folder. Call it before each write, since `signal` may come too late. */
  check(): void;
  release(): Promise<void>;
}

function socketOf({ id }: Holder): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\cohabit-${id}`;
  // On Linux, a name that starts with a zero byte leaves no file behind.
  return process.platform === "linux" ? `\0cohabit-${id}` : `/tmp/cohabit-${id}`;
}

function readHolder(folder: string): Holder | undefined {
  try {
    return holderSchema.parse(JSON.parse(readFileSync(join(folder, HOLDER_FILE), "utf8")));
  } catch {
    return undefined;
  }
}

async function stateOf(holder: Holder | undefined): Promise<keyof typeof STALE_MILLISECONDS> {
  if (!holder) return "dead";
  if (holder.host !== hostname()) return "unknown";
  const socket = connect(socketOf(holder));
  try {
    await once(socket, "connect");
    return "alive";
  } catch (error) {
    // Any other error, such as a full backlog, comes from a socket that exists.
    return ["ECONNREFUSED", "ENOENT"].includes(codeOf(error)!) ? "dead" : "alive";
  } finally {
    socket.destroy();
  }
}

async function acquire(folder: string, onWait: () => void, onCompromised: () => void): Promise<() => Promise<void>> {
  const start = Date.now();
  let stale = 0;
  const attempt = async (): Promise<() => Promise<void>> => {
    stale = STALE_MILLISECONDS[await stateOf(readHolder(folder))];
    return lock(folder, { lockfilePath: join(folder, LOCK_FOLDER), stale, update: TOUCH_MILLISECONDS, onCompromised });
  };
  return pRetry(attempt, {
    ...{ retries: Infinity, minTimeout: 100, factor: 1 },
    shouldRetry({ error, attemptNumber }) {
      if (codeOf(error) !== "ELOCKED") return false;
      if (attemptNumber === 1) onWait();
      return Date.now() - start < (stale === Infinity ? 0 : stale) + GRACE_MILLISECONDS;
    },
  }).catch((error) => {
    if (codeOf(error) !== "ELOCKED") throw writeError(folder, error);
    throw new InputError(`Another run is writing to ${folder}. Let it finish or stop it, or choose another --out.`);
  });
}

/** Locks a folder. `onWait` is called if it is already locked, perhaps by a command that has just been killed. */
export async function lockFolder(folder: string, onWait: () => void): Promise<FolderLock> {
  const lost = new AbortController();
  const lose = (): void => lost.abort(new WorkError(`Another command has taken over ${folder}, so this one stops.`));
  const unlock = await acquire(folder, onWait, lose);
  const holder: Holder = { id: randomUUID() };
  const server = createServer((socket) => socket.destroy()).unref();
  holder.host = await once(server.listen(socketOf(holder)), "listening").then(hostname, () => undefined);
  const isHeld = (): boolean => !lost.signal.aborted && readHolder(folder)?.id === holder.id;
  try {
    writeAtomically(join(folder, HOLDER_FILE), JSON.stringify(holder));
  } catch (error) {
    server.close();
    await unlock();
    throw error;
  }
  return {
    signal: lost.signal,
    check() {
      if (!isHeld()) lose();
      lost.signal.throwIfAborted();
    },
    async release() {
      server.close();
      if (!isHeld()) return;
      rmSync(join(folder, HOLDER_FILE), { force: true });
      await unlock();
    },
  };
}
