// Writes a training's metrics as a TensorBoard event file: TFRecord frames, each holding an `Event` protobuf.
// The only JavaScript library that writes these is all of TensorFlow, so the few fields needed are encoded here.
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import checksums from "js-crc/models";
import { writing } from "../../scenarios/disk/errors.js";
import { namesIn } from "../../server/disk/files.js";
import type { Metrics } from "../../server/formats/training-folder.js";

const FILE_NAME = /^events\.out\.tfevents\.\d+\.cohabit$/;
const FILE_VERSION = "brain.Event:2";
/** Field numbers, from TensorFlow's event.proto and summary.proto. */
const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5 } as const;
const SUMMARY = { value: 1 } as const;
const VALUE = { tag: 1, simpleValue: 2 } as const;

/** TFRecord's checksum: CRC-32C, rotated right by 15 bits, plus a constant. */
function maskedCrc(bytes: Uint8Array): number {
  const crc = Number.parseInt(checksums.crc_32c.hex(bytes), 16);
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}

function recordOf(event: BinaryWriter): Uint8Array {
  const data = event.finish();
  const length = new BinaryWriter().fixed64(data.length).finish();
  return new BinaryWriter().raw(length).fixed32(maskedCrc(length)).raw(data).fixed32(maskedCrc(data)).finish();
}

const eventAt = (seconds: number): BinaryWriter =>
  new BinaryWriter().tag(EVENT.wallTime, WireType.Bit64).double(seconds);

/** TensorBoard groups its charts by the part of a tag before the slash. */
function tagOf(metric: string): string {
  const group = /^val[A-Z]/.test(metric) ? "val" : /^seconds$|Seconds$/.test(metric) ? "time" : "train";
  return `${group}/${metric}`;
}

export class TensorBoardLog {
  private readonly path: string;
  /** The wall time of the training's start, in seconds, as if it had never been paused. */
  private readonly start: number;

  /**
   * Replaces the folder's event file with one that holds `rows`, which drops iterations that a resumed training repeats.
   * The new file gets a later name, because a running TensorBoard does not notice that a file was rewritten.
   */
  constructor(folder: string, rows: readonly Metrics[]) {
    const now = Date.now();
    this.path = join(folder, `events.out.tfevents.${now}.cohabit`);
    this.start = now / 1000 - (rows.at(-1)?.seconds ?? 0);
    const header = eventAt(this.start).tag(EVENT.fileVersion, WireType.LengthDelimited).string(FILE_VERSION);
    const records = [recordOf(header), ...rows.map((row) => this.recordFor(row))];
    writing(this.path, () => {
      for (const name of namesIn(folder)) if (FILE_NAME.test(name)) rmSync(join(folder, name));
      writeFileSync(this.path, Buffer.concat(records));
    });
  }

  append(row: Metrics): void {
    writing(this.path, () => appendFileSync(this.path, this.recordFor(row)));
  }

  private recordFor({ iteration, ...metrics }: Metrics): Uint8Array {
    const event = eventAt(this.start + metrics.seconds)
      .tag(EVENT.step, WireType.Varint)
      .int64(iteration);
    event.tag(EVENT.summary, WireType.LengthDelimited).fork();
    for (const [metric, value] of Object.entries(metrics)) {
      if (typeof value !== "number") continue;
      event.tag(SUMMARY.value, WireType.LengthDelimited).fork();
      event.tag(VALUE.tag, WireType.LengthDelimited).string(tagOf(metric));
      // Rounding turns a number that is too large for a float into an infinity, which the writer accepts.
      event.tag(VALUE.simpleValue, WireType.Bit32).float(Math.fround(value)).join();
    }
    return recordOf(event.join());
  }
}
