// Draws marks on a picture: a coloured label with each number, and a frame of that colour round each small thing.
import type { Picture, PictureThing } from "../../sim/camera/picture.js";
import { clamp } from "../../sim/math.js";
import type { Mark } from "../../sim/replay/format.js";

type Box = readonly [left: number, top: number, right: number, bottom: number];
type Colour = readonly [red: number, green: number, blue: number];

const [DIGIT_WIDTH, DIGIT_HEIGHT] = [5, 7];
/** The digits 0 to 9, side by side. */
const FONT = [
  ".###. ..#.. .###. ####. ...#. ##### ..##. ##### .###. .###.",
  "#...# .##.. #...# ....# ..##. #.... .#... ....# #...# #...#",
  "#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...#",
  "#...# ..#.. ...#. .###. #..#. ....# ####. ...#. .###. .####",
  "#...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....#",
  "#...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ...#.",
  ".###. .###. ##### ####. ...#. .###. .###. ..#.. .###. .##..",
].map((row) => row.split(" "));

/** Dark enough for white digits. Neighbours differ in colour, so that a label can be matched with its frame. */
const COLOURS: readonly Colour[] = [
  [200, 0, 0],
  [0, 70, 220],
  [0, 115, 40],
  [150, 0, 170],
  [0, 0, 0],
  [0, 105, 125],
];
const WHITE: Colour = [255, 255, 255];
/** A dot of a digit is one pixel for about this many of the picture's width. */
const WIDTH_PER_DOT = 256;
/** A thing is framed, and labelled from outside, unless it has this many times its label's pixels. */
const MIN_AREA_FOR_INSIDE = 6;

const grown = ([left, top, right, bottom]: Box, by: number): Box => [left - by, top - by, right + by, bottom + by];

const overlap = (a: Box, b: Box): number =>
  Math.max(0, Math.min(a[2], b[2]) - Math.max(a[0], b[0])) * Math.max(0, Math.min(a[3], b[3]) - Math.max(a[1], b[1]));

/** The places for a label's top left corner, the best first: round the frame, or else on the thing. */
function cornersFor({ anchor }: PictureThing, frame: Box | undefined, width: number, height: number): number[][] {
  if (!frame) {
    const shifts = [0, 1, -1].flatMap((x) => [0, 1, -1].map((y) => [x * width, y * height] as const));
    return shifts.map(([x, y]) => [anchor[0] - (width >> 1) + x, anchor[1] - (height >> 1) + y]);
  }
  const [left, top, right, bottom] = frame;
  return [
    ...[top - height, bottom].flatMap((y) => [left, right - width].map((x) => [x, y])),
    ...[left - width, right].flatMap((x) => [top, bottom - height].map((y) => [x, y])),
  ];
}

/** A copy of the picture's colours with the marks drawn on it. A mark whose thing is not in the picture is left out. */
export function drawMarks({ width, height, colour, things }: Picture, marks: readonly Mark[]): Uint8Array {
  const pixels = colour.slice();
  const dot = Math.max(1, Math.round(width / WIDTH_PER_DOT));
  const fill = ([left, top, right, bottom]: Box, paint: Colour): void => {
    for (let row = Math.max(0, top); row < Math.min(height, bottom); row++)
      for (let column = Math.max(0, left); column < Math.min(width, right); column++)
        pixels.set(paint, 3 * (row * width + column));
  };
  const labelHeight = (DIGIT_HEIGHT + 2) * dot;
  const labels = marks.flatMap(({ name, number }) => {
    const thing = things.find((each) => each.name === name);
    if (!thing) return [];
    const digits = [...`${number}`].map(Number);
    const labelWidth = (digits.length * (DIGIT_WIDTH + 1) + 1) * dot;
    const isSmall = thing.pixels < MIN_AREA_FOR_INSIDE * labelWidth * labelHeight;
    const frame = isSmall ? grown(thing.box, dot + 1) : undefined;
    return { thing, digits, labelWidth, frame, paint: COLOURS[number % COLOURS.length]! };
  });
  for (const { frame, paint } of labels) {
    if (!frame) continue;
    const [left, top, right, bottom] = frame;
    for (const y of [top, bottom - 1]) fill([left, y, right, y + 1], paint);
    for (const x of [left, right - 1]) fill([x, top, x + 1, bottom], paint);
  }
  // A label should cover neither another label nor an object. The smallest things choose their places first.
  const taken = labels.flatMap(({ thing, frame }) => (frame && thing.kind === "object" ? [frame] : []));
  for (const { thing, digits, labelWidth, frame, paint } of labels.sort((a, b) => a.thing.pixels - b.thing.pixels)) {
    const places = cornersFor(thing, frame, labelWidth, labelHeight).map(([x, y]): Box => {
      const left = clamp(x!, 0, Math.max(0, width - labelWidth));
      const top = clamp(y!, 0, Math.max(0, height - labelHeight));
      return [left, top, left + labelWidth, top + labelHeight];
    });
    const covered = places.map((place) => taken.reduce((sum, other) => sum + overlap(place, other), 0));
    const label = places[covered.indexOf(Math.min(...covered))]!;
    taken.push(grown(label, dot));
    fill(label, paint);
    for (const [place, digit] of digits.entries())
      for (let row = 0; row < DIGIT_HEIGHT; row++)
        for (let column = 0; column < DIGIT_WIDTH; column++) {
          if (FONT[row]![digit]![column] !== "#") continue;
          const [x, y] = [label[0] + (place * (DIGIT_WIDTH + 1) + column + 1) * dot, label[1] + (row + 1) * dot];
          fill([x, y, x + dot, y + dot], WHITE);
        }
  }
  return pixels;
}
