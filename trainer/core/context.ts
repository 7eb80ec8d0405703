// What the stages of a training run share.

import { isDeepStrictEqual } from "node:util";
import type { Law } from "../../agents/harness/laws.js";
import type { Harness } from "../../agents/harness/schema.js";
import type { Model } from "../../agents/llm/model.js";
import { withLaws } from "../../server/team/harness.js";
import type { Analyst } from "../analyst/analyst.js";
import type { Trial } from "../harnesses/trial.js";
import type { Job, Terms } from "./jobs.js";
import { selfPlayJob } from "./jobs.js";
import type { Learner } from "./learner.js";
import type { TrainingPlan } from "./plan.js";
import type { Played } from "./trajectory.js";

/** What carries over from one iteration to the next, saved in the checkpoint as JSON. Methods add keys of their own. */
export interface Memory {
  /** How many episodes were played outside the iterations, for pools, routers and laws. */
  setupEpisodes?: number;
  /** Laws that training has added to the harness. */
  laws?: readonly Law[];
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
  readonly backbone?: Model;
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
