// Turns the spans that show into a picture's three images and its table of things. For speed, pixels are painted four at a
// time. A span may so spill past its end, where the next span paints over it.
import { packed } from "../models/colours.js";
import type { Flooring } from "../models/rooms.js";
import { dimmed, inByteOrder, levelAt, litColour } from "./lighting.js";
import { axesOf, type CameraPose, type Intrinsics, type Picture, type PictureThing } from "./picture.js";
import type { Rasteriser } from "./rasteriser.js";
import type { Label } from "./thing.js";

/** The most pixels that spill past the end of a span. */
const SPILL = 3;
/** Places on a floor's pattern are whole numbers, in steps of this many binary places of a board or tile. */
const FRACTION_BITS = 20;
const ONE = 1 << FRACTION_BITS;
/** A face is at one depth all along a row if 1 / depth changes by less than this from pixel to pixel. */
const LEVEL_SLOPE = 1e-13;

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

/** How a face that shows is painted. */
interface Brush {
  readonly tally: Tally;
  readonly colour: number;
  readonly flooring: Flooring | undefined;
}

const floorShades = new WeakMap<Flooring, Int32Array>();

/** A floor's four shades, which repeat if it has fewer. */
function shadesOf(flooring: Flooring): Int32Array {
  const { shades } = flooring;
  if (!floorShades.has(flooring)) {
    floorShades.set(
      flooring,
      Int32Array.from([0, 1, 2, 3], (at) => inByteOrder(packed(shades[at % shades.length]!))),
    );
  }
  return floorShades.get(flooring)!;
}

/** The three images of some pixels, with the views through which several values are written at once. */
class Images {
  readonly colour: Uint8Array;
  readonly depth: Float32Array;
  readonly segments: Uint16Array;
  readonly colourWords: DataView;
  readonly segmentWords: DataView;

  constructor(pixels: number) {
    this.colour = new Uint8Array(3 * pixels);
    this.depth = new Float32Array(pixels);
    this.segments = new Uint16Array(pixels);
    this.colourWords = new DataView(this.colour.buffer);
    this.segmentWords = new DataView(this.segments.buffer);
  }
}

/** The middle of the longest run of a thing's pixels on the middle row of its box, or on the next row that has any. */
function anchorOf(
  { segment, left, top, right, bottom }: Tally,
  segments: Uint16Array,
  width: number,
): [column: number, row: number] {
  for (let row = (top + bottom - 1) >> 1; ; row++) {
    let longest = 0;
    let middle = 0;
    for (let column = left, run = 0; column < right; column++) {
      run = segments[row * width + column] === segment ? run + 1 : 0;
      if (run <= longest) continue;
      longest = run;
      middle = column - (run >> 1);
    }
    if (longest > 0) return [middle, row];
  }
}

/** Paints the colour and segment of four pixels, from the one whose index is `at`. */
function paintFour(colours: DataView, segments: DataView, at: number, segment: number, shade: number): void {
  colours.setInt32(3 * at + 8, (shade >> 16) | (shade << 8), true);
  colours.setInt32(3 * at + 4, (shade >> 8) | (shade << 16), true);
  colours.setInt32(3 * at, shade | (shade << 24), true);
  segments.setInt32(2 * at + 4, segment | (segment << 16), true);
  segments.setInt32(2 * at, segment | (segment << 16), true);
}

export class Painter {
  /** Where the last rows are painted, since they would spill out of the picture's own arrays. */
  private readonly spareRow: Images;
  /** The images being painted, and the index in them of the row's first pixel. */
  private images: Images;
  private base = 0;
  /** It is kept in a field because V8 allocates floats that are passed as arguments. */
  private levelDepth = Number.NaN;
  /** For x and then z: the camera's position, the first pixel's direction, and that direction's change by column and row. */
  private readonly directions = new Float64Array(8);
  private readonly shades = new Int32Array(4);

  constructor(private readonly rasteriser: Rasteriser) {
    this.spareRow = new Images(rasteriser.width + SPILL);
    this.images = this.spareRow;
  }

  paint(pose: CameraPose, intrinsics: Intrinsics): Picture {
    const { width, height, faceParts } = this.rasteriser;
    const { right, down, forward } = axesOf(pose);
    const { fx, fy, cx, cy } = intrinsics;
    for (const axis of [0, 2] as const) {
      const first = forward[axis] + (right[axis] * (0.5 - cx)) / fx + (down[axis] * (0.5 - cy)) / fy;
      this.directions.set([pose.position[axis], first, right[axis] / fx, down[axis] / fy], 2 * axis);
    }
    const tallies = new Map<Label, Tally>();
    const brushes = new Array<Brush | undefined>(faceParts.length).fill(undefined);
    const [images, spare] = [new Images(width * height), this.spareRow];
    const { colour, depth, segments } = images;
    for (let row = 0; row < height; row++) {
      const fits = (height - 1 - row) * width >= SPILL;
      this.images = fits ? images : spare;
      this.base = fits ? row * width : 0;
      this.paintRow(row, brushes, tallies);
      if (fits) continue;
      colour.set(spare.colour.subarray(0, 3 * width), 3 * row * width);
      depth.set(spare.depth.subarray(0, width), row * width);
      segments.set(spare.segments.subarray(0, width), row * width);
    }
    const things = Array.from(tallies.values(), (tally): PictureThing => {
      const { segment, label, pixels, left, top, right, bottom } = tally;
      const anchor = anchorOf(tally, segments, width);
      return { segment, kind: label.kind, name: label.name, pixels, box: [left, top, right, bottom], anchor };
    });
    return { width, height, colour, depth, segments, things, pose, intrinsics };
  }

  /** Undefined for a face that shows as nothing. */
  private brushFor(face: number, row: number, tallies: Map<Label, Tally>): Brush | undefined {
    const { faceParts, faceMeshes, faceIndices, width } = this.rasteriser;
    const part = faceParts[face];
    if (!part?.label) return undefined;
    const { label, transform, flooring } = part;
    let tally = tallies.get(label);
    if (!tally) {
      // Segments are numbered as they are met, since a thing's place in the scenario's lists could give a secret away.
      tally = { label, segment: tallies.size + 1, pixels: 0, left: width, top: row, right: 0, bottom: 0 };
      tallies.set(label, tally);
    }
    return { tally, colour: inByteOrder(litColour(faceMeshes[face]!, faceIndices[face]!, transform)), flooring };
  }

  private paintRow(row: number, brushes: (Brush | undefined)[], tallies: Map<Label, Tally>): void {
    const { width, buffer } = this.rasteriser;
    const { spans, stride, planes } = buffer;
    const { base } = this;
    for (let from = 0, to = 0; from < width; from = to) {
      to = spans[stride * from + 2 * row]!;
      const face = spans[stride * from + 2 * row + 1]!;
      brushes[face] ??= this.brushFor(face, row, tallies);
      const brush = brushes[face];
      if (!brush) {
        this.levelDepth = 0;
        this.paintLevel(base + from, base + to, 0, 0);
        continue;
      }
      const { tally, colour, flooring } = brush;
      tally.pixels += to - from;
      if (from < tally.left) tally.left = from;
      if (to > tally.right) tally.right = to;
      tally.bottom = row + 1;
      if (flooring) this.paintFloor(row, from, to, face, tally.segment, flooring);
      else if (Math.abs(planes[3 * face]!) >= LEVEL_SLOPE) this.paintSloped(row, from, to, face, tally.segment, colour);
      else {
        this.levelDepth = 1 / (planes[3 * face + 1]! * row + planes[3 * face + 2]!);
        this.paintLevel(base + from, base + to, tally.segment, dimmed(colour, levelAt(this.levelDepth)));
      }
    }
  }

  /** Paints the pixels from index `first` up to `end`, all at the depth in `this.levelDepth`. */
  private paintLevel(first: number, end: number, segment: number, shade: number): void {
    const { depth, colourWords, segmentWords } = this.images;
    const z = this.levelDepth;
    for (let at = first; at < end; at += 4) {
      depth[at + 3] = depth[at + 2] = depth[at + 1] = depth[at] = z;
      paintFour(colourWords, segmentWords, at, segment, shade);
    }
  }

  private paintSloped(row: number, from: number, to: number, face: number, segment: number, colour: number): void {
    const { depth, colourWords, segmentWords } = this.images;
    const { planes } = this.rasteriser.buffer;
    const slope = planes[3 * face]!;
    let nearness = slope * from + planes[3 * face + 1]! * row + planes[3 * face + 2]!;
    for (let at = this.base + from, end = this.base + to; at < end; at += 4, nearness += 4 * slope) {
      const z = 1 / nearness;
      depth[at] = z;
      depth[at + 1] = 1 / (nearness + slope);
      depth[at + 2] = 1 / (nearness + 2 * slope);
      depth[at + 3] = 1 / (nearness + 3 * slope);
      paintFour(colourWords, segmentWords, at, segment, dimmed(colour, levelAt(z)));
    }
  }

  /** Paints a span of floor as runs of one shade, each of which ends where the row leaves a board or tile. */
  private paintFloor(row: number, from: number, to: number, face: number, segment: number, flooring: Flooring): void {
    const { directions: d, shades } = this;
    const { planes } = this.rasteriser.buffer;
    const z = 1 / (planes[3 * face + 1]! * row + planes[3 * face + 2]!);
    this.levelDepth = z;
    const plain = shadesOf(flooring);
    for (let shade = 0; shade < 4; shade++) shades[shade] = dimmed(plain[shade]!, levelAt(z));
    const stagger = (flooring.stagger * ONE) | 0;
    let u = (((d[0]! + z * (d[1]! + d[2]! * from + d[3]! * row)) / flooring.length) * ONE) | 0;
    let v = (((d[4]! + z * (d[5]! + d[6]! * from + d[7]! * row)) / flooring.width) * ONE) | 0;
    const du = (((z * d[2]!) / flooring.length) * ONE) | 0;
    const dv = (((z * d[6]!) / flooring.width) * ONE) | 0;
    const perU = 1 / (Math.abs(du) + 1e-3);
    const perV = 1 / (Math.abs(dv) + 1e-3);
    for (let at = this.base + from, end = this.base + to; at < end; ) {
      const line = v >> FRACTION_BITS;
      const along = (u - Math.imul(line, stagger)) | 0;
      const leftOfU = (du < 0 ? along : ~along) & (ONE - 1);
      const leftOfV = (dv < 0 ? v : ~v) & (ONE - 1);
      const run = 1 + Math.min((leftOfU * perU) | 0, (leftOfV * perV) | 0, end - at - 1);
      this.paintLevel(at, at + run, segment, shades[(line + (along >> FRACTION_BITS)) & 3]!);
      at += run;
      u = (u + Math.imul(run, du)) | 0;
      v = (v + Math.imul(run, dv)) | 0;
    }
  }
}
