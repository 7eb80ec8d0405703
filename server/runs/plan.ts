import { type Pool, parsePool } from "../../agents/harness/pool.js";
import { conditionsFor } from "../../agents/team.js";
import { InputError, parseWith } from "../../sim/errors.js";
import { ENGINE_VERSION } from "../../sim/replay/format.js";
import {
  CONDITION_NAMES,
  type Conditions,
  conditionsSchema,
  describeConditions,
} from "../../sim/scenario/conditions.js";
import { inFile } from "../disk/files.js";
import { type Resuming, storedWork } from "../disk/output-folder.js";
import { shardFolder } from "../disk/shards.js";
import { isExternal, isPerson } from "../formats/agent-names.js";
import { type Manifest, RUN_FORMAT, RUN_VERSION } from "../formats/run-folder.js";
import { describeSource, isSameSource } from "../formats/run-terms.js";
import { loadPlugins, type PluginFile, recordsOf } from "../plugins/load.js";
import { VERSION } from "../process/version.js";
import { findTasks, type Tasks } from "../tasks/find.js";
import { withLaws } from "../team/harness.js";
import { checkSeats } from "../team/members.js";
import { readPool, underHarness } from "../team/routing.js";
import type { Seat } from "../team/seat.js";
import { seatsOf } from "../team/seats.js";
import { teamAsStored, unverifiable } from "../team/stored.js";
import { retryOf } from "./failed-from.js";
import { locateRun } from "./place.js";
import type { RunRequest, StoredTerms } from "./request.js";
import type { ReplayStorage } from "./storage.js";
import { runOutput } from "./writer.js";

const MAX_EPISODES = 1_000_000;
/** The default number of episodes of a family: one for each house of the val split. */
const FAMILY_EPISODES = 20;

/** A request that has been checked, with nothing written yet. */
export interface RunPlan extends Resuming {
  readonly folder: string;
  /** The version of Cohabit that began the run, if that is not this one. */
  readonly begunBy?: string;
  readonly manifest: Manifest;
  readonly tasks: Tasks;
  readonly team: readonly Seat[];
  readonly pool?: Pool;
  readonly plugins: readonly PluginFile[];
  readonly storage: ReplayStorage;
}

/** The conditions among a request's flags. Undefined if none is set. */
export function conditionsOf(request: Conditions): Conditions | undefined {
  const conditions = parseWith(
    conditionsSchema,
    Object.fromEntries(CONDITION_NAMES.map((name) => [name, request[name]])),
  );
  return describeConditions(conditions) ? conditions : undefined;
}

export function recordOfSeat({ policy, harness, url, sampling, digest }: Seat): Manifest["team"][number] {
  // Go through JSON to drop undefined keys, so that the record equals what is later read back.
  return JSON.parse(JSON.stringify({ policy, harness, url, sampling, digest }));
}

/** The pool to use. With --failed-from it is the earlier run's, unless --pool or --harness is given. */
function poolFor({ pool, harness, failedFrom }: RunRequest, earlier?: Manifest): Pool | undefined {
  if (pool !== undefined) return readPool(pool);
  return harness === undefined && earlier?.pool ? inFile(failedFrom!, () => parsePool(earlier.pool)) : undefined;
}

function chosenIndices({ index, episodes, scenario }: RunRequest, tasks: Tasks): number[] | undefined {
  if (!index) return undefined;
  if (episodes !== undefined) throw new InputError("--index chooses the tasks, so leave out --episodes.");
  const indices = [...new Set(index)].sort((a, b) => a - b);
  if (indices.at(-1)! < tasks.count) return indices;
  throw new InputError(`${scenario} has no task ${indices.at(-1)}. Give --index from 0 to ${tasks.count - 1}.`);
}

export async function planRun(given: RunRequest): Promise<RunPlan> {
  const plugins = await loadPlugins(given.plugin);
  const retry = given.failedFrom === undefined ? undefined : retryOf(given.failedFrom, given);
  const request = retry?.request ?? given;
  const { scenario, split = "val", track = "guided", repeats = 1, seed = 0, shard } = request;
  if (scenario === undefined) throw new InputError("Name a scenario, as in: cohabit run transport.");
  const named = request.seats ?? (request.team || retry ? seatsOf(request, retry?.seats) : undefined);
  const tasks = await findTasks(scenario, split, named?.length);
  const seats = named ?? seatsOf({ ...request, team: Array<string>(await tasks.defaultSeats()).fill("scripted") });
  const changed =
    retry &&
    !given.team &&
    named?.find(({ network, digest }, seat) => network && digest !== retry.earlier.team[seat]?.digest);
  if (changed)
    throw new InputError(
      `${changed.policy} is not the network that played ${given.failedFrom}. Give --team to play it.`,
    );
  const pool = poolFor(request, retry?.earlier);
  const team = pool ? underHarness(seats, ({ laws }) => withLaws(pool.base, laws)) : seats;
  if (pool && team.some(isExternal)) {
    throw new InputError("A seat in another process keeps one harness for a whole run. Use --harness, not a pool.");
  }
  if (team.some(isPerson))
    throw new InputError("A person plays in the viewer. Start cohabit serve, and open its link.");
  const conditions = conditionsFor(team, conditionsOf(request));
  await checkSeats(team, track, conditions);
  if (retry && !isSameSource(retry.earlier.scenario, tasks.source)) {
    const played = describeSource(retry.earlier.scenario);
    throw new InputError(`${given.failedFrom} played ${played}, and ${scenario} does not hold the same tasks.`);
  }
  const indices = chosenIndices(request, tasks);
  const asked = indices ? indices.at(-1)! + 1 : request.episodes;
  const episodes = Math.min(tasks.count, asked ?? (tasks.count < Infinity ? Infinity : FAMILY_EPISODES));
  if (!retry && (indices?.length ?? episodes) * repeats > MAX_EPISODES) {
    throw new InputError(
      `A run has at most ${MAX_EPISODES} episodes, repeats included. Lower --episodes or --repeats.`,
    );
  }
  const versions = { format: RUN_FORMAT, version: RUN_VERSION, cohabit: VERSION, engine: ENGINE_VERSION } as const;
  const teamAfter = (stored: StoredTerms | undefined = request.stored): readonly Seat[] =>
    stored && stored.cohabit !== VERSION ? teamAsStored(team, stored.team, stored.cohabit) : team;
  const manifestAfter = (stored?: Manifest): Manifest => ({
    ...versions,
    scenario: tasks.source,
    team: teamAfter(stored).map(recordOfSeat),
    pool: pool && JSON.parse(JSON.stringify(pool)),
    track,
    conditions,
    plugins: recordsOf(plugins),
    seed,
    episodes,
    repeats,
    indices,
    only: retry?.only,
    shard: shard && [...shard],
  });
  const agents = team.map(({ policy }) => policy);
  const resuming = { unverifiable: unverifiable(agents, given.plugin), resume: request.resume };
  const { folder: whole, stored } = locateRun({ ...resuming, out: request.out, title: tasks.title, manifestAfter });
  const begunBy = stored?.cohabit === VERSION ? undefined : stored?.cohabit;
  // A shard of an earlier version's run records that version, so that the gathered run knows whose defaults apply.
  const manifest = { ...manifestAfter(stored), cohabit: begunBy ?? VERSION };
  if (shard) storedWork(runOutput(whole, manifest, resuming));
  const folder = shard ? shardFolder(whole, shard) : whole;
  const storage = { keep: request.keep, compress: request.compress };
  return { ...resuming, folder, begunBy, manifest, tasks, team: teamAfter(stored), pool, plugins, storage };
}
