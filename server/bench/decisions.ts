// What the network benchmarks score. Dense layers take the same time whatever the numbers, so only the shapes are real.
import { featureNames } from "../../agents/facts/features.js";
import { Random } from "../../sim/random.js";
import { type Network, randomNetwork } from "../network/network.js";

export const FEWEST_OPTIONS = 14;
export const MOST_OPTIONS = 35;
/** Most facts are flags that are off. */
const SHARE_SET = 0.25;

export const sampleNetwork = (hidden: number): Network => randomNetwork(featureNames(), hidden, Random.of("bench"));

export function sampleDecisions(count: number): Float32Array[] {
  const random = Random.of("bench", "decisions");
  const width = featureNames().length;
  return Array.from({ length: count }, () => {
    const length = random.integer(FEWEST_OPTIONS, MOST_OPTIONS) * width;
    return Float32Array.from({ length }, () => (random.next() < SHARE_SET ? random.between(0, 10) : 0));
  });
}
