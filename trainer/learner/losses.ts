// The losses. Each takes the log-probabilities of one trajectory's steps, and returns its value and its derivative ("slope") for each.
import { meanOf, sumOf } from "../statistics.js";

export interface TrajectoryLoss {
  /** The loss, summed over the steps. */
  readonly value: number;
  readonly slopes: readonly number[];
}

export interface Surrogate extends TrajectoryLoss {
  /** How many steps were clipped, and so give no gradient. */
  readonly clipped: number;
}

export interface Ratios {
  readonly now: readonly number[];
  /** The log-probabilities under the weights that played the episode. */
  readonly before: readonly number[];
  readonly advantages: readonly number[];
  /** How far below and above 1 a ratio may go. */
  readonly clip: readonly [number, number];
}

function clippedAt(
  ratio: number,
  advantage: number,
  [below, above]: Ratios["clip"],
): { value: number; slope: number; clipped: number } {
  const free = ratio * advantage;
  const held = Math.min(Math.max(ratio, 1 - below), 1 + above) * advantage;
  return held < free ? { value: -held, slope: 0, clipped: 1 } : { value: -free, slope: -free, clipped: 0 };
}

/** The clipped surrogate loss of PPO and GRPO, with a probability ratio for each step. */
export function stepLoss({ now, before, advantages, clip }: Ratios): Surrogate {
  const terms = now.map((own, step) => clippedAt(Math.exp(own - before[step]!), advantages[step]!, clip));
  return {
    value: sumOf(terms.map(({ value }) => value)),
    slopes: terms.map(({ slope }) => slope),
    clipped: sumOf(terms.map(({ clipped }) => clipped)),
  };
}

/**
 * GSPO's loss, with one ratio for the trajectory: the geometric mean of its steps' ratios. Each step keeps its own
 * advantage, as in GSPO-token, which equals GSPO when the advantages are equal.
 */
export function sequenceLoss({ now, before, advantages, clip }: Ratios): Surrogate {
  const drift = meanOf(now.map((own, step) => own - before[step]!));
  return stepLoss({ now: now.map(() => drift), before: now.map(() => 0), advantages, clip });
}

export function imitationLoss(now: readonly number[]): TrajectoryLoss {
  return { value: -sumOf(now), slopes: now.map(() => -1) };
}

/** The estimate u − ln u − 1 of the divergence from a reference, where u is its probability over the policy's. */
export function klLoss(now: readonly number[], reference: readonly number[]): TrajectoryLoss {
  const logs = now.map((own, step) => reference[step]! - own);
  return { value: sumOf(logs.map((log) => Math.exp(log) - log - 1)), slopes: logs.map((log) => 1 - Math.exp(log)) };
}

export function logSoftmax(logits: ArrayLike<number>): Float64Array {
  const logs = new Float64Array(logits);
  let [largest, total] = [-Infinity, 0];
  for (let i = 0; i < logs.length; i++) largest = Math.max(largest, logs[i]!);
  for (let i = 0; i < logs.length; i++) total += Math.exp(logs[i]! - largest);
  const shift = largest + Math.log(total);
  for (let i = 0; i < logs.length; i++) logs[i]! -= shift;
  return logs;
}

/** One decision's entropy, and the slope for each logit of `slope × logs[chosen] − bonus × entropy`. */
export function logitSlopes(
  logs: Float64Array,
  chosen: number,
  slope: number,
  bonus: number,
): { entropy: number; slopes: Float64Array } {
  const slopes = new Float64Array(logs.length);
  let entropy = 0;
  for (let i = 0; i < logs.length; i++) {
    slopes[i] = Math.exp(logs[i]!);
    entropy -= slopes[i]! * logs[i]!;
  }
  for (let i = 0; i < logs.length; i++) slopes[i]! *= bonus * (logs[i]! + entropy) - slope;
  slopes[chosen]! += slope;
  return { entropy, slopes };
}

/**
 * Minus the log-probability of choosing one of some options, or 0 if there are none. It adds its slopes, times `weight`, to
 * `slopes`. It serves for a teacher's advice, and for the bonus on talk: a message is worthless until partners have learned
 * to listen, and an entropy bonus loses its pull on an option that has become rare, so without it a team falls silent for good.
 */
export function choiceLoss(
  logs: Float64Array,
  options: readonly number[],
  weight: number,
  slopes: Float64Array,
): number {
  if (options.length === 0 || weight === 0) return 0;
  const among = logSoftmax(options.map((option) => logs[option]!));
  for (let i = 0; i < logs.length; i++) slopes[i]! += weight * Math.exp(logs[i]!);
  for (const [index, option] of options.entries()) slopes[option]! -= weight * Math.exp(among[index]!);
  return weight * (among[0]! - logs[options[0]!]!);
}
