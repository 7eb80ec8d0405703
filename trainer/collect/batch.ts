// A training's batches. The episodes of one are played together, so that the network scores their decisions together.

import type { Scorer } from "../../agents/network.js";
import { allOf, type BatchKind } from "../../server/executor/batch.js";
import { Batcher } from "../../server/network/batcher.js";
import { versionOf } from "../../server/network/network.js";
import { scenarioOf, type Task } from "../../server/tasks/find.js";
import { clamp } from "../../sim/math.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import type { EpisodeJob, NetworkJobSettings, TrainingBatch } from "../core/jobs.js";
import type { Recipe } from "../core/recipe.js";
import type { NetworkStep, Rollout } from "../core/trajectory.js";
import { needs } from "../methods/index.js";
import { NetworkActor } from "./network-actor.js";
import { playEpisode } from "./play.js";
import { type PackedTrainingBatch, pack, receive, unpack } from "./queued.js";
import { learnFromReplay } from "./saved.js";

export const MIN_EPISODES_PER_BATCH = 4;
const MAX_EPISODES_PER_BATCH = 16;
/** An iteration is split into at least this many batches where it can be, to keep as many threads busy. */
const BATCHES_PER_ITERATION = 8;

/** How many episodes share the network's calls. It must not depend on the workers, or the results might too. */
export const batchSizeFor = ({ episodes }: Recipe): number =>
  clamp(Math.floor(episodes / BATCHES_PER_ITERATION), MIN_EPISODES_PER_BATCH, MAX_EPISODES_PER_BATCH);

let current: NetworkActor | undefined;

async function scorerFor({ network, policyServer }: NetworkJobSettings): Promise<Scorer> {
  if (policyServer === undefined) return Batcher.open(network);
  return (await import("../../server/policy-server/client.js")).remoteScorer(policyServer, network);
}

/** Frees this thread's weights. */
async function release(): Promise<void> {
  const last = current;
  current = undefined;
  await last?.scorer.close();
}

async function actorFor(terms: NetworkJobSettings): Promise<NetworkActor> {
  const version = versionOf(terms.network);
  if (current?.version !== version) await release();
  current ??= new NetworkActor(await scorerFor(terms), version, needs(terms.recipe, "options"));
  return current;
}

const trainingBatches: BatchKind<TrainingBatch, Rollout, PackedTrainingBatch> = {
  name: "training",
  module: import.meta.url,
  async *play({ jobs, ...terms }) {
    const actor = await actorFor(terms);
    // The episodes of a group have the same task, which is generated only once.
    const scenarios = new Map<Task, Scenario>();
    const scenarioFor = (task: Task): Scenario => {
      if (!scenarios.has(task)) scenarios.set(task, scenarioOf(task));
      return scenarios.get(task)!;
    };
    yield* await allOf(
      jobs.map((job) =>
        "file" in job ? learnFromReplay(job, terms, actor) : playEpisode(job as EpisodeJob, terms, actor, scenarioFor),
      ),
    );
  },
  buffersOf: ({ experiences }) =>
    experiences.flatMap(({ steps }) => steps.map((step) => (step as NetworkStep).features.buffer)),
  ...{ pack, unpack, receive, release },
};

export default trainingBatches;
