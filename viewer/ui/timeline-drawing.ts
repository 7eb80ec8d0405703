import type { Point } from "../../sim/math.js";
import { agentColour, INK, skillColour, TARGET, THEMES, type Theme, WARNING } from "../palette.js";
import { font, type Pen, plate, widthOf, write } from "../scene/labels/ink.js";
import { within } from "../story/history.js";
import { wentWrong } from "../story/lanes.js";
import type { Story } from "../story/story.js";
import { spaced } from "../story/words.js";
import { drawCredit, drawFlaws, drawPotential } from "./review-lanes.js";

export const RULER_HEIGHT = 18;
const HEIGHTS = { lane: 33, flaws: 13, credit: 24, goal: 20, potential: 26 };

/** A strip of one agent's, or without `agent` of the team's. */
export interface Row {
  readonly kind: keyof typeof HEIGHTS;
  readonly story: Story;
  readonly side: number;
  readonly agent?: number;
  readonly top: number;
  readonly height: number;
}

function stripsOf({ review: { lanes, graph } }: Story): Pick<Row, "kind" | "agent">[] {
  const own = lanes.flatMap(({ flaws, credits }, agent) => {
    const kinds = ["lane", flaws.length > 0 && "flaws", credits.length > 0 && "credit"] as const;
    return kinds.flatMap((kind) => (kind ? { kind, agent } : []));
  });
  return [...own, { kind: "goal" }, ...(graph ? [{ kind: "potential" } as const] : [])];
}

export function rowsOf(stories: readonly Story[]): Row[] {
  let bottom = RULER_HEIGHT;
  return stories.flatMap((story, side) =>
    stripsOf(story).map(({ kind, agent }) => {
      const height = HEIGHTS[kind];
      bottom += height;
      return { kind, story, side, agent, top: bottom - height, height };
    }),
  );
}

export interface Sheet {
  readonly pen: Pen;
  readonly span: Point;
  readonly theme: Theme;
  xOf(tick: number): number;
}

function ruler({ pen, span: [from, to], theme, xOf }: Sheet, height: number): void {
  const least = Math.max(1, 70 / (xOf(1) - xOf(0)));
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].find((factor) => factor * decade >= least)! * decade;
  for (let tick = Math.ceil(from / step) * step; tick <= to; tick += step) {
    pen.fillStyle = THEMES[theme].line;
    pen.fillRect(Math.round(xOf(tick)), 3, 1, height);
    const fits = xOf(tick) + widthOf(pen, String(tick), font(10.5)) + 4 < xOf(to);
    if (fits) write(pen, String(tick), font(10.5), THEMES[theme].faint, xOf(tick) + 4, 8);
  }
}

/** "cup, on, desk" reads better as "cup on desk". */
const asPhrase = (subject: string): string =>
  subject.replace(/, *(on|within|next_to), */g, (_, relation: string) => ` ${spaced(relation)} `);

function lane({ pen, span, xOf }: Sheet, { story, top, agent = 0 }: Row): void {
  const { lane: bars, commands, said } = story.parts[agent]!;
  const style = font(11);
  for (const { tick, until, skill, subject } of within(bars, span)) {
    const left = Math.max(xOf(tick), -4);
    const width = Math.min(xOf(until), xOf(span[1]) + 4) - left;
    plate(pen, [left, top + 11, left + Math.max(width - 1, 0.5), top + 31], 3, skillColour(skill));
    if (width < 24) continue;
    const text = [
      `${skill} ${asPhrase(subject)}`,
      `${skill} ${subject.replace(/, *(?:on|within),.*/, "")}`,
      skill,
    ].find((each) => widthOf(pen, each, style) < width - 8);
    if (text) write(pen, text, style, INK, left + 4, top + 21);
  }
  for (const { tick } of within(said, span))
    plate(pen, [xOf(tick) - 3, top + 3, xOf(tick) + 3, top + 9], 3, agentColour(agent));
  for (const { until } of within(commands, span).filter(wentWrong)) {
    plate(pen, [xOf(until) - 6, top + 1, xOf(until) + 6, top + 13], 3, WARNING);
    write(pen, "✕", font(9, 700), "#ffffff", xOf(until) - 3.8, top + 7);
  }
}

function goal({ pen, span, xOf }: Sheet, { story, top, height }: Row): void {
  const steps = story.all("progress");
  const floor = top + height - 3;
  pen.fillStyle = `${TARGET}44`;
  steps.forEach(({ tick, progress }, index) => {
    pen.fillRect(xOf(tick), floor, xOf(steps[index + 1]?.tick ?? story.ticks) - xOf(tick), -progress * (height - 6));
  });
  for (const { tick, progress } of within(steps, span)) {
    const [x, y] = [Math.min(xOf(tick), xOf(span[1]) - 6), top + height / 2];
    const diamond = new Path2D(`M${x} ${y - 6}l6 6-6 6-6-6z`);
    const isLoss = progress < story.progressAt(tick - 1);
    pen.fillStyle = isLoss ? INK : TARGET;
    pen.fill(diamond);
    pen.lineWidth = isLoss ? 2 : 1;
    pen.strokeStyle = isLoss ? WARNING : INK;
    pen.stroke(diamond);
  }
}

const DRAWERS = { lane, flaws: drawFlaws, credit: drawCredit, goal, potential: drawPotential };

/** All of the timeline but the playhead, so that playing and seeking never draw it again. */
export function drawTimeline(pen: Pen, rows: readonly Row[], span: Point, [width, height]: Point, theme: Theme): void {
  const sheet: Sheet = { pen, span, theme, xOf: (tick) => ((tick - span[0]) / (span[1] - span[0])) * width };
  ruler(sheet, height);
  for (const row of rows) DRAWERS[row.kind](sheet, row);
}
