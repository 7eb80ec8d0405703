// Harness-S plays a group that has wholly failed again, once under each of several sibling harnesses.
import type { Harness } from "../../agents/harness/schema.js";
import { scenarioOf } from "../../server/tasks.js";
import type { Metrics } from "../../server/training-folder.js";
import { InputError } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import type { EpisodeJob } from "../collect/jobs.js";
import { tasksFrom } from "../collect/schedule.js";
import type { Played } from "../collect/trajectory.js";
import { evolvePool } from "../harnesses/evolve.js";
import { buildRouter, route, routerOf } from "../harnesses/router.js";
import { type Context, trialOf } from "../training/context.js";

const REBUILD_EVERY = 10;

/** Evolves a pool under the starting weights, unless one was given. */
export async function preparePool(context: Context): Promise<void> {
  const { plan, analyst, memory } = context;
  const { source, tasks } = plan.recipe.rescue!;
  if (source === "resample") return;
  const [trainTasks, valTasks] = [tasksFrom(plan.sources, tasks), tasksFrom(plan.validation, tasks)];
  memory.pool =
    plan.pool ??
    (await evolvePool({ base: plan.harness, trial: trialOf(context), trainTasks, valTasks, analyst, seed: plan.seed }));
  if (memory.pool.siblings.length > 0) return;
  throw new InputError(
    "The pool has no sibling: no cause of failure was seen in two tasks. Give harder tasks, or another --pool.",
  );
}

/** The profiles follow the policy as it changes. */
export async function refreshRouter(context: Context, iteration: number): Promise<void> {
  const { plan, memory } = context;
  const { source, tasks, routerEpisodes } = plan.recipe.rescue!;
  if (!memory.pool || source === "random" || iteration % REBUILD_EVERY !== 0) return;
  const seed = Random.of("router", plan.seed, iteration).integer(0, 0x7fffffff);
  const { trials } = await buildRouter(
    memory.pool,
    trialOf(context),
    tasksFrom(plan.validation, tasks),
    seed,
    routerEpisodes,
  );
  memory.pool = { ...memory.pool, trials: [...trials] };
}

/** The group again, on fresh seeds. A pool with too few siblings gives some twice. */
async function underSiblings(context: Context, group: readonly EpisodeJob[], random: Random): Promise<EpisodeJob[]> {
  const { plan, memory, analyst } = context;
  const { pool } = memory;
  let harnesses: readonly Harness[] = [plan.harness];
  if (pool && plan.recipe.rescue!.source === "random")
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

/** `played` has an episode for each job, and `extra` counts those that were replaced. */
export async function collectWithRescue(
  context: Context,
  jobs: readonly EpisodeJob[],
  iteration: number,
): Promise<{ played: Played[]; extra: number; metrics: Partial<Metrics> }> {
  const { recipe, seed } = context.plan;
  const groups = inGroups(jobs, recipe.group);
  const again = async (chosen: readonly number[]): Promise<Played[][]> => {
    const routed = await Promise.all(
      chosen.map((group) => underSiblings(context, groups[group]!, Random.of("rescue", seed, iteration, group))),
    );
    return inGroups(await context.collect(routed.flat()), recipe.group);
  };
  if (recipe.rescue!.source === "always")
    return { played: (await again([...groups.keys()])).flat(), extra: 0, metrics: {} };
  const succeeds = (group: readonly Played[]): boolean => group.some(({ result }) => result.success);
  const played = inGroups(await context.collect(jobs), recipe.group);
  const failed = [...played.keys()].filter((group) => !succeeds(played[group]!));
  const rescues = await again(failed);
  for (const [index, group] of failed.entries()) played[group] = rescues[index]!;
  const metrics = {
    failedGroups: failed.length / groups.length,
    rescuedGroups: failed.length > 0 ? rescues.filter(succeeds).length / failed.length : undefined,
  };
  return { played: played.flat(), extra: failed.length * recipe.group, metrics };
}
