// Runs the command again in a child process, and watches it. An agent or a plugin that is stuck in a loop, calls
// process.exit or writes to file descriptor 1 cannot be dealt with from inside its own process.
import { fork } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { addressSpaceLimit } from "../../server/process/address-space.js";
import { note } from "./output.js";
import { SUPERVISOR_VARIABLE, type SupervisorMessage } from "./supervised.js";

/** How long the command has to stop by itself after a signal. Its files are written so that a kill loses nothing saved. */
const GRACE_SECONDS = 3;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const FAILED = 1;

const exitCodeFor = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

function explainEarlyEnd(code: number | null, signal: NodeJS.Signals | null, limit: number | undefined): string {
  const cause =
    signal && limit
      ? `Virtual memory is limited to ${(limit / 2 ** 30).toFixed(1)} GB, and may have run out. Raise the limit (ulimit -v), or use fewer --workers.`
      : signal
        ? "It crashed, or was killed."
        : "Any error is printed above. An agent or a plugin must not call process.exit, or throw outside its calls.";
  return `error: The command ended unexpectedly (${signal ?? `exit code ${code}`}). ${cause}`;
}

/** Runs the command in a supervised child process, and returns the exit code. */
export async function supervise(): Promise<number> {
  const [, script, ...args] = process.argv;
  const limit = addressSpaceLimit();
  const env: NodeJS.ProcessEnv = { ...process.env, [SUPERVISOR_VARIABLE]: `${process.pid}` };
  // With its trap handler, Node reserves 10 GB of addresses for each WebAssembly module in each thread.
  if (limit) env.NODE_OPTIONS = `${env.NODE_OPTIONS ?? ""} --disable-wasm-trap-handler`;
  // With --json, and for MCP, the child's own standard output is our standard error, and it sends us the JSON.
  const printsJson = args.includes("--json") || args[0] === "mcp";
  const child = fork(script!, args, { env, stdio: [0, printsJson ? 2 : 1, 2, "ipc"] });

  let stoppedNote: string | undefined;
  let finishedWith: number | undefined;
  child.on("message", (report: SupervisorMessage) => {
    if (report.cohabit === "json") console.log(report.text);
    if (report.cohabit === "ifStopped") stoppedNote = report.text;
    if (report.cohabit === "finished") finishedWith = report.exitCode;
  });

  let interrupt: NodeJS.Signals | undefined;
  const kill = (): void => {
    if (finishedWith === undefined)
      note(`It did not stop within ${GRACE_SECONDS} seconds, and was killed. An agent or a plugin may be stuck.`);
    child.kill("SIGKILL");
  };
  for (const name of SIGNALS) {
    process.on(name, () => {
      if (!interrupt) setTimeout(kill, GRACE_SECONDS * 1000).unref();
      interrupt ??= name;
      // Forward the signal, except on Windows: there kill() ends the child at once, and the console has told it.
      if (process.platform !== "win32") child.kill(name);
    });
  }

  const [code, signal] = (await once(child, "close")) as [number | null, NodeJS.Signals | null];
  if (finishedWith !== undefined && (code === finishedWith || code === 0)) return finishedWith;
  if (interrupt) {
    if (finishedWith === undefined) note(stoppedNote ?? "Stopped.");
    return exitCodeFor(interrupt);
  }
  note(explainEarlyEnd(code, signal, limit));
  if (stoppedNote && finishedWith === undefined) note(stoppedNote);
  return FAILED;
}
