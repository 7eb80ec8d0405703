import { InputError } from "../../sim/errors.js";

/** The input was good, but the work could not be done. The message says why, so it needs no stack trace. */
export class WorkError extends Error {
  override readonly name = "WorkError";
}

const NO_ROOM: Readonly<Record<string, string>> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file would pass the size limit",
};

const BAD_PLACE: Readonly<Record<string, string>> = {
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ENOENT: "there is no such file or folder",
  ENOTDIR: "part of the path is a file, not a folder",
  EEXIST: "a file is in the way",
  EISDIR: "it is a folder, not a file",
  ENAMETOOLONG: "the name is too long",
  ELOOP: "its links go round in a circle",
};

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Runs `read`, and puts a refusal by the file system into words. */
export function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    throw new InputError(`Cannot read ${path}: ${BAD_PLACE[code] ?? code}. Check the path.`);
  }
}

/** A refusal by the file system, in words, with the `flag` that chose the path. Any other error comes back as it is. */
export function writeError(path: string, error: unknown, flag = "--out"): unknown {
  const code = codeOf(error);
  if (code === undefined) return error;
  if (BAD_PLACE[code]) return new InputError(`Cannot write ${path}: ${BAD_PLACE[code]}. Choose another ${flag}.`);
  const remedy = NO_ROOM[code] ? "Make room, then run" : "Run";
  return new WorkError(`Cannot write ${path}: ${NO_ROOM[code] ?? code}. ${remedy} the same command again.`);
}

export function writing<Result>(path: string, write: () => Result, flag?: string): Result {
  try {
    return write();
  } catch (error) {
    throw writeError(path, error, flag);
  }
}
