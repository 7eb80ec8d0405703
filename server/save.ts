import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { type Contents, writeAtomically, writeInPlace } from "../scenarios/disk/write.js";
import { InputError } from "../sim/errors.js";
import { codeOf, writeError, writing } from "./errors.js";

export { type Contents, isLeftover, writeAtomically } from "../scenarios/disk/write.js";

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
