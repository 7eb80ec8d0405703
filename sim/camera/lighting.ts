// Light is the same all over the house, so a picture says nothing of lamps or windows that it does not show.
import type { Mesh } from "../models/mesh.js";
import { scaleOf, type Transform } from "../models/transform.js";

/** The brightness of a face that no light falls on directly, and what each axis of its normal adds. */
const AMBIENT = 0.87;
const [FROM_X, FROM_ABOVE, FROM_Z] = [0.055, 0.13, 0.11];
/** What the floor's glow adds to a face that looks down. Without it the ceiling would be dull. */
const FROM_BELOW = 0.09;
/** Brightness, out of 256, falls by this much a metre, so that a near wall differs from a far one. */
const DIMMING = 6;
const MAX_DIMMING = 72;

/** Turns 0xRRGGBB into the order in which a little-endian word stores red, green and blue. */
export const inByteOrder = (colour: number): number => ((colour & 255) << 16) | (colour & 0xff00) | (colour >> 16);

/** Scales the channels of a packed colour by `level` / 256. */
export const dimmed = (colour: number, level: number): number =>
  ((Math.imul(colour & 0xff00ff, level) >>> 8) & 0xff00ff) | ((Math.imul(colour & 0xff00, level) >>> 8) & 0xff00);

export const levelAt = (depth: number): number => 256 - Math.min(MAX_DIMMING, (depth * DIMMING) | 0);

/** The colour of a mesh's face where `m` puts it, before it is dimmed by distance. */
export function litColour({ planes, colours }: Mesh, face: number, m: Transform): number {
  const x = planes[4 * face]!;
  const y = planes[4 * face + 1]!;
  const z = planes[4 * face + 2]!;
  const up = m[4]! * x + m[5]! * y + m[6]! * z;
  const sideways = FROM_X * (m[0]! * x + m[1]! * y + m[2]! * z) + FROM_Z * (m[8]! * x + m[9]! * y + m[10]! * z);
  const light = AMBIENT + (sideways + (up > 0 ? FROM_ABOVE : -FROM_BELOW) * up) / scaleOf(m);
  return dimmed(colours[face]!, Math.min(256, (256 * light) | 0));
}
