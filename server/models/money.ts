// Amounts of money as text.

/** The decimals that show an amount to the cent and to at least three significant digits. */
export function decimalsFor(amount: number): number {
  return amount > 0 ? Math.min(8, Math.max(2, 2 - Math.floor(Math.log10(amount)))) : 2;
}

export const money = (amount: number): string => `$${amount.toFixed(decimalsFor(amount))}`;
