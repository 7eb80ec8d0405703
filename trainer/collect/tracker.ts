// Follows one match, and keeps what the trainer needs of it.

import type { Decision } from "../../agents/policy.js";
import type { Episode } from "../../sim/episode.js";
import type { Recipe } from "../core/recipe.js";
import type { Experience, Picked, Played, Step, Taken } from "../core/trajectory.js";
import { needs } from "../methods/index.js";
import { globalState } from "./global-state.js";

/** Shares of a room that round to the same part of this count as the same. */
const ROOM_PARTS = 2;

function anchorOf({ observation: { self, doing, rooms }, situation }: Decision): string {
  const seen = rooms.map((room) => Math.round(room.seen * ROOM_PARTS)).join("");
  return [self.room, ...self.hands, doing, seen, ...situation.stillNeeded()].join("|");
}

interface Seat {
  readonly steps: Step[];
  readonly versions: Set<string | undefined>;
  latest: Taken;
}

export class Tracker {
  private readonly seats = new Map<number, Seat>();
  private readonly progress: { tick: number; value: number }[];
  private readonly hasCritic: boolean;
  private readonly heldAtStart: readonly number[];

  constructor(
    private readonly episode: Episode,
    recipe: Recipe,
  ) {
    this.hasCritic = needs(recipe, "critic");
    this.progress = [{ tick: 0, value: episode.result.progress }];
    this.heldAtStart = episode.satisfied;
  }

  /** `version` is given if those weights made the choice. */
  decided(decision: Decision, seat: number, taken: Taken, version: string | undefined, isFatal = false): void {
    const own = this.seats.get(seat) ?? { steps: [], versions: new Set(), latest: taken };
    this.seats.set(seat, own);
    const [{ result }, last] = [decision.observation, own.steps.at(-1)];
    if (result?.status === "refused" && result.command === last?.command)
      own.steps.push({ ...own.steps.pop()!, isRefused: true });
    own.latest = taken;
    own.versions.add(version);
    own.steps.push({
      ...taken,
      tick: this.episode.tick,
      anchor: anchorOf(decision),
      isFatal,
      state: this.stateOf(own),
    });
  }

  stepped(): void {
    const { ticks: tick, progress: value } = this.episode.result;
    if (value !== this.progress.at(-1)!.value) this.progress.push({ tick, value });
  }

  finish(group: string): Played {
    const { episode, progress } = this;
    const { result, satisfied } = episode;
    const keptStart = this.heldAtStart.every((count, index) => satisfied[index]! >= count);
    const experiences = [...this.seats]
      .sort(([a], [b]) => a - b)
      .map(
        ([seat, own]): Experience => ({
          task: episode.scenario.id,
          seat,
          steps: own.steps,
          progress,
          result,
          keptStart,
          group: `${group} ${seat}`,
          policyVersion: own.versions.size === 1 ? [...own.versions][0] : undefined,
          finalState: result.status === "truncated" ? this.stateOf(own) : undefined,
        }),
      );
    return { result, experiences };
  }

  /** Only the network has a critic. */
  private stateOf(own: Seat): Float32Array | undefined {
    if (!this.hasCritic) return undefined;
    const partners = [...this.seats.values()].filter((seat) => seat !== own).map(({ latest }) => latest as Picked);
    return globalState(own.latest as Picked, partners, this.episode, this.progress.at(-1)!.value);
  }
}
