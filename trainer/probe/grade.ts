// Grades a decision's options by playing each out, with scripted agents taking over, in every world.
import { type Driver, drive } from "../../agents/drive.js";
import { Match, type MatchSnapshot } from "../../agents/match.js";
import type { Step } from "../../server/replays/resimulate.js";
import { CONTINUE } from "../../sim/skills/registry.js";
import { meanOf } from "../statistics.js";
import type { GradedOption } from "./format.js";
import { playersFor } from "./worlds.js";

/** An option is good if no more than this share of the time that it takes is wasted. */
const TOLERATED_WASTE = 0.25;

interface PlayoutResult {
  /** The ticks until the episode ended, plus the time limit times the unmet share of the goal. */
  readonly cost: number;
  readonly duration: number;
  readonly isRefused: boolean;
}

/** Plays a world to its end. `turn` holds the commands of all agents that decide at the first tick. */
async function playOut(
  world: MatchSnapshot,
  turn: readonly Step[],
  { agent, tick, command }: Step,
): Promise<PlayoutResult> {
  const { scenario } = world.episode;
  const match = Match.restore(world, playersFor(scenario));
  let ending: { tick: number; isRefused: boolean } | undefined;
  const decide: Driver["decide"] = async ({ observation }, _, askPolicy) => {
    const { self, doing, wake, result } = observation;
    if (observation.tick === tick) {
      return { command: self.name === agent ? command : turn.find((step) => step.agent === self.name)!.command };
    }
    if (self.name !== agent || ending) return askPolicy();
    // The graded command runs on unless the agent sees something. Otherwise any message would let the scripted agent abandon it.
    if (doing !== null && !wake.includes("sighting")) return { command: CONTINUE };
    ending = { tick: observation.tick, isRefused: result?.status === "refused" };
    return askPolicy();
  };
  await drive(match, { decide });
  const { ticks, progress } = match.episode.result;
  const cost = ticks + (1 - progress) * scenario.limits.ticks;
  return {
    cost,
    duration: command === "Done[]" ? 0 : (ending?.tick ?? ticks) - tick,
    isRefused: ending?.isRefused ?? false,
  };
}

function costOf(outcomes: readonly PlayoutResult[]): number {
  return outcomes.some(({ isRefused }) => isRefused) ? Infinity : meanOf(outcomes.map(({ cost }) => cost));
}

/**
 * Grades a decision's options. Undefined if it makes a poor probe: most options are good, or the best option in half of the
 * worlds is not good over all of them.
 */
export async function grade(
  worlds: readonly MatchSnapshot[],
  turn: readonly Step[],
  { agent, tick }: Step,
  options: readonly string[],
): Promise<GradedOption[] | undefined> {
  const outcomes: PlayoutResult[][] = [];
  for (const command of options) {
    const each: PlayoutResult[] = [];
    for (const world of worlds) each.push(await playOut(world, turn, { agent, tick, command }));
    outcomes.push(each);
  }
  const least = Math.min(...outcomes.map(costOf));
  const graded = outcomes.map((each, index) => {
    const regret = costOf(each) - least;
    const isGood = regret <= TOLERATED_WASTE * meanOf(each.map(({ duration }) => duration));
    return { command: options[index]!, regret: Number.isFinite(regret) ? Math.round(regret) : null, isGood };
  });
  const isBestGood = (half: number): boolean => {
    const costs = outcomes.map((each) => costOf(each.filter((_, world) => world % 2 === half % worlds.length)));
    return graded.some(({ isGood }, index) => isGood && costs[index] === Math.min(...costs));
  };
  const isTelling = graded.filter(({ isGood }) => isGood).length <= options.length / 2;
  return isTelling && isBestGood(0) && isBestGood(1) ? graded : undefined;
}
