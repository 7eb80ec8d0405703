import { indexAt, latestAt } from "./history.js";
import type { EventOf, Story } from "./story.js";

/** A bubble shows this much of a message, and the transcript all of it. */
export const BUBBLE_CHARACTERS = 320;
const BUBBLE_TICKS = 75;
const CHARACTERS_PER_SECOND = 28;
const SECONDS_TO_NOTICE = 0.6;

export function bubbleAt(story: Story, agent: number, tick: number): EventOf<"message"> | undefined {
  const message = latestAt(story.parts[agent]!.said, tick);
  return message && tick - message.tick <= BUBBLE_TICKS ? message : undefined;
}

/** The first tick after this one on which anyone speaks, and the seconds that it takes to read what they say. */
export function nextPause(stories: readonly Story[], after: number): { tick: number; seconds: number } | undefined {
  const coming = stories.flatMap(({ parts }) => parts.flatMap(({ said }) => said[indexAt(said, after) + 1] ?? []));
  if (coming.length === 0) return undefined;
  const tick = Math.min(...coming.map((message) => message.tick));
  const characters = coming
    .filter((message) => message.tick === tick)
    .reduce((sum, { text }) => sum + Math.min(text.length, BUBBLE_CHARACTERS), 0);
  return { tick, seconds: SECONDS_TO_NOTICE + characters / CHARACTERS_PER_SECOND };
}
