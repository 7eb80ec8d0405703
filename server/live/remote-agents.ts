// The seats of a run that other processes fill: `remote` waits for an agent to join, and `py:` starts its own.
import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Match } from "../../agents/match.js";
import { writing } from "../../scenarios/disk/errors.js";
import { writeAtomically } from "../../scenarios/disk/write.js";
import type { Replay } from "../../sim/replay/format.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import { isRemote, pythonName } from "../formats/agent-names.js";
import { type Address, tokenInEnvironment } from "../http/guard.js";
import { Outage } from "../models/failures.js";
import { type PythonAgent, startPython } from "../team/python.js";
import type { Seat } from "../team/seat.js";
import { type LiveLimits, limitsFrom } from "./limits.js";
import { type Listener, listen } from "./listen.js";
import { Lobby } from "./lobby.js";

const UNFINISHED_FOLDER = "unfinished";
const TRIES = 3;

export interface RemoteAgentControls extends Address, Partial<Pick<LiveLimits, "turnTimeout" | "returnTimeout">> {
  /** Called, if there is a `remote` seat, once its agent can join. */
  onListening?(url: string): void;
  /** Called when an episode has lost a player, and is restarted. */
  onRestart?(why: string): void;
}

interface RunContext {
  readonly folder: string;
  readonly team: readonly Seat[];
  readonly concurrency: number;
  /** Stops the run with this error. */
  fail(error: unknown): void;
}

export class RemoteAgents {
  private isClosed = false;

  private constructor(
    private readonly run: RunContext,
    private readonly controls: RemoteAgentControls,
    private readonly lobby: Lobby,
    private readonly listener: Listener,
    private readonly pythons: readonly PythonAgent[],
  ) {}

  static async open(run: RunContext, controls: RemoteAgentControls): Promise<RemoteAgents> {
    const { team, concurrency, fail } = run;
    const isOpen = team.some(isRemote);
    const token = isOpen ? tokenInEnvironment() : randomBytes(16).toString("hex");
    const lobby = new Lobby(limitsFrom({ ...controls, maxEpisodes: concurrency, seatTimeout: 0 }), team);
    const listener = await listen(isOpen ? controls : {}, { lobby, token, report: fail });
    const { url } = listener;
    const pythons = [...new Set(team.flatMap((seat) => pythonName(seat) ?? []))].map((name) => {
      const seats = team.flatMap((seat, index) => (pythonName(seat) === name ? index : []));
      return startPython(name, { url, token, seats, concurrency, folder: team[seats[0]!]!.folder }, fail);
    });
    if (isOpen) controls.onListening?.(url);
    return new RemoteAgents(run, controls, lobby, listener, pythons);
  }

  /** Plays one episode. If a player is lost, it is saved unscored and restarted. Undefined if the run was stopped. */
  async play(first: Match, again: () => Match, onLost: (why: string) => void): Promise<Replay | undefined> {
    for (let tries = 0, match = first; !this.isClosed; match = again()) {
      const { replay, wasTried } = await this.playOnce(match);
      if (!replay.interrupted) return replay;
      if (this.isClosed) break;
      const why = `${replay.scenario.id}: ${describeInterruption(replay.interrupted)}`;
      if (wasTried && ++tries === TRIES) throw new Outage(`${why} That was its last of ${TRIES} tries.`);
      if (wasTried) onLost(why);
      this.controls.onRestart?.(why);
    }
    return undefined;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const stopped = this.pythons.map((python) => python.stop());
    await Promise.all([this.listener.close(), ...stopped]);
  }

  /** Plays one attempt. `wasTried` is false if the agent left before its first command, as a misconfigured one does. */
  private playOnce(match: Match): Promise<{ replay: Replay; wasTried: boolean }> {
    return new Promise((resolve, reject) => {
      const keep = (replay: Replay, episode: string, error: unknown): undefined => {
        try {
          if (error) throw error;
          if (replay.interrupted && replay.decisions.length > 0) this.saveUnfinished(replay, episode);
          const { reason, agent } = replay.interrupted ?? {};
          const wasTried = reason === "timeout" || replay.decisions.some((decision) => decision.agent === agent);
          resolve({ replay, wasTried });
        } catch (fault) {
          reject(fault);
        }
      };
      this.lobby.host({ match, seats: this.run.team, restartsIfInterrupted: true, keep });
    });
  }

  private saveUnfinished(replay: Replay, episode: string): void {
    const folder = join(this.run.folder, UNFINISHED_FOLDER);
    writing(folder, () => mkdirSync(folder, { recursive: true }));
    writeAtomically(join(folder, `${episode}.json`), JSON.stringify(replay));
  }
}
