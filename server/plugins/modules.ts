// Imports the code that the user names on the command line. Nothing in a replay or a manifest ever leads here.
import { spawnSync } from "node:child_process";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { pluginFault } from "../../scenarios/plugin/guard.js";
import { InputError } from "../../sim/errors.js";
import { readBytes } from "../disk/files.js";
import { digestOf } from "../disk/names.js";
import { settled } from "../process/settled.js";
import { requireUserCodeAllowed } from "../process/user-code.js";

/** A hash of a module's source, ignoring any byte-order mark and the style of line ends. */
export function digestOfModule(file: string): string {
  requireUserCodeAllowed();
  return digestOf(new TextDecoder().decode(readBytes(file)).replace(/\r\n?/g, "\n"));
}

/** `import` does not say where a syntax error is, but Node's own check does. */
function syntaxErrorLine(file: string): number | undefined {
  const { stderr } = spawnSync(process.execPath, ["--check", file], { encoding: "utf8" });
  return Number(/:(\d+)$/m.exec(stderr)?.[1]) || undefined;
}

export async function importDefault(file: string, digest: string): Promise<unknown> {
  const name = basename(file);
  if (digestOfModule(file) !== digest) {
    throw new InputError(`${file} changed during the run. Put it back, or start again with another --out.`);
  }
  if (!/\.[cm]?js$/.test(file)) throw new InputError(`${name} is no JavaScript module. Give a .mjs or .js file.`);
  const module = await settled(`${name}: Its top-level await`, () =>
    import(pathToFileURL(file).href).catch((error) => {
      const line = error instanceof SyntaxError ? syntaxErrorLine(file) : undefined;
      throw pluginFault(name, "It cannot be loaded", error, line);
    }),
  );
  return module.default;
}
