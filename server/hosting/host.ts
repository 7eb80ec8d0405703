// What `cohabit serve` and `cohabit mcp` share: setting up episodes for clients, and saving them in one folder as they end.
import { accessSync, constants, mkdirSync } from "node:fs";
import { join } from "node:path";
import { conditionsFor } from "../../agents/team.js";
import { writing } from "../../scenarios/disk/errors.js";
import { writeAtomically } from "../../scenarios/disk/write.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { Replay } from "../../sim/replay/format.js";
import { isPython, REMOTE } from "../formats/agent-names.js";
import { textOf } from "../formats/replay-text.js";
import { isRun } from "../formats/run-folder.js";
import type { Address } from "../http/guard.js";
import { type LiveLimits, limitsFrom } from "../live/limits.js";
import type { EpisodeSetup } from "../live/live-episode.js";
import { Lobby } from "../live/lobby.js";
import { MatchFactory } from "../live/match-factory.js";
import type { Terms } from "../live/protocol.js";
import type { ModelSettings } from "../models/settings.js";
import { loadPlugins, recordsOf } from "../plugins/load.js";
import { conditionsOf } from "../runs/plan.js";
import type { RunRequest } from "../runs/request.js";
import { findTasks } from "../tasks/find.js";
import { checkSeats, membersOf, modelsFor } from "../team/members.js";
import { seatsOf } from "../team/seats.js";

const DEFAULT_FOLDER = "served";
const DEFAULT_TEAM = [REMOTE, "scripted"];

export interface ServeRequest
  extends Omit<RunRequest, "failedFrom" | "episodes" | "index" | "repeats">,
    Address,
    Partial<LiveLimits>,
    ModelSettings {
  /** Whether to save replays. By default they are saved. */
  readonly save?: boolean;
}

export interface ServeListeners {
  /** Called when an episode ends. `file` is undefined if its replay was not saved. */
  onEnd(replay: Replay, file: string | undefined): void;
  onError(error: unknown): void;
}

export interface Host {
  readonly lobby: Lobby;
  readonly factory: MatchFactory;
  /** The number of agents that the tasks are meant for. */
  readonly defaultTeamSize: number;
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

export async function openHost(request: ServeRequest, { onEnd, onError }: ServeListeners): Promise<Host> {
  const { scenario = "transport", split = "val", track = "guided", seed = 0, out = DEFAULT_FOLDER } = request;
  const plugins = recordsOf(await loadPlugins(request.plugin));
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
  const models = await modelsFor(seats, request);
  const members = await membersOf(seats, models, { isHosted: true });
  const factory = new MatchFactory({
    tasks,
    split,
    track,
    conditions,
    seed,
    seats,
    members,
    harness,
    isTeamGiven: request.team !== undefined,
  });
  const folder = request.save === false ? undefined : out;

  const save = (replay: Replay, name: string): string | undefined => {
    try {
      writeAtomically(join(out, name), textOf({ ...replay, plugins }));
      return name;
    } catch (error) {
      onError(error);
      return undefined;
    }
  };
  const setUp: Host["setUp"] = (terms, team) => ({
    ...factory.start(terms, team),
    keep(replay, episode, error) {
      if (error) onError(error);
      const isWanted = folder !== undefined && terms.save !== false && replay.decisions.length > 0;
      const name = isWanted ? save(replay, `${episode}.json`) : undefined;
      onEnd(replay, name && join(out, name));
      return name;
    },
  });

  const lobby = new Lobby(limitsFrom(request));
  return {
    ...{ lobby, factory, folder, setUp, defaultTeamSize: await tasks.defaultSeats() },
    prepareFolder() {
      if (folder !== undefined) prepare(folder);
    },
    async close() {
      lobby.close();
      await models?.close();
    },
  };
}
