import type { Random } from "../../sim/random.js";
import { FURNITURE, type FurnitureClass } from "../catalogue/furniture.js";
import {
  AISLE,
  atWall,
  GAP,
  type Group,
  type GroupMaker,
  inFrontOf,
  inRow,
  maybe,
  onTop,
  type PlannedPiece,
  picture,
  rug,
  standing,
} from "./group.js";

const SIDES = [-1, 1] as const;

/** Turns a yaw by a few random degrees, so that chairs do not stand perfectly straight. */
const askew = (random: Random, yaw: number, most: number): number => yaw + random.integer(-most, most);

export const alone =
  (kind: FurnitureClass): GroupMaker =>
  () =>
    inRow([atWall(kind)]);

export const ornament =
  (kind: FurnitureClass): GroupMaker =>
  () => ({ pieces: [atWall(kind)], access: [] });

export const wallArt: GroupMaker = (random) => ({ pieces: [picture(random)], access: [] });

/** A low piece against the wall, often with a picture over it or a lamp on it. */
export const sideboard =
  (kind: FurnitureClass): GroupMaker =>
  (random) => {
    const base = atWall(kind, 0, FURNITURE[kind].size[0] + random.integer(-1, 4) / 10);
    const lamp = onTop("table_lamp", base, random.pick(SIDES) * (base.size[0] / 2 - 0.18));
    const pieces = [base, ...maybe(random, 0.65, picture(random)), ...maybe(random, kind === "bench" ? 0 : 0.35, lamp)];
    return { pieces, access: [inFrontOf(base)] };
  };

export const shelves: GroupMaker = (random) =>
  inRow(Array.from({ length: random.integer(1, 3) }, () => atWall("bookshelf")));

export const bed: GroupMaker = (random, { width, depth }) => {
  const frame = atWall("bed", 0, random.pick(width < 4 ? [1, 1.4, 1.6] : [1.6, 1.8]));
  const [half, foot] = [frame.size[0] / 2, frame.size[2] + GAP];
  const sides = half < 0.6 ? [random.pick(SIDES)] : SIDES;
  const nightstands = sides.map((side) => atWall("nightstand", side * (half + 0.27)));
  const bench = maybe(random, depth > 4 ? 0.5 : 0, standing("bench", 0, foot + 0.25));
  return {
    pieces: [
      frame,
      ...nightstands,
      ...nightstands.flatMap((nightstand) => maybe(random, 0.75, onTop("table_lamp", nightstand))),
      ...bench,
      ...maybe(random, 0.7, picture(random)),
      ...maybe(random, 0.7, rug(0, foot - 0.35, 2 * half + 1, 1.8)),
    ],
    access: [
      [-half, foot, half, foot + AISLE + 0.45 * bench.length],
      ...sides.map((side): Group["access"][number] =>
        side < 0 ? [-half - AISLE, 0.5, -half, foot] : [half, 0.5, half + AISLE, foot],
      ),
    ],
  };
};

/** A sofa at depth `z` that faces along `towards`, with a coffee table and a rug in front, and maybe armchairs and lamps. */
function seating(random: Random, z: number, towards: 1 | -1, roomy: boolean): PlannedPiece[] {
  const sofa = standing("sofa", 0, z, towards > 0 ? 0 : 180, random.pick(roomy ? [2.1, 2.3, 2.5] : [1.6, 1.9]));
  const half = sofa.size[0] / 2;
  const tableZ = z + towards * 1.1;
  const side = random.pick(SIDES);
  const sideTable = standing("side_table", side * (half + 0.3), z - towards * 0.15);
  const armchair = (at: number): PlannedPiece =>
    standing("armchair", at * 1.35, tableZ + towards * 0.05, askew(random, -90 * at, 12));
  return [
    sofa,
    standing("coffee_table", 0, tableZ, 0, random.pick([1, 1.1, 1.3])),
    rug(0, tableZ - towards * 0.1, 2 * half + 0.3, 1.7),
    ...maybe(random, 0.6, sideTable, ...maybe(random, 0.5, onTop("table_lamp", sideTable))),
    ...maybe(random, 0.45, standing("floor_lamp", -side * (half + 0.25), z - towards * 0.2)),
    ...SIDES.flatMap((at) => maybe(random, roomy ? 0.55 : 0.1, armchair(at))),
  ];
}

/** The television is at the wall. The sofa faces it from the far wall or, in a deep room, from the middle. */
export const lounge: GroupMaker = (random, { width, depth }) => {
  const stand = atWall("tv_stand", 0, random.pick([1.4, 1.6, 1.8]));
  const sofaZ = depth < 4.6 ? depth - 0.45 - GAP : random.between(2.9, Math.min(3.4, depth - 1.3));
  return {
    pieces: [stand, onTop("tv", stand), ...seating(random, sofaZ, -1, width > 4.4)],
    access: [[-0.9, 0.5, 0.9, sofaZ]],
  };
};

export const sofaAtWall: GroupMaker = (random, { width }) => ({
  pieces: [...seating(random, 0.45 + GAP, 1, width > 4.4), ...maybe(random, 0.8, picture(random))],
  access: [[-0.8, 0.9, 0.8, 1.9 + AISLE]],
});

export const readingNook: GroupMaker = (random) => {
  const side = random.pick(SIDES);
  const chair = standing("armchair", 0, 0.56, side * random.integer(0, 15));
  const beside = random.chance(0.4)
    ? standing("armchair", side * 1.7, 0.56, -chair.yaw)
    : atWall("floor_lamp", -side * 0.76);
  return { pieces: [chair, atWall("side_table", side * 0.85), beside], access: [inFrontOf(chair)] };
};

export const workplace: GroupMaker = (random) => {
  const desk = atWall("desk", 0, random.pick([1.3, 1.5, 1.8]));
  const chair = standing("office_chair", random.between(-0.2, 0.2), 1.14, askew(random, 180, 20));
  const lamp = onTop("table_lamp", desk, random.pick(SIDES) * (desk.size[0] / 2 - 0.18), -0.18);
  return {
    pieces: [desk, chair, ...maybe(random, 0.7, lamp), ...maybe(random, 0.4, picture(random))],
    access: [[-desk.size[0] / 2, 0.7, desk.size[0] / 2, 1.5 + AISLE]],
  };
};

/** A desk out in the room, with its owner's back to the bookshelves and chairs for visitors. */
export const study: GroupMaker = (random) => ({
  pieces: [
    ...SIDES.map((side) => atWall("bookshelf", side * 0.46)),
    standing("office_chair", random.between(-0.15, 0.15), 0.95, askew(random, 0, 15)),
    standing("desk", 0, 1.7, 180, 1.8),
    ...maybe(random, 0.6, ...SIDES.map((side) => standing("chair", side * 0.42, 2.4, askew(random, 180, 12)))),
    ...maybe(random, 0.6, rug(0, 1.8, 2.6, 2.2)),
  ],
  access: [[-0.9, 0.4, 0.9, 2.7 + AISLE]],
});

/** A table in the open, with `perSide` chairs along each of its long sides. */
export const diningSet =
  (perSide: number): GroupMaker =>
  (random) => {
    const length = 0.3 + 0.65 * perSide;
    const chair = (x: number, z: number, yaw: number): PlannedPiece => standing("chair", x, z, askew(random, yaw, 8));
    const places = Array.from({ length: perSide }, (_, i) => 0.65 * (i - (perSide - 1) / 2));
    const heads = SIDES.map((side) => chair(side * (length / 2 + 0.29), 0, -90 * side));
    return {
      pieces: [
        standing("dining_table", 0, 0, 0, length),
        ...places.flatMap((x) => [chair(x, -0.74, 0), chair(x, 0.74, 180)]),
        ...maybe(random, 0.35, ...heads),
        ...maybe(random, perSide > 2 ? 0.6 : 0, rug(0, 0, length + 1.2, 2.3)),
      ],
      access: [[-length / 2 - 0.7, -1.7, length / 2 + 0.7, 1.7]],
    };
  };

/** A table for two against the wall. */
export const breakfastTable: GroupMaker = (random) => {
  const table = atWall("dining_table", 0, 0.9);
  const chairs = SIDES.map((side) => standing("chair", side * 0.74, 0.47, askew(random, -90 * side, 8)));
  return { pieces: [table, ...chairs, ...maybe(random, 0.5, picture(random))], access: [inFrontOf(table)] };
};

/** Sink and stove in a run of counters that takes up much of the wall, and an island if there is room. */
export const kitchenRun: GroupMaker = (random, { width, depth }) => {
  const length = Math.min(5.4, random.chance(0.4) ? width - 2 * GAP : random.between(0.6, 0.9) * width);
  const hasFridge = length > 3.4;
  const worktop = length - 1.4 - (hasFridge ? 0.8 : 0);
  const count = worktop > 1.8 ? 3 : worktop > 0.9 ? 2 : 1;
  const counter = atWall("counter", 0, Math.max(0.45, (worktop - GAP * (count + 3)) / count));
  const line = [
    ...(hasFridge ? [atWall("fridge")] : []),
    ...(count > 1 ? [counter] : []),
    atWall("sink"),
    counter,
    atWall("stove"),
    ...(count > 2 ? [counter] : []),
  ];
  const run = inRow(random.chance(0.5) ? line : line.reverse());
  if (depth < 4.4 || length < 3 || random.chance(0.45)) return run;
  const island = standing("kitchen_island", length / 2, 2.15, 180, random.pick([1.5, 1.8, 2.1]));
  const offsets = island.size[0] > 1.6 ? [-0.6, 0, 0.6] : [-0.35, 0.35];
  return {
    pieces: [...run.pieces, island, ...offsets.map((x) => standing("stool", length / 2 + x, 2.83, 180))],
    access: [...run.access, [length / 2 - 1.1, 0.7, length / 2 + 1.1, 3.05 + AISLE]],
  };
};

export const counters: GroupMaker = (random) =>
  inRow(Array.from({ length: random.integer(1, 2) }, () => atWall("counter", 0, random.pick([0.8, 1, 1.2]))));

/** A long rug down the middle of a corridor. */
export const runner: GroupMaker = (random, { width }) => ({
  pieces: [rug(0, 0, Math.min(6, width * random.between(0.4, 0.7)), 0.7)],
  access: [],
});
