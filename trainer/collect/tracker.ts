// Follows one match, and keeps what the trainer needs of it.

import type { Decision } from "../../agents/policy.js";
import type { Episode } from "../../sim/episode.js";
import type { Recipe } from "../core/recipe.js";
import type { ActionRecord, Experience, NetworkAction, Rollout, TrainingStep } from "../core/trajectory.js";
import { needs } from "../methods/index.js";
import { globalState } from "./global-state.js";

/**
 * An anchor is the key by which GiGPO matches states. In it, the share of each room that was seen is rounded to this
 * many parts, so that similar states match.
 */
const ROOM_PARTS = 2;

function anchorOf({ observation: { self, doing, rooms }, situation }: Decision): string {
  const seen = rooms.map((room) => Math.round(room.seen * ROOM_PARTS)).join("");
  return [self.room, ...self.hands, doing, seen, ...situation.stillNeeded()].join("|");
}

interface TrackedSeat {
  readonly steps: TrainingStep[];
  readonly versions: Set<string | undefined>;
  latest: ActionRecord;
}

export class Tracker {
  private readonly seats = new Map<number, TrackedSeat>();
  private readonly progress: { tick: number; value: number }[];
  private readonly hasCritic: boolean;
  private readonly heldAtStart: readonly number[];

  constructor(
    private readonly episode: Episode,
    recipe: Recipe,
  ) {
    this.hasCritic = needs(recipe, "critic");
    this.progress = [{ tick: 0, value: episode.progress }];
    this.heldAtStart = episode.satisfied;
  }

  /** Records a decision. `version` is that of the weights which made it, or undefined for a choice that is imitated. */
  decided(decision: Decision, seat: number, taken: ActionRecord, version: string | undefined, isFatal = false): void {
    const own = this.seats.get(seat) ?? { steps: [], versions: new Set(), latest: taken };
    this.seats.set(seat, own);
    const [{ result }, last] = [decision.observation, own.steps.at(-1)];
    if (result?.status === "refused" && result.command === last?.command)
      own.steps.push({ ...own.steps.pop()!, isRefused: true });
    own.latest = taken;
    own.versions.add(version);
    own.steps.push({
      tick: this.episode.tick,
      anchor: anchorOf(decision),
      isFatal,
      state: this.stateOf(own),
      ...taken,
    });
  }

  stepped(): void {
    const { tick, progress: value } = this.episode;
    if (value !== this.progress.at(-1)!.value) this.progress.push({ tick, value });
  }

  finish(group: string): Rollout {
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

  /** The critic's input for a seat. Only the network has a critic, so the actions here are the network's. */
  private stateOf(own: TrackedSeat): Float32Array | undefined {
    if (!this.hasCritic) return undefined;
    const partners = [...this.seats.values()]
      .filter((seat) => seat !== own)
      .map(({ latest }) => latest as NetworkAction);
    return globalState(own.latest as NetworkAction, partners, this.episode, this.progress.at(-1)!.value);
  }
}
