import { clamp, minBy, type Point, type Rect } from "../../../sim/math.js";

/** Something to be written over the scene. Lengths are in CSS pixels. */
export interface Label {
  readonly kind: "room" | "goal" | "furniture" | "faucet" | "agent" | "object" | "bubble";
  /** What it says, for screen readers. */
  readonly text: string;
  /** The room, furniture or object that it marks. */
  readonly subject?: string;
  readonly anchor: Point;
  readonly size: Point;
  /** Where its centre may go, in order of preference. */
  readonly places: readonly Point[];
  /** If given, places are tried cheapest first. */
  cost?(box: Rect): number;
  /** If there is no free place, it takes one from labels that are not essential. Those are left out instead. */
  readonly isEssential?: boolean;
  /** The line to its anchor, which goes under every label. */
  drawTail?(pen: CanvasRenderingContext2D, box: Rect): void;
  draw(pen: CanvasRenderingContext2D, box: Rect): void;
}

export interface PlacedLabel {
  readonly label: Label;
  readonly box: Rect;
}

const GAP = 2;
const EDGE = 4;
/** How far inside the view a room's name stays. */
const INSET = 14;
const DIRECTIONS = [
  [0, -1],
  [0.75, -0.75],
  [-0.75, -0.75],
  [1, 0],
  [-1, 0],
  [0, 1],
  [0.75, 0.75],
  [-0.75, 0.75],
] as const;

/** Places round an anchor, above it first, each with this much room between the anchor and the label. */
export function around([x, y]: Point, [width, height]: Point, gaps: readonly number[]): Point[] {
  return gaps.flatMap((gap) =>
    DIRECTIONS.map(
      ([dx, dy]): Point => [x + (Math.sign(dx) * width) / 2 + dx * gap, y + (Math.sign(dy) * height) / 2 + dy * gap],
    ),
  );
}

/**
 * Where a room's name goes, given its corners in order: on its far wall, where it hides nothing.
 * If that is out of view, it is the nearest point that is in view and in the room, if there is one.
 */
export function signpost(corners: readonly Point[], [width, height]: Point): Point {
  const sides = corners.map((from, index) => [from, corners[(index + 1) % corners.length]!] as const);
  const middles = sides.map(([from, to]): Point => [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]);
  const far = minBy(middles, ([, y]) => y)!;
  const [x, y] = [clamp(far[0], INSET, width - INSET), clamp(far[1], INSET, height - INSET)];
  // Tried just below, since a name that has only slid along the wall is on the room's edge.
  const turns = sides.map(
    ([from, to]) => (to[0] - from[0]) * (y + INSET - from[1]) - (to[1] - from[1]) * (x - from[0]),
  );
  return turns.every((turn) => turn > 0) || turns.every((turn) => turn < 0) ? [x, y] : far;
}

export function sharedArea(a: Rect, b: Rect): number {
  const shared = (axis: 0 | 1): number =>
    Math.max(0, Math.min(a[axis + 2]!, b[axis + 2]!) - Math.max(a[axis], b[axis]));
  return shared(0) * shared(1);
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a[0] < b[2] + GAP && b[0] < a[2] + GAP && a[1] < b[3] + GAP && b[1] < a[3] + GAP;
}

/** Gives each label, in order, the first of its places that is free. No two of the results overlap. */
export function layOut(labels: readonly Label[], keepClear: readonly Rect[], [width, height]: Point): PlacedLabel[] {
  let placed: PlacedLabel[] = [];
  for (const label of labels) {
    const [x, y] = label.anchor;
    if (label.kind !== "bubble" && (x < 0 || y < 0 || x > width || y > height)) continue;
    const [w, h] = label.size;
    const boxes = label.places.map(([centreX, centreY]): Rect => {
      const left = Math.round(clamp(centreX - w / 2, EDGE, width - w - EDGE));
      const top = Math.round(clamp(centreY - h / 2, EDGE, height - h - EDGE));
      return [left, top, left + w, top + h];
    });
    const { cost } = label;
    if (cost) boxes.sort((a, b) => cost(a) - cost(b));
    const avoiding = (others: readonly PlacedLabel[], clear: readonly Rect[]): Rect | undefined =>
      boxes.find(
        (box) => !clear.some((area) => overlaps(area, box)) && !others.some((other) => overlaps(other.box, box)),
      );
    const essential = placed.filter((other) => other.label.isEssential);
    const box =
      avoiding(placed, keepClear) ??
      (label.isEssential ? (avoiding(essential, keepClear) ?? avoiding(essential, [])) : avoiding(placed, []));
    if (box) placed = [...placed.filter((other) => !overlaps(other.box, box)), { label, box }];
  }
  return placed;
}
