// Estimates each decision's regret: the ticks that followed it, minus a forecast made from its situation.
import { rectArea } from "../../sim/math.js";
import type { Replay } from "../../sim/replay/format.js";
import type { Trace } from "../analyst/trace.js";
import { groupBy, meanOf, sumOf } from "../statistics.js";
import { crossFitted } from "./regression.js";

/** The horizon of the `near` regret, as a share of a mean episode. Beyond it, the forecast mostly replaces what really happened. */
const NEAR_HORIZON = 1 / 6;

/**
 * An episode's cost in ticks. A failure costs the whole time limit, so that giving up saves nothing, plus the limit times
 * the unmet share of the goal.
 */
export function costOf({ result, scenario }: Replay): number {
  return result.success ? result.ticks : scenario.limits.ticks * (2 - result.progress);
}

/** A baseline for each episode: the mean cost of its task's other episodes, or else of its house's, or else of all. */
export function baselineCosts(replays: readonly Replay[]): number[] {
  const overall = meanOf(replays.map(costOf));
  const keys = [({ scenario }: Replay) => scenario.id, ({ scenario }: Replay) => scenario.house.name];
  const groupings = keys.map((keyOf) => ({ keyOf, groups: groupBy(replays, keyOf) }));
  return replays.map((replay) => {
    const peers = groupings.map(({ keyOf, groups }) => groups.get(keyOf(replay))!).find(({ length }) => length > 1);
    return peers ? (sumOf(peers.map(costOf)) - costOf(replay)) / (peers.length - 1) : overall;
  });
}

/** The forecast's inputs at each step, all known before the choice: the options, the time, the progress and the task's difficulty. */
function situationsOf({ replay, names, steps }: Trace, baseline: number): number[][] {
  const { events, scenario, decisions } = replay;
  const area = sumOf(scenario.house.rooms.flatMap(({ areas }) => areas.map(rectArea)));
  const changes = events.filter((event) => event.type === "progress");
  const stops = decisions.filter(({ command }) => command === "Done[]");
  const carrying = names.indexOf("carrying");
  const loads = scenario.agents.map(() => 0);
  return steps.map(({ tick, seat, offered, features }) => {
    const largest = names.map((_, column) => features[column]!);
    for (let at = names.length; at < offered * names.length; at++) {
      largest[at % names.length] = Math.max(largest[at % names.length]!, features[at]!);
    }
    loads[seat] = features[carrying]!;
    const left = 1 - (changes.findLast((change) => change.tick <= tick)?.progress ?? 0);
    const stopped = stops.filter((stop) => stop.tick < tick).length;
    return [
      ...largest,
      tick,
      left,
      left * tick,
      left * area,
      left * baseline,
      baseline,
      sumOf(loads),
      stopped,
      left * stopped,
    ];
  });
}

/** The groups that are held out together in cross-fitting: houses or, if there is only one, tasks, or else episodes. */
function groupsOf(replays: readonly Replay[]): string[] {
  const kinds = [replays.map(({ scenario }) => scenario.house.name), replays.map(({ scenario }) => scenario.id)];
  return kinds.find((keys) => new Set(keys).size > 1) ?? replays.map((_, index) => `${index}`);
}

/** Two estimates of regret, each with a number for every step of every trace. */
export interface Regrets {
  /** The episode's final cost minus the forecast. This includes every consequence of the step, but is noisy. */
  readonly final: readonly (readonly number[])[];
  /** How much the forecast worsened over the seat's next few decisions, as in GAE. */
  readonly near: readonly (readonly number[])[];
}

export function regretsOf(traces: readonly Trace[]): Regrets {
  const replays = traces.map(({ replay }) => replay);
  const [baseline, groups] = [baselineCosts(replays), groupsOf(replays)];
  const forecasts = crossFitted(
    traces.map((trace, index) => ({
      group: groups[index]!,
      inputs: situationsOf(trace, baseline[index]!),
      targets: trace.steps.map(({ tick }) => costOf(trace.replay) - tick),
    })),
  );
  const final = traces.map(({ replay, steps }, index) =>
    steps.map(({ tick }, step) => costOf(replay) - tick - forecasts[index]![step]!),
  );
  const horizon = 1 + NEAR_HORIZON * meanOf(replays.map(({ result }) => result.ticks));
  const near = traces.map(({ steps }, index) => {
    const regrets = [...final[index]!];
    const following: (number | undefined)[] = [];
    for (let step = steps.length - 1; step >= 0; step--) {
      const { seat, tick } = steps[step]!;
      const next = following[seat];
      following[seat] = step;
      if (next === undefined) continue;
      const fading = Math.exp((tick - steps[next]!.tick) / horizon);
      regrets[step] = final[index]![step]! - final[index]![next]! + fading * regrets[next]!;
    }
    return regrets;
  });
  return { final, near };
}
