// Locks and writes a refinement's folder. On resuming, refinement.json is the source of truth, and the other files are rebuilt from it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import type { Harness } from "../../../agents/harness/schema.js";
import { parseHarness } from "../../../agents/harness/shipped.js";
import { readDocument } from "../../../server/disk/files.js";
import { changedKeys, jsonText, OutputFolder, type Resuming } from "../../../server/disk/output-folder.js";
import { keptHarness } from "./loop.js";
import { parseRefinement, REFINEMENT_FORMAT, REFINEMENT_VERSION, type Refinement } from "./record.js";

const RECORD_FILE = "refinement.json";
export const HARNESS_FILE = "harness.yaml";

export const revisionFolder = (folder: string, iteration: number): string => join(folder, "revisions", `${iteration}`);

const harnessText = (harness: Harness): string => stringify(harness, { lineWidth: 0, aliasDuplicateObjects: false });

/** A refinement's settings as they are compared on resuming. The version is left out, so that a later Cohabit can resume it. */
function comparable({ cohabit, team, ...rest }: Refinement["terms"]): object {
  const seats = team as readonly { readonly harness: unknown }[];
  return { ...rest, team: seats.map((seat) => ({ ...seat, harness: parseHarness(seat.harness) })) };
}

export function readRefinement(folder: string): Refinement | undefined {
  const file = join(folder, RECORD_FILE);
  return existsSync(file) ? readDocument(file, parseRefinement) : undefined;
}

export interface RefinementFolder {
  readonly record: Refinement;
  save(record: Refinement): void;
  close(): Promise<void>;
}

export async function openRefinement(
  { folder, ...resuming }: Resuming & { readonly folder: string },
  first: Harness,
  terms: Refinement["terms"],
  onWait: () => void,
): Promise<RefinementFolder> {
  const differences = (stored: Refinement): string[] => {
    const changed = changedKeys(comparable(stored.terms), comparable(terms)).join(", ");
    return changed ? [`see ${changed} in its ${RECORD_FILE}`] : [];
  };
  const output = await OutputFolder.open(
    { ...resuming, folder, kind: "refinement", marker: RECORD_FILE, read: () => readRefinement(folder)!, differences },
    onWait,
  );
  const save = (record: Refinement): void => {
    const { iterations, pending } = record;
    const latest = iterations.at(-1);
    const inRevision = (iteration: number, name: string): string => join(revisionFolder("", iteration), name);
    // The record is normally written last. In an empty folder it is written first too, to mark the folder as a refinement.
    if (!existsSync(join(folder, RECORD_FILE))) output.save(RECORD_FILE, jsonText(record));
    output.save(inRevision(0, HARNESS_FILE), harnessText(first));
    if (pending) output.save(inRevision(iterations.length + 1, HARNESS_FILE), harnessText(pending.harness));
    if (latest) {
      output.save(inRevision(iterations.length, "changes.diff"), `${latest.diff.join("\n")}\n`);
      output.save(inRevision(iterations.length, "verdicts.json"), jsonText(latest.verdicts));
    }
    output.save(HARNESS_FILE, harnessText(keptHarness(record, first)));
    output.save(RECORD_FILE, jsonText(record));
  };
  const versions = { format: REFINEMENT_FORMAT, version: REFINEMENT_VERSION } as const;
  const record = output.stored ?? { ...versions, terms, iterations: [], rollouts: 0, dropped: 0 };
  return { record, save, close: output.lock.release };
}
