// Notices a promise from an agent or a plugin that can never settle. Node would otherwise end without a word in the
// main thread, and wait for ever in a worker thread.
import { isMainThread, MessagePort } from "node:worker_threads";
import { WorkError } from "./errors.js";

/** New work can still arrive for this long, since an agent that gathers decisions may be waiting for it. */
const OPEN_MILLISECONDS = 1000;

/** For each promise that is being waited for, the function that gives up on it. */
const waiting = new Set<() => void>();
/** What keeps this thread alive only so that it can be given work. It does not count as pending. */
const workSources = new Set<{ ref(): void; unref(): void }>();
let timer: NodeJS.Timeout | undefined;

/** Called before any of the user's code has run in this thread, so that the only ports are those of its pool. */
function watchThisThread(): NodeJS.Timeout {
  // The pool does not hand out its ports, and Node has no other list of them.
  const handles = isMainThread ? [] : (process as unknown as { _getActiveHandles(): unknown[] })._getActiveHandles();
  for (const handle of handles) if (handle instanceof MessagePort) workSources.add(handle);
  process.on("beforeExit", () => {
    // An immediate revives the event loop, so that this event comes again if another promise is then left waiting.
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

/** Keeps the process alive in place of a connection that is unref'd, until the function that it returns is called. */
export function stayAliveForWork(): () => void {
  const interval = setInterval(() => {}, 3_600_000);
  workSources.add(interval);
  return () => {
    workSources.delete(interval);
    clearInterval(interval);
  };
}
