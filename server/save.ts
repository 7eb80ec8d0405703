import {
  appendFileSync,
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Contents, writeAtomically, writeInPlace } from "../scenarios/disk/write.js";
import { InputError } from "../sim/errors.js";
import { codeOf, writeError, writing } from "./errors.js";

export { type Contents, isLeftover, writeAtomically } from "../scenarios/disk/write.js";

const PIECE_BYTES = 1 << 20;

/** Writes the file that a user asked for with `--out`. It may be a link, a pipe or a device, but not one of `inputs`. */
export function saveOutput(path: string, contents: Contents, inputs: readonly string[] = []): void {
  if (!existsSync(path)) {
    writing(path, () => mkdirSync(dirname(path), { recursive: true }));
    writeAtomically(path, contents);
  } else if (statSync(path).isFile()) {
    const target = realpathSync(path);
    if (inputs.some((input) => existsSync(input) && realpathSync(input) === target)) {
      throw new InputError(`${path} is this command's input, and would be lost. Choose another --out.`);
    }
    writeAtomically(target, contents);
  } else {
    try {
      writeInPlace(path, contents, false);
    } catch (error) {
      if (codeOf(error) !== "EPIPE") throw writeError(path, error);
    }
  }
}

function* piecesOf(path: string): Generator<Uint8Array> {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.alloc(PIECE_BYTES);
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) yield buffer.subarray(0, size);
  } finally {
    closeSync(file);
  }
}

/** As saveOutput, for text that comes slowly and may not fit in memory. It gathers in a temporary file. */
export async function saveStream(path: string, text: AsyncIterable<string>, inputs: readonly string[]): Promise<void> {
  const folder = writing(tmpdir(), () => mkdtempSync(join(tmpdir(), "cohabit-")));
  const gathered = join(folder, "output");
  try {
    for await (const piece of text) writing(gathered, () => appendFileSync(gathered, piece));
    saveOutput(path, piecesOf(gathered), inputs);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
