import type { Point } from "../../../../sim/math.js";
import { agentColour } from "../../../../sim/models/colours.js";
import { within } from "../../../common/lookup.js";
import { DARK, skillColour, TARGET, THEMES, type ThemeName, WARNING } from "../../../common/palette.js";
import { spaced } from "../../../common/text.js";
import { wentWrong } from "../../../replay/command-spans.js";
import type { Context2D } from "../../../scene/gpu.js";
import { drawText, fillBox, font, widthOf } from "../../../scene/labels/drawing.js";
import { drawCredit, drawErrors, drawPotential } from "./analysis-rows.js";
import type { TimelineCanvas, TimelineRow } from "./rows.js";
import { drawSecrets } from "./secrets-row.js";

function drawRuler({ ctx, span: [from, to], theme, xOf }: TimelineCanvas, height: number): void {
  const least = Math.max(1, 70 / (xOf(1) - xOf(0)));
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].find((factor) => factor * decade >= least)! * decade;
  for (let tick = Math.ceil(from / step) * step; tick <= to; tick += step) {
    ctx.fillStyle = THEMES[theme].line;
    ctx.fillRect(Math.round(xOf(tick)), 3, 1, height);
    const fits = xOf(tick) + widthOf(ctx, String(tick), font(10.5)) + 4 < xOf(to);
    if (fits) drawText(ctx, String(tick), font(10.5), THEMES[theme].faint, xOf(tick) + 4, 8);
  }
}

/** "cup, on, desk" reads better as "cup on desk". */
const asPhrase = (subject: string): string =>
  subject.replace(/, *(on|within|next_to), */g, (_, relation: string) => ` ${spaced(relation)} `);

function lane({ ctx, span, xOf }: TimelineCanvas, { timeline, top, agent = 0 }: TimelineRow): void {
  const { lane: bars, commands, said } = timeline.agents[agent]!;
  const style = font(11);
  for (const { tick, until, skill, subject } of within(bars, span)) {
    const left = Math.max(xOf(tick), -4);
    const width = Math.min(xOf(until), xOf(span[1]) + 4) - left;
    fillBox(
      ctx,
      [left, top + 11, left + Math.max(width - 1, 0.5), top + 31],
      3,
      skillColour(skill, timeline.skill(skill)?.kind),
    );
    if (width < 24) continue;
    const text = [
      `${skill} ${asPhrase(subject)}`,
      `${skill} ${subject.replace(/, *(?:on|within),.*/, "")}`,
      skill,
    ].find((each) => widthOf(ctx, each, style) < width - 8);
    if (text) drawText(ctx, text, style, DARK, left + 4, top + 21);
  }
  for (const { tick } of within(said, span))
    fillBox(ctx, [xOf(tick) - 3, top + 3, xOf(tick) + 3, top + 9], 3, agentColour(agent));
  for (const { until } of within(commands, span).filter(wentWrong)) {
    fillBox(ctx, [xOf(until) - 6, top + 1, xOf(until) + 6, top + 13], 3, WARNING);
    drawText(ctx, "✕", font(9, 700), "#ffffff", xOf(until) - 3.8, top + 7);
  }
}

function goal({ ctx, span, xOf }: TimelineCanvas, { timeline, top, height }: TimelineRow): void {
  const steps = timeline.all("progress");
  const floor = top + height - 3;
  ctx.fillStyle = `${TARGET}44`;
  steps.forEach(({ tick, progress }, index) => {
    ctx.fillRect(xOf(tick), floor, xOf(steps[index + 1]?.tick ?? timeline.ticks) - xOf(tick), -progress * (height - 6));
  });
  for (const { tick, progress } of within(steps, span)) {
    const [x, y] = [Math.min(xOf(tick), xOf(span[1]) - 6), top + height / 2];
    const diamond = new Path2D(`M${x} ${y - 6}l6 6-6 6-6-6z`);
    const isLoss = progress < timeline.progressAt(tick - 1);
    ctx.fillStyle = isLoss ? DARK : TARGET;
    ctx.fill(diamond);
    ctx.lineWidth = isLoss ? 2 : 1;
    ctx.strokeStyle = isLoss ? WARNING : DARK;
    ctx.stroke(diamond);
  }
}

const DRAWERS = { lane, errors: drawErrors, credit: drawCredit, secrets: drawSecrets, goal, potential: drawPotential };

/** Draws the timeline without its playhead, which is a separate element so that playback needs no redraw. */
export function drawTimeline(
  ctx: Context2D,
  rows: readonly TimelineRow[],
  span: Point,
  [width, height]: Point,
  theme: ThemeName,
): void {
  const canvas: TimelineCanvas = { ctx, span, theme, xOf: (tick) => ((tick - span[0]) / (span[1] - span[0])) * width };
  drawRuler(canvas, height);
  for (const row of rows) DRAWERS[row.kind](canvas, row);
}
