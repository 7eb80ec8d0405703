import { Match, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/index.js";
import type { Picture } from "../../sim/camera/index.js";
import type { Replay } from "../../sim/index.js";

export const scriptedMatch = (family: string, index: number): Match =>
  Match.start(findFamily(family)!.scenario("val", index), [member("scripted"), member("scripted")]);

const played = new Map<string, Promise<Replay>>();

/** A scripted pair's replay, played once for all the tests that draw it. */
export function scriptedReplay(family: string, index: number): Promise<Replay> {
  const key = `${family} ${index}`;
  if (!played.has(key)) played.set(key, scriptedMatch(family, index).play());
  return played.get(key)!;
}

export const namesIn = ({ things }: Picture): string[] => things.map(({ name }) => name);

export const nameAt = ({ things, segments }: Picture, pixel: number): string | undefined =>
  things[segments[pixel]! - 1]?.name;

/** How many pixels differ in colour. */
export function changedPixels(a: Picture, b: Picture): number {
  return a.segments.filter((_, at) => [0, 1, 2].some((rgb) => a.colour[3 * at + rgb] !== b.colour[3 * at + rgb]))
    .length;
}

/** A number that changes with any byte of a picture. */
export function digestOf({ colour, depth, segments, ...rest }: Picture): number {
  const text = new TextEncoder().encode(JSON.stringify(rest));
  let hash = 0;
  for (const { buffer } of [colour, depth, segments, text]) {
    for (const byte of new Uint8Array(buffer)) hash = Math.imul(hash ^ byte, 16777619);
  }
  return hash;
}
