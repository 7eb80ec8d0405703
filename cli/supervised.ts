// The child's side of supervisor.ts.
import { Worker } from "node:worker_threads";

/** Holds the supervisor's process id. */
export const SUPERVISOR_VARIABLE = "COHABIT_SUPERVISOR";
const POLL_MILLISECONDS = 50;

/** The key tells these from any message that an agent's own libraries send to a parent process. */
export type Report =
  | { readonly cohabit: "json" | "ifStopped"; readonly text: string }
  | { readonly cohabit: "finished"; readonly exitCode: number };

const supervisor = Number(process.env[SUPERVISOR_VARIABLE]);
// Otherwise a cohabit command that an agent starts would inherit it.
delete process.env[SUPERVISOR_VARIABLE];
export const isSupervised = supervisor > 0;

/** Resolves once it is sent. Without a supervisor it does nothing. */
export async function tellSupervisor(report: Report): Promise<void> {
  if (isSupervised) await new Promise((sent) => process.send!(report, sent));
}

/** So that `kill -9` ends the whole command. It takes a thread, since the main one may be stuck in an agent's loop. */
export function dieWithSupervisor(): void {
  const watch = `setInterval(() => process.ppid === ${supervisor} || process.kill(process.pid, "SIGKILL"), ${POLL_MILLISECONDS})`;
  // By default a thread reserves far more addresses for compiled code, which counts against ulimit -v.
  new Worker(watch, { eval: true, execArgv: [], resourceLimits: { codeRangeSizeMb: 8 } }).unref();
}
