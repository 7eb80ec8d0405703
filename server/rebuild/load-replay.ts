// Gives any replay of a run. One that the run did not keep (--keep) is rebuilt by playing its episode again.
import { basename, join } from "node:path";
import { parsePool } from "../../agents/harness/pool.js";
import { Match } from "../../agents/match.js";
import { findFamily } from "../../scenarios/families.js";
import type { Split } from "../../scenarios/family.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { Replay } from "../../sim/replay/format.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { isFolder, readReplay } from "../disk/files.js";
import { digestOf } from "../disk/names.js";
import { isCustomAgent } from "../formats/agent-names.js";
import { onlyReplayFile, type UnkeptEpisode, unkeptEpisode } from "../formats/replay-files.js";
import { type Manifest, REPLAYS_FOLDER } from "../formats/run-folder.js";
import { notLoaded } from "../plugins/load.js";
import { readScenarioFile } from "../tasks/scenario-files.js";
import { membersOf } from "../team/members.js";
import { recordRouting, routedTeam } from "../team/routing.js";
import { seatsOf } from "../team/seats.js";
import { earlierSeats } from "../team/stored.js";

function scenarioAt({ scenario: source }: Manifest, index: number): Scenario {
  if ("family" in source) {
    const family = findFamily(source.family);
    if (!family) throw new InputError(`This version of Cohabit has no family ${source.family}.`);
    return family.scenario(source.split as Split, index);
  }
  const stored = source.files[index];
  if (!stored) throw new InputError("The run's manifest does not list its task.");
  const file = isFolder(source.path) ? join(source.path, basename(stored.name)) : source.path;
  const { scenario } = readScenarioFile(file, "form");
  if (digestOf(scenario) !== stored.digest) throw new InputError(`${file} has changed since the run. Put it back.`);
  return scenario;
}

async function rebuild({ folder, manifest, row }: UnkeptEpisode): Promise<Replay> {
  const { track, conditions, pool, plugins } = manifest;
  const custom = manifest.team.find(isCustomAgent);
  if (custom) {
    const remedy = `Give ${join(folder, REPLAYS_FOLDER)} to use the replays that were kept.`;
    throw new InputError(`${custom.policy} may not make the same choices again. ${remedy}`);
  }
  const missing = notLoaded(manifest);
  if (missing.length > 0) {
    const remedy = "Give the same --plugin, or repeat the run's command with --keep all and --resume.";
    throw new InputError(`It was played with ${missing.join(" and ")}. ${remedy}`);
  }
  // A replay has each agent under the name that its run gave it, which a later version may have changed.
  const team = seatsOf({}, earlierSeats(folder, manifest)).map((seat, index) => ({
    ...seat,
    policy: manifest.team[index]!.policy,
  }));
  const changed = team.find(({ digest }, seat) => digest !== manifest.team[seat]!.digest);
  if (changed)
    throw new InputError(
      `${changed.policy} is not the network that played, which was version ${manifest.team[team.indexOf(changed)]!.digest}. Put that one back.`,
    );
  await init();
  const scenario = scenarioAt(manifest, row.index);
  const members = await membersOf(pool ? routedTeam(team, parsePool(pool), scenario) : team);
  const played = await Match.start(scenario, members, { seed: row.seed, track, conditions }).play();
  if (played.result.hash !== row.hash) {
    const remedy = `Use Cohabit ${manifest.cohabit}, and for a network the device that played it.`;
    throw new InputError(`Playing ${row.id} again gives another episode. ${remedy}`);
  }
  return { ...(pool ? recordRouting(played, team) : played), ...(plugins && { plugins }) };
}

/** Reads a replay file, or rebuilds it in memory if its run did not keep it. */
export async function loadReplay(file: string): Promise<Replay> {
  const unkept = unkeptEpisode(file);
  if (!unkept) return readReplay(file);
  return rebuild(unkept).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`A replay that ${unkept.folder} did not keep cannot be rebuilt. ${error.message}`);
  });
}

/** The one episode at a path: a replay, or a run that holds just one. */
export const loadOnlyReplay = (path: string): Promise<Replay> => loadReplay(onlyReplayFile(path));
