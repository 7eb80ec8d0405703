import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { nextPause } from "./speech.js";
import type { ReplayTimeline } from "./timeline.js";

export interface PlaybackPosition {
  readonly tick: number;
  /** Seconds for which playback stays paused on this tick, so that a message can be read. */
  readonly hold: number;
}

export interface PlaybackSettings {
  readonly speed: number;
  readonly pausesOnTalk: boolean;
}

export const lastTickOf = (timelines: readonly ReplayTimeline[]): number =>
  Math.max(0, ...timelines.map(({ ticks }) => ticks));

/** Advances playback by real seconds. The screen and saved videos both use it, so that they keep the same time. */
export function advance(
  timelines: readonly ReplayTimeline[],
  now: PlaybackPosition,
  seconds: number,
  pace: PlaybackSettings,
): PlaybackPosition {
  if (now.hold > 0 && pace.pausesOnTalk) return { tick: now.tick, hold: Math.max(0, now.hold - seconds) };
  const tick = Math.min(now.tick + seconds * TICKS_PER_SECOND * pace.speed, lastTickOf(timelines));
  const pause = pace.pausesOnTalk ? nextPause(timelines, now.tick) : undefined;
  return pause && pause.tick <= tick ? { tick: pause.tick, hold: pause.seconds } : { tick, hold: 0 };
}
