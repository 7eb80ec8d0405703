// Lets the command line learn that a js: agent or a plugin is wanted, before any of its code has run.
import { WorkError } from "../../scenarios/disk/errors.js";

/** Thrown when the command must restart in a supervised child process, where the user's code is allowed. */
export class UserCodeNeeded extends Error {}

let isAllowed = true;

export function setUserCodeAllowed(allowed: boolean): void {
  isAllowed = allowed;
}

export function requireUserCodeAllowed(): void {
  if (!isAllowed) throw new UserCodeNeeded();
}

/** Rewords Piscina's error for a thread that called process.exit, which only user code does. Others pass through. */
export function explainThreadExit(error: unknown): unknown {
  const code = /^Error: worker exited with code: (\d+)/.exec(String(error))?.[1];
  return code ? new WorkError(`An agent or a plugin called process.exit(${code}), which ended its thread.`) : error;
}
