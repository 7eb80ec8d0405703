import { createHistogram, type Histogram } from "node:perf_hooks";
import { type PolicyRefusalCode, REFUSAL_CODES } from "./frames.js";

export interface Distribution {
  readonly mean: number;
  readonly p50: number;
  readonly p90: number;
  readonly p99: number;
  readonly max: number;
}

/** Summarises a histogram. Null if nothing was recorded. */
function distributionOf(histogram: Histogram, unit = 1): Distribution | null {
  if (histogram.count === 0) return null;
  const [p50, p90, p99] = [50, 90, 99].map((share) => histogram.percentile(share) / unit) as [number, number, number];
  return { mean: histogram.mean / unit, p50, p90, p99, max: histogram.max / unit };
}

/** A histogram takes whole numbers from 1, so milliseconds are kept as microseconds. */
export class Latencies {
  private readonly histogram = createHistogram();

  record(milliseconds: number): void {
    this.histogram.record(Math.max(1, Math.round(milliseconds * 1000)));
  }

  get milliseconds(): Distribution | null {
    return distributionOf(this.histogram, 1000);
  }
}

/** Counts since the server started. */
export class ServerMetrics {
  decisions = 0;
  deepestQueue = 0;
  readonly batchSizes = createHistogram();
  readonly latencies = new Latencies();
  readonly refusals = Object.fromEntries(REFUSAL_CODES.map((code) => [code, 0])) as Record<PolicyRefusalCode, number>;

  report(queueDepth: number) {
    return {
      decisions: this.decisions,
      batches: this.batchSizes.count,
      batchSize: distributionOf(this.batchSizes),
      queueDepth,
      deepestQueue: this.deepestQueue,
      latencyMilliseconds: this.latencies.milliseconds,
      refusals: this.refusals,
    };
  }
}
