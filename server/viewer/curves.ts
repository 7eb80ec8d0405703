// Reads a training's metrics as curves. Only new lines are parsed, so that watching hardly slows the training.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { z } from "zod";
import { reading } from "../../scenarios/disk/errors.js";
import { InputError, parseWith } from "../../sim/errors.js";
import { inFile } from "../disk/files.js";
import type { Metrics } from "../formats/training-folder.js";

/** Colours that are distinct from each other, and visible on light and dark pages. */
export const CURVE_COLOURS = [
  "#1f86d1",
  "#e0661a",
  "#009e73",
  "#c9639f",
  "#b08c00",
  "#8a72e0",
  "#17a2b8",
  "#858b98",
] as const;

const MAX_POINTS = 200;
const MAX_BYTES = 500_000_000;
const NEWLINE = 10;
const VALIDATION = /^val[A-Z]/;

const placeSchema = z.object({ iteration: z.int().min(0), seconds: z.number(), episodes: z.number() });

export type Axis = keyof z.output<typeof placeSchema>;
/** Every number in a row of metrics, including those that this version does not know. */
export type Point = Pick<Metrics, Axis> & Readonly<Record<string, number | undefined>>;

export interface Curves {
  /** Training metrics, averaged over `span` rows at a time and placed at the last of them. */
  readonly points: readonly Point[];
  readonly span: number;
  /** The validation scores of each validated iteration. Each of these has a checkpoint. */
  readonly validations: readonly Point[];
}

function pointOf(rows: readonly Point[], isWanted: (name: string) => boolean): Point {
  const totals = new Map<string, { sum: number; count: number }>();
  for (const row of rows) {
    for (const name in row) {
      const total = totals.get(name) ?? totals.set(name, { sum: 0, count: 0 }).get(name)!;
      total.sum += row[name]!;
      total.count++;
    }
  }
  const means = [...totals].flatMap(([name, { sum, count }]) => (isWanted(name) ? [[name, sum / count]] : []));
  const { iteration, seconds, episodes } = rows.at(-1)!;
  return { ...Object.fromEntries(means), iteration, seconds, episodes };
}

function bytesOf(file: string, start: number, end: number): Buffer {
  const handle = openSync(file, "r");
  try {
    const bytes = Buffer.alloc(Math.max(0, end - start));
    return bytes.subarray(0, readSync(handle, bytes, 0, bytes.length, start));
  } finally {
    closeSync(handle);
  }
}

function parseLine(line: Uint8Array): object | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(line)) ?? {};
  } catch {
    return undefined;
  }
}

export class CurveReader {
  private rows: Point[] = [];
  private validations: Point[] = [];
  /** The last line read, with its offset and number. If the file differs there, it was rewritten and is read again. */
  private last: { bytes: Buffer; start: number; line: number } | undefined;

  /** Reads what is new in the file, and returns all its curves. A line that is cut short is skipped. */
  read(file: string): Curves {
    const stats = reading(file, () => statSync(file));
    if (!stats.isFile() || stats.size > MAX_BYTES) {
      throw new InputError(`${file} is not an ordinary file of at most ${MAX_BYTES / 1e6} MB. Check the folder.`);
    }
    const from = (start: number) => reading(file, () => bytesOf(file, start, stats.size));
    const { last } = this;
    const tail = last && from(last.start);
    if (last && tail?.subarray(0, last.bytes.length).equals(last.bytes)) {
      const line = last.line + Number(last.bytes.includes(NEWLINE));
      this.take(file, tail.subarray(last.bytes.length), last.start + last.bytes.length, line);
    } else {
      [this.rows, this.validations, this.last] = [[], [], undefined];
      this.take(file, from(0), 0, 1);
    }
    const span = Math.max(1, Math.ceil(this.rows.length / MAX_POINTS));
    const points = Array.from({ length: Math.ceil(this.rows.length / span) }, (_, index) =>
      pointOf(this.rows.slice(index * span, (index + 1) * span), (name) => !VALIDATION.test(name)),
    );
    return { points, span, validations: [...this.validations] };
  }

  private take(file: string, bytes: Buffer, offset: number, firstLine: number): void {
    for (let start = 0, end = 0, line = firstLine; start < bytes.length; start = end, line++) {
      end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
      const data = parseLine(bytes.subarray(start, end));
      if (data === undefined) continue;
      inFile(`${file}:${line}`, () => parseWith(placeSchema, data));
      const numbers = Object.entries(data).filter(([, value]) => Number.isFinite(value));
      const row = Object.fromEntries(numbers) as Point;
      this.rows.push(row);
      if (numbers.some(([name]) => VALIDATION.test(name))) {
        this.validations.push(pointOf([row], (name) => VALIDATION.test(name)));
      }
      this.last = { bytes: Buffer.from(bytes.subarray(start, end)), start: offset + start, line };
    }
  }
}
