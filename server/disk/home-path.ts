import { homedir } from "node:os";
import { join } from "node:path";

/** Expands a leading `~` to the home folder. A shell does that for a flag's value, but not for a path inside a file. */
export function expandHome(path: string): string {
  return /^~(?:$|[/\\])/.test(path) ? join(homedir(), path.slice(2)) : path;
}
