// The folder that a run, a training, a study or a refinement writes. It decides whether a command may go on with the
// work that is already there, and lets one command write at a time.
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { writing } from "../../scenarios/disk/errors.js";
import { isLeftover, writeAtomically } from "../../scenarios/disk/write.js";
import { InputError } from "../../sim/errors.js";
import { isFolder, namesIn } from "./files.js";
import { type FolderLock, lockFolder } from "./folder-lock.js";
import { SHARDS_FOLDER } from "./shards.js";

/** Where models' replies are kept, inside the output folder, unless `--llm-cache` names another place. */
export const REPLY_CACHE_FOLDER = ".llm-cache";

export interface Resuming {
  /** The agents and plugins that could have changed since the stored work without Cohabit being able to tell. */
  readonly unverifiable: readonly string[];
  /** Whether the user gave `--resume`, which vouches that the `unverifiable` agents and plugins are unchanged. */
  readonly resume?: boolean;
}

/** What a command is about to write, and how to compare that with what a folder holds. */
export interface Output<Stored> extends Resuming {
  readonly folder: string;
  /** The kind of work as messages name it, such as "run" or "training". */
  readonly kind: string;
  /** The file or folder whose presence shows that the output folder holds work of this kind. */
  readonly marker: string;
  read(): Stored;
  /** Each way in which the stored work's settings differ from this command's, in words. */
  differences(stored: Stored): string[];
}

/** Requires --resume if the stored work involves a model or code that may have changed without Cohabit knowing. */
export function requireResume(folder: string, { unverifiable, resume }: Resuming): void {
  if (resume || unverifiable.length === 0) return;
  throw new InputError(
    `${folder} already holds work, and Cohabit cannot tell whether ${unverifiable.join(" or ")} has changed since. ` +
      "If nothing has changed, add --resume to go on there. Otherwise, choose another --out.",
  );
}

/** Reads the work stored in the folder, if any. Throws, changing nothing, if this command may not resume it. */
export function storedWork<Stored>(output: Output<Stored>): Stored | undefined {
  const { folder, kind, marker } = output;
  if (!existsSync(folder)) return undefined;
  if (!isFolder(folder)) throw new InputError(`${folder} is a file. Give --out a folder.`);
  if (!existsSync(join(folder, marker))) {
    if (namesIn(folder).some((name) => name !== SHARDS_FOLDER))
      throw new InputError(`${folder} holds other files. Give --out a new or empty folder.`);
    // `rm folder/*` leaves the hidden cache, whose replies would pass for those of the next model.
    if (existsSync(join(folder, REPLY_CACHE_FOLDER))) requireResume(folder, output);
    return undefined;
  }
  const stored = output.read();
  const found = output.differences(stored);
  if (found.length > 0)
    throw new InputError(`${folder} holds a different ${kind}: ${found.join("; ")}. Choose another --out.`);
  requireResume(folder, output);
  return stored;
}

/** The keys whose values differ once both objects are stored as JSON. */
export function changedKeys(old: object, now: object): string[] {
  const [before, after] = [old, now].map((each) => JSON.parse(JSON.stringify(each)));
  return Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
}

/** An output folder that this command has locked. */
export class OutputFolder<Stored> {
  private constructor(
    readonly path: string,
    readonly stored: Stored | undefined,
    /** Whether this command made the folder. */
    readonly isNew: boolean,
    readonly lock: FolderLock,
  ) {}

  static async open<Stored>(output: Output<Stored>, onWait: () => void): Promise<OutputFolder<Stored>> {
    const { folder } = output;
    // Check once to refuse before touching anything, and again under the lock in case another command came first.
    storedWork(output);
    const isNew = writing(folder, () => mkdirSync(folder, { recursive: true })) !== undefined;
    const lock = await lockFolder(folder, onWait);
    try {
      const stored = storedWork(output);
      removeLeftovers(folder);
      return new OutputFolder(folder, stored, isNew, lock);
    } catch (error) {
      await lock.release();
      throw error;
    }
  }

  /** Writes a file atomically. `name` is relative to the folder. */
  save(name: string, text: string): void {
    this.lock.check();
    saveInFolder(join(this.path, name), text);
  }
}

/** Writes a file so that it survives a power cut, and makes the folders that lead to it. */
export function saveInFolder(file: string, text: string): void {
  writing(file, () => mkdirSync(dirname(file), { recursive: true }));
  writeAtomically(file, text, { flush: true });
}

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Removes the files that a killed command left half written. */
export function removeLeftovers(folder: string): void {
  writing(folder, () => {
    for (const name of readdirSync(folder).filter(isLeftover)) rmSync(join(folder, name), { force: true });
  });
}
