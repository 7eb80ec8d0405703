// Random inputs for the network benchmarks. A dense layer's speed depends only on shapes, which are realistic.
import { featureNames } from "../../agents/features/encoder.js";
import { Random } from "../../sim/random.js";
import { type Network, randomNetwork } from "../network/network.js";

export const MIN_OPTIONS = 14;
export const MAX_OPTIONS = 35;
/** The share of features that are not zero. Most real facts are flags that are off. */
const SHARE_SET = 0.25;

export const sampleNetwork = (hidden: number): Network => randomNetwork(featureNames(), hidden, Random.of("bench"));

export function sampleDecisions(count: number): Float32Array[] {
  const random = Random.of("bench", "decisions");
  const width = featureNames().length;
  return Array.from({ length: count }, () => {
    const length = random.integer(MIN_OPTIONS, MAX_OPTIONS) * width;
    return Float32Array.from({ length }, () => (random.next() < SHARE_SET ? random.between(0, 10) : 0));
  });
}
