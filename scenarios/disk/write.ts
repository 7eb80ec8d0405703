import { randomUUID } from "node:crypto";
import { closeSync, existsSync, fstatSync, fsyncSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import stubbornFs from "stubborn-fs";
import { writeError } from "./errors.js";

const RENAME_RETRY_MILLISECONDS = 5000;

/** A file's contents: one string, or a sequence of strings and byte arrays. */
export type Contents = string | Iterable<string | Uint8Array>;

/** True for the name of a file that a killed process left half written. */
export function isLeftover(name: string): boolean {
  return /^\.cohabit-[\da-f-]{36}\.tmp$/.test(name);
}

export function writeInPlace(path: string, contents: Contents, flush: boolean): number {
  const file = openSync(path, "w");
  try {
    for (const piece of typeof contents === "string" ? [contents] : contents) writeFileSync(file, piece);
    if (flush) fsyncSync(file);
    return fstatSync(file).size;
  } finally {
    closeSync(file);
  }
}

/**
 * Renames a file or folder, replacing a file at `to`. On Windows and its shares, a rename fails with EPERM, EACCES or EBUSY
 * while a virus scanner, an indexer or a reader has either path open, so those errors are retried for a few seconds.
 * graceful-fs would not do: it retries neither the synchronous call nor a rename onto an existing file.
 */
export function renameFile(from: string, to: string): void {
  stubbornFs.retry.renameSync({ timeout: RENAME_RETRY_MILLISECONDS })(from, to);
}

/**
 * Writes a file and returns its size. A reader sees all of it or none; with `flush`, which is slow, after a power cut too.
 * This is not write-file-atomic because that ignores a short write, so a full disk leaves it with half a file.
 */
export function writeAtomically(path: string, contents: Contents, { flush = false, flag = "--out" } = {}): number {
  const temporary = join(dirname(path), `.cohabit-${randomUUID()}.tmp`);
  try {
    const bytes = writeInPlace(temporary, contents, flush);
    renameFile(temporary, path);
    return bytes;
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw writeError(path, error, flag);
  }
}
