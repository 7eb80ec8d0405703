import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pinning } from "../server/bench/child.js";

const MAIN = resolve("dist/cli/main.js");
const CLOCK_TICKS = 100;

export const scratch = mkdtempSync(join(tmpdir(), "cohabit-measure-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function start(line: string, pin = false): ChildProcess {
  const [command, ...words] = [...(pin ? pinning() : []), process.execPath, MAIN, ...line.split(" ")];
  return spawn(command, words, { cwd: scratch, stdio: ["ignore", "pipe", "inherit"] });
}

export function replaysIn(run: string): number {
  const folder = join(scratch, run, "replays");
  return existsSync(folder) ? readdirSync(folder).length : 0;
}

export async function finish(child: ChildProcess): Promise<void> {
  child.stdout!.resume();
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${child.spawnargs.join(" ")} ended with ${code}.`);
}

/** From Linux's /proc. It is 0 once the process has gone. */
export function megabytes({ pid }: ChildProcess, field: "VmRSS" | "VmHWM" = "VmRSS"): number {
  const kilobytes = new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0;
  return Math.round((Number(kilobytes) * 1024) / 1e6);
}

/** Of all its threads, in the kernel too. */
export function processorSeconds({ pid }: ChildProcess): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / CLOCK_TICKS;
}
