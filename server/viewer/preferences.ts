// The file in which people's judgements of pairs of replays are kept. Lines are only ever added to it.
import { closeSync, constants, existsSync, fstatSync, openSync, readSync, writeFileSync } from "node:fs";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { z } from "zod";
import { InputError, parseWith } from "../../sim/errors.js";
import { checkFormat } from "../../sim/validation/define.js";
import { inFile, readBytes } from "../disk/files.js";
import { isRun, REPLAYS_FOLDER } from "../formats/run-folder.js";
import { inside } from "./inside.js";
import { isStray } from "./stray-files.js";

export const PREFERENCES_FILE = "preferences.jsonl";
const FORMAT = "cohabit-preference";
const VERSION = 1;
const MAX_BYTES = 16_000_000;
const NEWLINE = 10;

/** A replay's path under the folder, and its episode's hash, which shows whether the file has been replaced. */
const named = z.object({ key: z.string().min(1).max(1000), hash: z.string().min(1).max(100) });

/** `better` is null for a mark that was taken back. */
export const markSchema = z.object({ a: named, b: named, better: z.enum(["a", "b", "tie"]).nullable() });

const storedSchema = markSchema.extend({ time: z.string().catch("") });

type StoredMark = z.output<typeof storedSchema>;
export type Mark = z.output<typeof markSchema>;
export type NamedReplay = Mark["a"];

const idOf = ({ key, hash }: NamedReplay): string => JSON.stringify([key, hash]);
const pairOf = ({ a, b }: Pick<Mark, "a" | "b">): string => [idOf(a), idOf(b)].sort().join();

/** Parses one line. Undefined for a blank line, or one that a kill or a full disk cut short. */
function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    if (line === "" || line.startsWith("{")) return undefined;
    throw new InputError("This line is not JSON. Remove it, and save the file as UTF-8.");
  }
}

/** A file's last mark of each pair, whichever way round it was shown. */
export function readMarks(file: string): StoredMark[] {
  const marks = new Map<string, StoredMark>();
  const lines = new TextDecoder().decode(readBytes(file, 2 * MAX_BYTES)).split(/\r\n?|\n/);
  lines.forEach((line, index) => {
    inFile(`${file}:${index + 1}`, () => {
      const data = parseLine(line.trim());
      if (data === undefined) return;
      checkFormat(data, FORMAT, VERSION);
      const mark = parseWith(storedSchema, data);
      marks.set(pairOf(mark), mark);
    });
  });
  return [...marks.values()];
}

/** The folders above `root` from which its replays can be viewed too: their run, and the folder that holds the run. */
function outerFolders(root: string): string[] {
  if (isRun(root)) return [dirname(root)];
  return basename(root) === REPLAYS_FOLDER && isRun(dirname(root)) ? [dirname(root), dirname(dirname(root))] : [];
}

/** The marks in a folder's file, with keys relative to `root`. The key of a replay outside it starts with "../". */
function marksIn(folder: string, root: string, isOuter: boolean): StoredMark[] {
  const path = join(folder, PREFERENCES_FILE);
  if (!existsSync(path)) return [];
  const file = isOuter ? path : inside(root, path);
  // An export is often given this name. It is an error only in the folder where marks would be added to it.
  if (folder !== root && isStray(file, FORMAT)) return [];
  const rebased = ({ key, hash }: NamedReplay): NamedReplay => ({
    key: relative(root, join(folder, key)).replaceAll(sep, "/"),
    hash,
  });
  return readMarks(file).map((mark) => ({ ...mark, a: rebased(mark.a), b: rebased(mark.b) }));
}

export const isOutside = ({ key }: NamedReplay): boolean => key.startsWith("../");

/**
 * The marks in force for the replays under `root` that have these keys. A mark is stored in whichever folder was being
 * viewed, so this reads every folder that shows those replays, and the latest mark of a pair counts.
 */
export function currentMarks(root: string, keys: Iterable<string>): Mark[] {
  const inner = new Set<string>();
  for (const key of keys) {
    for (let way = posix.dirname(key); way !== posix.dirname(way); way = posix.dirname(way)) inner.add(join(root, way));
  }
  const marks = [
    ...outerFolders(root).flatMap((folder) => marksIn(folder, root, true)),
    ...[...inner, root].flatMap((folder) => marksIn(folder, root, false)),
  ];
  const latest = new Map<string, StoredMark>();
  for (const mark of marks) {
    if (mark.time >= (latest.get(pairOf(mark))?.time ?? "")) latest.set(pairOf(mark), mark);
  }
  return [...latest.values()].filter(({ a, b, better }) => better !== null && !(isOutside(a) && isOutside(b)));
}

/** The current verdict on a pair, in terms of this `a` and `b`, whichever way round it was marked. */
export function verdictOn(marks: readonly Mark[], pair: Pick<Mark, "a" | "b">): Mark["better"] {
  const mark = marks.find((each) => pairOf(each) === pairOf(pair));
  if (!mark?.better || mark.better === "tie") return mark?.better ?? null;
  return idOf(mark[mark.better]) === idOf(pair.a) ? "a" : "b";
}

export function appendMark(file: string, mark: Mark): void {
  const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW } = constants;
  const handle = openSync(file, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW);
  try {
    const { size } = fstatSync(handle);
    if (size >= MAX_BYTES) throw new InputError(`${PREFERENCES_FILE} has reached ${MAX_BYTES / 1e6} MB. Move it away.`);
    const last = Buffer.from([NEWLINE]);
    if (size > 0) readSync(handle, last, 0, 1, size - 1);
    const line = JSON.stringify({ format: FORMAT, version: VERSION, time: new Date().toISOString(), ...mark });
    writeFileSync(handle, `${last[0] === NEWLINE ? "" : "\n"}${line}\n`);
  } finally {
    closeSync(handle);
  }
}
