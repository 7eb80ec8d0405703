import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { recordOf } from "../../agents/team.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import { ENGINE_VERSION, type Replay } from "../../sim/replay/format.js";
import { verifyReplay } from "../../sim/verify.js";
import { inFile, namesIn } from "../disk/files.js";
import { isCustomAgent, isExternal } from "../formats/agent-names.js";
import { isOneReplay, REPLAY_ENDING } from "../formats/replay-files.js";
import {
  type EpisodeRow,
  findRuns,
  type Manifest,
  REPLAYS_FOLDER,
  ROWS_FILE,
  readRun,
  rowOf,
} from "../formats/run-folder.js";
import { episodeSeed, pluginDigests } from "../formats/run-terms.js";
import { MissingPlugin, pluginHint, requirePlugins } from "../plugins/load.js";
import { loadReplay } from "../rebuild/load-replay.js";
import { refuseTrainings } from "../viewer/trainings.js";

/** A replay to verify, with what its run says of it if it is listed in one. */
export interface ReplayToVerify {
  readonly file: string;
  readonly listed?: { readonly row: EpisodeRow; readonly manifest: Manifest };
  /** The user named this file itself, so failing to read it is bad input. In a folder, that is one more failure. */
  readonly isAlone?: boolean;
}

export interface VerifyFailure {
  readonly replay: string;
  /** The first tick that differs. Null if the fault is elsewhere, such as an unreadable file or a wrong row. */
  readonly tick: number | null;
  readonly description: string;
}

function jsonFilesIn(folder: string): ReplayToVerify[] {
  const names = existsSync(folder) ? namesIn(folder) : [];
  return names.filter((name) => REPLAY_ENDING.test(name)).map((name) => ({ file: join(folder, name) }));
}

function replaysOfRun(folder: string): ReplayToVerify[] {
  const { manifest, episodes } = readRun(folder);
  if (manifest.engine !== ENGINE_VERSION) {
    throw new InputError(
      `${folder} was played by engine ${manifest.engine}, and this is engine ${ENGINE_VERSION}. Verify it with Cohabit ${manifest.cohabit}.`,
    );
  }
  const listedNames = new Set(episodes.map(({ replay }) => basename(replay)));
  return [
    ...episodes.map((row) => ({ file: join(folder, row.replay), listed: { row, manifest } })),
    ...jsonFilesIn(join(folder, REPLAYS_FOLDER)).filter(({ file }) => !listedNames.has(basename(file))),
  ];
}

/** The replays that a path stands for: itself, a run's, those of the runs in it, or the replay files in it. */
export function replaysToVerify(path: string): ReplayToVerify[] {
  if (isOneReplay(path)) return [{ file: path, isAlone: true }];
  const runs = findRuns(path);
  if (runs.length === 0) refuseTrainings(path);
  const subjects = runs.length > 0 ? runs.flatMap(replaysOfRun) : jsonFilesIn(path);
  if (subjects.length > 0) return subjects;
  throw new InputError(`${path} holds no finished episode. Give a replay, a run, or a folder of runs.`);
}

/**
 * The replays at a path that were kept or can be rebuilt. A model or a user's agent may not play in the same way again,
 * so such a team's other episodes are left out, and `tell` is given their number.
 */
export function availableReplays(path: string, tell: (line: string) => void): ReplayToVerify[] {
  const all = replaysToVerify(path);
  const available = all.filter(({ listed }) => listed?.row.kept !== false || !listed.manifest.team.some(isCustomAgent));
  if (available.length === 0) throw new InputError(`${path} kept no replay, and its team's cannot be rebuilt.`);
  const skipped = all.length - available.length;
  if (skipped > 0)
    tell(`Skipping ${skipped} of ${all.length} episodes, whose replays were not kept and cannot be rebuilt.`);
  return available;
}

function firstMismatch(source: string, stated: object, found: object): string | undefined {
  const values = new Map(Object.entries(found));
  const [key, value] = Object.entries(stated).find(([key, value]) => !isDeepStrictEqual(value, values.get(key))) ?? [];
  return (
    key &&
    `${key}: ${source} has ${JSON.stringify(value) ?? "none"}, the replay ${JSON.stringify(values.get(key)) ?? "none"}`
  );
}

function mismatchWithRun({ row, manifest }: NonNullable<ReplayToVerify["listed"]>, replay: Replay): string | undefined {
  const terms = {
    // For a remote seat, accept the replay's harness, since a client may bring its own.
    team: manifest.team.map(({ policy, harness }, seat) =>
      isExternal({ policy }) ? { ...replay.team[seat], policy } : recordOf({ name: policy, harness }),
    ),
    track: manifest.track,
    conditions: manifest.conditions,
    plugins: pluginDigests(manifest),
    seed: episodeSeed(manifest.seed, replay.scenario, row.repeat),
  };
  const found = { ...replay, plugins: pluginDigests(replay) };
  const { replay: name, bytes, kept, ...stated } = row;
  return firstMismatch(ROWS_FILE, stated, rowOf(row, replay)) ?? firstMismatch("the manifest", terms, found);
}

export async function verifyFile({ file, listed, isAlone }: ReplayToVerify): Promise<VerifyFailure | undefined> {
  await init();
  try {
    const replay = await loadReplay(file);
    requirePlugins(file, replay);
    const difference = inFile(file, () => verifyReplay(replay));
    if (difference)
      return { replay: file, tick: difference.tick, description: difference.description + pluginHint(replay) };
    const mismatch = listed && mismatchWithRun(listed, replay);
    return mismatch ? { replay: file, tick: null, description: mismatch } : undefined;
  } catch (error) {
    if (isAlone || error instanceof MissingPlugin || !(error instanceof InputError)) throw error;
    return { replay: file, tick: null, description: error.message };
  }
}
