// What the stages of a training run share.

import { isDeepStrictEqual } from "node:util";
import type { Law } from "../../agents/harness/laws.js";
import type { Harness } from "../../agents/harness/schema.js";
import type { Model } from "../../agents/llm/model.js";
import { withLaws } from "../../server/team/harness.js";
import type { Analyst } from "../analyst/analyst.js";
import type { HarnessTrial } from "../harnesses/trial.js";
import type { JobSettings, TrainingJob } from "./jobs.js";
import { selfPlayJob } from "./jobs.js";
import type { Learner } from "./learner.js";
import type { TrainingPlan } from "./plan.js";
import type { Rollout } from "./trajectory.js";

/** What carries over from one iteration to the next, saved in the checkpoint as JSON. Methods add keys of their own. */
export interface TrainingMemory {
  /** How many episodes were played outside the iterations, for pools, routers and laws. */
  setupEpisodes?: number;
  /** Laws that training has added to the harness. */
  laws?: readonly Law[];
}

/** A learner, together with the means of playing its episodes. */
export interface LearnerBackend {
  readonly learner: Learner;
  /** For a language model: the model without its adapter. */
  readonly backbone?: Model;
  /** Plays the jobs with the learner's present weights. */
  collect(jobs: readonly TrainingJob[], terms: JobSettings): Promise<Rollout[]>;
  close(): Promise<void>;
}

export interface TrainingContext {
  readonly plan: TrainingPlan;
  readonly learner: Learner;
  readonly backbone?: Model;
  readonly analyst: Analyst;
  readonly memory: TrainingMemory;
  /** Plays the jobs with the learner's present weights. */
  collect(jobs: readonly TrainingJob[]): Promise<Rollout[]>;
}

export const harnessIn = ({ plan, memory }: Pick<TrainingContext, "plan" | "memory">): Harness =>
  withLaws(plan.harness, memory.laws ?? []);

/** Lets a search for harnesses or laws play episodes, with the learner in every seat. */
export function trialOf({ plan, memory, collect }: TrainingContext): HarnessTrial {
  return async (harness, tasks, { seed, traces }) => {
    memory.setupEpisodes = (memory.setupEpisodes ?? 0) + tasks.length;
    // A short list of scenario files repeats, so each repeat of a task gets its own seed.
    const repeatAt = (place: number): number =>
      tasks.slice(0, place).filter((task) => isDeepStrictEqual(task, tasks[place])).length;
    const played = await collect(
      tasks.map((task, place) => ({
        ...selfPlayJob(plan, task, seed),
        repeat: repeatAt(place),
        harness,
        keeps: { trace: traces },
      })),
    );
    return played.map(({ result, trace }) => ({ result, trace, tokens: 0 }));
  };
}
