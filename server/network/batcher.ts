// Scores decisions in batches: all that have been asked for since the last batch began.
import { setImmediate } from "node:timers/promises";
import type { Scorer, Scores } from "../../agents/network.js";
import { scoreBlocks } from "./blocks.js";
import { INPUT, type Network, OUTPUT, policyGraph, versionOf } from "./network.js";
import { openSession, type Placement, type Session } from "./runtime.js";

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
  private readonly queue: ScoreRequest[] = [];
  private working: Promise<void> | undefined = undefined;

  private constructor(
    network: Network,
    private readonly session: Session,
    private readonly maxBatch: number,
  ) {
    this.features = network.features;
    this.version = versionOf(network);
  }

  static async open(network: Network, { maxBatch = 1024, ...placement }: BatcherSettings = {}): Promise<Batcher> {
    return new Batcher(network, await openSession(policyGraph(network).model(network.weights), placement), maxBatch);
  }

  score(features: Float32Array): Promise<Scores> {
    return new Promise((resolve, reject) => {
      this.queue.push({ features, resolve, reject });
      this.working ??= this.work();
    });
  }

  /** Answers the pending requests, then closes the session. */
  async close(): Promise<void> {
    await this.working;
    await this.session.close();
  }

  private async work(): Promise<void> {
    await setImmediate();
    while (this.queue.length > 0) await this.answer(this.queue.splice(0, this.maxBatch));
    this.working = undefined;
  }

  private async answer(requests: readonly ScoreRequest[]): Promise<void> {
    const { session, version } = this;
    const decisions = requests.map(({ features }) => features);
    try {
      const all = await scoreBlocks(
        decisions,
        this.features.length,
        async (block) => (await session.run({ [INPUT]: block }))[OUTPUT]!,
      );
      for (const [index, logits] of all.entries()) requests[index]!.resolve({ logits, version });
    } catch (error) {
      for (const { reject } of requests) reject(error);
    }
  }
}
