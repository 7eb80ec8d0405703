import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../sim/errors.js";
import { codeOf, writeError, writing } from "./errors.js";

/** Text, whole or in pieces; or bytes, in pieces. */
export type Contents = string | Iterable<string | Uint8Array>;

/** True for the name of a file that a killed process left half written. */
export function isLeftover(name: string): boolean {
  return /^\.cohabit-[\da-f-]{36}\.tmp$/.test(name);
}

function write(path: string, contents: Contents, flush: boolean): number {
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
 * Writes a file and returns its size. A reader sees all of it or none; with `flush`, which is slow, after a power cut too.
 * This is not write-file-atomic because that ignores a short write, so a full disk leaves it with half a file.
 */
export function writeAtomically(path: string, contents: Contents, { flush = false } = {}): number {
  const temporary = join(dirname(path), `.cohabit-${randomUUID()}.tmp`);
  try {
    const bytes = write(temporary, contents, flush);
    renameSync(temporary, path);
    return bytes;
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw writeError(path, error);
  }
}

/** Writes the file that a user asked for with `--out`. It may be a link, a pipe or a device, but not one of `inputs`. */
export function saveOutput(path: string, contents: Contents, inputs: readonly string[] = []): void {
  if (!existsSync(path)) {
    writing(path, () => mkdirSync(dirname(path), { recursive: true }));
    writeAtomically(path, contents);
  } else if (statSync(path).isFile()) {
    const target = realpathSync(path);
    if (inputs.some((input) => existsSync(input) && realpathSync(input) === target)) {
      throw new InputError(`${path} is this command's input, and would be lost. Choose another --out.`);
    }
    writeAtomically(target, contents);
  } else {
    try {
      write(path, contents, false);
    } catch (error) {
      if (codeOf(error) !== "EPIPE") throw writeError(path, error);
    }
  }
}
