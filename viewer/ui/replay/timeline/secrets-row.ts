// The timeline's row of secrets: a mark wherever an agent is told one.

import { agentColour } from "../../../../sim/models/colours.js";
import { groupBy, nearest, within } from "../../../common/lookup.js";
import { WARNING } from "../../../common/palette.js";
import { allTellings } from "../../../replay/secrets.js";
import { drawText, fillBox, font } from "../../../scene/labels/drawing.js";
import type { TimelineHit } from "./analysis-rows.js";
import type { TimelineCanvas, TimelineRow } from "./rows.js";

const SIDE = 14;

/** One mark for each listener at each tick. Marks that would overlap, as secrets are often told at once, go side by side. */
export function drawSecrets({ ctx, span, xOf }: TimelineCanvas, { timeline, top }: TimelineRow): void {
  let free = -Infinity;
  const moments = groupBy(within(allTellings(timeline), span), ({ tick, listener }) => `${tick} ${listener}`);
  for (const tellings of moments.values()) {
    const { tick, listener } = tellings[0]!;
    if (tick < span[0]) continue;
    const left = Math.max(xOf(tick) - SIDE / 2, free, 1);
    const isWrong = tellings.some(({ wrongVersion }) => wrongVersion);
    fillBox(ctx, [left, top + 2, left + SIDE, top + 2 + SIDE], 4, agentColour(listener), isWrong ? WARNING : undefined);
    drawText(ctx, isWrong ? "✕" : "✓", font(10, 700), "#ffffff", left + 2.8, top + 2 + SIDE / 2);
    free = left + SIDE + 2;
  }
}

export function hitSecrets({ timeline }: TimelineRow, tick: number, reach: number): TimelineHit | undefined {
  const tellings = allTellings(timeline);
  const at = nearest(tellings, tick, reach * 6)?.tick;
  const words = tellings
    .filter((telling) => telling.tick === at)
    .map(({ listener, wrongVersion, fact }) => {
      const { name } = timeline.agents[listener]!;
      return wrongVersion ? `${name} hears a wrong version: ${wrongVersion}` : `${name} learns: ${fact.text}`;
    });
  return at === undefined ? undefined : { tick: at, text: words.join(" · ") };
}
