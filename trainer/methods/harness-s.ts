// Harness-S replays a group in which every episode failed, once under each of several variants of the harness ("siblings").

import { z } from "zod";
import type { Pool } from "../../agents/harness/pool.js";
import type { Harness } from "../../agents/harness/schema.js";
import { jsonText } from "../../server/disk/output-folder.js";
import { POOL_FILE } from "../../server/formats/training-folder.js";
import { scenarioOf } from "../../server/tasks/find.js";
import { InputError } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import { trialOf } from "../core/context.js";
import type { EpisodeJob } from "../core/jobs.js";
import { tasksFrom } from "../core/jobs.js";
import { whole } from "../core/recipe.js";
import type { Rollout } from "../core/trajectory.js";
import { buildRouter, route, routerOf } from "../harnesses/router.js";
import type { Method, MethodRun } from "./method.js";

const REBUILD_EVERY = 10;

const settings = z.strictObject({
  source: z.enum(["router", "resample", "random", "always"]).default("router"),
  tasks: whole(2, 1000, 20),
  routerEpisodes: whole(0, 100_000, 150),
});
type RescueRun = MethodRun<z.output<typeof settings>, { pool: Pool }>;

/** Evolves a pool under the starting weights, unless one was given. */
async function preparePool(context: RescueRun): Promise<void> {
  const { plan, analyst, state } = context;
  const { source, tasks } = context.settings;
  if (source === "resample") return;
  const [trainTasks, valTasks] = [tasksFrom(plan.sources, tasks), tasksFrom(plan.validation, tasks)];
  // Loaded here, because every worker thread imports this file and none of them evolves a pool.
  const { evolvePool } = await import("../harnesses/evolve.js");
  state.pool =
    plan.pool ??
    (await evolvePool({ base: plan.harness, trial: trialOf(context), trainTasks, valTasks, analyst, seed: plan.seed }));
  if (state.pool.siblings.length > 0) return;
  throw new InputError(
    "The pool has no sibling: no cause of failure was seen in two tasks. Give harder tasks, or another --pool.",
  );
}

/** Plays new trials for the router every few iterations, because which sibling helps changes as the policy learns. */
async function refreshRouter(context: RescueRun): Promise<void> {
  const { plan, state, iteration } = context;
  const { source, tasks, routerEpisodes } = context.settings;
  if (!state.pool || source === "random" || iteration % REBUILD_EVERY !== 0) return;
  const seed = Random.of("router", plan.seed, iteration).integer(0, 0x7fffffff);
  const { trials } = await buildRouter(
    state.pool,
    trialOf(context),
    tasksFrom(plan.validation, tasks),
    seed,
    routerEpisodes,
  );
  state.pool = { ...state.pool, trials: [...trials] };
}

/** The group's jobs with fresh seeds, each under a sibling harness. If the pool is smaller than the group, siblings repeat. */
async function underSiblings(context: RescueRun, group: readonly EpisodeJob[], random: Random): Promise<EpisodeJob[]> {
  const { plan, state, analyst } = context;
  const { pool } = state;
  let harnesses: readonly Harness[] = [plan.harness];
  if (pool && context.settings.source === "random")
    harnesses = random.shuffled(pool.siblings).map(({ harness }) => harness);
  else if (pool) harnesses = await route(routerOf(pool), scenarioOf(group[0]!.task), group.length, { random, analyst });
  return group.map((job, index) => ({
    ...job,
    repeat: job.repeat + group.length,
    harness: { ...harnesses[index % harnesses.length]!, laws: plan.harness.laws },
  }));
}

function inGroups<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: items.length / size }, (_, group) => items.slice(group * size, (group + 1) * size));
}

export const harnessS: Method<RescueRun["settings"], { pool: Pool }> = {
  name: "harness-s",
  extends: "grpo",
  recipe: { reward: "outcome" },
  modelRecipe: { rescue: { tasks: 6, routerEpisodes: 24 } },
  key: "rescue",
  settings,
  needs: ["groups", "analyst", "pool", "validation"],
  check({ advantage }) {
    const message = "This changes advantages, and imitation has none. Extend another method.";
    return advantage === "none" ? { key: "rescue", message } : undefined;
  },
  prepare: preparePool,
  async collect(jobs, play, run) {
    const { plan, iteration, metrics } = run;
    const groups = inGroups(jobs, plan.recipe.group);
    const again = async (chosen: readonly number[]): Promise<Rollout[][]> => {
      const routed = await Promise.all(
        chosen.map((group) => underSiblings(run, groups[group]!, Random.of("rescue", plan.seed, iteration, group))),
      );
      return inGroups(await play(routed.flat()), plan.recipe.group);
    };
    if (run.settings.source === "always") return (await again([...groups.keys()])).flat();
    const succeeds = (group: readonly Rollout[]): boolean => group.some(({ result }) => result.success);
    const played = inGroups(await play(jobs), plan.recipe.group);
    const failed = [...played.keys()].filter((group) => !succeeds(played[group]!));
    const rescues = await again(failed);
    for (const [index, group] of failed.entries()) played[group] = rescues[index]!;
    metrics.failedGroups = failed.length / groups.length;
    if (failed.length > 0) metrics.rescuedGroups = rescues.filter(succeeds).length / failed.length;
    return played.flat();
  },
  afterUpdate: refreshRouter,
  files: ({ pool }) => (pool ? [[POOL_FILE, jsonText(pool)]] : []),
};
