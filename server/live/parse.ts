import type { z } from "zod";
import { InputError, parseWith } from "../../sim/errors.js";

/** Wording every fault of a request with far more would hold up the server for seconds. */
const MOST_VALUES_EXPLAINED = 2000;

function isLong(data: unknown): boolean {
  const values = [data];
  for (const value of values) {
    const inner = typeof value === "object" && value !== null ? Object.values(value) : [];
    if (values.length + inner.length > MOST_VALUES_EXPLAINED) return true;
    values.push(...inner);
  }
  return false;
}

/** As parseWith, but quick whatever a client sends. */
export function parseRequest<Schema extends z.ZodType>(schema: Schema, data: unknown): z.output<Schema> {
  if (isLong(data) && !schema.validate(data)) {
    throw new InputError(`This request is wrong. To be told where, send at most ${MOST_VALUES_EXPLAINED} values.`);
  }
  return parseWith(schema, data);
}
