// Draws validation curves as an SVG. It has no background, and its greys are legible on light and dark pages.
import { realpathSync } from "node:fs";
import { InputError } from "../../sim/errors.js";
import { CURVE_COLOURS, type Point } from "./curves.js";
import { findTrainings, Trainings } from "./trainings.js";

const PANELS = [
  ["valProgress", "Validation progress"],
  ["valSuccess", "Validation success"],
] as const;
const UNITS = [
  ["hours", 3600],
  ["minutes", 60],
  ["seconds", 1],
] as const;
const DASHES = ["none", "7 4", "2 3"];
const MAX_LINES = CURVE_COLOURS.length * DASHES.length;
const MAX_DOTS = 40;
const MAX_NAME_LENGTH = 48;
export const GREY = "#787f8a";

const WIDTH = 800;
const PLOT = { left: 44, top: 34, width: 336, height: 210 };
const LEGEND = { top: 312, row: 22, swatch: 30, letter: 8 };

interface Line {
  readonly name: string;
  readonly validations: readonly Point[];
}

export const short = (value: number): number => Number(value.toFixed(2));

/** Escapes text for XML, replacing control characters, most of which XML cannot represent. */
const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD").replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const label = (x: number, y: number, anchor: string, text: string | number, more = ""): string =>
  `<text x="${short(x)}" y="${short(y)}" text-anchor="${anchor}"${more}>${escaped(String(text))}</text>`;

export const colourOf = (index: number): string => CURVE_COLOURS[index % CURVE_COLOURS.length]!;

const stroke = (index: number): string =>
  `fill="none" stroke="${colourOf(index)}" stroke-width="2" stroke-linejoin="round" stroke-dasharray="${DASHES[Math.floor(index / CURVE_COLOURS.length)]}"`;

/** Axis ticks at round values from 0 up to `end`. */
export function ticksTo(end: number): number[] {
  const power = 10 ** Math.floor(Math.log10(end / 6));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= end / 6)!;
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, index) => index * step);
}

type Across = "seconds" | "episodes";

function panel(lines: readonly Line[], across: Across, measure: string, title: string): string[] {
  const longest = lines.reduce((most, { validations }) => Math.max(most, validations.at(-1)![across]), 1);
  const time = UNITS.find(([, seconds]) => longest >= 3 * seconds) ?? UNITS[2];
  const [unit, length] = across === "seconds" ? time : ["rollouts", 1];
  const x = (spent: number): number => short((spent / longest) * PLOT.width);
  const y = (share: number): number => short((1 - share) * PLOT.height);
  const curves = lines.flatMap(({ validations }, index) => {
    const dots = validations.flatMap((at) => (at[measure] === undefined ? [] : [[x(at[across]), y(at[measure])]]));
    const marked = dots.length > MAX_DOTS ? [] : dots;
    return [
      `<polyline points="${dots.join(" ")}" ${stroke(index)}/>`,
      ...marked.map(([left, top]) => `<circle cx="${left}" cy="${top}" r="2.5" fill="${colourOf(index)}"/>`),
    ];
  });
  return [
    label(0, -14, "start", title, ' font-size="15" font-weight="bold"'),
    ...[0, 0.2, 0.4, 0.6, 0.8, 1].flatMap((share) => [
      `<path d="M0 ${y(share)}H${PLOT.width}" stroke="${GREY}" stroke-opacity="${share === 0 ? 1 : 0.25}"/>`,
      label(-8, y(share) + 4, "end", share.toFixed(1)),
    ]),
    ...ticksTo(longest / length).flatMap((time) => [
      `<path d="M${x(time * length)} ${PLOT.height}v5" stroke="${GREY}"/>`,
      label(x(time * length), PLOT.height + 20, "middle", short(time)),
    ]),
    label(PLOT.width / 2, PLOT.height + 40, "middle", `${unit} of training`),
    ...curves,
  ];
}

function legend(lines: readonly Line[]): { parts: string[]; bottom: number } {
  let [x, y] = [PLOT.left, LEGEND.top];
  const parts = lines.flatMap(({ name }, index) => {
    const letters = [...name];
    const text = letters.length > MAX_NAME_LENGTH ? `${letters.slice(0, MAX_NAME_LENGTH - 1).join("")}…` : name;
    // Estimate the width, as there is no font to measure. Letters past Latin, Greek and Cyrillic count double.
    const width = LEGEND.swatch + 16 + LEGEND.letter * text.replace(/[^ -\u052F]/gu, "mm").length;
    if (x > PLOT.left && x + width > WIDTH) [x, y] = [PLOT.left, y + LEGEND.row];
    const left = x;
    x += width;
    return [`<path d="M${left} ${y - 4}h24" ${stroke(index)}/>`, label(left + LEGEND.swatch, y, "start", text)];
  });
  return { parts, bottom: y + 12 };
}

function linesOf(path: string): Line[] {
  const { length } = findTrainings(path);
  if (length === 0) throw new InputError(`${path} holds no training. Give a folder that cohabit train wrote.`);
  if (length > MAX_LINES) {
    throw new InputError(`${path} holds ${length} trainings, and a figure at most ${MAX_LINES}. Give fewer.`);
  }
  const source = new Trainings(realpathSync(path));
  const { trainings, problems } = source.list();
  if (problems.length > 0) throw new InputError(problems.join("\n"));
  return trainings.map(({ name }) => {
    const { validations } = source.curves(name)!;
    if (validations.length > 0) return { name, validations };
    throw new InputError(`The training ${name} has not been validated yet. Wait for its first checkpoint.`);
  });
}

export function svgOf(title: string, bottom: number, parts: readonly string[]): string[] {
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${bottom}" viewBox="0 0 ${WIDTH} ${bottom}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${GREY}">`,
    `<title>${escaped(title)}</title>`,
    ...parts,
    "</svg>",
  ].map((line) => `${line}\n`);
}

export function figureOf(lines: readonly Line[], across: Across): string[] {
  const { parts, bottom } = legend(lines);
  const spent = across === "seconds" ? "training time" : "rollouts";
  return svgOf(`Validation progress and success against ${spent}`, bottom, [
    ...PANELS.flatMap(([measure, title], index) => [
      `<g transform="translate(${PLOT.left + (index * WIDTH) / PANELS.length} ${PLOT.top})">`,
      ...panel(lines, across, measure, title),
      "</g>",
    ]),
    ...parts,
  ]);
}

/** The figure for the training at a path, or with a line for each training in that folder. */
export const curvesFigure = (path: string): string[] => figureOf(linesOf(path), "seconds");
