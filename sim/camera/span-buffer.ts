// Hidden surfaces are removed a span at a time instead of a pixel at a time. Each row of the picture is a list of spans,
// and a span is a run of pixels that show one flat face. So a wall costs one step a row, and each pixel is painted once.

/** The face that fills an empty buffer. It is infinitely far away. */
export const NO_FACE = 0;
/** Of two faces in the same plane, the later one shows. This margin keeps rounding from deciding. */
const LATER_MARGIN = 1 + 1e-9;

export class SpanBuffer {
  /** At `stride` × column + 2 × row, for a span's first pixel: the column just past the span, and then its face. */
  readonly spans: Int32Array;
  /** Faces are drawn downwards, so rows lie side by side. The padding keeps columns from sharing the same cache lines. */
  readonly stride: number;
  /** For each face, the a, b and c with which 1 / depth = a × column + b × row + c. */
  planes = new Float64Array(3 * 1024);
  /** The number of the face being drawn. Only faces that get a span use up a number. */
  face = NO_FACE + 1;
  /** For each row, the first column of the face being drawn and the column just past it. */
  readonly left: Int32Array;
  readonly right: Int32Array;
  /** For each row, a bit for each column in which a span starts. */
  private readonly starts: Int32Array;
  private readonly wordsPerRow: number;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.stride = 2 * height + 16;
    this.spans = new Int32Array(this.stride * width);
    this.left = new Int32Array(height);
    this.right = new Int32Array(height);
    this.wordsPerRow = (width + 31) >> 5;
    this.starts = new Int32Array(this.wordsPerRow * height);
  }

  clear(): void {
    const { spans, starts, width, height, wordsPerRow } = this;
    starts.fill(0);
    for (let row = 0; row < height; row++) {
      starts[row * wordsPerRow] = 1;
      spans[2 * row] = width;
      spans[2 * row + 1] = NO_FACE;
    }
    this.face = NO_FACE + 1;
  }

  /**
   * Draws the current face, whose entries in `planes`, `left` and `right` are set, on the rows from `top` up to `bottom`.
   * Returns whether any of it is in front. With `isProbe`, it only answers that, and draws nothing.
   */
  draw(top: number, bottom: number, isProbe: boolean): boolean {
    const { spans, starts, planes, left, right, stride, wordsPerRow, face } = this;
    const a = planes[3 * face]! * LATER_MARGIN;
    const b = planes[3 * face + 1]! * LATER_MARGIN;
    const c = planes[3 * face + 2]! * LATER_MARGIN;
    let shows = false;
    for (let row = top; row < bottom; row++) {
      let column = left[row]!;
      const last = right[row]!;
      if (column >= last) continue;
      const base = 2 * row;
      const words = row * wordsPerRow;
      let word = column >> 5;
      let bits = starts[words + word]! & (-1 >>> (31 - (column & 31)));
      while (bits === 0) bits = starts[words + --word]!;
      let start = (word << 5) + 31 - Math.clz32(bits);
      // The span that the face has just taken on this row, which the next piece lengthens if they touch.
      let own = -1;
      while (column < last) {
        const end = spans[base + stride * start]!;
        const other = spans[base + stride * start + 1]!;
        let from = column;
        let to = Math.min(end, last);
        // The face's lead over the other changes steadily along the row, so its two ends tell where it is positive.
        const slope = a - planes[3 * other]!;
        const lead = (b - planes[3 * other + 1]!) * row + (c - planes[3 * other + 2]!);
        const leadsFirst = lead + slope * from > 0;
        const leadsLast = lead + slope * (to - 1) > 0;
        if (leadsFirst || leadsLast) {
          if (isProbe) return true;
          shows = true;
          if (leadsFirst !== leadsLast) {
            const crossing = Math.max(from + 1, Math.min(to - 1, Math.ceil(-lead / slope))) | 0;
            if (leadsFirst) to = crossing;
            else from = crossing;
          }
          if (to < end) {
            spans[base + stride * to] = end;
            spans[base + stride * to + 1] = other;
            starts[words + (to >> 5)]! |= 1 << to;
          }
          if (own >= 0 && spans[base + stride * own] === from) starts[words + (from >> 5)]! &= ~(1 << from);
          else {
            own = from;
            spans[base + stride * start] = from;
            spans[base + stride * from + 1] = face;
            starts[words + (from >> 5)]! |= 1 << from;
          }
          spans[base + stride * own] = to;
        }
        column = end;
        start = end;
      }
    }
    if (shows) this.nextFace();
    return shows;
  }

  private nextFace(): void {
    if (3 * ++this.face < this.planes.length) return;
    const planes = new Float64Array(2 * this.planes.length);
    planes.set(this.planes);
    this.planes = planes;
  }
}
