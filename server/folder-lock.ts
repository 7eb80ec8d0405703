// One command at a time writes to a folder.
import { join } from "node:path";
import pRetry from "p-retry";
import { lock } from "proper-lockfile";
import { InputError } from "../sim/errors.js";
import { codeOf, WorkError, writeError } from "./errors.js";

/** A run touches its lock every second or two, so one that has been still for this long belongs to a dead run. */
const STALE_MILLISECONDS = 3000;
const LOCK_TRIES = { retries: 50, minTimeout: 100, factor: 1 };

// Node ignores this signal, so that a write fails with EFBIG, but the lock's exit hook makes it fatal unless another
// listener is there. That listener stays for good: the signal is delivered some time after the write that raised it.
process.on("SIGXFSZ", () => {});

export interface LockListeners {
  /** The folder is locked, perhaps by a run that has just been killed. */
  onWait(): void;
  /** Another run has taken the folder, because this one stood still for too long. */
  onLost(error: WorkError): void;
}

/** Returns the function that lets it go. */
export async function lockFolder(folder: string, { onWait, onLost }: LockListeners): Promise<() => Promise<void>> {
  let isLost = false;
  const onCompromised = (): void => {
    isLost = true;
    onLost(new WorkError(`This run lost its lock on ${folder}. Run the same command again to finish it.`));
  };
  const options = { lockfilePath: join(folder, ".lock"), stale: STALE_MILLISECONDS, onCompromised };
  const release = await pRetry(() => lock(folder, options), {
    ...LOCK_TRIES,
    shouldRetry({ error, attemptNumber }) {
      if (codeOf(error) !== "ELOCKED") return false;
      if (attemptNumber === 1) onWait();
      return true;
    },
  }).catch((error) => {
    if (codeOf(error) !== "ELOCKED") throw writeError(folder, error);
    throw new InputError(`Another run is writing to ${folder}. Let it finish, or choose another --out.`);
  });
  return async () => (isLost ? undefined : release());
}
