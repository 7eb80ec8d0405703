// Detects a promise from an agent or a plugin that can never settle. Node would otherwise exit silently in the main
// thread, and wait for ever in a worker thread.
import { isMainThread, MessagePort } from "node:worker_threads";
import { WorkError } from "../../scenarios/disk/errors.js";

/** How long to wait for new work before giving up, since an agent that batches decisions may be waiting for more. */
const OPEN_MILLISECONDS = 1000;

/** For each promise that is being waited for, the function that gives up on it. */
const waiting = new Set<() => void>();
/** Handles that keep this thread alive only to receive work. They are unref'd to see if anything else is pending. */
const workSources = new Set<{ ref(): void; unref(): void }>();
let timer: NodeJS.Timeout | undefined;

/** Sets up the detection. Call it before any user code runs in this thread, while the only ports are the pool's. */
function watchThisThread(): NodeJS.Timeout {
  // Piscina does not expose its message ports, and this private function is Node's only list of them.
  const handles = isMainThread ? [] : (process as unknown as { _getActiveHandles(): unknown[] })._getActiveHandles();
  for (const handle of handles) if (handle instanceof MessagePort) workSources.add(handle);
  process.on("beforeExit", () => {
    // setImmediate revives the event loop, so that beforeExit fires again if another promise is then left waiting.
    for (const giveUp of waiting) setImmediate(giveUp);
  });
  return setTimeout(() => {
    if (waiting.size > 0) for (const source of workSources) source.unref();
  }, OPEN_MILLISECONDS).unref();
}

/** The result of `work`, or a WorkError once nothing is left in this thread that could settle it. `what` names it. */
export function settled<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
  timer ??= watchThisThread();
  timer.refresh();
  const advice = "Nothing is left running that could settle it. Look for a promise that is never resolved.";
  return new Promise((resolve, reject) => {
    const release = (): void => {
      waiting.delete(giveUp);
      for (const source of workSources) source.ref();
      if (waiting.size > 0) timer!.refresh();
    };
    const giveUp = (): void => {
      release();
      reject(new WorkError(`${what} never finished. ${advice}`));
    };
    waiting.add(giveUp);
    work().finally(release).then(resolve, reject);
  });
}

/** Keeps the process alive, as a work source, in place of an unref'd connection. Returns the function that ends it. */
export function stayAliveForWork(): () => void {
  const interval = setInterval(() => {}, 3_600_000);
  workSources.add(interval);
  return () => {
    workSources.delete(interval);
    clearInterval(interval);
  };
}
