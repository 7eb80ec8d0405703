import { indexAt, latestAt } from "../common/lookup.js";
import type { EventOf, ReplayTimeline } from "./timeline.js";

/** A speech bubble shows at most this many characters. The transcript shows the whole message. */
export const MAX_BUBBLE_CHARACTERS = 320;
const BUBBLE_TICKS = 75;
const CHARACTERS_PER_SECOND = 28;
const SECONDS_TO_NOTICE = 0.6;

export function bubbleAt(timeline: ReplayTimeline, agent: number, tick: number): EventOf<"message"> | undefined {
  const message = latestAt(timeline.agents[agent]!.said, tick);
  return message && tick - message.tick <= BUBBLE_TICKS ? message : undefined;
}

/** The first tick after this one on which anyone speaks, and the seconds that it takes to read what they say. */
export function nextPause(
  timelines: readonly ReplayTimeline[],
  after: number,
): { tick: number; seconds: number } | undefined {
  const coming = timelines.flatMap(({ agents }) => agents.flatMap(({ said }) => said[indexAt(said, after) + 1] ?? []));
  if (coming.length === 0) return undefined;
  const tick = Math.min(...coming.map((message) => message.tick));
  const characters = coming
    .filter((message) => message.tick === tick)
    .reduce((sum, { text }) => sum + Math.min(text.length, MAX_BUBBLE_CHARACTERS), 0);
  return { tick, seconds: SECONDS_TO_NOTICE + characters / CHARACTERS_PER_SECOND };
}
