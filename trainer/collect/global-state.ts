// The critic's view: what the agent could do and is likely to, what its partners are doing, and the true score.
import type { Sampled } from "../../agents/network.js";
import type { Episode } from "../../sim/episode.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";

const GLOBALS = 4;
/** Progress moves in small steps, so it is scaled up to match the critic's other inputs. */
const PROGRESS_SCALE = 4;

export const stateWidth = (features: number): number => 3 * features + GLOBALS;

export function globalState(
  own: Sampled,
  partners: readonly Sampled[],
  episode: Episode,
  progress: number,
): Float32Array {
  const { features, probabilities } = own;
  const width = features.length / probabilities.length;
  const state = new Float32Array(stateWidth(width));
  probabilities.forEach((probability, option) => {
    for (let column = 0; column < width; column++) {
      const value = features[option * width + column]!;
      if (value > state[column]!) state[column] = value;
      state[width + column]! += probability * value;
    }
  });
  for (const partner of partners) {
    for (let column = 0; column < width; column++) {
      state[2 * width + column]! += partner.features[partner.chosen * width + column]! / partners.length;
    }
  }
  const { tick, scenario } = episode;
  const secondsLeft = (scenario.limits.ticks - tick) / TICKS_PER_SECOND;
  state.set([PROGRESS_SCALE * progress, PROGRESS_SCALE * (1 - progress), secondsLeft, partners.length], 3 * width);
  return state;
}
