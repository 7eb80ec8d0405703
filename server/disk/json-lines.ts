// Files that grow by a line of JSON at a time.
import { existsSync } from "node:fs";
import type { z } from "zod";
import { parseWith } from "../../sim/errors.js";
import { inFile, readBytes } from "./files.js";

export const MAX_ROWS_BYTES = 2_000_000_000;
const NEWLINE = 10;

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Yields a file's rows. A missing file has none, and a line that a kill or a full disk cut short is skipped. */
export function* readJsonLines<Schema extends z.ZodType>(path: string, schema: Schema): Generator<z.output<Schema>> {
  if (!existsSync(path)) return;
  const bytes = readBytes(path, MAX_ROWS_BYTES);
  const decoder = new TextDecoder();
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    const data = parseLine(decoder.decode(bytes.subarray(start, end)));
    start = end;
    if (data !== undefined) yield inFile(`${path}:${line}`, () => parseWith(schema, data));
  }
}
