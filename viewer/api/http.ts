// Reads replays and listings: from the page itself if it is an export, and otherwise from the server.
import type { Curves } from "../../server/viewer/curves.js";
import type { AnalysisResult, Checkpoint, Listing, TrainingListing } from "../../server/viewer/listing.js";
import type { Mark } from "../../server/viewer/preferences.js";
import { InputError } from "../../sim/errors.js";
import { host, rejectToken, token } from "./credentials.js";

const MAX_FILE_BYTES = 256_000_000;

const embedded = (id: string): string | undefined => document.getElementById(id)?.textContent ?? undefined;
const dropped = new Map<string, File>();
let listing: Listing | undefined;

async function download(path: string, posted?: object): Promise<string> {
  const headers = new Headers(token.value ? { Authorization: `Bearer ${token.value}` } : {});
  if (posted) headers.set("Content-Type", "application/json");
  const request = { headers, ...(posted && { method: "POST", body: JSON.stringify(posted) }) };
  const response = await fetch(path, request).catch(() => {
    throw new InputError(
      `The server does not answer. Start cohabit ${host ? "serve" : "view"} again, then reload this page.`,
    );
  });
  if (response.status === 401) throw rejectToken();
  const text = await response.text();
  if (!response.ok) throw new InputError(text);
  return text;
}

export async function readListing(): Promise<Listing> {
  listing = JSON.parse(embedded("listing") ?? (await download("episodes"))) as Listing;
  return listing;
}

export async function readTrainings(): Promise<TrainingListing> {
  return JSON.parse(await download("trainings"));
}

export async function readCurves(training: string): Promise<Curves> {
  return JSON.parse(await download(`curves?${new URLSearchParams({ training })}`));
}

export async function readCheckpoint(training: string, iteration: number): Promise<Listing> {
  return JSON.parse(await download(`checkpoint?${new URLSearchParams({ training, iteration: String(iteration) })}`));
}

/** The checkpoint that a replay belongs to, if any. */
export function originOf(key: string): Checkpoint | undefined {
  if (dropped.has(key)) return undefined;
  const match = /^(?:([^/]+)\/)?checkpoints\/(\d+)\/[^/]+$/.exec(key);
  return match ? { name: match[1] ?? listing?.title ?? "", iteration: Number(match[2]) } : listing?.checkpoint;
}

/** Registers a dropped file, and returns the key with which `readText` reads it. */
export function registerFile(file: File): string {
  const key = `file:${dropped.size + 1}/${file.name}`;
  dropped.set(key, file);
  return key;
}

export const fileNameOf = (key: string): string => key.replace(/^file:\d+\//, "");

const tooLarge = ({ name }: File): InputError => new InputError(`${name} is too large: a replay has at most 256 MB.`);

async function unzippedText(file: File): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, next) {
      size += piece.length;
      if (size > MAX_FILE_BYTES) next.error();
      else next.enqueue(piece);
    },
  });
  const unzipped = file.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit);
  return new Response(unzipped).text().catch(() => {
    if (size > MAX_FILE_BYTES) throw tooLarge(file);
    throw new InputError(`${file.name} is truncated or damaged: it cannot be unzipped. Copy it again.`);
  });
}

export async function readText(key: string): Promise<string> {
  const file = dropped.get(key);
  if (file) {
    if (file.size > MAX_FILE_BYTES) throw tooLarge(file);
    const bytes = await file.arrayBuffer().catch(() => {
      throw new InputError(`${file.name} cannot be read. If it is a folder, open it with cohabit view.`);
    });
    const [first, second] = new Uint8Array(bytes);
    return first === 0x1f && second === 0x8b ? unzippedText(file) : new TextDecoder().decode(bytes);
  }
  const index = listing?.entries.findIndex((entry) => entry.key === key) ?? -1;
  if (index < 0 && !(listing?.trainings && originOf(key)))
    throw new InputError(`${fileNameOf(key)} is not among these episodes. Choose one, or drop the file here.`);
  return embedded(`replay-${index}`) ?? download(`replay?key=${encodeURIComponent(key)}`);
}

/** Reads a replay's analysis. Errors are returned as `problem`, because the replay can be shown without it. */
export async function readAnalysed(key: string): Promise<AnalysisResult> {
  if (dropped.has(key)) return {};
  const index = listing?.entries.findIndex((entry) => entry.key === key) ?? -1;
  try {
    return JSON.parse(embedded(`analysis-${index}`) ?? (await download(`analysis?${new URLSearchParams({ key })}`)));
  } catch (error) {
    return { problem: (error as Error).message };
  }
}

export const isOnServer = (key: string): boolean =>
  !document.getElementById("listing") && listing?.entries.some((entry) => entry.key === key) === true;

export async function readPreference(a: string, b: string): Promise<Mark["better"]> {
  return JSON.parse(await download(`preference?${new URLSearchParams({ a, b })}`)).better;
}

export async function saveMark(mark: Mark): Promise<Mark["better"]> {
  return JSON.parse(await download("preference", mark)).better;
}
