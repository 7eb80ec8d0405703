// The timeline's rows for an analysis: each agent's diagnosed errors and credit, and the graph's potential.

import { latestAt, nearest, within } from "../../../common/lookup.js";
import { DARK, DIAGNOSIS, NEGATIVE, POSITIVE, THEMES } from "../../../common/palette.js";
import { creditInWords } from "../../../replay/analysis-index.js";
import { drawText, font } from "../../../scene/labels/drawing.js";
import type { TimelineCanvas, TimelineRow } from "./rows.js";

export interface TimelineHit {
  readonly tick: number;
  readonly text: string;
}

export function drawErrors({ ctx, span, xOf }: TimelineCanvas, { timeline, agent, top }: TimelineRow): void {
  for (const { tick } of within(timeline.analysis.lanes[agent!]!.errors, span)) {
    const x = tick < span[0] ? xOf(tick) : Math.max(4, xOf(tick));
    const triangle = new Path2D(`M${x} ${top - 1}l7 13h-14z`);
    ctx.fillStyle = DIAGNOSIS;
    ctx.fill(triangle);
    ctx.lineWidth = 1;
    ctx.strokeStyle = DARK;
    ctx.stroke(triangle);
    drawText(ctx, "!", font(9, 700), DARK, x - 1.5, top + 7.5);
  }
}

export function hitError({ timeline, agent }: TimelineRow, tick: number, reach: number): TimelineHit | undefined {
  const { errors } = timeline.analysis.lanes[agent!]!;
  const at = nearest(errors, tick, reach)?.tick;
  const words = errors.filter((error) => error.tick === at).map(({ name, evidence }) => `${name}: ${evidence}`);
  return at === undefined ? undefined : { tick: at, text: words.join(" ") };
}

export function drawCredit(
  { ctx, span, theme, xOf }: TimelineCanvas,
  { timeline, agent, top, height }: TimelineRow,
): void {
  const { lanes, largestAdvantage } = timeline.analysis;
  const middle = top + height / 2;
  ctx.fillStyle = THEMES[theme].line;
  ctx.fillRect(0, middle - 0.5, xOf(timeline.ticks), 1);
  for (const { tick, until, advantage } of within(lanes[agent!]!.credits, span)) {
    const rise = (advantage / (largestAdvantage || 1)) * (height / 2 - 1);
    ctx.fillStyle = advantage > 0 ? POSITIVE : NEGATIVE;
    ctx.fillRect(xOf(tick), middle, Math.max(1.5, xOf(until) - xOf(tick) - 1), -rise);
  }
}

export function hitCredit({ timeline, agent }: TimelineRow, tick: number): TimelineHit | undefined {
  const credit = latestAt(timeline.analysis.lanes[agent!]!.credits, tick);
  if (!credit || tick > credit.until) return undefined;
  return {
    tick: credit.tick,
    text: `${creditInWords(credit)} · ${timeline.replay.decisions[credit.decision]!.command}`,
  };
}

export function drawPotential({ ctx, span, xOf }: TimelineCanvas, { timeline, top, height }: TimelineRow): void {
  const { potential, changes } = timeline.analysis.graph!;
  const floor = top + height - 2;
  const largest = potential.reduce((most, { value }) => Math.max(most, value), 1);
  potential.forEach(({ tick, value }, index) => {
    const [x, rise] = [xOf(tick), (Math.max(0, value) / largest) * (height - 5)];
    const width = xOf(potential[index + 1]?.tick ?? timeline.ticks) - x;
    ctx.fillStyle = `${POSITIVE}44`;
    ctx.fillRect(x, floor, width, -rise);
    ctx.fillStyle = POSITIVE;
    ctx.fillRect(x, floor - rise - 1, width, 1.5);
  });
  ctx.fillStyle = NEGATIVE;
  for (const { tick, state } of within(changes, span))
    if (state === "broken") ctx.fillRect(xOf(tick) - 1, top + 2, 2, height - 4);
}

export function hitPotential({ timeline: { analysis } }: TimelineRow, tick: number, reach: number): TimelineHit {
  const { nodes, changes } = analysis.graph!;
  const at = nearest(changes, tick, reach)?.tick ?? Math.round(tick);
  const changed = changes.filter((change) => change.tick === at).map(({ node, state }) => `${nodes[node]}: ${state}`);
  return { tick: at, text: [`potential ${analysis.potentialAt(at).toFixed(3)}`, ...changed].join(" · ") };
}
