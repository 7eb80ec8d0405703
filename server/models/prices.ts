// What models charge, as the user states it, and the cost of some tokens at those prices.
import { z } from "zod";
import { InputError, parseWith, quote, suggestion } from "../../sim/errors.js";
import type { Tokens } from "../../sim/replay/format.js";
import { readDocument } from "../disk/files.js";
import { modelName } from "../formats/agent-names.js";
import type { SeatCounts } from "../formats/seat-counts.js";

const MAX_BYTES = 1_000_000;
const TOKENS_PER_PRICE = 1_000_000;

const dollars = z.number("Give the dollars for a million tokens as a plain number, such as 2.5.").min(0).max(1_000_000);
const priceSchema = z.strictObject({ input: dollars, cachedInput: dollars.optional(), output: dollars });

export const pricesSchema = z.record(
  z.string(),
  priceSchema,
  "Give each model's name and its prices, as in my-model: { input: 2.5, output: 10 }.",
);

/** Dollars for a million tokens. Without `cachedInput`, cached tokens cost as much as other input. */
export type Price = z.output<typeof priceSchema>;
/** Each model's price, under its name with or without `llm:`. */
export type Prices = z.output<typeof pricesSchema>;

const FREE: Price = { input: 0, output: 0 };

/** The prices themselves, or those in the file that `given` names. */
export function pricesFrom(given: string | Prices | undefined): Prices | undefined {
  return typeof given === "string" ? readDocument(given, (data) => parseWith(pricesSchema, data), MAX_BYTES) : given;
}

/** Only a model on a server is paid for. One without a price is refused, since counting it as free would understate the cost. */
export function priceOf(prices: Prices, policy: string): Price {
  const name = modelName({ policy });
  if (name === undefined) return FREE;
  const key = [name, policy].find((each) => Object.hasOwn(prices, each));
  if (key !== undefined) return prices[key]!;
  throw new InputError(
    `The prices do not list ${quote(name)}.${suggestion(name, Object.keys(prices))} A model that costs nothing is listed with { input: 0, output: 0 }.`,
  );
}

/** The cost in dollars. Reasoning tokens are part of the reply's, and are charged as output. */
export function costOf({ prompt, reply, cached = 0 }: Tokens, { input, cachedInput = input, output }: Price): number {
  return ((prompt - cached) * input + cached * cachedInput + reply * output) / TOKENS_PER_PRICE;
}

export type TokenCounts = Pick<SeatCounts, "promptTokens" | "replyTokens" | "cachedTokens">;

/** The cost in dollars of what a seat used. */
export function seatCost(prices: Prices, policy: string, counts: TokenCounts): number {
  const { promptTokens: prompt, replyTokens: reply, cachedTokens: cached } = counts;
  return costOf({ prompt, reply, cached }, priceOf(prices, policy));
}
