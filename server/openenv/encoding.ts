// Writes step results for the wire: as OpenEnv's JSON, or many at once as one binary frame.
import { round } from "../../sim/math.js";
import { IMAGES, type SentPicture } from "../live/sent-picture.js";
import { FEATURE_STEPS } from "./environment.js";
import type { StepResult, View } from "./messages.js";

const FLOAT_BYTES = Float32Array.BYTES_PER_ELEMENT;

/** The picture with each of its images replaced by what `write` makes of the bytes. */
function withImages(picture: SentPicture | undefined, write: (bytes: Uint8Array) => unknown): object | undefined {
  if (!picture) return undefined;
  const images = IMAGES.map((name) => [name, picture[name] && write(picture[name])]);
  return { ...picture, ...Object.fromEntries(images) };
}

function asJson({ features, picture, ...rest }: Partial<View>): object {
  const view = { ...rest, picture: withImages(picture, (bytes) => Buffer.from(bytes).toString("base64")) };
  if (!features) return view;
  // Rounding again gives the short decimal that each float stands for.
  const all = Array.from(features, (value) => round(value, FEATURE_STEPS));
  const width = all.length / view.options!.length;
  return { ...view, features: view.options!.map((_, row) => all.slice(row * width, (row + 1) * width)) };
}

/** The result as OpenEnv sends it, with a list of numbers for each option. */
export function asOpenEnv({ observation, reward, done }: StepResult): object {
  const due = observation.due && Object.entries(observation.due).map(([name, view]) => [name, asJson(view)]);
  return { observation: { ...asJson(observation), due: due && Object.fromEntries(due) }, reward, done };
}

/**
 * The reply to a batch: the length of a header as a little-endian uint32, the header, which is the results as JSON
 * without their features, and then every option's features as float32. Spaces pad the header to a multiple of 4 bytes.
 * The images of any pictures come last, and the header has only the number of bytes in each.
 */
export function asFrame(results: readonly StepResult[]): Buffer {
  const header = JSON.stringify(
    results.map(({ observation, reward, done }) => {
      const picture = withImages(observation.picture, ({ length }) => length);
      return { observation: { ...observation, features: undefined, picture }, reward, done };
    }),
  );
  const headerBytes = Math.ceil(Buffer.byteLength(header) / FLOAT_BYTES) * FLOAT_BYTES;
  const head = Buffer.alloc(4 + headerBytes, " ");
  head.writeUInt32LE(headerBytes);
  head.write(header, 4);
  const rows = results.flatMap(({ observation: { features } }) =>
    features ? new Uint8Array(features.buffer, features.byteOffset, features.byteLength) : [],
  );
  const images = results.flatMap(({ observation: { picture } }) =>
    picture ? IMAGES.flatMap((name) => picture[name] ?? []) : [],
  );
  return Buffer.concat([head, ...rows, ...images]);
}
