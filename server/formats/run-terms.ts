// A run's terms are the settings that decide how its episodes go. Runs with the same terms can share a folder.
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parsePool } from "../../agents/harness/pool.js";
import { parseHarness } from "../../agents/harness/shipped.js";
import { Random } from "../../sim/random.js";
import { describeConditions } from "../../sim/scenario/conditions.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { hasSecrets } from "../../sim/scenario/secrets.js";
import { isModel, isNetwork } from "./agent-names.js";
import type { Manifest } from "./run-folder.js";

type Source = Manifest["scenario"];

/**
 * An episode's seed. It depends on neither the team nor the episode's order, so that runs can be compared in pairs.
 * Seats and model servers are sent numbers that follow from it, in which a task's id could be found by trying each one.
 * So a task with secrets is told apart from others by its rooms and by where its first agent starts.
 */
export function episodeSeed(runSeed: number, scenario: Scenario, repeat: number): number {
  const { position, heading } = scenario.agents[0]!;
  const task = hasSecrets(scenario)
    ? JSON.stringify([scenario.house.rooms.map(({ name }) => name), position, heading])
    : scenario.id;
  return Random.of("episode", runSeed, task, repeat).integer(0, 0x7fffffff);
}

export function describeSource(source: Source): string {
  return "family" in source ? `${source.family} (${source.split})` : basename(source.path);
}

export function describeTeam({ team }: Manifest): string {
  return team.map(({ policy }) => policy).join(",");
}

export function describeHarness({ team, pool }: Manifest): string {
  return [...new Set(team.map(({ harness }) => harness.name))].join(",") + (pool ? " (routed)" : "");
}

/** What identifies a run's scenarios: their contents and order, but not their files' paths or formatting. */
function contentOf(source: Source): unknown {
  return "family" in source ? source : source.files.map(({ digest }) => digest);
}

/** What identifies a run's plugins: their contents, but not their paths or order. Undefined if there are none. */
export function pluginDigests({ plugins }: Pick<Manifest, "plugins">): string | undefined {
  return plugins
    ?.map(({ digest }) => digest)
    .sort()
    .join();
}

export function termsOf(manifest: Manifest): Record<string, unknown> {
  const { cohabit, engine, scenario, track, conditions, seed, only, pool, indices } = manifest;
  const team = manifest.team.map(({ url, ...seat }) => seat);
  const plugins = pluginDigests(manifest);
  return {
    cohabit,
    engine,
    scenario: contentOf(scenario),
    team,
    track,
    conditions,
    plugins,
    seed,
    only,
    pool,
    indices,
  };
}

export function isSameSource(old: Source, now: Source): boolean {
  return isDeepStrictEqual(contentOf(old), contentOf(now));
}

/** How the seats differ in detail. Call it only for teams whose agents and harnesses have the same names. */
function seatDifferences(old: Manifest, now: Manifest): string[] {
  const found = now.team.flatMap(({ policy, harness, sampling, digest }, index) => {
    const before = old.team[index]!;
    const [was, is] = [before.sampling, sampling].map((each) => JSON.stringify(each));
    return [
      isDeepStrictEqual(parseHarness(before.harness), parseHarness(harness))
        ? []
        : `the contents of the harness ${harness.name}, or the laws, have changed`,
      isDeepStrictEqual(before.sampling, sampling) ? [] : `the sampling of ${policy} was ${was} and is now ${is}`,
      before.digest === digest
        ? []
        : `the ${isNetwork({ policy }) || isModel({ policy }) ? "model" : "code"} of ${policy} has changed`,
    ].flat();
  });
  return [...new Set(found)];
}

function pluginDifference({ plugins: old = [] }: Manifest, { plugins: now = [] }: Manifest): string {
  const changed = now.find((plugin) =>
    old.some(({ name, digest }) => name === plugin.name && digest !== plugin.digest),
  );
  if (changed) return `the plugin ${changed.name} has changed`;
  const [before, after] = [old, now].map((plugins) => plugins.map(({ name }) => name).join(", ") || "none");
  return `the plugins were ${before} and are now ${after}`;
}

function sourceDifference(old: Source, now: Source): string {
  if ("family" in old || "family" in now) {
    return `the scenario was ${describeSource(old)} and is now ${describeSource(now)}`;
  }
  if (old.files.length !== now.files.length) {
    return `the number of scenario files was ${old.files.length} and is now ${now.files.length}`;
  }
  const place = old.files.findIndex(({ digest }, index) => digest !== now.files[index]!.digest);
  const [before, after] = [old.files[place]!.name, now.files[place]!.name];
  return before === after ? `the scenario in ${after} has changed` : `the scenario was ${before} and is now ${after}`;
}

/** Each way in which the terms differ, in words. A later version of Cohabit may go on with a run. */
export function differences(old: Manifest, now: Manifest): string[] {
  const aspects: Record<string, (manifest: Manifest) => string | number> = {
    team: describeTeam,
    harness: describeHarness,
    track: ({ track }) => track,
    seed: ({ seed }) => seed,
    "version of the simulator": ({ engine }) => engine,
  };
  const found = Object.entries(aspects)
    .filter(([, read]) => read(old) !== read(now))
    .map(([name, read]) => `the ${name} was ${read(old)} and is now ${read(now)}`);
  if (found.length === 0) found.push(...seatDifferences(old, now));
  if (old.pool && now.pool && !isDeepStrictEqual(parsePool(old.pool), parsePool(now.pool)))
    found.push("the pool has changed");
  if (!isDeepStrictEqual(old.only, now.only)) found.push("other episodes were chosen with --failed-from");
  if (!isDeepStrictEqual(old.indices, now.indices)) found.push("other tasks were chosen with --index");
  const [before, after] = [old, now].map(({ conditions }) => describeConditions(conditions) || "the scenario's own");
  if (before !== after) found.push(`the conditions were ${before} and are now ${after}`);
  if (pluginDigests(old) !== pluginDigests(now)) found.push(pluginDifference(old, now));
  if (!isSameSource(old.scenario, now.scenario)) found.push(sourceDifference(old.scenario, now.scenario));
  return found;
}
