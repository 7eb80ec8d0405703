import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import type { Story } from "./story.js";
import { nextPause } from "./talk.js";

export interface Moment {
  readonly tick: number;
  /** The seconds for which playback still holds, so that a message can be read. */
  readonly hold: number;
}

export interface Pace {
  readonly speed: number;
  readonly pausesOnTalk: boolean;
}

export const lastTickOf = (stories: readonly Story[]): number => Math.max(0, ...stories.map(({ ticks }) => ticks));

/** The moment some seconds later. The screen and a saved video both keep time by this. */
export function advance(stories: readonly Story[], now: Moment, seconds: number, pace: Pace): Moment {
  if (now.hold > 0 && pace.pausesOnTalk) return { tick: now.tick, hold: Math.max(0, now.hold - seconds) };
  const tick = Math.min(now.tick + seconds * TICKS_PER_SECOND * pace.speed, lastTickOf(stories));
  const pause = pace.pausesOnTalk ? nextPause(stories, now.tick) : undefined;
  return pause && pause.tick <= tick ? { tick: pause.tick, hold: pause.seconds } : { tick, hold: 0 };
}
