// What the stages of a training run share.
import { isDeepStrictEqual } from "node:util";
import type { Law } from "../../agents/harness/laws.js";
import type { Pool } from "../../agents/harness/pool.js";
import type { Harness } from "../../agents/harness/schema.js";
import type { Model } from "../../agents/llm/model.js";
import { withLaws } from "../../server/team/harness.js";
import type { Analyst } from "../analyst/analyst.js";
import type { Job, Terms } from "../collect/jobs.js";
import { selfPlayJob } from "../collect/schedule.js";
import type { Played } from "../collect/trajectory.js";
import type { Trial } from "../harnesses/trial.js";
import type { Learner } from "../learner/learner.js";
import type { Pair } from "../methods/fault.js";
import type { TrainingPlan } from "./plan.js";

/** What methods carry from one iteration to the next. It is saved in the checkpoint as JSON. */
export interface Memory {
  /** Played for pools, routers and laws. */
  setupEpisodes?: number;
  laws?: readonly Law[];
  pool?: Pool;
  pairs?: readonly Pair[];
}

/** What is trained, and how its episodes are played. */
export interface Trainee {
  readonly learner: Learner;
  /** Of a language model: itself without its adapter. */
  readonly backbone?: Model;
  /** With the learner's present weights. */
  collect(jobs: readonly Job[], terms: Terms): Promise<Played[]>;
  close(): Promise<void>;
}

export interface Context {
  readonly plan: TrainingPlan;
  readonly learner: Learner;
  readonly analyst: Analyst;
  readonly memory: Memory;
  /** With the learner's present weights. */
  collect(jobs: readonly Job[]): Promise<Played[]>;
}

export const harnessIn = ({ plan, memory }: Pick<Context, "plan" | "memory">): Harness =>
  withLaws(plan.harness, memory.laws ?? []);

/** The learner in every seat. */
export function trialOf({ plan, memory, collect }: Context): Trial {
  return async (harness, tasks, { seed, traces }) => {
    memory.setupEpisodes = (memory.setupEpisodes ?? 0) + tasks.length;
    // Scenario files come round again, and must not be played the same way.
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
