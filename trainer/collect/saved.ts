// Goes through a saved episode again, so that its decisions can be learned from.

import { member } from "../../agents/team.js";
import { isCustomAgent } from "../../server/formats/agent-names.js";
import { AUTOMATIC } from "../../server/live/protocol.js";
import { loadReplay } from "../../server/rebuild/load-replay.js";
import { requireExact, resimulate, restart } from "../../server/replays/resimulate.js";
import { isSuccess, worthLearning } from "../../server/replays/sft.js";
import { InputError } from "../../sim/errors.js";
import type { Replay } from "../../sim/replay/format.js";
import { Tracer } from "../analyst/trace.js";
import type { JobSettings, SavedJob } from "../core/jobs.js";
import type { Rollout } from "../core/trajectory.js";
import { isHeldOut } from "../held-out.js";
import { needs } from "../methods/index.js";
import type { Actor } from "./actor.js";
import { annotationsOf } from "./play.js";
import { Tracker } from "./tracker.js";

const NO_EXAMPLES = ["random", "idle"];

/** Whether to imitate a seat. If people, outside agents or models played, only their seats count, since built-in agents were just their partners. */
function isExample({ team }: Replay, seat: number): boolean {
  const own = team[seat];
  return !own || (team.some(isCustomAgent) ? isCustomAgent(own) : !NO_EXAMPLES.includes(own.policy));
}

export async function learnFromReplay(
  { file, onlySuccessful }: SavedJob,
  terms: JobSettings,
  actor: Actor,
): Promise<Rollout> {
  const replay = await loadReplay(file);
  if (isHeldOut(replay.scenario.id)) {
    throw new InputError(`${file} is an episode of a test split, which is never trained on. Give --from another run.`);
  }
  if (onlySuccessful && !isSuccess(replay)) return { result: replay.result, experiences: [] };
  await requireExact(file, replay, "learned from");
  const team = replay.scenario.agents.map(() => member("idle", terms.harness));
  // The guided track gives the options that are needed here. It changes only what agents are shown, so the episode is the same.
  const match = restart({ ...replay, track: "guided" }, team, { record: false });
  const tracker = new Tracker(match.episode, terms.recipe);
  const tracer = needs(terms.recipe, "traces") ? new Tracer() : undefined;
  const worthy = worthLearning(replay);
  await resimulate(match, replay.decisions, {
    visit(decision, seat, step, command) {
      const own = actor.recognised?.(decision, step, replay);
      const isShown = isExample(replay, seat) && worthy.has(step) && step.policyVersion !== AUTOMATIC;
      const taken = own ?? (isShown ? actor.shown(decision, command, step.reasoning) : undefined);
      if (taken) tracker.decided(decision, seat, taken, own && actor.version);
      tracer?.observe(decision, seat, { command });
    },
    afterStep: () => tracker.stepped(),
  });
  return {
    ...tracker.finish(`saved ${replay.scenario.id}`),
    annotations: annotationsOf(replay, terms),
    trace: tracer?.finish(replay),
  };
}
