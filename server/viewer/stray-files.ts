import { closeSync, openSync, readSync, statSync } from "node:fs";
import { reading } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { isGzip, readReplayBytes } from "../disk/files.js";

/** Cohabit writes a file's format first, but a tool that sorts keys moves it, so much more than the start is read. */
const MAX_SEARCHED_BYTES = 32_000_000;

/** Whether a file has nothing to do with a format, as opposed to being a damaged or newer file of that format. */
export function isStray(file: string, format: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return true;
  const bytes = Buffer.alloc(Math.min(stats.size, MAX_SEARCHED_BYTES));
  const handle = reading(file, () => openSync(file, "r"));
  try {
    readSync(handle, bytes);
  } finally {
    closeSync(handle);
  }
  const lacksFormat = (text: Buffer): boolean =>
    !text.includes(`"${format}"`) && !text.includes(`"${format}"`, 0, "utf16le");
  try {
    return lacksFormat(isGzip(bytes) ? readReplayBytes(file) : bytes);
  } catch (error) {
    // A file that cannot be unzipped may be a damaged replay.
    if (error instanceof InputError) return false;
    throw error;
  }
}
