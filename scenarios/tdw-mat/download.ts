import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import pRetry, { AbortError } from "p-retry";
import { InputError, quote } from "../../sim/errors.js";
import { writing } from "../disk/errors.js";
import { writeAtomically } from "../disk/write.js";
import { CHECKSUMS, REPOSITORIES } from "./pins.js";
import { PATHS, Source, type Split } from "./source.js";

const DEFAULT_MIRROR = "https://raw.githubusercontent.com";
const RETRY = { retries: 3, minTimeout: 250 };
const TIMEOUT_MS = 120_000;

export interface DownloadOptions {
  /** The folder to fill. It can then be imported from. */
  to: string;
  split: Split;
  /** A server that answers at OWNER/REPOSITORY/COMMIT/PATH. */
  mirror?: string;
  /** SHA-256 by path, in place of the pinned ones. */
  checksums?: Readonly<Record<string, string>>;
  /** Called before each file is fetched. */
  onFetch?: (path: string) => void;
}

/** What a download did, as paths within the folder. */
export interface Download {
  fetched: string[];
  /** The files that were already there, with the right checksum. */
  reused: string[];
  /** The fetched files that have no checksum, and are pinned by commit alone. */
  unchecked: string[];
}

const sha256 = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

async function fetchOnce(url: string): Promise<Buffer> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const bytes = Buffer.from(await response.arrayBuffer());
  if (response.ok) return bytes;
  const refusal = new Error(`HTTP ${response.status}`);
  throw response.status >= 500 || response.status === 429 ? refusal : new AbortError(refusal);
}

function fetchBytes(url: string): Promise<Buffer> {
  // Node reports a lost connection as a TypeError with the reason as its cause, and p-retry retries few TypeErrors.
  const attempt = (): Promise<Buffer> =>
    fetchOnce(url).catch((error: Error) => {
      throw error instanceof TypeError
        ? new Error((error.cause as Error | undefined)?.message || error.message)
        : error;
    });
  return pRetry(attempt, RETRY).catch((error: Error) => {
    throw new InputError(
      `Could not download ${url}: ${error.message}. Run the command again to go on from this file, or use --mirror or --from.`,
    );
  });
}

/** Fetches the files that a split needs, at their pinned commits. A file with the wrong checksum is never written. */
export async function downloadTdwMat(options: DownloadOptions): Promise<Download> {
  const { to, split, mirror = DEFAULT_MIRROR, checksums = CHECKSUMS, onFetch } = options;
  if (!/^https?:\/\//i.test(mirror) || !URL.canParse(mirror)) {
    throw new InputError(`The mirror ${quote(mirror)} is not a web address. Write one like ${DEFAULT_MIRROR}.`);
  }
  const download: Download = { fetched: [], reused: [], unchecked: [] };

  async function obtain(path: string): Promise<void> {
    const file = join(to, path);
    const flag = "--cache";
    const expected = checksums[path];
    // A file with no checksum is fetched every time, as nothing could show that a kept copy is bad.
    if (expected && existsSync(file) && sha256(writing(file, () => readFileSync(file), flag)) === expected) {
      download.reused.push(path);
      return;
    }
    writing(file, () => mkdirSync(dirname(file), { recursive: true }), flag);
    onFetch?.(path);
    const [clone, ...within] = path.split("/");
    const url = [mirror.replace(/\/+$/, ""), REPOSITORIES[clone!], ...within].join("/");
    const bytes = await fetchBytes(url);
    if (expected && sha256(bytes) !== expected) {
      throw new InputError(
        `${url} is not the pinned file, and was not saved: its SHA-256 is ${sha256(bytes)}, not ${expected}. Use another --mirror, or --from.`,
      );
    }
    writeAtomically(file, [bytes], { flush: true, flag });
    download.fetched.push(path);
    if (!expected) download.unchecked.push(path);
  }

  await obtain(PATHS.episodes(split));
  const paths = (await new Source(to).episodes(split)).flatMap((episode) => [
    PATHS.commands(split, episode),
    PATHS.starts(split, episode),
    PATHS.regions(episode.house),
    ...PATHS.occupancy(episode.house),
  ]);
  paths.push(PATHS.taskModels(split), PATHS.displayNames(split), PATHS.roomTypes);
  paths.push(PATHS.roomPoints, PATHS.furniture, PATHS.models);
  for (const path of new Set(paths)) await obtain(path);
  return download;
}
