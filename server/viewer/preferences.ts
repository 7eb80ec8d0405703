// The file in which people's judgements of pairs of replays are kept. Lines are only ever added to it.
import { closeSync, constants, existsSync, fstatSync, openSync, readSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { InputError, parseWith } from "../../sim/errors.js";
import { checkFormat } from "../../sim/validation/define.js";
import { inFile, readBytes } from "../disk/files.js";

export const PREFERENCES_FILE = "preferences.jsonl";
const FORMAT = "cohabit-preference";
const VERSION = 1;
const MAX_BYTES = 16_000_000;
const NEWLINE = 10;

/** A replay's path under the folder, and its episode's hash, which shows whether the file has been replaced. */
const named = z.object({ key: z.string().min(1).max(1000), hash: z.string().min(1).max(100) });

/** `better` is null for a mark that was taken back. */
export const markSchema = z.object({ a: named, b: named, better: z.enum(["a", "b", "tie"]).nullable() });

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

/** The last mark of each pair, whichever way round it was shown, unless it was taken back. */
export function readMarks(file: string): Mark[] {
  if (!existsSync(file)) return [];
  const marks = new Map<string, Mark>();
  const lines = new TextDecoder().decode(readBytes(file, 2 * MAX_BYTES)).split(/\r\n?|\n/);
  lines.forEach((line, index) => {
    inFile(`${file}:${index + 1}`, () => {
      const data = parseLine(line.trim());
      if (data === undefined) return;
      checkFormat(data, FORMAT, VERSION);
      const mark = parseWith(markSchema, data);
      marks.set(pairOf(mark), mark);
    });
  });
  return [...marks.values()].filter(({ better }) => better !== null);
}

/** The current verdict on a pair, in terms of this `a` and `b`, whichever way round it was marked. */
export function verdictOn(file: string, pair: Pick<Mark, "a" | "b">): Mark["better"] {
  const mark = readMarks(file).find((each) => pairOf(each) === pairOf(pair));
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
