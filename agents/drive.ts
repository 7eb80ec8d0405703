// The one loop that steps a match. Runs, servers, training, probes and the analyst differ only in the hooks they give it.
import type { Episode } from "../sim/episode.js";
import type { Choice, Decision } from "./policy.js";

/** @internal How the caller of a step takes part in the seats' decisions. */
export interface SeatHooks {
  /** Answers in place of the seat's policy. `askPolicy` gives what the seat itself would have answered. */
  decide?(decision: Decision, seat: number, askPolicy: () => Promise<Choice>): Promise<Choice>;
  /** Told of each answer, before the match takes it and so while the decision's facts still hold. */
  observe?(decision: Decision, seat: number, choice: Choice): void;
  /** Whether a seat's harness runs in another process, whose choices then come as `recorded`. */
  runsElsewhere?(seat: number): boolean;
}

/** The part of a Match that is driven. */
interface Steppable {
  readonly episode: Episode;
  stepWith(hooks: SeatHooks, untilTick?: number): Promise<void>;
}

export interface Driver extends SeatHooks {
  /** Called after each step. If it returns a promise, the next step waits for it, which gives timers and signals a turn. */
  afterStep?(steps: number): unknown;
  /** Asked before each step, with the number of steps so far. True ends the drive. */
  until?(steps: number): boolean;
  /** Once it is aborted, no further step is begun. */
  readonly signal?: { readonly aborted: boolean };
  /** No step simulates past this tick, and the drive ends there. */
  readonly lastTick?: number;
  /** An episode that has not ended is cut off, which frees its physics, unless the caller will do that itself. */
  readonly leaveRunning?: boolean;
}

/** Steps a match until its episode ends or the driver stops it. Returns whether the episode ended by itself. */
export async function drive(match: Steppable, driver: Driver = {}): Promise<boolean> {
  const { episode } = match;
  const { signal, lastTick } = driver;
  try {
    for (let steps = 0; episode.status === "running"; ) {
      if (signal?.aborted || episode.tick === lastTick || driver.until?.(steps)) return false;
      await match.stepWith(driver, lastTick);
      steps++;
      const waiting = driver.afterStep?.(steps);
      if (waiting instanceof Promise) await waiting;
    }
    return true;
  } finally {
    if (!driver.leaveRunning) episode.cutOff();
  }
}
