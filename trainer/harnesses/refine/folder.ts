// Holds a refinement's folder, new or unfinished. The record says how far it has come, and the other files follow it.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { stringify } from "yaml";
import type { Harness } from "../../../agents/harness/schema.js";
import { writing } from "../../../server/errors.js";
import { isFolder, readDocument } from "../../../server/files.js";
import { lockFolder } from "../../../server/folder-lock.js";
import { namesIn } from "../../../server/run-folder.js";
import { writeAtomically } from "../../../server/save.js";
import { InputError } from "../../../sim/errors.js";
import { keptHarness } from "./loop.js";
import { parseRefinement, REFINEMENT_FORMAT, REFINEMENT_VERSION, type Refinement } from "./record.js";

const RECORD_FILE = "refinement.json";
export const HARNESS_FILE = "harness.yaml";

export const revisionFolder = (folder: string, iteration: number): string => join(folder, "revisions", `${iteration}`);

const harnessText = (harness: Harness): string => stringify(harness, { lineWidth: 0, aliasDuplicateObjects: false });

function recordIn(folder: string, terms: Refinement["terms"]): Refinement {
  if (existsSync(folder) && !isFolder(folder)) throw new InputError(`${folder} is a file. Give --out a folder.`);
  const names = existsSync(folder) ? namesIn(folder) : [];
  if (names.length === 0) {
    return { format: REFINEMENT_FORMAT, version: REFINEMENT_VERSION, terms, iterations: [], rollouts: 0, dropped: 0 };
  }
  if (!names.includes(RECORD_FILE))
    throw new InputError(`${folder} holds other files. Give --out a new or empty folder.`);
  const record = readDocument(join(folder, RECORD_FILE), parseRefinement);
  const changed = Object.keys({ ...record.terms, ...terms }).filter(
    (key) => !isDeepStrictEqual(record.terms[key], terms[key]),
  );
  if (changed.length === 0) return record;
  throw new InputError(
    `${folder} holds a different refinement: see ${changed.join(", ")} in its ${RECORD_FILE}. Choose another --out.`,
  );
}

export interface RefinementFolder {
  readonly record: Refinement;
  save(record: Refinement): void;
  close(): Promise<void>;
}

export async function openRefinement(
  folder: string,
  first: Harness,
  given: Refinement["terms"],
  onWait: () => void,
): Promise<RefinementFolder> {
  const terms = JSON.parse(JSON.stringify(given));
  // Once to refuse before touching anything, and again under the lock in case another came first.
  recordIn(folder, terms);
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  const lost = new AbortController();
  const close = await lockFolder(folder, { onWait, onLost: (error) => lost.abort(error) });
  const write = (path: string, text: string): void => {
    writing(path, () => mkdirSync(dirname(path), { recursive: true }));
    writeAtomically(path, text, { flush: true });
  };
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  const save = (record: Refinement): void => {
    lost.signal.throwIfAborted();
    const { iterations, pending } = record;
    const latest = iterations.at(-1);
    const inRevision = (iteration: number, name: string): string => join(revisionFolder(folder, iteration), name);
    // The record comes first into an empty folder, which it marks as ours, and afterwards last.
    if (!existsSync(join(folder, RECORD_FILE))) write(join(folder, RECORD_FILE), json(record));
    write(inRevision(0, HARNESS_FILE), harnessText(first));
    if (pending) write(inRevision(iterations.length + 1, HARNESS_FILE), harnessText(pending.harness));
    if (latest) {
      write(inRevision(iterations.length, "changes.diff"), `${latest.diff.join("\n")}\n`);
      write(inRevision(iterations.length, "verdicts.json"), json(latest.verdicts));
    }
    write(join(folder, HARNESS_FILE), harnessText(keptHarness(record, first)));
    write(join(folder, RECORD_FILE), json(record));
  };
  try {
    return { record: recordIn(folder, terms), save, close };
  } catch (error) {
    await close();
    throw error;
  }
}
