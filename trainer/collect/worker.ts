// Does a handful of jobs together, so that their decisions share batches. It runs in a worker thread or the main one.
import type { Scorer } from "../../agents/network.js";
import { WorkError } from "../../server/errors.js";
import { Batcher } from "../../server/network/batcher.js";
import { versionOf } from "../../server/network/network.js";
import { loadPluginFiles } from "../../server/plugins.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { EpisodeJob, Job, NetworkTerms } from "./jobs.js";
import { NetworkActor } from "./network-actor.js";
import { playEpisode } from "./play.js";
import { learnFromReplay } from "./saved.js";
import type { Played } from "./trajectory.js";

export interface Handful extends NetworkTerms {
  readonly jobs: readonly Job[];
}

/** An error would lose its class between threads. */
export type Outcome =
  { readonly played: readonly Played[] } | { readonly isBadInput: boolean; readonly message: string };

export function playedIn(outcome: Outcome): readonly Played[] {
  if ("played" in outcome) return outcome.played;
  throw new (outcome.isBadInput ? InputError : WorkError)(outcome.message);
}

let current: NetworkActor | undefined;

async function scorerFor({ network, policyServer }: NetworkTerms): Promise<Scorer> {
  if (policyServer === undefined) return Batcher.open(network);
  return (await import("../../server/policy-server/client.js")).remoteScorer(policyServer, network);
}

/** Lets go of this thread's weights. */
export async function rest(): Promise<void> {
  const last = current;
  current = undefined;
  await last?.scorer.close();
}

async function actorFor(terms: NetworkTerms): Promise<NetworkActor> {
  const version = versionOf(terms.network);
  if (current?.version !== version) await rest();
  current ??= new NetworkActor(await scorerFor(terms), version, Boolean(terms.recipe.sharpo));
  return current;
}

/** No promise is left running when one fails: a thread that is ended inside the runtime takes the process with it. */
export async function allOf<Value>(promises: readonly Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

export async function work({ jobs, ...terms }: Handful): Promise<Outcome> {
  try {
    await init();
    await loadPluginFiles(terms.plugins);
    const actor = await actorFor(terms);
    const begin = (job: Job): Promise<Played> =>
      "file" in job ? learnFromReplay(job, terms, actor) : playEpisode(job as EpisodeJob, terms, actor);
    return { played: await allOf(jobs.map(begin)) };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof WorkError)) throw error;
    return { isBadInput: error instanceof InputError, message: error.message };
  }
}
