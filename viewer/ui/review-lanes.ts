// The timeline's strips for an analysis: diagnoses and credit under an agent's lane, and the graph's potential.
import { BLAME, FLAW, INK, PRAISE, THEMES } from "../palette.js";
import { font, write } from "../scene/labels/ink.js";
import { latestAt, nearest, within } from "../story/history.js";
import { creditInWords } from "../story/review.js";
import type { Row, Sheet } from "./timeline-drawing.js";

export interface Pointed {
  readonly tick: number;
  readonly text: string;
}

export function drawFlaws({ pen, span, xOf }: Sheet, { story, agent, top }: Row): void {
  for (const { tick } of within(story.review.lanes[agent!]!.flaws, span)) {
    const x = tick < span[0] ? xOf(tick) : Math.max(4, xOf(tick));
    const triangle = new Path2D(`M${x} ${top - 1}l7 13h-14z`);
    pen.fillStyle = FLAW;
    pen.fill(triangle);
    pen.lineWidth = 1;
    pen.strokeStyle = INK;
    pen.stroke(triangle);
    write(pen, "!", font(9, 700), INK, x - 1.5, top + 7.5);
  }
}

export function pointAtFlaws({ story, agent }: Row, tick: number, reach: number): Pointed | undefined {
  const { flaws } = story.review.lanes[agent!]!;
  const at = nearest(flaws, tick, reach)?.tick;
  const words = flaws.filter((flaw) => flaw.tick === at).map(({ name, evidence }) => `${name}: ${evidence}`);
  return at === undefined ? undefined : { tick: at, text: words.join(" ") };
}

export function drawCredit({ pen, span, theme, xOf }: Sheet, { story, agent, top, height }: Row): void {
  const { lanes, largestAdvantage } = story.review;
  const middle = top + height / 2;
  pen.fillStyle = THEMES[theme].line;
  pen.fillRect(0, middle - 0.5, xOf(story.ticks), 1);
  for (const { tick, until, advantage } of within(lanes[agent!]!.credits, span)) {
    const rise = (advantage / (largestAdvantage || 1)) * (height / 2 - 1);
    pen.fillStyle = advantage > 0 ? PRAISE : BLAME;
    pen.fillRect(xOf(tick), middle, Math.max(1.5, xOf(until) - xOf(tick) - 1), -rise);
  }
}

export function pointAtCredit({ story, agent }: Row, tick: number): Pointed | undefined {
  const credit = latestAt(story.review.lanes[agent!]!.credits, tick);
  if (!credit || tick > credit.until) return undefined;
  return { tick: credit.tick, text: `${creditInWords(credit)} · ${story.replay.decisions[credit.decision]!.command}` };
}

export function drawPotential({ pen, span, xOf }: Sheet, { story, top, height }: Row): void {
  const { potential, changes } = story.review.graph!;
  const floor = top + height - 2;
  const largest = potential.reduce((most, { value }) => Math.max(most, value), 1);
  potential.forEach(({ tick, value }, index) => {
    const [x, rise] = [xOf(tick), (Math.max(0, value) / largest) * (height - 5)];
    const width = xOf(potential[index + 1]?.tick ?? story.ticks) - x;
    pen.fillStyle = `${PRAISE}44`;
    pen.fillRect(x, floor, width, -rise);
    pen.fillStyle = PRAISE;
    pen.fillRect(x, floor - rise - 1, width, 1.5);
  });
  pen.fillStyle = BLAME;
  for (const { tick, state } of within(changes, span))
    if (state === "broken") pen.fillRect(xOf(tick) - 1, top + 2, 2, height - 4);
}

export function pointAtPotential({ story: { review } }: Row, tick: number, reach: number): Pointed {
  const { nodes, changes } = review.graph!;
  const at = nearest(changes, tick, reach)?.tick ?? Math.round(tick);
  const changed = changes.filter((change) => change.tick === at).map(({ node, state }) => `${nodes[node]}: ${state}`);
  return { tick: at, text: [`potential ${review.potentialAt(at).toFixed(3)}`, ...changed].join(" · ") };
}
