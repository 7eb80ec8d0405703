// Writes step results for the wire: as OpenEnv's JSON, or many at once as one binary frame.
import { round } from "../../sim/math.js";
import { FEATURE_STEPS } from "./environment.js";
import type { StepResult, View } from "./messages.js";

const FLOAT_BYTES = Float32Array.BYTES_PER_ELEMENT;

function withFeatureRows({ features, ...view }: Partial<View>): object {
  if (!features) return view;
  // Rounding again gives the short decimal that each float stands for.
  const all = Array.from(features, (value) => round(value, FEATURE_STEPS));
  const width = all.length / view.options!.length;
  return { ...view, features: view.options!.map((_, row) => all.slice(row * width, (row + 1) * width)) };
}

/** The result as OpenEnv sends it, with a list of numbers for each option. */
export function asOpenEnv({ observation, reward, done }: StepResult): object {
  const due = observation.due && Object.entries(observation.due).map(([name, view]) => [name, withFeatureRows(view)]);
  return { observation: { ...withFeatureRows(observation), due: due && Object.fromEntries(due) }, reward, done };
}

/**
 * The reply to a batch: the length of a header as a little-endian uint32, the header, which is the results as JSON
 * without their features, and then every option's features as float32. Spaces pad the header to a multiple of 4 bytes.
 */
export function asFrame(results: readonly StepResult[]): Buffer {
  const header = JSON.stringify(
    results.map((result) => ({ ...result, observation: { ...result.observation, features: undefined } })),
  );
  const headerBytes = Math.ceil(Buffer.byteLength(header) / FLOAT_BYTES) * FLOAT_BYTES;
  const head = Buffer.alloc(4 + headerBytes, " ");
  head.writeUInt32LE(headerBytes);
  head.write(header, 4);
  const rows = results.flatMap(({ observation: { features } }) =>
    features ? new Uint8Array(features.buffer, features.byteOffset, features.byteLength) : [],
  );
  return Buffer.concat([head, ...rows]);
}
