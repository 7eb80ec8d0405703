// The child's side of supervisor.ts.
import { Worker } from "node:worker_threads";

/** The environment variable that holds the supervisor's process id. */
export const SUPERVISOR_VARIABLE = "COHABIT_SUPERVISOR";
const POLL_MILLISECONDS = 50;

/** A message to the supervisor. The `cohabit` key tells it from messages that an agent's libraries may send. */
export type SupervisorMessage =
  | { readonly cohabit: "json" | "ifStopped"; readonly text: string }
  | { readonly cohabit: "finished"; readonly exitCode: number };

const supervisor = Number(process.env[SUPERVISOR_VARIABLE]);
// Unset the variable, or a cohabit command that an agent starts would think that it is supervised too.
delete process.env[SUPERVISOR_VARIABLE];
export const isSupervised = supervisor > 0;

/** Sends a message to the supervisor, if there is one, and resolves once it is sent. */
export async function tellSupervisor(report: SupervisorMessage): Promise<void> {
  if (isSupervised) await new Promise((sent) => process.send!(report, sent));
}

/** Kills this process if the supervisor dies. A thread watches, since the main one may be stuck in an agent's loop. */
export function dieWithSupervisor(): void {
  const watch = `setInterval(() => process.ppid === ${supervisor} || process.kill(process.pid, "SIGKILL"), ${POLL_MILLISECONDS})`;
  // By default a thread reserves far more addresses for compiled code, which counts against ulimit -v.
  new Worker(watch, { eval: true, execArgv: [], resourceLimits: { codeRangeSizeMb: 8 } }).unref();
}
