// Trains HeavySkill's deliberation stage. A group is several deliberations on one probe over the same thinkers' answers, and each is
// rewarded for choosing a good option.

import type { Harness } from "../../agents/harness/schema.js";
import { consult } from "../../agents/llm/consult.js";
import { deliberationOn, think } from "../../agents/llm/heavy.js";
import type { Decision } from "../../agents/policy.js";
import { NO_COMMAND } from "../../agents/prompt/words.js";
import type { ProbeJob } from "../core/jobs.js";
import type { ModelStep, Rollout, SampledReply } from "../core/trajectory.js";
import { atProbe, isGoodAnswer, probingHarness } from "../probe/ask.js";
import { logProbabilityOf, type ModelActor } from "./actor.js";

const PROBED = { status: "ended", reason: null, ticks: 1, decisions: 1, messages: 0, hash: "" } as const;

/** Each deliberation counts as an episode of one step. The same model writes the thinkers' answers, but is not trained on them. */
export function deliberate(job: ProbeJob, harness: Harness, actor: ModelActor): Promise<Rollout<ModelStep>[]> {
  const { episode, probe, seed, group, count } = job;
  return atProbe(episode, probe, probingHarness(harness, {}), async (given) => {
    const decision: Decision = { ...given, seat: { ...given.seat, seed } };
    const thinkers = await think(actor.model(), decision, [...Array(decision.harness.deliberation.thinkers).keys()]);
    const question = deliberationOn(thinkers, decision, 1);
    const play = async (sample: number): Promise<Rollout<ModelStep>> => {
      const samples: SampledReply[] = [];
      const { command = NO_COMMAND } = await consult(actor.model(samples), decision, { ...question, sample });
      const success = isGoodAnswer(probe, command);
      const result = { ...PROBED, success, progress: Number(success) };
      const step = { tick: 0, anchor: "", isFatal: false, command, samples, logProbability: logProbabilityOf(samples) };
      const progress = [0, result.progress].map((value, tick) => ({ tick, value }));
      const own = { task: episode.scenario.id, seat: 0, steps: [step], progress, result, keptStart: true, group };
      return { result, experiences: [{ ...own, policyVersion: actor.version }] };
    };
    return Promise.all(Array.from({ length: count }, (_, sample) => play(sample)));
  });
}
