// Scores decisions in batches: all that have been asked for since the last batch began.
import { setImmediate } from "node:timers/promises";
import type { Scorer, Scores } from "../../agents/network.js";
import { type AnyNetwork, isCustom, versionOfAny } from "./contract.js";
import { openIsolated } from "./isolated.js";
import { openRunner, type Runner } from "./runner.js";
import type { Placement } from "./runtime.js";

export interface BatcherSettings extends Placement {
  readonly maxBatch?: number;
}

interface ScoreRequest {
  readonly features: Float32Array;
  resolve(scores: Scores): void;
  reject(error: unknown): void;
}

export class Batcher implements Scorer {
  readonly features: readonly string[];
  readonly version: string;
  readonly stateSize: number;
  private readonly queue: ScoreRequest[] = [];
  private working: Promise<void> | undefined = undefined;

  private constructor(
    network: AnyNetwork,
    private readonly runner: Runner,
    private readonly maxBatch: number,
  ) {
    this.features = network.features;
    this.version = versionOfAny(network);
    this.stateSize = runner.stateSize;
  }

  static async open(network: AnyNetwork, { maxBatch = 1024, ...placement }: BatcherSettings = {}): Promise<Batcher> {
    const runner = isCustom(network) ? openIsolated(network, placement) : openRunner(network, placement);
    return new Batcher(network, await runner, maxBatch);
  }

  score(features: Float32Array): Promise<Scores> {
    return new Promise((resolve, reject) => {
      this.queue.push({ features, resolve, reject });
      this.working ??= this.work();
    });
  }

  /** Answers the pending requests, then frees the network. */
  async close(): Promise<void> {
    await this.working;
    await this.runner.close();
  }

  private async work(): Promise<void> {
    await setImmediate();
    while (this.queue.length > 0) await this.answer(this.queue.splice(0, this.maxBatch));
    this.working = undefined;
  }

  private async answer(requests: readonly ScoreRequest[]): Promise<void> {
    const { runner, version } = this;
    try {
      const all = await runner.score(requests.map(({ features }) => features));
      for (const [index, logits] of all.entries()) requests[index]!.resolve({ logits, version });
    } catch (error) {
      for (const { reject } of requests) reject(error);
    }
  }
}
