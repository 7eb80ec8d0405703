// Ends an engine's process if its model takes too long or too much memory, or if its parent has died. ONNX Runtime cannot
// be interrupted and blocks the thread that calls it, so the watchdog has a thread of its own.
import { writeSync } from "node:fs";
import { Worker, workerData } from "node:worker_threads";

/** The pipe on which the watchdog tells the parent why it ended the process. */
export const REASON_FD = 3;
/** Time is counted in these checks, and not by the clock, so a suspended process is not blamed. */
const CHECK_MILLISECONDS = 50;

export interface ProcessLimits {
  /** The time that loading the model, or one call of it, may take. */
  readonly seconds: number;
  readonly memoryBytes: number;
}

interface Watched {
  readonly limits: ProcessLimits;
  readonly parent: number;
  /** Its one element is the number of the call in progress, or 0 between calls. */
  readonly call: Int32Array;
}

export function startWatchdog(limits: ProcessLimits): { begin(): void; end(): void } {
  const call = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const watched: Watched = { limits, parent: process.ppid, call };
  new Worker(new URL(import.meta.url), { workerData: { watched } }).unref();
  let calls = 0;
  return { begin: () => void Atomics.store(call, 0, ++calls), end: () => void Atomics.store(call, 0, 0) };
}

function endProcess(reason: string): void {
  try {
    writeSync(REASON_FD, reason);
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}

function watch({ limits, parent, call }: Watched): void {
  let [lastCall, checks] = [0, 0];
  setInterval(() => {
    const current = Atomics.load(call, 0);
    checks = current !== 0 && current === lastCall ? checks + 1 : 0;
    lastCall = current;
    if (checks * CHECK_MILLISECONDS >= limits.seconds * 1000) endProcess(`did not finish within ${limits.seconds} s`);
    if (process.memoryUsage.rss() > limits.memoryBytes)
      endProcess(`needed over ${Math.round(limits.memoryBytes / 1e6)} MB of memory`);
    if (process.ppid !== parent) endProcess("lost its parent process");
  }, CHECK_MILLISECONDS);
}

if (workerData?.watched) watch(workerData.watched);
