// Estimates token counts, on the high side, because each model has its own tokenizer.
import type { ModelCall, Tokens } from "../../sim/replay/format.js";

const PIECE = /[A-Za-z]{1,7}|[^ ]/g;

/** The tokens that a chat template adds to each message. */
export const MESSAGE_TOKENS = 6;

const costOf = (piece: string): number => (piece.charCodeAt(0) < 128 ? 1 : 2);

export function estimateTokens(text: string): number {
  let count = 0;
  for (const [piece] of text.matchAll(PIECE)) count += costOf(piece);
  return count;
}

/** The text, or as much of its start as fits. */
export function firstTokens(text: string, tokens: number): string {
  let count = 0;
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    count += costOf(piece);
    if (count > tokens) return `${text.slice(0, index).replace(/[\ud800-\udbff]$/, "")}…`;
  }
  return text;
}

/** The text, or as much of its end as fits. */
export function lastTokens(text: string, tokens: number): string {
  const reversed = (each: string): string => [...each].reverse().join("");
  return reversed(firstTokens(reversed(text), tokens));
}

export function totalTokens(calls: readonly Pick<ModelCall, "tokens">[]): Tokens {
  const sum = (key: Exclude<keyof Tokens, "estimated">): number =>
    calls.reduce((total, { tokens }) => total + (tokens[key] ?? 0), 0);
  const [cached, reasoning] = [sum("cached"), sum("reasoning")];
  const estimated = calls.some(({ tokens }) => tokens.estimated);
  return {
    prompt: sum("prompt"),
    reply: sum("reply"),
    ...(cached > 0 && { cached }),
    ...(reasoning > 0 && { reasoning }),
    ...(estimated && { estimated }),
  };
}
