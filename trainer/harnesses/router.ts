// Harness-S's router: which siblings are likeliest to rescue a task.
import { z } from "zod";
import { type Paired, type Pool, scoresOnSimilar } from "../../agents/harness/pool.js";
import type { Harness } from "../../agents/harness/schema.js";
import { taskConditions } from "../../agents/harness/task-conditions.js";
import type { Model } from "../../agents/llm/model.js";
import { scenarioOf, type Task } from "../../server/tasks/find.js";
import type { Random } from "../../sim/random.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import type { Analyst } from "../analyst/analyst.js";
import { askFor } from "./ask.js";
import { MIN_TASKS } from "./review.js";
import type { HarnessTrial, TrialResult } from "./trial.js";

const VOTERS = 3;
/** What a voter's first to fourth choices are worth. */
const VOTE_WEIGHTS = [1, 0.75, 0.5, 0.25];
const CONDITIONS_IN_A_PROFILE = 4;
/** A mean difference from the base that is smaller than this is not worth a mention. */
const MIN_EFFECT = 0.1;

export interface Profile {
  readonly harness: Harness;
  /** What this sibling adds to the base harness, in words. */
  readonly repairs: readonly string[];
  /** The kinds of task in which the sibling does better or worse than the base, strongest effect first. */
  readonly helps: readonly string[];
  readonly hurts: readonly string[];
}

/** The siblings' profiles and trials, as plain data. */
export interface Router {
  readonly profiles: readonly Profile[];
  /** The paired trials, oldest first. */
  readonly trials: readonly Paired[];
  /** How many episodes were played to build this router. */
  readonly rollouts: number;
}

/** Scores an episode so that any success ranks above any failure. */
export const scoreOf = ({ result }: Pick<TrialResult, "result">): number => (result.success ? 1 : result.progress / 2);

/** `scores` has a list for the base harness and then one for each sibling, each with a score for every task. */
export function pairedTrials(tasks: readonly Task[], [base, ...siblings]: readonly (readonly number[])[]): Paired[] {
  return tasks.map((task, index) => {
    const scenario = scenarioOf(task);
    const scores = siblings.map((own) => own[index]!);
    return { task: scenario.id, conditions: taskConditions(scenario), base: base![index]!, scores };
  });
}

function repairsOf(siblings: Pool["siblings"], index: number): string[] {
  const { parent, repair } = siblings[index]!;
  const earlier = siblings.slice(0, index).findIndex(({ harness }) => harness.name === parent);
  return earlier < 0 ? [repair] : [...repairsOf(siblings, earlier), repair];
}

/** Builds a router without playing any episode, by default from the trials with which the pool was evolved. */
export function routerOf(pool: Pool, trials: readonly Paired[] = pool.trials, rollouts = 0): Router {
  const groups = [...new Set(trials.flatMap(({ conditions }) => conditions))]
    .map((condition) => ({ condition, group: trials.filter(({ conditions }) => conditions.includes(condition)) }))
    .filter(({ group }) => group.length >= MIN_TASKS);
  const profiles = pool.siblings.map(({ harness }, index) => {
    const effects = groups.map(({ condition, group }) => ({
      condition,
      effect: group.reduce((sum, { base, scores }) => sum + scores[index]! - base, 0) / group.length,
    }));
    const strongest = (sign: number): string[] =>
      effects
        .filter(({ effect }) => sign * effect >= MIN_EFFECT)
        .sort((a, b) => sign * (b.effect - a.effect))
        .slice(0, CONDITIONS_IN_A_PROFILE)
        .map(({ condition }) => condition);
    return { harness, repairs: repairsOf(pool.siblings, index), helps: strongest(1), hurts: strongest(-1) };
  });
  return { profiles, trials, rollouts };
}

/** Refreshes the trials on as many tasks as `maxRollouts` allows, and at least one. Untried tasks come first, then those tried longest ago. */
export async function buildRouter(
  pool: Pool,
  trial: HarnessTrial,
  valTasks: readonly Task[],
  seed: number,
  maxRollouts = Infinity,
): Promise<Router> {
  const old = pool.trials;
  const harnesses = [pool.base, ...pool.siblings.map(({ harness }) => harness)];
  const places = new Map(old.map(({ task }, place) => [task, place]));
  const tasks = valTasks
    .map((task) => ({ task, place: places.get(scenarioOf(task).id) ?? -1 }))
    .sort((a, b) => a.place - b.place)
    .slice(0, Math.max(1, Math.floor(maxRollouts / harnesses.length)))
    .map(({ task }) => task);
  const scores: number[][] = [];
  for (const harness of harnesses) scores.push((await trial(harness, tasks, { seed })).map(scoreOf));
  const fresh = pairedTrials(tasks, scores);
  const kept = old.filter(({ task }) => !fresh.some((each) => each.task === task));
  return routerOf(pool, [...kept, ...fresh], tasks.length * harnesses.length);
}

const VOTING = `You choose the harness under which a team of agents is likeliest to succeed at a task.
Reply in JSON alone: {"ranking": [the names of the ${VOTE_WEIGHTS.length} best harnesses, the best first]}`;

/** Has a model vote several times, with the profiles in a different order each time. Unreadable ballots and unknown names are dropped. */
async function votesOn({ profiles }: Router, scenario: Scenario, model: Model, { random }: Routing): Promise<number[]> {
  const names = profiles.map(({ harness }) => harness.name);
  const task = JSON.stringify({ instruction: scenario.instruction, conditions: taskConditions(scenario) });
  const ballots = Array.from({ length: VOTERS }, () => {
    const lines = random
      .shuffled(profiles)
      .map(({ harness, ...rest }) => JSON.stringify({ name: harness.name, ...rest }));
    const user = [`The task: ${task}`, "The harnesses:", ...lines].join("\n");
    const question = { system: VOTING, user, seed: random.integer(0, 0x7fffffff) };
    return askFor(z.object({ ranking: z.array(z.string()) }), model, question);
  });
  const votes = names.map(() => 0);
  for (const ballot of await Promise.all(ballots)) {
    for (const [rank, name] of [...new Set(ballot?.ranking)].slice(0, VOTE_WEIGHTS.length).entries()) {
      if (names.includes(name)) votes[names.indexOf(name)]! += VOTE_WEIGHTS[rank]!;
    }
  }
  return votes;
}

export interface Routing {
  /** Breaks ties, and seeds the voters. */
  readonly random: Random;
  readonly analyst?: Analyst;
}

/** The best `k` siblings for a task, best first. They are ranked by votes, and then by their results on similar tasks. */
export async function route(router: Router, scenario: Scenario, k: number, routing: Routing): Promise<Harness[]> {
  const { profiles, trials } = router;
  const model = profiles.length > 0 ? routing.analyst?.model : undefined;
  const votes = model ? await votesOn(router, scenario, model, routing) : profiles.map(() => 0);
  const scores = scoresOnSimilar(trials, profiles.length, taskConditions(scenario));
  return routing.random
    .shuffled([...profiles.keys()])
    .sort((a, b) => votes[b]! - votes[a]! || scores[b]! - scores[a]!)
    .slice(0, k)
    .map((index) => profiles[index]!.harness);
}
