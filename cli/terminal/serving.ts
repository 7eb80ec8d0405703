// What the commands that host episodes print as they go, and how they stop.
import { once } from "node:events";
import { WorkError } from "../../scenarios/disk/errors.js";
import type { EndedEpisode } from "../../server/hosting/host.js";
import { InputError } from "../../sim/errors.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import { interruptibly } from "./interrupt.js";
import { note } from "./output.js";

interface RunningServer {
  /** Resolves if the server has nothing more to do. */
  readonly finished?: Promise<unknown>;
  close(): Promise<void>;
}

export function noteEnd({ scenario, result, interrupted }: EndedEpisode, file: string | undefined): void {
  const how = interrupted ? describeInterruption(interrupted) : result.success ? "Success." : "Failure.";
  note(
    `${scenario.id}: ${how} Progress ${result.progress.toFixed(2)} at tick ${result.ticks}.${file ? ` Saved as ${file}` : ""}`,
  );
}

export function noteError(error: unknown): void {
  note(`error: ${error instanceof InputError || error instanceof WorkError ? error.message : (error as Error).stack}`);
}

/** Starts a server, and closes it when it has finished or the process is told to stop. */
export async function serveUntilStopped(start: () => Promise<RunningServer>): Promise<void> {
  await interruptibly(async (signal) => {
    // Shut down cleanly when the terminal closes (SIGHUP) too, so that running episodes are saved.
    const stopped = [once(signal, "abort"), new Promise((stop) => process.on("SIGHUP", stop))];
    const { finished, close } = await start();
    await Promise.race(finished ? [...stopped, finished] : stopped);
    await close();
  });
  // Ctrl-C is the normal way to stop a server, so it counts as success.
  process.exitCode = 0;
}
