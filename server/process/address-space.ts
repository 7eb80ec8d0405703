import { existsSync, readFileSync } from "node:fs";

const LIMITS_FILE = "/proc/self/limits";

/** The bytes of virtual memory that `ulimit -v` allows, or undefined if there is no limit. Only Linux enforces one. */
export function addressSpaceLimit(): number | undefined {
  if (!existsSync(LIMITS_FILE)) return undefined;
  return Number(/^Max address space +(\d+)/m.exec(readFileSync(LIMITS_FILE, "utf8"))?.[1]) || undefined;
}
