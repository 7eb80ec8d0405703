// An advantage says how much better than expected each step did.

import { groupBy, meanOf, sumOf } from "../statistics.js";

const EPSILON = 1e-6;

/** Sums of the same payments in another order differ in their last digits. */
export const areAlike = (values: readonly number[]): boolean =>
  values.every((value) => Math.abs(value - values[0]!) < 1e-9);

/** Less their mean, over their sample deviation. */
export function standardised(values: readonly number[]): number[] {
  if (areAlike(values)) return values.map(() => 0);
  const mean = meanOf(values);
  const deviation = Math.sqrt(sumOf(values.map((value) => (value - mean) ** 2)) / (values.length - 1));
  return values.map((value) => (value - mean) / (deviation + EPSILON));
}

export const groupsOf = <Item extends { readonly group: string }>(items: readonly Item[]): Item[][] => [
  ...groupBy(items, ({ group }) => group).values(),
];
