// The policy of a network that scores each option from its facts. The scorer decides where the network runs.
import { InputError } from "../sim/errors.js";
import { exp } from "../sim/math.js";
import type { Random } from "../sim/random.js";
import { encoderFor } from "./features/encoder.js";
import { biasesOf } from "./harness/biases.js";
import type { Choice, Decision, Policy } from "./policy.js";

export interface Scores {
  /** One logit for each option. */
  readonly logits: Float32Array;
  /** The version of the weights that gave the logits. */
  readonly version: string;
}

/** A network, in this thread or on a policy server. */
export interface Scorer {
  /** The names of its inputs. */
  readonly features: readonly string[];
  /** Scores one decision, given its options' features one option after another. */
  score(features: Float32Array): Promise<Scores>;
  close(): Promise<void>;
}

/** The inputs and outputs of one choice, for a trainer. */
export interface Sampled {
  readonly features: Float32Array;
  readonly chosen: number;
  /** The probability of each option, with the biases included. */
  readonly probabilities: readonly number[];
  /** What the harness added to each option's logit. Undefined if it added nothing. */
  readonly biases?: readonly number[];
}

/** A replay keeps this many digits of a probability. */
const DIGITS = 1e4;

export function softmax(logits: ArrayLike<number>): number[] {
  let [largest, total] = [-Infinity, 0];
  for (let i = 0; i < logits.length; i++) largest = Math.max(largest, logits[i]!);
  const shares: number[] = [];
  for (let i = 0; i < logits.length; i++) total += shares[i] = exp(logits[i]! - largest);
  return shares.map((share) => share / total);
}

export function drawFrom(probabilities: readonly number[], random: Random): number {
  let left = random.next();
  for (let i = 0; i < probabilities.length; i++) {
    left -= probabilities[i]!;
    if (left < 0) return i;
  }
  return probabilities.findLastIndex((probability) => probability > 0);
}

export function networkPolicy(scorer: Scorer, onSampled?: (decision: Decision, sampled: Sampled) => void): Policy {
  const encode = encoderFor(scorer.features);
  const choose = async (decision: Decision): Promise<Choice> => {
    const { options, random } = decision;
    if (options.length === 0) return { command: "Done[]" };
    const features = encode(decision);
    const { logits, version } = await scorer.score(features);
    const biases = biasesOf(decision);
    const probabilities = softmax(biases?.map((bias, option) => logits[option]! + bias) ?? logits);
    if (probabilities.some(Number.isNaN)) throw new InputError(`The network ${version} overflows, and scores NaN.`);
    const chosen = drawFrom(probabilities, random);
    onSampled?.(decision, { features, chosen, probabilities, biases });
    const rounded = probabilities.map((probability) => Math.round(probability * DIGITS) / DIGITS);
    return { command: options[chosen]!, probabilities: rounded, policyVersion: version };
  };
  return { needsGuidance: true, isBuiltIn: true, decide: (decisions) => Promise.all(decisions.map(choose)) };
}
