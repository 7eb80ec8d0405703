import { existsSync } from "node:fs";
import { parse, resolve } from "node:path";
import { skillFault } from "../../agents/harness/condition.js";
import { type Law, MAX_LAWS, parseLaws } from "../../agents/harness/laws.js";
import type { Harness } from "../../agents/harness/schema.js";
import { parseHarness, SHIPPED_HARNESSES, shippedHarness } from "../../agents/harness/shipped.js";
import { InputError, quote, suggestion } from "../../sim/errors.js";
import { readDocument } from "../disk/files.js";

const MAX_BYTES = 1_000_000;

const isMapping = (data: unknown): data is object => typeof data === "object" && data !== null && !Array.isArray(data);

/** Finds a shipped harness, or reads a file relative to `folder`. The harness's default name is the file's. */
export function findHarness(name: string, folder?: string): Harness {
  const shipped = shippedHarness(name);
  if (shipped) return shipped;
  const path = folder ? resolve(folder, name) : name;
  if (existsSync(path)) {
    const named = (data: unknown): unknown =>
      isMapping(data) ? { name: parse(path).name.slice(0, 80), ...data } : data;
    return readDocument(path, (data) => parseHarness(named(data)), MAX_BYTES);
  }
  const known = SHIPPED_HARNESSES;
  throw new InputError(
    `There is no harness or file named ${JSON.stringify(name)}.${suggestion(name, known)} Give a YAML file, or one of: ${known.join(", ")}.`,
  );
}

export function readLaws(path: string): Law[] {
  return readDocument(path, parseLaws, MAX_BYTES);
}

/** Appends laws to a harness's own, skipping duplicates. */
export function withLaws(harness: Harness, laws: readonly Law[]): Harness {
  for (const { text, avoid, prefer } of laws) {
    const fault = skillFault(avoid ?? prefer, harness.tools.macros);
    if (fault) throw new InputError(`In the law ${quote(text)}: ${fault}`);
  }
  const known = new Set(harness.laws.map((law) => JSON.stringify(law)));
  const all = [...harness.laws, ...laws.filter((law) => !known.has(JSON.stringify(law)))];
  if (all.length <= MAX_LAWS) return { ...harness, laws: all };
  throw new InputError(`A seat has at most ${MAX_LAWS} laws, and with its harness's these make ${all.length}.`);
}
