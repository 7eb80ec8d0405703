// Lets the command line learn that a js: agent or a plugin is wanted, before any of its code has run.

/** The command has to start again, in a process where the user's code is allowed. */
export class UserCodeNeeded extends Error {}

let isAllowed = true;

export function setUserCodeAllowed(allowed: boolean): void {
  isAllowed = allowed;
}

export function requireUserCodeAllowed(): void {
  if (!isAllowed) throw new UserCodeNeeded();
}
