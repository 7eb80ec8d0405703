// The --resume flag, and messages about resuming stopped work.
import { Option } from "commander";
import { WorkError } from "../../scenarios/disk/errors.js";
import type { Resuming } from "../../server/disk/output-folder.js";
import { note } from "./output.js";

export function resumeOption(): Option {
  return new Option(
    "--resume",
    "continue stored work that involves a language model, your own code or a remote agent, declaring them unchanged; " +
      "with built-in agents alone, the same command resumes without this flag",
  );
}

export function noteWaiting(folder: string): void {
  note(`Waiting to see whether another run is still using ${folder}…`);
}

/** Quotes an argument for the user's shell. */
function quoted(word: string): string {
  if (process.platform === "win32") return /^[\w:./\\-]+$/.test(word) ? word : `"${word.replaceAll('"', '""')}"`;
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** This process's own command line with more flags, on a line of its own, ready to be pasted. */
export function commandWith(flags: readonly string[]): string {
  const program = process.env.npm_command ? "npx cohabit" : "cohabit";
  const words = process.argv.slice(2);
  // Flags must go before any `--`, after which everything is a positional argument.
  words.splice(words.includes("--") ? words.indexOf("--") : words.length, 0, ...flags);
  return `\n  ${program} ${words.map(quoted).join(" ")}`;
}

/** The command that resumes stopped work. `folder` is the output folder, if it was chosen for lack of `--out`. */
export function howToResume(
  { unverifiable }: Resuming,
  { out, resume }: { readonly out?: string; readonly resume?: boolean },
  folder?: string,
): string {
  if (unverifiable.length === 0) return `Run the same command again to go on:${commandWith([])}`;
  const missing = [...(out === undefined ? ["--out", folder!] : []), ...(resume ? [] : ["--resume"])];
  return `To go on, run:${commandWith(missing)}`;
}

/** Appends the advice to a WorkError's message. Other errors (bad input, bugs) are returned unchanged. */
export function stoppedBy(error: unknown, advice: string): unknown {
  return error instanceof WorkError ? new WorkError(`${error.message}\n${advice}`) : error;
}
