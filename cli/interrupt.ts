import { isSupervised, tellSupervisor } from "./supervised.js";

const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 } as const;

/** Turns Ctrl-C into a signal to stop tidily, and sets the exit code that shells expect of a stopped command. */
export async function interruptibly<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  // It stays on after the first, because npm passes on a Ctrl-C that the terminal has already sent.
  const stop = (name: keyof typeof EXIT_CODES): void => {
    process.exitCode = EXIT_CODES[name];
    controller.abort();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  try {
    return await work(controller.signal);
  } finally {
    // The supervisor passes on a Ctrl-C too, perhaps only now, and it ends a command that does not stop.
    if (!(isSupervised && controller.signal.aborted)) process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}

/** Says what to print if an agent or a plugin keeps the command from saying so itself: what is saved, and how to resume. */
export function noteIfKilled(text: string): void {
  void tellSupervisor({ cohabit: "ifStopped", text });
}
