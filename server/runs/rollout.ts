// A run's batches: each episode is played, and its replay is written.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { drive } from "../../agents/drive.js";
import { Match } from "../../agents/match.js";
import { InputError, parseWith } from "../../sim/errors.js";
import type { Replay } from "../../sim/replay/format.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { verifyReplay } from "../../sim/verify.js";
import { readReplay } from "../disk/files.js";
import { fileNameOf } from "../disk/names.js";
import type { BatchKind } from "../executor/batch.js";
import {
  type PackedTeamBatch,
  packTeamBatch,
  type TaskJob,
  type TeamBatch,
  unpackTeamBatch,
} from "../executor/team-batch.js";
import { isCustomAgent } from "../formats/agent-names.js";
import { recordLoss } from "../formats/lost-episodes.js";
import { textOf } from "../formats/replay-text.js";
import { type EpisodeKey, type EpisodeRow, replayPathOf, rowOf, rowSchema } from "../formats/run-folder.js";
import { episodeSeed } from "../formats/run-terms.js";
import type { RemoteAgents } from "../live/remote-agents.js";
import { Outage } from "../models/failures.js";
import { recordsOf } from "../plugins/load.js";
import { isGenerated, scenarioOf, type Task } from "../tasks/find.js";
import { membersOf } from "../team/members.js";
import { recordRouting, routedTeam } from "../team/routing.js";
import { type ReplayStorage, storeReplay } from "./storage.js";

/** Built-in agents never wait, so an episode yields to the event loop this often to let signals and timers run. */
const STEPS_BETWEEN_PAUSES = 1024;

export interface RunBatch extends TeamBatch {
  /** The run folder, where replays are written. Without it, each replay is returned as text. */
  readonly folder?: string;
  readonly storage?: ReplayStorage;
  /** The server for seats that other processes fill, if any. Such a team plays in the command's own thread. */
  readonly remoteAgents?: RemoteAgents;
  /** A stop flag shared between threads. Once it is set, the episode in play is dropped and no other is started. */
  readonly stop: Int32Array;
}

export interface Finished {
  readonly row: EpisodeRow;
  /** The time taken to make the scenario and start the episode. Left out if an earlier run had played it. */
  readonly resetMilliseconds?: number;
  /** How many times an agent was asked: its decisions, and each `Continue[]`. Known only for one played in this process. */
  readonly turns?: number;
  readonly text?: string;
}

/** The row of a valid replay that a killed run wrote but never listed. Undefined if it is missing or damaged. */
function alreadyPlayed(folder: string, key: EpisodeKey, scenarioId: string, seed: number): EpisodeRow | undefined {
  const name = [replayPathOf(key.id), replayPathOf(key.id, true)].find((each) => existsSync(join(folder, each)));
  if (!name) return undefined;
  try {
    const replay = readReplay(join(folder, name));
    if (replay.scenario.id !== scenarioId || replay.seed !== seed || verifyReplay(replay)) return undefined;
    return { ...rowOf(key, replay), replay: name, bytes: statSync(join(folder, name)).size };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

let sharedPause: Promise<void> | undefined;

/** Yields to the event loop. All episodes in flight resume together, so their decisions reach a policy as a batch. */
function pause(): Promise<void> {
  sharedPause ??= setImmediate().then(() => {
    sharedPause = undefined;
  });
  return sharedPause;
}

async function playUnlessStopped(match: Match, { stop, team }: RunBatch): Promise<Replay | undefined> {
  const stride = team.some(isCustomAgent) ? 1 : STEPS_BETWEEN_PAUSES;
  // Episodes that start together then also ask their first decisions together.
  if (stride === 1) await pause();
  const hasEnded = await drive(match, {
    afterStep: (steps) => steps % stride === 0 && pause(),
    until: () => Atomics.load(stop, 0) !== 0,
  });
  return hasEnded ? match.replay() : undefined;
}

interface Made {
  readonly scenario: Scenario;
  readonly milliseconds: number;
}

function make(task: Task): Made {
  const start = performance.now();
  return { scenario: scenarioOf(task), milliseconds: performance.now() - start };
}

async function finish({ task, repeat }: TaskJob, made: Made, batch: RunBatch): Promise<Finished | undefined> {
  const start = performance.now() - made.milliseconds;
  const { scenario } = made;
  const name = fileNameOf(scenario.id);
  const key: EpisodeKey = { id: repeat === 0 ? name : `${name}.r${repeat}`, index: task.index, repeat };
  const { folder, storage = {} } = batch;
  const seed = episodeSeed(batch.seed, scenario, repeat);
  const earlier = folder && alreadyPlayed(folder, key, scenario.id, seed);
  if (earlier) return { row: earlier };

  const { team, pool, models, remoteAgents, track, conditions } = batch;
  const seats = pool ? routedTeam(team, pool, scenario) : team;
  const members = await membersOf(seats, models, { isHosted: remoteAgents !== undefined });
  const begin = (): Match => Match.start(scenario, members, { seed, track, conditions });
  const match = begin();
  const resetMilliseconds = performance.now() - start;
  const onLost = (cause: string): void => {
    if (folder) recordLoss(folder, key, cause);
  };
  const played = await (remoteAgents ? remoteAgents.play(match, begin, onLost) : playUnlessStopped(match, batch)).catch(
    (error: unknown) => {
      if (error instanceof Outage) onLost(error.message);
      throw error;
    },
  );
  if (!played) return undefined;
  const replay = pool ? recordRouting(played, team) : played;
  const [row, text] = [rowOf(key, replay), (): string => textOf({ ...replay, plugins: recordsOf(batch.plugins) })];
  if (!folder) return { row, resetMilliseconds, text: text() };
  return { row: storeReplay(folder, row, text, storage), resetMilliseconds, turns: replay.decisions.length };
}

const runBatches: BatchKind<RunBatch, Finished, PackedTeamBatch> = {
  name: "run",
  module: import.meta.url,
  // Trainings go first: one is idle until its few batches are back, whereas a run has plenty queued.
  isLowPriority: true,
  async *play(batch) {
    const { jobs, stop } = batch;
    if (Atomics.load(stop, 0)) return;
    // Generating tasks one after another is faster, since the generator's code stays in the processor's cache.
    const madeAhead = jobs.map(({ task }) => (isGenerated(task) ? make(task) : undefined));
    for (const [index, job] of jobs.entries()) {
      await setImmediate();
      if (Atomics.load(stop, 0)) return;
      const episode = await finish(job, madeAhead[index] ?? make(job.task), batch);
      if (!episode) return;
      yield episode;
    }
  },
  pack: packTeamBatch,
  unpack: async (packed, unpacker) => ({ ...(await unpackTeamBatch(packed, unpacker)), stop: new Int32Array(1) }),
  receive: (episodes, { folder, storage = {} }) =>
    episodes.map(({ row, text, resetMilliseconds }) => {
      // The row comes from another machine and names the file to write, so it is checked first.
      parseWith(rowSchema, row);
      return { row: storeReplay(folder!, row, () => text!, storage), resetMilliseconds };
    }),
};

export default runBatches;
