// Writes the one file that a command's `--out` names, without ever replacing stored results or the command's own input.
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
import { dirname, join, relative, sep } from "node:path";
import { codeOf, writeError, writing } from "../../scenarios/disk/errors.js";
import { type Contents, writeAtomically, writeInPlace } from "../../scenarios/disk/write.js";
import { InputError } from "../../sim/errors.js";

const PIECE_BYTES = 1 << 20;

/** Each kind of output folder: the name that marks it, and its files and folders that cannot be made again cheaply. */
const STORED_RESULTS = [
  { kind: "run", marker: "manifest.json", names: ["episodes.jsonl", "lost.jsonl", "replays", "unfinished"] },
  {
    kind: "training",
    marker: "training.json",
    names: ["metrics.jsonl", "checkpoint.json", "checkpoints", "policy.onnx", "adapter", "state"],
  },
  { kind: "refinement", marker: "refinement.json", names: ["revisions", "harness.yaml"] },
  { kind: "study", marker: "table.json", names: ["evaluations"] },
];

function refuseStoredResult(path: string, target: string): void {
  for (let folder = dirname(target); folder !== dirname(folder); folder = dirname(folder)) {
    const name = relative(folder, target).split(sep)[0]!;
    for (const { kind, marker, names } of STORED_RESULTS) {
      // Other projects use these names too, so the marker alone does not show that the folder is Cohabit's.
      const isOutputFolder = (): boolean =>
        [[marker], names].every((any) => any.some((each) => existsSync(join(folder, each))));
      if ([marker, ...names].includes(name) && isOutputFolder())
        throw new InputError(`${path} is part of the ${kind} in ${folder}, and would be lost. Choose another --out.`);
    }
  }
}

/** Whether `target` is the input, or a replay, analysis or preferences file inside it. An earlier export is not. */
function isReadFrom(input: string, target: string): boolean {
  if (!target.startsWith(input + sep)) return target === input;
  if (/\.json\.gz$/i.test(target)) return true;
  const [head] = piecesOf(target);
  return /^\s*\{\s*"format":\s*"cohabit-(?:replay|preference|analysis)"/.test(new TextDecoder().decode(head));
}

/** Refuses an `--out` that would replace one of `inputs`, or a file of a run, a training, a study or a refinement. */
export function checkOutput(path: string, inputs: readonly (string | undefined)[]): void {
  if (!existsSync(path) || !statSync(path).isFile()) return;
  // The native realpath also gives the true letter case on a case-insensitive file system.
  const target = realpathSync.native(path);
  if (
    inputs.some((input) => input !== undefined && existsSync(input) && isReadFrom(realpathSync.native(input), target))
  )
    throw new InputError(`${path} is this command's input, and would be lost. Choose another --out.`);
  refuseStoredResult(path, target);
}

/** Writes the `--out` file, atomically if it is an ordinary one. The path may also be a link, a pipe or a device. */
export function saveOutput(path: string, contents: Contents, inputs: readonly (string | undefined)[] = []): void {
  checkOutput(path, inputs);
  if (!existsSync(path)) {
    writing(path, () => mkdirSync(dirname(path), { recursive: true }));
    writeAtomically(path, contents);
  } else if (statSync(path).isFile()) {
    writeAtomically(realpathSync(path), contents);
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

/** Like saveOutput, for text that comes slowly and may not fit in memory. It is collected in a temporary file. */
export async function saveStream(
  path: string,
  text: AsyncIterable<string>,
  inputs: readonly (string | undefined)[],
): Promise<void> {
  const folder = writing(tmpdir(), () => mkdtempSync(join(tmpdir(), "cohabit-")));
  const gathered = join(folder, "output");
  try {
    for await (const piece of text) writing(gathered, () => appendFileSync(gathered, piece));
    saveOutput(path, piecesOf(gathered), inputs);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
