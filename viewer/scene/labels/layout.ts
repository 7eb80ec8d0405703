import { clamp, minBy, type Point, type Rect, type Vector } from "../../../sim/math.js";
import type { ReplayTimeline } from "../../replay/timeline.js";
import type { Context2D } from "../gpu.js";
import type { ObjectPlacement } from "../placements.js";

export interface LabelFrame {
  readonly timeline: ReplayTimeline;
  readonly tick: number;
  /** The agent whose beliefs are shown, or undefined to show the true state. */
  readonly observer: number | undefined;
  readonly hidesBubbles?: boolean;
  /** For each agent, the tick at which it is posed (the past, if it is shown as last seen), or undefined if hidden. */
  readonly agentTicks: readonly (number | undefined)[];
  /** The objects' placements, adjusted to the heights at which they are drawn. */
  readonly placements: readonly ObjectPlacement[];
  readonly size: Point;
  readonly pixelsPerMetre: number;
  project(position: Vector): Point;
}

/** Something to be written over the scene. Lengths are in CSS pixels. */
export interface Label {
  readonly kind: "room" | "goal" | "furniture" | "faucet" | "door" | "control" | "agent" | "object" | "bubble";
  /** The label's text, for screen readers. */
  readonly text: string;
  /** The name of what the label marks. */
  readonly subject?: string;
  readonly anchor: Point;
  readonly size: Point;
  /** Candidate positions for the label's centre, in order of preference. */
  readonly places: readonly Point[];
  /** The cost of a candidate position. If it is given, candidates are tried cheapest first. */
  cost?(box: Rect): number;
  /** An essential label that finds no free position displaces labels that are not essential, which are left out. */
  readonly isEssential?: boolean;
  /** Draws the pointer to the anchor. Tails are drawn first, so that they never cover a label. */
  drawTail?(ctx: Context2D, box: Rect): void;
  draw(ctx: Context2D, box: Rect): void;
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

/** Candidate positions in eight directions round an anchor, the one above it first, at each of these distances. */
export function around([x, y]: Point, [width, height]: Point, gaps: readonly number[]): Point[] {
  return gaps.flatMap((gap) =>
    DIRECTIONS.map(
      ([dx, dy]): Point => [x + (Math.sign(dx) * width) / 2 + dx * gap, y + (Math.sign(dy) * height) / 2 + dy * gap],
    ),
  );
}

/** Where a room's name goes: on the far wall or, if that is off screen, at the nearest visible point in the room. */
export function roomAnchor(corners: readonly Point[], [width, height]: Point): Point {
  const sides = corners.map((from, index) => [from, corners[(index + 1) % corners.length]!] as const);
  const middles = sides.map(([from, to]): Point => [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]);
  const far = minBy(middles, ([, y]) => y)!;
  const [x, y] = [clamp(far[0], INSET, width - INSET), clamp(far[1], INSET, height - INSET)];
  // Tests whether a point just below is in the room, because a point on the wall itself is on the boundary.
  const turns = sides.map(
    ([from, to]) => (to[0] - from[0]) * (y + INSET - from[1]) - (to[1] - from[1]) * (x - from[0]),
  );
  return turns.every((turn) => turn > 0) || turns.every((turn) => turn < 0) ? [x, y] : far;
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a[0] < b[2] + GAP && b[0] < a[2] + GAP && a[1] < b[3] + GAP && b[1] < a[3] + GAP;
}

/** Gives each label, in order, its first free candidate position. No two placed labels overlap. */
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
