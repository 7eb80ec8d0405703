import type { z } from "zod";
import { InputError, parseWith } from "../../sim/errors.js";

/** Larger invalid requests get no detailed message, since listing every fault could block the server for seconds. */
const MAX_VALUES_EXPLAINED = 2000;

function isLong(data: unknown): boolean {
  const values = [data];
  for (const value of values) {
    const inner = typeof value === "object" && value !== null ? Object.values(value) : [];
    if (values.length + inner.length > MAX_VALUES_EXPLAINED) return true;
    values.push(...inner);
  }
  return false;
}

/** Like parseWith, but fast even for a huge invalid request. */
export function parseRequest<Schema extends z.ZodType>(schema: Schema, data: unknown): z.output<Schema> {
  if (isLong(data) && !schema.validate(data)) {
    throw new InputError(`This request is wrong. To be told where, send at most ${MAX_VALUES_EXPLAINED} values.`);
  }
  return parseWith(schema, data);
}
