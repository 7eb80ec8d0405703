// Which episodes an iteration plays. They follow from the seed and the iteration alone, so a resumed run plays the same.

import { drawFrom } from "../../agents/network.js";
import { POOL_SIZES } from "../../scenarios/family.js";
import type { Task, Tasks } from "../../server/tasks/find.js";
import { Random } from "../../sim/random.js";
import type { EpisodeJob, ProbeJob, SavedJob, TrainingJob } from "../core/jobs.js";
import { selfPlayJob, tasksFrom } from "../core/jobs.js";
import type { TrainingPlan } from "../core/plan.js";
import { daggerIn, isAdvised } from "../methods/dagger.js";
import { MIN_EPISODES_PER_BATCH } from "./batch.js";

const TASKS_IN_A_HOUSE = 1_000_000;

function drawTask(tasks: Tasks, house: number, random: Random): Task {
  if (tasks.count < Infinity) return tasks.task(random.integer(0, tasks.count - 1));
  return tasks.task(house + POOL_SIZES.train * random.integer(0, TASKS_IN_A_HOUSE));
}

/** The scenarios take turns. The episodes of a batch share a house, because building one costs as much as several episodes. */
export function trainingJobs(
  { recipe, sources, partners, teacher, seed }: TrainingPlan,
  iteration: number,
): EpisodeJob[] {
  if (sources.length === 0 || (recipe.advantage === "none" && recipe.teacher === undefined)) return [];
  const random = Random.of("training", seed, iteration);
  const groups = Math.ceil(recipe.episodes / recipe.group);
  const groupsInAHouse = Math.ceil(MIN_EPISODES_PER_BATCH / recipe.group);
  const houses = Math.ceil(groups / groupsInAHouse);
  let house = 0;
  return Array.from({ length: groups }, (_, group) => {
    if (group % groupsInAHouse === 0) house = random.integer(0, POOL_SIZES.train - 1);
    const turn = iteration * houses + Math.floor(group / groupsInAHouse);
    const tasks = sources[turn % sources.length]!;
    const task = drawTask(tasks, house, random);
    const { seat } =
      partners[
        drawFrom(
          partners.map(({ share }) => share),
          random,
        )
      ]!;
    const shared = {
      task,
      seed: random.integer(0, 0x7fffffff),
      group: String(group),
      teamSize: random.pick(recipe.teamSizes),
      partner: seat && { seat, lot: random.next() },
      teacher: daggerIn(recipe) && !isAdvised(recipe, iteration, tasks) ? undefined : teacher,
      mostSteps: recipe.mostSteps,
    };
    return Array.from({ length: recipe.group }, (_, repeat) => ({ ...shared, repeat }));
  }).flat();
}

export function savedJobs({ recipe, seed }: TrainingPlan, files: readonly string[], iteration: number): SavedJob[] {
  const drawn = Random.of("saved", seed, iteration).shuffled(files).slice(0, recipe.savedEpisodes);
  return drawn.map((file) => ({ file, onlySuccessful: recipe.onlySuccessful }));
}

export function probeJobs({ recipe, probes, seed }: TrainingPlan, iteration: number): ProbeJob[] {
  const random = Random.of("probes", seed, iteration);
  const drawn = random.shuffled(probes?.sources.flatMap((set) => set.probes) ?? []);
  return drawn
    .slice(0, Math.ceil(recipe.episodes / recipe.group))
    .map((each, group) => ({ ...each, seed: random.integer(0, 0x7fffffff), group: `${group}`, count: recipe.group }));
}

/** The episodes that `cohabit run` would play first. */
export function validationJobs(plan: TrainingPlan, saveIn: string): TrainingJob[] {
  const { recipe, validation, probes, harness } = plan;
  if (probes) {
    const first = probes.validation.flatMap((set) => set.probes.slice(0, recipe.valEpisodes));
    return first.map((each, seed) => ({ ...each, seed, group: "", count: harness.deliberation.deliberations }));
  }
  return validation.flatMap((val) =>
    tasksFrom([val], recipe.valEpisodes).map((task, index) => ({
      ...selfPlayJob(plan, task, 0),
      repeat: Math.floor(index / val.count),
      saveIn: index < recipe.valReplays ? saveIn : undefined,
    })),
  );
}
