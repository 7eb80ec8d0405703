import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Axis, Point } from "../../../server/viewer/curves.js";
import { minBy } from "../../../sim/math.js";
import { THEMES } from "../../common/palette.js";
import { percent } from "../../common/text.js";
import { theme } from "../../state/app.js";
import { axis, checkpoint, picked, type ShownTraining, shown } from "../../state/training.js";
import { type ChartMetric, formatDuration, formatNumber } from "../../state/training-metrics.js";
import { useSize } from "../components/widgets.js";

const FONT = "11px -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif";
const TIME_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30].concat(
  [1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60),
  [1, 2, 4, 6, 12, 24, 48, 120, 240, 1200].map((hours) => hours * 3600),
);
const COUNT_STEPS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((times) => times * 10 ** power)).flat();

interface ChartSeries {
  readonly training: ShownTraining;
  readonly name: string;
  readonly isValidation: boolean;
  readonly points: readonly Point[];
}

function linesOf({ name, validation }: ChartMetric, trainings: readonly ShownTraining[]): ChartSeries[] {
  const line = (training: ShownTraining, name: string, isValidation: boolean): ChartSeries => {
    const points = training[isValidation ? "validations" : "points"].filter((point) => Object.hasOwn(point, name));
    return { training, name, isValidation, points };
  };
  return [
    ...trainings.map((training) => line(training, name, false)),
    ...(validation ? trainings.map((training) => line(training, validation, true)) : []),
  ].filter(({ points }) => points.length > 0);
}

/** The end of the x axis. All charts share it, so that their cursors line up. */
const endOf = (by: Axis): number => Math.max(1, ...shown.peek().map(({ points }) => points.at(-1)?.[by] ?? 0));

function markCheckpoint(plot: uPlot, { validation }: ChartMetric): void {
  const { training, point } = checkpoint.peek() ?? {};
  const value = validation ? point?.[validation] : undefined;
  if (!training || !point || value === undefined) return;
  const { ctx } = plot;
  ctx.save();
  ctx.beginPath();
  const [x, y] = [plot.valToPos(point[axis.peek()], "x", true), plot.valToPos(value, "y", true)];
  ctx.arc(x, y, 6 * devicePixelRatio, 0, 2 * Math.PI);
  ctx.lineWidth = 2 * devicePixelRatio;
  ctx.strokeStyle = THEMES[theme.peek()].text;
  ctx.stroke();
  ctx.restore();
}

function optionsOf(measure: ChartMetric, lines: readonly ChartSeries[], onHover: (at?: number) => void): uPlot.Options {
  const { faint, line } = THEMES[theme.value];
  const by = axis.value;
  const common = { stroke: faint, font: FONT, grid: { stroke: line, width: 1 }, ticks: { show: false }, gap: 4 };
  const hasValidation = lines.some(({ isValidation }) => isValidation);
  return {
    width: 0,
    height: 0,
    padding: [10, 20, 0, 0],
    pxAlign: false,
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false }, sync: { key: "training" } },
    scales: { x: { time: false, range: () => [0, endOf(by)] }, y: measure.isShare ? { range: [0, 1] } : {} },
    axes: [
      {
        ...common,
        size: 24,
        space: 70,
        incrs: by === "seconds" ? TIME_STEPS : COUNT_STEPS,
        values: (_, ticks) => ticks.map(by === "seconds" ? formatDuration : formatNumber),
      },
      { ...common, size: 52, space: 28, values: (_, ticks) => ticks.map(measure.isShare ? percent : formatNumber) },
    ],
    series: [
      {},
      ...lines.map(({ training: { colour }, isValidation }): uPlot.Series => {
        const isBehind = hasValidation && !isValidation;
        return {
          stroke: isBehind ? `${colour}aa` : colour,
          width: isValidation ? 2.5 : isBehind ? 1.25 : 1.5,
          spanGaps: true,
          points: {
            size: isValidation ? 6 : 4,
            fill: colour,
            // Counts this series' own points, because uPlot's default counts the x values of all series together.
            show: ({ data, width }, index) => {
              const count = (data[index] as unknown[]).filter(Number.isFinite).length;
              return count === 1 || (isValidation && count * 9 < width);
            },
          },
        };
      }),
    ],
    hooks: {
      draw: [(plot) => markCheckpoint(plot, measure)],
      setCursor: [(plot) => onHover(plot.cursor.left! >= 0 ? plot.posToVal(plot.cursor.left!, "x") : undefined)],
    },
  };
}

function pickAt(plot: uPlot, lines: readonly ChartSeries[], { offsetX, offsetY }: MouseEvent): void {
  const dots = lines.flatMap((line) => (line.isValidation ? line.points.map((point) => ({ line, point })) : []));
  const dot = minBy(dots, ({ line, point }) =>
    Math.hypot(plot.valToPos(point[axis.value], "x") - offsetX, plot.valToPos(point[line.name]!, "y") - offsetY),
  );
  if (dot) picked.value = { name: dot.line.training.name, iteration: dot.point.iteration };
}

/** Each training's value under the pointer, or else its latest, with the validation value first. */
function Values({
  measure,
  lines,
  at,
}: {
  measure: ChartMetric;
  lines: readonly ChartSeries[];
  at: number | undefined;
}) {
  const say = ({ name, points, isValidation }: ChartSeries) => {
    const point = at === undefined ? points.at(-1) : minBy(points, (each) => Math.abs(each[axis.value] - at));
    const text = (measure.isShare ? percent : formatNumber)((point ?? points[0]!)[name]!);
    return measure.validation && !isValidation ? <span class="faint">{text}</span> : <b>{text}</b>;
  };
  return (
    <ul class="values">
      {shown.value.map(({ name, colour }) => {
        const own = lines.filter(({ training }) => training.name === name).reverse();
        return (
          own.length > 0 && (
            <li key={name} class="who" style={`--agent: ${colour}`} title={name}>
              {own.map(say)}
            </li>
          )
        );
      })}
    </ul>
  );
}

function Plot({ measure, lines, onHover }: { measure: ChartMetric; lines: ChartSeries[]; onHover(at?: number): void }) {
  const [box, [width, height]] = useSize<HTMLDivElement>();
  const plot = useRef<uPlot>(null);
  const latest = useRef(lines);
  latest.current = lines;
  const by = axis.value;
  const look = JSON.stringify([theme.value, by, lines.map(({ training, name }) => [training.colour, name])]);
  const table = (): uPlot.AlignedData =>
    uPlot.join(lines.map(({ name, points }) => [points.map((at) => at[by]), points.map((at) => at[name])]));

  useLayoutEffect(() => {
    const made = new uPlot(optionsOf(measure, lines, onHover), table(), box.current!);
    made.over.addEventListener("click", (event) => pickAt(made, latest.current, event));
    plot.current = made;
    return () => made.destroy();
  }, [look]);
  useLayoutEffect(() => {
    plot.current!.setSize({ width, height });
    plot.current!.setData(table());
  }, [look, width, height, shown.value, checkpoint.value]);

  return <div ref={box} class={`plot ${measure.validation ? "pickable" : ""}`} />;
}

export function Chart({ measure }: { measure: ChartMetric }) {
  const hovered = useSignal<number>();
  const lines = linesOf(measure, shown.value);
  const onHover = (at?: number): void => {
    hovered.value = at;
  };
  return (
    <figure class="chart" data-measure={measure.name}>
      <figcaption>
        <h3>{measure.title}</h3>
        <p class="faint">{measure.means}</p>
      </figcaption>
      {lines.length > 0 && <Plot measure={measure} lines={lines} onHover={onHover} />}
      <Values measure={measure} lines={lines} at={hovered.value} />
    </figure>
  );
}
