// Loads the plugins that the user names on the command line. Nothing in a replay or a manifest ever leads here.
import { spawnSync } from "node:child_process";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { applyPlugin } from "../scenarios/plugin/apply.js";
import { pluginFault } from "../scenarios/plugin/guard.js";
import { InputError, quote } from "../sim/errors.js";
import type { PluginRecord, Replay } from "../sim/replay/format.js";
import { registryProblems } from "../sim/scenario/references.js";
import { readBytes } from "./files.js";
import { digestOf } from "./tasks.js";

/** All that a worker needs to load the same plugin. */
export interface PluginFile extends PluginRecord {
  readonly file: string;
}

/** It concerns the command and not one replay, so it stops a command that goes through many. */
export class MissingPlugin extends InputError {}

/** By digest, for this thread. */
const loaded = new Map<string, Promise<void>>();

/** A byte-order mark and line ends do not move it. */
function digestOfFile(file: string): string {
  return digestOf(new TextDecoder().decode(readBytes(file)).replace(/\r\n?/g, "\n"));
}

/** `import` does not say where a syntax error is, but Node's own check does. */
function syntaxErrorLine(file: string): number | undefined {
  const { stderr } = spawnSync(process.execPath, ["--check", file], { encoding: "utf8" });
  return Number(/:(\d+)$/m.exec(stderr)?.[1]) || undefined;
}

async function load({ file, name, digest }: PluginFile): Promise<void> {
  if (digestOfFile(file) !== digest) {
    throw new InputError(`${file} changed during the run. Put it back, or start again with another --out.`);
  }
  if (!/\.[cm]?js$/.test(file))
    throw new InputError(`${name} is no JavaScript module. Give --plugin a .mjs or .js file.`);
  const module = await import(pathToFileURL(file).href).catch((error) => {
    throw pluginFault(
      name,
      "It cannot be loaded",
      error,
      error instanceof SyntaxError ? syntaxErrorLine(file) : undefined,
    );
  });
  await applyPlugin(module.default, name);
}

export async function loadPluginFiles(plugins: readonly PluginFile[]): Promise<void> {
  for (const plugin of plugins) {
    if (!loaded.has(plugin.digest)) loaded.set(plugin.digest, load(plugin));
    await loaded.get(plugin.digest);
  }
}

/** Loads what `--plugin` names, each once. */
export async function loadPlugins(paths: readonly string[] = []): Promise<PluginFile[]> {
  const named = paths.map((path) => ({ name: basename(path), digest: digestOfFile(path), file: resolve(path) }));
  const plugins = [...new Map(named.map((plugin) => [plugin.digest, plugin])).values()];
  await loadPluginFiles(plugins);
  return plugins;
}

/** For a manifest or a replay: undefined if there are none. */
export function recordsOf(plugins: readonly PluginFile[]): PluginRecord[] | undefined {
  return plugins.length > 0 ? plugins.map(({ name, digest }) => ({ name, digest })) : undefined;
}

function notLoaded({ plugins = [] }: Replay): string[] {
  return plugins.filter(({ digest }) => !loaded.has(digest)).map(({ name }) => name);
}

/** Refuses a replay that needs one of its plugins to be simulated. One that only made its scenario is not needed. */
export function requirePlugins(file: string, replay: Replay): void {
  const names = notLoaded(replay);
  if (names.length === 0 || registryProblems(replay.scenario).length === 0) return;
  const flags = names.map((name) => `--plugin ${/^[\w.-]+$/.test(name) ? name : quote(name)}`).join(" ");
  throw new MissingPlugin(
    `${file} needs a plugin's skills or predicates to be simulated. Pass ${flags}, as it was played.`,
  );
}

/** To put after a difference that an edited plugin may explain. */
export function pluginHint(replay: Replay): string {
  const names = loaded.size > 0 ? notLoaded(replay) : [];
  return names.length > 0 ? ` (it was played with another version of ${names.join(" and ")})` : "";
}
