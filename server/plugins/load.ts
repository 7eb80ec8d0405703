// Loads the plugins that the user names on the command line.
import { basename, resolve } from "node:path";
import type { Plugin } from "../../scenarios/plugin/api.js";
import { applyPlugin } from "../../scenarios/plugin/apply.js";
import { InputError, quote } from "../../sim/errors.js";
import type { PluginRecord, Replay } from "../../sim/replay/format.js";
import { registryProblems } from "../../sim/validation/references.js";
import { settled } from "../process/settled.js";
import { digestOfModule, importDefault } from "./modules.js";

/** All that a worker needs to load the same plugin. */
export interface PluginFile extends PluginRecord {
  readonly file: string;
}

/** A plugin was not passed. This is the command's fault, not one replay's, so it stops a command that reads many. */
export class MissingPlugin extends InputError {}

/** The plugins loaded in this thread, by digest. */
const loaded = new Map<string, Promise<void>>();

async function load({ file, name, digest }: PluginFile): Promise<void> {
  const plugin = (await importDefault(file, digest)) as Plugin;
  await settled(`${name}: Its default function`, () => applyPlugin(plugin, name));
}

export async function loadPluginFiles(plugins: readonly PluginFile[]): Promise<void> {
  for (const plugin of plugins) {
    if (!loaded.has(plugin.digest)) loaded.set(plugin.digest, load(plugin));
    await loaded.get(plugin.digest);
  }
}

/** Loads what `--plugin` names, each once. */
export async function loadPlugins(paths: readonly string[] = []): Promise<PluginFile[]> {
  const named = paths.map((path) => ({ name: basename(path), digest: digestOfModule(path), file: resolve(path) }));
  const plugins = [...new Map(named.map((plugin) => [plugin.digest, plugin])).values()];
  await loadPluginFiles(plugins);
  return plugins;
}

/** The plugins' names and digests, as a manifest or a replay stores them. Undefined if there are none. */
export function recordsOf(plugins: readonly PluginFile[]): PluginRecord[] | undefined {
  return plugins.length > 0 ? plugins.map(({ name, digest }) => ({ name, digest })) : undefined;
}

/** The names of the plugins of a replay or a run that are not loaded in this thread. */
export function notLoaded({ plugins = [] }: Pick<Replay, "plugins">): string[] {
  return plugins.filter(({ digest }) => !loaded.has(digest)).map(({ name }) => name);
}

/** Refuses a replay that needs a plugin that is not loaded. A plugin that only generated its scenario is not needed. */
export function requirePlugins(file: string, replay: Replay): void {
  const names = notLoaded(replay);
  if (names.length === 0 || registryProblems(replay.scenario).length === 0) return;
  const flags = names.map((name) => `--plugin ${/^[\w.-]+$/.test(name) ? name : quote(name)}`).join(" ");
  throw new MissingPlugin(
    `${file} needs a plugin's skills, predicates or rules to be simulated. Pass ${flags}, as it was played.`,
  );
}

/** Text to append to a verification failure if the replay was played with another version of a plugin. */
export function pluginHint(replay: Replay): string {
  const names = loaded.size > 0 ? notLoaded(replay) : [];
  return names.length > 0 ? ` (it was played with another version of ${names.join(" and ")})` : "";
}
