// A study's plots, as SVG.
import type { Point } from "../../server/viewer/curves.js";
import { colourOf, figureOf, GREY, label, short, svgOf, ticksTo } from "../../server/viewer/curves-figure.js";
import { type Estimate, groupBy, meanOf } from "../statistics.js";
import type { StudyCell } from "./run.js";
import { type EvaluationTable, sharedBaseline } from "./table.js";

const PANEL = { lefts: [200, 510], top: 60, width: 265, row: 24 };
const MAX_NAME_LENGTH = 26;

const brief = (text: string, most = MAX_NAME_LENGTH): string =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

function panel(
  left: number,
  title: string,
  marks: readonly number[],
  estimates: readonly (Estimate | null)[],
): string[] {
  const [least, most] = [Math.min(...marks), Math.max(...marks)];
  const x = (value: number): number => short(left + ((value - least) / (most - least)) * PANEL.width);
  const bottom = PANEL.top + estimates.length * PANEL.row;
  const grid = marks.flatMap((mark) => [
    `<path d="M${x(mark)} ${PANEL.top}V${bottom}" stroke="${GREY}" stroke-opacity="${mark === 0 ? 1 : 0.25}"/>`,
    label(x(mark), bottom + 18, "middle", Number(mark.toFixed(3))),
  ]);
  const dots = estimates.flatMap((estimate, index) => {
    if (!estimate) return [];
    const { mean, low, high } = estimate;
    const [y, colour] = [PANEL.top + (index + 0.5) * PANEL.row, colourOf(index)];
    return [
      `<path d="M${x(low ?? mean)} ${y}H${x(high ?? mean)}" stroke="${colour}" stroke-width="2"/>`,
      `<circle cx="${x(mean)}" cy="${y}" r="4" fill="${colour}"/>`,
    ];
  });
  return [label(left, PANEL.top - 10, "start", title), ...grid, ...dots];
}

/** Each row's success with its interval, and beside it the paired difference from its baseline. */
export function successFigure({ name, setting, standings }: EvaluationTable): string {
  const successes = standings.map(({ scores }) => scores.success);
  const gains = standings.map(({ difference }) => difference?.success ?? null);
  const reach = Math.max(
    0.01,
    ...gains.flatMap((gain) => [gain?.mean, gain?.low, gain?.high].map((end) => Math.abs(end ?? 0))),
  );
  const step = ticksTo(2 * reach)[1]!;
  const steps = Math.ceil(reach / step);
  const around = Array.from({ length: 2 * steps + 1 }, (_, index) => (index - steps) * step);
  const title = `${name}: ${setting}`;
  return svgOf(title, PANEL.top + standings.length * PANEL.row + 30, [
    label(16, 22, "start", brief(title, 90), ' font-size="15" font-weight="bold"'),
    ...standings.map(({ row }, index) =>
      label(PANEL.lefts[0]! - 12, PANEL.top + (index + 0.5) * PANEL.row + 4, "end", brief(row)),
    ),
    ...panel(PANEL.lefts[0]!, "success, with its 95% interval", ticksTo(1), successes),
    ...panel(PANEL.lefts[1]!, `difference from ${brief(sharedBaseline(standings) ?? "its baseline")}`, around, gains),
  ]).join("");
}

/** The mean over seeds at each validation: the first, the second, and so on, ending with each seed's last. */
function meanCurve(cells: readonly StudyCell[]): Point[] {
  const curves = cells.map(({ metrics }) => metrics.filter(({ valSuccess }) => valSuccess !== undefined));
  const length = Math.min(...curves.map((curve) => curve.length));
  return Array.from({ length }, (_, index) => {
    const rows = curves.map((curve) => curve.at(index === length - 1 ? -1 : index)!);
    const keys = ["iteration", "seconds", "episodes", "valSuccess", "valProgress"] as const;
    return Object.fromEntries(keys.map((key) => [key, meanOf(rows.map((row) => row[key]!))])) as Point;
  });
}

/** Validation against rollouts, with a line for each row that has a network. Undefined if none has. */
export function curvesFigure(cells: readonly StudyCell[]): string | undefined {
  const lines = [...groupBy(cells, ({ row }) => row.name)]
    .map(([name, own]) => ({ name, validations: meanCurve(own) }))
    .filter(({ validations }) => validations.length > 0);
  return lines.length > 0 ? figureOf(lines, "episodes").join("") : undefined;
}
