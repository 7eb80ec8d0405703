import { Diverged } from "../core/learner.js";

const [FIRST, SECOND, EPSILON] = [0.9, 0.999, 1e-8];

export interface AdamState {
  readonly weights: Float32Array;
  /** The running means of the gradient and of its square. */
  readonly first: Float32Array;
  readonly second: Float32Array;
  /** β₁ᵗ and β₂ᵗ, for Adam's bias correction: the share of each running mean that is still its initial zero. */
  readonly unfilled: Float32Array;
}

export function freshAdam(weights: Float32Array): AdamState {
  const zeros = (): Float32Array => new Float32Array(weights.length);
  return { weights: weights.slice(), first: zeros(), second: zeros(), unfilled: Float32Array.of(1, 1) };
}

/** Takes one Adam step in place, with the gradient clipped to `maxNorm`. Returns the gradient's norm before clipping. */
export function adamStep(
  { weights, first, second, unfilled }: AdamState,
  gradient: Float32Array,
  rate: number,
  maxNorm: number,
): number {
  let squares = 0;
  for (let i = 0; i < gradient.length; i++) squares += gradient[i]! * gradient[i]!;
  const norm = Math.sqrt(squares);
  if (!Number.isFinite(norm)) throw new Diverged();
  const scale = Math.min(1, maxNorm / norm);
  unfilled.set([unfilled[0]! * FIRST, unfilled[1]! * SECOND]);
  const [firstFilled, secondFilled] = [1 - unfilled[0]!, 1 - unfilled[1]!];
  for (let i = 0; i < weights.length; i++) {
    const slope = gradient[i]! * scale;
    const mean = FIRST * first[i]! + (1 - FIRST) * slope;
    const square = SECOND * second[i]! + (1 - SECOND) * slope * slope;
    first[i] = mean;
    second[i] = square;
    weights[i]! -= (rate * mean) / firstFilled / (Math.sqrt(square / secondFilled) + EPSILON);
  }
  return norm;
}
