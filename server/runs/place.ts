// Chooses a run's folder: the one that `--out` names, one that the same command began, or a fresh one.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../sim/errors.js";
import { isFolder, namesIn } from "../disk/files.js";
import { digestOf, fileNameOf } from "../disk/names.js";
import type { Resuming } from "../disk/output-folder.js";
import { shardFolders } from "../disk/shards.js";
import { isRun, type Manifest, plannedEpisodes, readManifest, readRows } from "../formats/run-folder.js";
import { describeTeam, differences, termsOf } from "../formats/run-terms.js";
import { VERSION } from "../process/version.js";

export const RUNS_FOLDER = "runs";

export interface RunLocation {
  readonly folder: string;
  /** The manifest of the run that is there, or of one of its shards. */
  readonly stored?: Manifest;
}

export interface LocationRequest extends Resuming {
  readonly out?: string;
  readonly title: string;
  /** The manifest that this command would have if it resumed the `stored` run or, without one, started afresh. */
  manifestAfter(stored?: Manifest): Manifest;
}

function locationAt(folder: string): RunLocation {
  const run = existsSync(folder) && isFolder(folder) ? [folder, ...shardFolders(folder)].find(isRun) : undefined;
  return { folder, stored: run === undefined ? undefined : readManifest(run) };
}

/** A folder name reduced to letters and digits, since versions of Cohabit punctuate default names differently. */
const stemOf = (name: string): string => name.normalize("NFKD").replace(/[^a-z\d]/gi, "");

function isResumable({ folder, stored }: RunLocation, { manifestAfter, unverifiable }: LocationRequest): boolean {
  // This version's runs of built-in agents need no search: they are found by their folder's exact name.
  if (!stored || (stored.cohabit === VERSION && unverifiable.length === 0)) return false;
  const manifest = manifestAfter(stored);
  if (differences(stored, manifest).length > 0) return false;
  // Built-in agents play a family as every release did, but may have got better at a user's files. So what an earlier
  // version finished on files is played afresh.
  const isSamePlay = unverifiable.length > 0 || "family" in manifest.scenario;
  return isSamePlay || !isRun(folder) || readRows(folder).length < plannedEpisodes(manifest);
}

function resumableRuns(stem: string, request: LocationRequest): RunLocation[] {
  // Long folder names are truncated at the start, so search only for the end of the stem.
  const mark = stemOf(stem).slice(-30);
  const names = existsSync(RUNS_FOLDER) && isFolder(RUNS_FOLDER) ? namesIn(RUNS_FOLDER) : [];
  return names
    .filter((name) => stemOf(name).includes(mark))
    .flatMap((name) => {
      try {
        const location = locationAt(join(RUNS_FOLDER, name));
        return isResumable(location, request) ? location : [];
      } catch (error) {
        // Skip a damaged run, or a later version's: this command did not ask for it.
        if (error instanceof InputError) return [];
        throw error;
      }
    });
}

/** A name that sorts by time, and that no two commands share. */
function freshSuffix(): string {
  const time = new Date().toISOString().replace(/[-:]|\..*/g, "");
  return `${time.replace("T", "-")}-${randomBytes(2).toString("hex")}`;
}

export function locateRun(request: LocationRequest): RunLocation {
  if (request.out !== undefined) return locationAt(request.out);
  const manifest = request.manifestAfter();
  const team = describeTeam(manifest).replace(/[^\w]+/g, "-");
  const stem = `${request.title}_${team.slice(0, 80)}`;
  const folder = join(RUNS_FOLDER, fileNameOf(`${stem}_${digestOf(termsOf(manifest)).slice(0, 6)}`));
  const isVerifiable = request.unverifiable.length === 0;
  if (!isVerifiable && !request.resume) return { folder: `${folder}_${freshSuffix()}` };
  if (isVerifiable && existsSync(folder)) return locationAt(folder);
  const found = resumableRuns(stem, request);
  if (found.length > 1 && !isVerifiable) {
    const folders = found.map((location) => location.folder).join(", ");
    throw new InputError(`This command has begun several runs: ${folders}. Give --out the one to resume.`);
  }
  return found[0] ?? locationAt(folder);
}
