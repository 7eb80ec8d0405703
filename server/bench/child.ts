// Runs a timed program in a fresh process.
import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { WorkError, writing } from "../../scenarios/disk/errors.js";
import type { RunRequest } from "../runs/request.js";
import type { Timing } from "./timed-run.js";

export interface Child {
  readonly pin: readonly string[];
  readonly signal: AbortSignal;
  readonly cwd?: string;
}

/** The command that runs a script of this folder. */
export const script = (name: string): string[] => [process.execPath, fileURLToPath(new URL(name, import.meta.url))];

/** The command prefix that pins a process and all its threads to one CPU. Empty where taskset is unavailable. */
export function pinning(): string[] {
  if (process.platform !== "linux") return [];
  const { stdout } = spawnSync("taskset", ["-cp", String(process.pid)], { encoding: "utf8" });
  const lastAllowed = /(\d+)\s*$/.exec(stdout ?? "")?.[1];
  return lastAllowed ? ["taskset", "-c", lastAllowed] : [];
}

/** Runs a command and returns the last line that it prints. `fail` makes the error if the command fails. */
export function lastLineOf(
  words: readonly string[],
  { pin, ...options }: Child,
  fail: (why: string) => Error,
): Promise<string> {
  const [command, ...args] = [...pin, ...words];
  return new Promise((resolve, reject) => {
    const child = execFile(command!, args, { ...options, maxBuffer: Infinity }, (error, stdout, stderr) => {
      const why =
        /^\w*Error\b.*/m.exec(stderr)?.[0] ??
        (stderr.trim().split("\n").at(-1) || `it ended with ${error?.signal ?? error?.code}`);
      // An abort calls back at once, but the child's files can be removed only after it has gone.
      if (options.signal.aborted && child.exitCode === null && child.signalCode === null) {
        child.once("exit", () => reject(fail(why)));
      } else if (error) reject(fail(why));
      else resolve(stdout.trim().split("\n").at(-1)!);
    });
  });
}

export async function inScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = writing(tmpdir(), () => mkdtempSync(join(tmpdir(), "cohabit-bench-")));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function timeRun(request: RunRequest, child: Child): Promise<Timing> {
  return inScratch(async (out) => {
    const words = [...script("timed-run.js"), JSON.stringify({ ...request, out })];
    return JSON.parse(await lastLineOf(words, child, (why) => new WorkError(`The timed run failed: ${why}`)));
  });
}
