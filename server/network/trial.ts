// Tries a network on made-up decisions: to find a broken one before it plays, and to time it.
import { overflowIn } from "../../agents/network.js";
import { InputError } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import { MASK } from "./contract.js";
import type { Runner } from "./runner.js";

export const MIN_OPTIONS = 14;
export const MAX_OPTIONS = 35;
/** The share of features that are not zero. Most real facts are flags that are off. */
const SHARE_SET = 0.25;
/** The trial's numbers of options. Two are equal, to share a block in any model, and one needs much padding. */
const TRIAL_OPTIONS = [30, 30, 5];
/** How far two results may differ, as a share of the largest number. It leaves room for a quantised model's rounding. */
const TOLERANCE = 0.05;

function sampleDecision(options: number, width: number, stateSize: number, random: Random): Float32Array {
  const features = options * width;
  return new Float32Array(features + stateSize).map((_, at) => Number(at < features && random.next() < SHARE_SET));
}

/** Random decisions of realistic sizes, each with a state of zeros. A dense layer's speed depends only on its shapes. */
export function sampleDecisions(count: number, width: number, stateSize: number): Float32Array[] {
  const random = Random.of("sample", "decisions");
  return Array.from({ length: count }, () =>
    sampleDecision(random.integer(MIN_OPTIONS, MAX_OPTIONS), width, stateSize, random),
  );
}

function areClose(a: Float32Array, b: Float32Array): boolean {
  const largest = a.reduce((most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most), 1e-3);
  return a.every((value, at) => value === b[at] || Math.abs(value - b[at]!) <= TOLERANCE * largest);
}

/** Whether two sets of results agree. Logits and states are compared apart, since their scales differ. */
export function resultsAgree(
  first: readonly Float32Array[],
  second: readonly Float32Array[],
  stateSize: number,
): boolean {
  return first.every((a, index) => {
    const [b, end] = [second[index]!, a.length - stateSize];
    return areClose(a.subarray(0, end), b.subarray(0, end)) && areClose(a.subarray(end), b.subarray(end));
  });
}

/** Refuses a network that gives NaN, or whose result for a decision depends on the batch that the decision is in. */
export async function checkBehaviour(runner: Runner, width: number): Promise<void> {
  const { stateSize } = runner;
  const score = async (decisions: readonly Float32Array[]): Promise<Float32Array[]> => {
    const results = await runner.score(decisions);
    const overflow = results.map((result) => overflowIn(result, stateSize)).find(Boolean);
    if (overflow) throw new InputError(`In a trial, the model ${overflow}. Check that its weights are all finite.`);
    return results;
  };
  const random = Random.of("sample", "trial");
  const decisions = TRIAL_OPTIONS.map((options) => sampleDecision(options, width, stateSize, random));
  // A first step gives each decision a state of its own, so that a model that mixes up the states is found too.
  for (const [index, result] of (await score(decisions)).entries())
    decisions[index]!.set(result.subarray(result.length - stateSize), TRIAL_OPTIONS[index]! * width);
  const alone: Float32Array[] = [];
  for (const decision of decisions) alone.push(...(await score([decision])));
  if (resultsAgree(alone, await score(decisions), stateSize)) return;
  throw new InputError(
    `In a trial, the model scored a decision differently alone and in a batch. It must be deterministic, keep decisions apart, and ignore the options that ${MASK} marks as padding. In PyTorch, call eval() before exporting.`,
  );
}
