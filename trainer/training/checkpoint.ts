// All that training needs to go on from the end of an iteration. Random streams follow from the iteration's number.
import { z } from "zod";
import { readDocument } from "../../server/files.js";
import { bytesOf, floatsOf } from "../../server/network/graph.js";
import { writeAtomically } from "../../server/save.js";
import { digestOf } from "../../server/tasks.js";
import { InputError, parseWith } from "../../sim/errors.js";
import { checkFormat } from "../../sim/scenario/define.js";
import type { Memory } from "./context.js";

const CHECKPOINT_FORMAT = "cohabit-checkpoint";
const CHECKPOINT_VERSION = 1;
const REMEDY = "Start again from the last policy.onnx, with --init and another --out.";

const count = z.int().min(0);
const totalsSchema = z.object({ iteration: count, seconds: z.number(), episodes: count, decisions: count });
/** An array is its little-endian floats, in base 64. */
const checkpointSchema = z.object({
  totals: totalsSchema,
  arrays: z.record(z.string(), z.string()),
  memory: z.looseObject({}),
  checksum: z.string(),
});

export type Totals = z.output<typeof totalsSchema>;

export function writeCheckpoint(
  path: string,
  given: Totals,
  state: Readonly<Record<string, Float32Array>>,
  memory: Memory,
): void {
  const totals = totalsSchema.parse(given);
  const arrays = Object.fromEntries(
    Object.entries(state).map(([name, values]) => [name, Buffer.from(bytesOf(values)).toString("base64")]),
  );
  const head = { format: CHECKPOINT_FORMAT, version: CHECKPOINT_VERSION, checksum: digestOf([totals, arrays, memory]) };
  writeAtomically(path, `${JSON.stringify({ ...head, totals, memory, arrays })}\n`, { flush: true });
}

/** Fills the arrays of `state` from the file. */
export function restoreCheckpoint(
  path: string,
  state: Readonly<Record<string, Float32Array>>,
): { totals: Totals; memory: Memory } {
  return readDocument(path, (data) => {
    checkFormat(data, CHECKPOINT_FORMAT, CHECKPOINT_VERSION);
    const { totals, arrays, memory, checksum } = parseWith(checkpointSchema, data);
    if (digestOf([totals, arrays, memory]) !== checksum)
      throw new InputError(`This checkpoint is damaged: its checksum is wrong. ${REMEDY}`);
    for (const [name, values] of Object.entries(state)) {
      const bytes = Buffer.from(arrays[name] ?? "", "base64");
      if (bytes.length !== values.byteLength)
        throw new InputError(`This checkpoint is of another network: ${name} does not fit. ${REMEDY}`);
      values.set(floatsOf(bytes));
    }
    return { totals, memory };
  });
}
