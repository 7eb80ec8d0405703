// A training's batches. The episodes of one are played together, so that the network scores their decisions together.

import type { Scorer } from "../../agents/network.js";
import { allOf, type BatchKind } from "../../server/executor/batch.js";
import { Batcher } from "../../server/network/batcher.js";
import { versionOf } from "../../server/network/network.js";
import type { EpisodeJob, NetworkJobSettings, TrainingBatch } from "../core/jobs.js";
import type { Rollout } from "../core/trajectory.js";
import { needs } from "../methods/index.js";
import { NetworkActor } from "./network-actor.js";
import { playEpisode } from "./play.js";
import { type PackedTrainingBatch, pack, receive, unpack } from "./queued.js";
import { learnFromReplay } from "./saved.js";

/** Enough episodes to share the network's calls, and few enough to keep every thread busy to the end. */
export const EPISODES_PER_BATCH = 4;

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
    yield* await allOf(
      jobs.map((job) =>
        "file" in job ? learnFromReplay(job, terms, actor) : playEpisode(job as EpisodeJob, terms, actor),
      ),
    );
  },
  ...{ pack, unpack, receive, release },
};

export default trainingBatches;
