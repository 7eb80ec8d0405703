// What `cohabit serve` and `cohabit mcp` share: setting up episodes for clients, and saving them in one folder as they end.

import { randomBytes } from "node:crypto";
import { accessSync, constants, mkdirSync } from "node:fs";
import { join } from "node:path";
import { conditionsFor } from "../../agents/team.js";
import { writing } from "../../scenarios/disk/errors.js";
import { writeAtomically } from "../../scenarios/disk/write.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { Replay } from "../../sim/replay/format.js";
import { hasUnsharedSecrets } from "../../sim/scenario/secrets.js";
import { isPython, REMOTE } from "../formats/agent-names.js";
import { textOf } from "../formats/replay-text.js";
import { isRun } from "../formats/run-folder.js";
import type { Address } from "../http/guard.js";
import type { ServeServices } from "../live/client-session.js";
import { type LiveLimits, limitsFrom } from "../live/limits.js";
import type { EpisodeSetup } from "../live/live-episode.js";
import { Lobby } from "../live/lobby.js";
import { type MatchDefaults, MatchFactory } from "../live/match-factory.js";
import type { Terms } from "../live/protocol.js";
import { SharedCounts } from "../live/shared-counts.js";
import type { Models } from "../models/models.js";
import type { ModelSettings } from "../models/settings.js";
import type { EnvironmentHost } from "../openenv/environment.js";
import { loadPluginFiles, loadPlugins, type PluginFile, recordsOf } from "../plugins/load.js";
import { conditionsOf } from "../runs/plan.js";
import type { RunRequest } from "../runs/request.js";
import { findTasks, scenarioOf, type Task, type Tasks } from "../tasks/find.js";
import { checkSeats, membersOf, modelsFor } from "../team/members.js";
import { seatsOf } from "../team/seats.js";

const DEFAULT_FOLDER = "served";
/** The name in the menu of a single file with secrets, whose own name is usually its id. */
const SECRET_TITLE = "task";
const DEFAULT_TEAM = [REMOTE, "scripted"];

export interface ServeRequest
  extends Omit<RunRequest, "failedFrom" | "episodes" | "index" | "repeats" | "keep" | "compress">,
    Address,
    Partial<LiveLimits>,
    ModelSettings {
  /** Whether to save replays. By default they are saved. */
  readonly save?: boolean;
  /** How many threads simulate. By default, as many as the load calls for, up to the cores. */
  readonly workers?: number;
}

/** The parts of a replay that say how its episode ended. */
export type EndedEpisode = Pick<Replay, "result" | "interrupted"> & { readonly scenario: { readonly id: string } };

export interface ServeListeners {
  /** Called when an episode ends. `file` is undefined if its replay was not saved. */
  onEnd(episode: EndedEpisode, file: string | undefined): void;
  onError(error: unknown): void;
}

/** A server's settings, checked and read from their files, as plain data that can go to another thread. */
export interface HostPlan extends Omit<MatchDefaults, "tasks" | "members">, Pick<Tasks, "source" | "title"> {
  /** The tasks of the scenario files that the server was started with, if any. */
  readonly files: readonly Task[];
  readonly plugins: readonly PluginFile[];
  readonly limits: LiveLimits;
  readonly folder: string | undefined;
}

export interface Host {
  readonly plan: HostPlan;
  readonly counts: SharedCounts;
  readonly listeners: ServeListeners;
  readonly lobby: Lobby;
  readonly factory: MatchFactory;
  /** Where replays are saved. Undefined with --no-save. */
  readonly folder: string | undefined;
  setUp(terms: Terms, team?: Parameters<MatchFactory["start"]>[1]): EpisodeSetup;
  /** Creates the folder. Call it once the port is open, so that a command that cannot listen leaves nothing behind. */
  prepareFolder(): void;
  /** Cuts off the episodes that are running, and disconnects from model servers. */
  close(): Promise<void>;
}

function prepare(folder: string): void {
  if (isRun(folder)) throw new InputError(`${folder} holds a run. Give --out another folder.`);
  writing(folder, () => {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  });
}

async function planHost(request: ServeRequest): Promise<HostPlan> {
  const { scenario = "transport", split = "val", track = "guided", seed = 0, out = DEFAULT_FOLDER } = request;
  const plugins = await loadPlugins(request.plugin);
  await init();
  const seats = seatsOf({ ...request, team: request.team ?? DEFAULT_TEAM });
  if (seats.some(isPython)) {
    throw new InputError("py: is for cohabit run. Here, leave the seat remote, and start python -m cohabit.agent.");
  }
  const tasks = await findTasks(scenario, split, request.team ? seats.length : 1);
  const conditions = conditionsOf(request);
  // Check only a team that was given: the default one may not suit --track open, where clients pick the partner.
  if (request.team) await checkSeats(seats, track, conditionsFor(seats, conditions));
  const { harness } = seatsOf({ ...request, team: [REMOTE] })[0]!;
  const { source } = tasks;
  const files = "files" in source ? source.files.map((_, index) => tasks.task(index)) : [];
  const title = files.length === 1 && hasUnsharedSecrets(scenarioOf(files[0]!)) ? SECRET_TITLE : tasks.title;
  return {
    ...{ source, title, files, split, track, conditions, seed, seats, harness, plugins },
    isTeamGiven: request.team !== undefined,
    outline: {
      isCooperative: await tasks.isCooperative(),
      hasMoves: conditions?.moves || (await tasks.hasMoves()),
      seats: await tasks.defaultSeats(),
    },
    orderKey: randomBytes(16).toString("hex"),
    limits: limitsFrom(request),
    folder: request.save === false ? undefined : out,
  };
}

/** Starts hosting in this thread. Every thread of a server is given the same plan and the same counts. */
export async function startHost(
  plan: HostPlan,
  counts: SharedCounts,
  listeners: ServeListeners,
  models?: Models,
): Promise<Host> {
  const { source, title, files, seats, folder } = plan;
  const { onEnd, onError } = listeners;
  await loadPluginFiles(plan.plugins);
  await init();
  const plugins = recordsOf(plan.plugins);
  const members = await membersOf(seats, models, { isHosted: true });
  const tasks = { source, title, task: (index: number) => files[index]! };
  const factory = new MatchFactory({ ...plan, tasks, members }, counts);

  const save = (replay: Replay, file: string): boolean => {
    try {
      writeAtomically(file, textOf({ ...replay, plugins }));
      return true;
    } catch (error) {
      onError(error);
      return false;
    }
  };
  const setUp: Host["setUp"] = (terms, team) => ({
    ...factory.start(terms, team),
    keep(replay, episode, error) {
      if (error) onError(error);
      const isWanted = folder !== undefined && terms.save !== false && replay.decisions.length > 0;
      const name = `${episode}.json`;
      const isSaved = isWanted && save(replay, join(folder, name));
      onEnd(replay, isSaved ? join(folder, name) : undefined);
      return isSaved ? name : undefined;
    },
  });

  const lobby = new Lobby(plan.limits, undefined, counts);
  return {
    ...{ plan, counts, listeners, lobby, factory, folder, setUp },
    prepareFolder() {
      if (folder !== undefined) prepare(folder);
    },
    async close() {
      lobby.close();
      await models?.close();
    },
  };
}

export async function openHost(request: ServeRequest, listeners: ServeListeners): Promise<Host> {
  const plan = await planHost(request);
  return startHost(plan, new SharedCounts(), listeners, await modelsFor(plan.seats, request));
}

export function servicesOf({ factory, setUp }: Host, watchKey: string): ServeServices {
  return { menu: factory.menu, lineup: (terms) => factory.lineup(terms), watchKey, setUp };
}

export function environmentHostOf({ lobby, factory, setUp, listeners }: Host): EnvironmentHost {
  return {
    lobby,
    setUp,
    defaultTeam: factory.menu.usual.team,
    outline: (name) => factory.outline(name),
    report: listeners.onError,
  };
}
