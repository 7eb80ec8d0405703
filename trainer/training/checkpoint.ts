// The checkpoint: everything needed to resume after an iteration. It holds no random state, because streams are seeded by the iteration's
// number.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { reading, writing } from "../../scenarios/disk/errors.js";
import { isLeftover, writeAtomically } from "../../scenarios/disk/write.js";
import { readDocument } from "../../server/disk/files.js";
import { digestOf } from "../../server/disk/names.js";
import { CHECKPOINT_FILE, STATE_FOLDER } from "../../server/formats/training-folder.js";
import { sha256 } from "../../server/lm/adapter.js";
import { bytesOf, floatsOf } from "../../server/network/graph.js";
import { InputError, parseWith } from "../../sim/errors.js";
import { checkFormat } from "../../sim/validation/define.js";
import type { TrainingMemory } from "../core/context.js";
import type { Learner, LearnerState } from "../core/learner.js";

const CHECKPOINT_FORMAT = "cohabit-checkpoint";
const CHECKPOINT_VERSION = 1;
const REMEDY = "Start again from the folder's last weights, with --init and another --out.";
const DIGEST = /^[\da-f]{64}$/;

const count = z.int().min(0);
const totalsSchema = z.object({ iteration: count, seconds: z.number(), episodes: count, decisions: count });
/** Arrays are little-endian floats in base 64. Files are named by their SHA-256, so saving new ones never overwrites those of the last checkpoint. */
const checkpointSchema = z.object({
  totals: totalsSchema,
  arrays: z.record(z.string(), z.string()),
  files: z.record(z.string(), z.string().regex(DIGEST)).optional(),
  memory: z.looseObject({}),
  checksum: z.string(),
});

export type Totals = z.output<typeof totalsSchema>;

function mapValues<From, To>(record: Readonly<Record<string, From>>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}

function keep(bytes: Uint8Array, store: string): string {
  const digest = sha256(bytes);
  writing(store, () => mkdirSync(store, { recursive: true }));
  if (!existsSync(join(store, digest))) writeAtomically(join(store, digest), [bytes], { flush: true });
  return digest;
}

export function writeCheckpoint(folder: string, given: Totals, state: LearnerState, memory: TrainingMemory): void {
  const store = join(folder, STATE_FOLDER);
  const totals = totalsSchema.parse(given);
  const arrays = mapValues(state.arrays, (values) => Buffer.from(bytesOf(values)).toString("base64"));
  const files = Object.keys(state.files).length > 0 ? mapValues(state.files, (bytes) => keep(bytes, store)) : undefined;
  const head = { format: CHECKPOINT_FORMAT, version: CHECKPOINT_VERSION, checksum: digestOf([totals, arrays, memory]) };
  const text = `${JSON.stringify({ ...head, totals, memory, files, arrays })}\n`;
  writeAtomically(join(folder, CHECKPOINT_FILE), text, { flush: true });
  if (!files) return;
  const isOld = (name: string): boolean =>
    (DIGEST.test(name) && !Object.values(files).includes(name)) || isLeftover(name);
  writing(store, () => {
    for (const name of readdirSync(store).filter(isOld)) rmSync(join(store, name));
  });
}

function stored(digest: string, folder: string): Uint8Array {
  const file = join(folder, STATE_FOLDER, digest);
  const bytes = existsSync(file) ? reading(file, () => readFileSync(file)) : undefined;
  if (!bytes || sha256(bytes) !== digest) throw new InputError(`${file} is missing or damaged. ${REMEDY}`);
  return bytes;
}

export async function restoreCheckpoint(
  folder: string,
  learner: Learner,
): Promise<{ totals: Totals; memory: TrainingMemory }> {
  const path = join(folder, CHECKPOINT_FILE);
  const {
    totals,
    arrays,
    files = {},
    memory,
  } = readDocument(path, (data) => {
    checkFormat(data, CHECKPOINT_FORMAT, CHECKPOINT_VERSION);
    const saved = parseWith(checkpointSchema, data);
    if (digestOf([saved.totals, saved.arrays, saved.memory]) === saved.checksum) return saved;
    throw new InputError(`This checkpoint is damaged: its checksum is wrong. ${REMEDY}`);
  });
  const state = {
    arrays: mapValues(arrays, (text) => floatsOf(Buffer.from(text, "base64"))),
    files: mapValues(files, (digest) => stored(digest, folder)),
  };
  await learner.restore(state).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(`${path} does not fit. ${error.message} ${REMEDY}`) : error;
  });
  return { totals, memory };
}
