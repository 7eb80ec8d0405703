import { realpathSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { reading } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";

/** Resolves symbolic links in a path, and refuses one that leads outside `root`, which must be a real path. */
export function inside(root: string, path: string): string {
  const real = reading(path, () => realpathSync(path));
  const way = relative(root, real);
  if (way.split(sep)[0] === ".." || isAbsolute(way)) {
    throw new InputError(`${path} is a link that leads out of ${root}. View the place it leads to instead.`);
  }
  return real;
}
