// Helpers that the advantage estimators share. An advantage says how much better than expected a step did.

import { groupBy, meanOf, sumOf } from "../statistics.js";

const EPSILON = 1e-6;

/** Whether all values are equal, allowing for the rounding of sums that were added in different orders. */
export const areAlike = (values: readonly number[]): boolean =>
  values.every((value) => Math.abs(value - values[0]!) < 1e-9);

/** Subtracts the mean and divides by the sample standard deviation. Equal values all become 0. */
export function standardised(values: readonly number[]): number[] {
  if (areAlike(values)) return values.map(() => 0);
  const mean = meanOf(values);
  const deviation = Math.sqrt(sumOf(values.map((value) => (value - mean) ** 2)) / (values.length - 1));
  return values.map((value) => (value - mean) / (deviation + EPSILON));
}

export const groupsOf = <Item extends { readonly group: string }>(items: readonly Item[]): Item[][] => [
  ...groupBy(items, ({ group }) => group).values(),
];
