// Turns the spans that show into a picture's three images and its table of things.
import type { Vector } from "../math.js";
import { packed } from "../models/colours.js";
import type { Mesh } from "../models/mesh.js";
import type { Flooring } from "../models/rooms.js";
import { scaleOf } from "../models/transform.js";
import { axesOf, type CameraPose, type Intrinsics, type Picture, type PictureThing } from "./picture.js";
import type { Rasteriser } from "./rasteriser.js";
import type { Label, Part } from "./thing.js";

/** Light is the same all over the house: a share from everywhere, and the rest by a face's normal. */
const AMBIENT = 0.8;
const LIGHT: Vector = [0.06, 0.1, 0.12];
/** The ceiling and other undersides would be dull without light from below. */
const LEVEL_LIGHT = 0.1;
/** Brightness, out of 256, falls by this much a metre down to a floor, so that near and far walls differ. */
const DIMMING = 8;
const MAX_DIMMING = 90;

/** A thing's pixels so far. */
interface Tally {
  readonly label: Label;
  readonly segment: number;
  pixels: number;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Scales the channels of a packed colour by `level` / 256. */
const dimmed = (colour: number, level: number): number =>
  ((Math.imul(colour & 0xff00ff, level) >>> 8) & 0xff00ff) | ((Math.imul(colour & 0xff00, level) >>> 8) & 0xff00);

const levelAt = (depth: number): number => 256 - Math.min(MAX_DIMMING, (depth * DIMMING) | 0);

function litColour({ transform: m }: Part, { planes, colours }: Mesh, face: number): number {
  const [x, y, z] = [planes[4 * face]!, planes[4 * face + 1]!, planes[4 * face + 2]!];
  const up = m[4]! * x + m[5]! * y + m[6]! * z;
  const sideways = LIGHT[0] * (m[0]! * x + m[1]! * y + m[2]! * z) + LIGHT[2] * (m[8]! * x + m[9]! * y + m[10]! * z);
  const light = AMBIENT + (sideways + LIGHT[1] * up + LEVEL_LIGHT * Math.abs(up)) / scaleOf(m);
  return dimmed(colours[face]!, Math.min(256, (256 * light) | 0));
}

/** The middle of the longest run of a thing's pixels on the middle row of its box, or on the next row that has any. */
function anchorOf(
  { segment, left, top, right, bottom }: Tally,
  segments: Uint16Array,
  width: number,
): [number, number] {
  for (let row = (top + bottom - 1) >> 1; ; row++) {
    let [longest, middle] = [0, 0];
    for (let column = left, run = 0; column < right; column++) {
      run = segments[row * width + column] === segment ? run + 1 : 0;
      if (run <= longest) continue;
      longest = run;
      middle = column - (run >> 1);
    }
    if (longest > 0) return [middle, row];
  }
}

export function paint(rasteriser: Rasteriser, pose: CameraPose, intrinsics: Intrinsics): Picture {
  const { width, height, faceParts, faceMeshes, faceIndices } = rasteriser;
  const { spans, planes } = rasteriser.buffer;
  const colour = new Uint8Array(3 * width * height);
  const depth = new Float32Array(width * height);
  const segments = new Uint16Array(width * height);
  const { right, down, forward } = axesOf(pose);
  const { fx, cx, cy } = intrinsics;
  // Segments are numbered as they are met, since a thing's place in the scenario's lists could give a secret away.
  const tallies = new Map<Label, Tally>();
  const faceTallies = new Array<Tally | undefined>(faceParts.length).fill(undefined);
  const faceColours = new Int32Array(faceParts.length);
  const shades = new Map<Flooring, number[]>();
  for (let row = 0; row < height; row++) {
    const base = row * width;
    for (let from = 0, to = 0; from < width; from = to) {
      to = spans[2 * (base + from)]!;
      const face = spans[2 * (base + from) + 1]!;
      const part = faceParts[face];
      if (part?.label === undefined) continue;
      let tally = faceTallies[face];
      if (!tally) {
        const { label } = part;
        tally = tallies.get(label) ?? {
          label,
          segment: tallies.size + 1,
          pixels: 0,
          left: from,
          top: row,
          right: to,
          bottom: 0,
        };
        tallies.set(label, tally);
        faceTallies[face] = tally;
        faceColours[face] = litColour(part, faceMeshes[face]!, faceIndices[face]!);
      }
      tally.pixels += to - from;
      if (from < tally.left) tally.left = from;
      if (to > tally.right) tally.right = to;
      tally.bottom = row + 1;
      const { segment } = tally;
      const slope = planes[3 * face]!;
      let nearness = slope * from + planes[3 * face + 1]! * row + planes[3 * face + 2]!;
      const { flooring } = part;
      if (flooring) {
        if (!shades.has(flooring)) shades.set(flooring, flooring.shades.map(packed));
        const own = shades.get(flooring)!;
        const z = 1 / nearness;
        const [across, below] = [(from + 0.5 - cx) / fx, (row + 0.5 - cy) / fx];
        let u = (pose.position[0] + z * (forward[0] + across * right[0] + below * down[0])) / flooring.length;
        let v = (pose.position[2] + z * (forward[2] + across * right[2] + below * down[2])) / flooring.width;
        const du = (z * right[0]) / fx / flooring.length;
        const dv = (z * right[2]) / fx / flooring.width;
        for (let at = base + from; at < base + to; at++, u += du, v += dv) {
          const line = Math.floor(v);
          const shade = dimmed(own[(line + Math.floor(u - line * flooring.stagger)) & (own.length - 1)]!, levelAt(z));
          depth[at] = z;
          segments[at] = segment;
          colour[3 * at] = shade >> 16;
          colour[3 * at + 1] = shade >> 8;
          colour[3 * at + 2] = shade;
        }
        continue;
      }
      const lit = faceColours[face]!;
      for (let at = base + from; at < base + to; at++, nearness += slope) {
        const z = 1 / nearness;
        const shade = dimmed(lit, levelAt(z));
        depth[at] = z;
        segments[at] = segment;
        colour[3 * at] = shade >> 16;
        colour[3 * at + 1] = shade >> 8;
        colour[3 * at + 2] = shade;
      }
    }
  }
  const things = Array.from(tallies.values(), (tally): PictureThing => {
    const { segment, label, pixels, left, top, right, bottom } = tally;
    const anchor = anchorOf(tally, segments, width);
    return { segment, kind: label.kind, name: label.name, pixels, box: [left, top, right, bottom], anchor };
  });
  return { width, height, colour, depth, segments, things, pose, intrinsics };
}
