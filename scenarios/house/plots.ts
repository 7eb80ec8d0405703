// Floor plans are drawn in whole decimetres, so that edges meet exactly.
import { boundingRect, clamp, growRect, type Rect, rectCentre } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import type { RoomType } from "../catalogue/furniture.js";

export type Range = readonly [least: number, most: number];

/** A room before it has doors: its floor, in decimetres. */
export interface Plot {
  type: RoomType;
  area: Rect;
}

export const WALL = 2;

/** A room in a row. Its measures include half a wall on each side, so that the rooms of a row tile. */
interface Bay {
  type: RoomType;
  widths: Range;
  width: number;
  left: number;
}

/** Which part of the house's range of room sizes each type takes its width from. */
const WIDTH_SHARES: Record<Exclude<RoomType, "bathroom" | "hallway">, Range> = {
  living_room: [0.3, 1],
  kitchen: [0.15, 0.75],
  bedroom: [0.1, 0.65],
  dining_room: [0, 0.55],
  office: [0, 0.5],
};
const BATHROOM_WIDTHS: Range = [24, 30];
const CORRIDOR_WIDTHS: Range = [17, 21];
/** The smallest step in a house's outline, in decimetres. A smaller one would look like a mistake. */
const MIN_NOTCH = 25;

function shareOf([least, most]: Range, share: number): number {
  return Math.round(least + (most - least) * share);
}

function drawBay(type: RoomType, spans: Range, random: Random): Bay {
  const widths: Range =
    type === "bathroom" || type === "hallway"
      ? BATHROOM_WIDTHS
      : [shareOf(spans, WIDTH_SHARES[type][0]), shareOf(spans, WIDTH_SHARES[type][1])];
  return { type, widths, width: random.integer(...widths), left: 0 };
}

const lengthOf = (row: readonly Bay[]): number => row.reduce((sum, { width }) => sum + width, 0);

/** Brings a row as near to a length as its rooms' limits allow. */
function stretch(row: readonly Bay[], length: number): void {
  for (let moved = true; moved; ) {
    moved = false;
    for (const bay of row) {
      const width = clamp(bay.width + Math.sign(length - lengthOf(row)), ...bay.widths);
      moved ||= width !== bay.width;
      bay.width = width;
    }
  }
}

function lineUp(row: readonly Bay[], start: number): void {
  let left = start;
  for (const bay of row) {
    bay.left = left;
    left += bay.width;
  }
}

/** Splits the rooms into two rows, back to back. The short row's position makes the outline a bar, an L, a T or a U. */
function drawRows(bays: readonly Bay[], random: Random): [long: Bay[], short: Bay[]] {
  const isBar = bays.length < 3 || (bays.length % 2 === 0 && random.chance(0.4));
  const shortCount = isBar ? Math.floor(bays.length / 2) : Math.ceil(bays.length / 2) - 1;
  const short = bays.slice(0, shortCount);
  const long = bays.slice(shortCount);
  if (isBar || lengthOf(long) - lengthOf(short) < MIN_NOTCH) {
    stretch(short, lengthOf(long));
    stretch(long, lengthOf(short));
  }
  const slack = lengthOf(long) - lengthOf(short);
  const outline = slack < MIN_NOTCH ? "L" : random.pick(["L", "T", "U"]);
  lineUp(long, 0);
  lineUp(short, outline === "T" ? Math.round(slack / 2) : 0);
  if (outline === "U") for (const bay of short.slice(Math.ceil(short.length / 2))) bay.left += slack;
  return [long, short];
}

/** The rooms of the long row that have a wing behind them: those at one end, or at both. */
function wingHosts(long: readonly Bay[], count: number, random: Random): Bay[] {
  const atStart = random.integer(0, count);
  return [...long.slice(0, atStart), ...long.slice(long.length - (count - atStart))];
}

function corridorPlots(count: number, from: number, to: number, width: number): Plot[] {
  const edge = (index: number): number => shareOf([from, to], index / count);
  return Array.from({ length: count }, (_, i) => ({ type: "hallway", area: [edge(i), 0, edge(i + 1), width] }));
}

/** Mirrors the plan at random, centres it and takes the walls off each room. */
function finish(plots: readonly Plot[], random: Random): Plot[] {
  const [x, z] = rectCentre(boundingRect(plots.map(({ area }) => area))).map(Math.round) as [number, number];
  const [flipX, flipZ] = [random.chance(0.5), random.chance(0.5)];
  return plots.map(({ type, area }) => {
    const [minX, maxX] = flipX ? [x - area[2], x - area[0]] : [area[0] - x, area[2] - x];
    const [minZ, maxZ] = flipZ ? [z - area[3], z - area[1]] : [area[1] - z, area[3] - z];
    return { type, area: growRect([minX, minZ, maxX, maxZ], -WALL / 2) };
  });
}

/** Lays rooms out in two rows, with the hallways as a corridor between them and, in a big house, wings behind. */
export function drawPlots(types: readonly RoomType[], roomSpan: Range, random: Random): Plot[] {
  const spans: Range = [Math.round(10 * roomSpan[0]) + WALL, Math.round(10 * roomSpan[1]) + WALL];
  const drawDepth = (): number => shareOf(spans, random.between(0.05, 0.55));
  const bays = random.shuffled(types.filter((type) => type !== "hallway")).map((type) => drawBay(type, spans, random));
  const hallways = types.length - bays.length;
  const corridor = hallways > 0 ? random.integer(...CORRIDOR_WIDTHS) : 0;
  const wingCount =
    bays.length > 8 ? random.integer(1, Math.floor(bays.length / 3)) : Number(bays.length > 7 && random.chance(0.3));
  const wings = bays.splice(0, wingCount);
  const [long, short] = drawRows(bays, random);
  const hosts = wingHosts(long, wingCount, random);
  const [longDepth, shortDepth, wingDepth] = [drawDepth(), drawDepth(), drawDepth()];
  const back = corridor + longDepth;

  // A corridor often ends at a door, with the last room of the row reaching across it.
  const closesCorridor = (bay: Bay): boolean =>
    long.length > 2 && bay.type !== "bathroom" && back <= spans[1] && random.chance(0.75);
  const [first, last] = [long[0]!, long.at(-1)!];
  const closing = [first, last].filter(closesCorridor);
  const bayWindow = ({ type }: Bay, depth: number): number =>
    type === "living_room" && random.chance(0.25) && spans[1] - depth >= 8
      ? random.integer(8, Math.min(14, spans[1] - depth))
      : 0;

  return finish(
    [
      ...long.map((bay): Plot => {
        const front = closing.includes(bay) ? 0 : corridor;
        const extra = hosts.includes(bay) ? 0 : bayWindow(bay, back - front);
        return { type: bay.type, area: [bay.left, front, bay.left + bay.width, back + extra] };
      }),
      ...short.map((bay): Plot => {
        const depth = shortDepth + bayWindow(bay, shortDepth);
        return { type: bay.type, area: [bay.left, -depth, bay.left + bay.width, 0] };
      }),
      ...wings.map(({ type, width }, i): Plot => {
        const host = hosts[i]!;
        const right = host.left + (type === "bathroom" ? Math.min(width, host.width) : host.width);
        return { type, area: [host.left, back, right, back + wingDepth] };
      }),
      ...corridorPlots(
        hallways,
        closing.includes(first) ? first.width : 0,
        closing.includes(last) ? last.left : lengthOf(long),
        corridor,
      ),
    ],
    random,
  );
}
