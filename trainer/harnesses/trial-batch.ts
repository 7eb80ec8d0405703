// The batches in which a team from the command line tries out a harness.
import { setImmediate } from "node:timers/promises";
import { drive } from "../../agents/drive.js";
import { Match } from "../../agents/match.js";
import type { BatchKind } from "../../server/executor/batch.js";
import {
  type PackedTeamBatch,
  packTeamBatch,
  type TeamBatch,
  unpackTeamBatch,
} from "../../server/executor/team-batch.js";
import { isModel } from "../../server/formats/agent-names.js";
import { episodeSeed } from "../../server/formats/run-terms.js";
import { recordsOf } from "../../server/plugins/load.js";
import { scenarioOf } from "../../server/tasks/find.js";
import { membersOf } from "../../server/team/members.js";
import { studiedSeats } from "../../server/team/routing.js";
import { Tracer } from "../analyst/trace.js";
import type { TrialResult } from "./trial.js";

interface Tracing {
  /** Whether the analyst will read the episodes. */
  readonly traces?: boolean;
}

async function* play({
  team,
  jobs,
  track,
  conditions,
  traces,
  ...batch
}: TeamBatch & Tracing): AsyncGenerator<TrialResult> {
  const members = await membersOf(team, batch.models);
  const record = Boolean(traces) || team.some(isModel);
  for (const { task, repeat } of jobs) {
    // Built-in agents never wait, so signals and timers get a turn only here.
    await setImmediate();
    const scenario = scenarioOf(task);
    const seed = episodeSeed(batch.seed, scenario, repeat);
    const match = Match.start(scenario, members, { seed, track, conditions, record });
    const tracer = traces ? new Tracer() : undefined;
    await drive(match, { observe: tracer?.observe });
    const replay = record ? { ...match.replay(), plugins: recordsOf(batch.plugins) } : undefined;
    const used = replay?.decisions.flatMap(({ tokens }) => tokens ?? []) ?? [];
    const tokens = used.reduce((sum, { prompt, reply }) => sum + prompt + reply, 0);
    yield { result: match.episode.result, tokens, seats: studiedSeats(team), trace: tracer?.finish(replay!) };
  }
}

const trialBatches: BatchKind<TeamBatch & Tracing, TrialResult, PackedTeamBatch & Tracing> = {
  name: "trial",
  module: import.meta.url,
  play,
  pack: (batch, payload) => ({ ...packTeamBatch(batch, payload), traces: batch.traces }),
  unpack: async (packed, unpacker) => ({ ...(await unpackTeamBatch(packed, unpacker)), traces: packed.traces }),
};

export default trialBatches;
