import { isSupervised, tellSupervisor } from "./supervised.js";

const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 } as const;

/** Turns Ctrl-C into a signal to stop tidily, and sets the exit code that shells expect of a stopped command. */
export async function interruptibly<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  // The handler stays on after the first signal, because npm forwards a Ctrl-C that the terminal already sent.
  const stop = (name: keyof typeof EXIT_CODES): void => {
    process.exitCode = EXIT_CODES[name];
    controller.abort();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  try {
    return await work(controller.signal);
  } finally {
    // Keep the handlers under a supervisor: its forwarded Ctrl-C may still arrive, and it kills a stuck command.
    if (!(isSupervised && controller.signal.aborted)) process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}

/** Gives the supervisor a message (what is saved, how to resume) to print if it has to kill this command. */
export function noteIfKilled(text: string): void {
  void tellSupervisor({ cohabit: "ifStopped", text });
}
