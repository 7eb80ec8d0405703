// The policy of a network that scores each option from its facts. The scorer decides where the network runs.
import { InputError } from "../sim/errors.js";
import { exp } from "../sim/math.js";
import type { Random } from "../sim/random.js";
import { encoderFor } from "./features/encoder.js";
import { biasesOf } from "./harness/biases.js";
import type { Choice, Decision, Policy } from "./policy.js";

export interface Scores {
  /** One logit for each option, and then the next recurrent state if the network has one. */
  readonly logits: Float32Array;
  /** The version of the weights that gave the logits. */
  readonly version: string;
}

/** A network, in this thread or on a policy server. */
export interface Scorer {
  /** The names of its inputs. */
  readonly features: readonly string[];
  readonly version: string;
  /** The length of its recurrent state. 0 or undefined if it has none. */
  readonly stateSize?: number;
  /** Scores one decision, given its options' features one option after another, and then any recurrent state. */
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

/** What is wrong with a network's result for one decision, if anything. A logit of -Infinity rules its option out. */
export function overflowIn(result: Float32Array, stateSize: number): string | undefined {
  const options = result.length - stateSize;
  let largest = -Infinity;
  for (let i = 0; i < options; i++) largest = Math.max(largest, result[i]!);
  if (largest === -Infinity) return "rules out every option, with logits of -Infinity";
  if (!Number.isFinite(largest)) return `overflows, and scores ${largest}`;
  for (let i = options; i < result.length; i++)
    if (!Number.isFinite(result[i])) return `overflows, and puts ${result[i]} in its state`;
  return undefined;
}

/** A seat's `state` under a recurrent network. It names the network, since a snapshot may be restored with another team. */
interface RecurrentState {
  readonly network: string;
  readonly values: Float32Array;
}

/** The features, followed by the seat's recurrent state, which is all zeros until this network has set it. */
function withState(features: Float32Array, { state }: Decision, { stateSize = 0, version }: Scorer): Float32Array {
  if (stateSize === 0) return features;
  const input = new Float32Array(features.length + stateSize);
  const { network, values } = Object(state) as Partial<RecurrentState>;
  input.set(features);
  if (values && network === version) input.set(values, features.length);
  return input;
}

export function networkPolicy(scorer: Scorer, onSampled?: (decision: Decision, sampled: Sampled) => void): Policy {
  const encode = encoderFor(scorer.features);
  const { stateSize = 0 } = scorer;
  const isRecurrent = stateSize > 0;
  const choose = async (decision: Decision): Promise<Choice> => {
    const { options, random } = decision;
    if (options.length === 0) return { command: "Done[]" };
    const features = encode(decision);
    const { logits: result, version } = await scorer.score(withState(features, decision, scorer));
    const overflow = overflowIn(result, stateSize);
    if (overflow) throw new InputError(`The network ${version} ${overflow}.`);
    const logits = isRecurrent ? result.subarray(0, options.length) : result;
    const biases = biasesOf(decision);
    const probabilities = softmax(biases?.map((bias, option) => logits[option]! + bias) ?? logits);
    const chosen = drawFrom(probabilities, random);
    onSampled?.(decision, { features, chosen, probabilities, biases });
    const rounded = probabilities.map((probability) => Math.round(probability * DIGITS) / DIGITS);
    const choice = { command: options[chosen]!, probabilities: rounded, policyVersion: version };
    if (!isRecurrent) return choice;
    // The values are copied, since the result may be a view of a whole batch's.
    return { ...choice, state: { network: version, values: result.slice(options.length) } satisfies RecurrentState };
  };
  return {
    needsGuidance: true,
    isBuiltIn: true,
    isRecurrent,
    decide: (decisions) => Promise.all(decisions.map(choose)),
  };
}
