// How much taking the options of a rule costs, compared only where the choice could have gone either way.
import type { Trace } from "../analyst/trace.js";
import type { Choice, Choices } from "./choices.js";
import { regretsOf } from "./regret.js";
import { wasteOf } from "./waste.js";

/** What the episode came to, what came of the next few decisions, and whether the command itself came to nothing. */
export const MEASURES = ["final", "near", "waste"] as const;
export type Measure = (typeof MEASURES)[number];

/** Choices are compared within a third of the run's ticks, and apart for agents in mid-command. */
const PHASES = 3;
const STRATA = 2 * PHASES;

export interface Entry extends Choice, Readonly<Record<Measure, number>> {
  /** Episodes of one task are not independent, so errors are summed by task. */
  readonly task: number;
  readonly stratum: number;
}

/** In ticks over all the episodes. It is above 0 if taking the options goes with worse play. */
export interface Effect {
  readonly total: number;
  readonly error: number;
}

export type Effects = Readonly<Record<Measure, Effect>>;

export function entriesOf(traces: readonly Trace[], { choices }: Choices): Entry[] {
  const { final, near } = regretsOf(traces);
  const waste = traces.map(wasteOf);
  const tasks = [...new Set(traces.map(({ replay }) => replay.scenario.id))];
  const ticks = Float64Array.from(choices, ({ trace, step }) => traces[trace]!.steps[step]!.tick).sort();
  const cuts = Array.from({ length: PHASES - 1 }, (_, cut) => ticks[Math.floor(((cut + 1) * ticks.length) / PHASES)]!);
  return choices.map(({ trace, step, from, to }) => {
    const { tick, doing } = traces[trace]!.steps[step]!;
    return {
      trace,
      step,
      from,
      to,
      task: tasks.indexOf(traces[trace]!.replay.scenario.id),
      stratum: cuts.filter((cut) => tick > cut).length + (doing === null ? 0 : PHASES),
      final: final[trace]![step]!,
      near: near[trace]![step]!,
      waste: waste[trace]![step]!,
    };
  });
}

/** Those at which the mask holds of some option. */
export function offering(entries: readonly Entry[], mask: Int32Array): Entry[] {
  return entries.filter(({ from, to }) => {
    for (let at = from; at < to; at++) if (mask[at] !== 0) return true;
    return false;
  });
}

function effectOf(byTask: Float64Array): Effect {
  let [total, squares] = [0, 0];
  for (const part of byTask) {
    total += part;
    squares += part * part;
  }
  return { total, error: Math.sqrt(squares) };
}

/** Of the conjunction of two masks. For a regret it is the covariance with taking such an option, within each stratum. */
export function effectsOf(entries: readonly Entry[], left: Int32Array, right: Int32Array, all: Int32Array): Effects {
  const contested: Entry[] = [];
  const strata = Array.from({ length: STRATA }, () => ({ count: 0, taken: 0, final: 0, near: 0 }));
  let tasks = 0;
  for (const entry of entries) {
    let inside = 0;
    let outside = 0;
    for (let at = entry.from; at < entry.to; at++) {
      inside |= left[at]! & right[at]!;
      outside |= all[at]! & ~(left[at]! & right[at]!);
    }
    if (inside === 0 || outside === 0) continue;
    contested.push(entry);
    const stratum = strata[entry.stratum]!;
    stratum.count++;
    stratum.taken += left[entry.from]! & right[entry.from]! & 1;
    stratum.final += entry.final;
    stratum.near += entry.near;
    tasks = Math.max(tasks, entry.task + 1);
  }
  const [final, near, waste] = [new Float64Array(tasks), new Float64Array(tasks), new Float64Array(tasks)];
  for (const entry of contested) {
    const stratum = strata[entry.stratum]!;
    const taken = left[entry.from]! & right[entry.from]! & 1;
    const surprise = taken - stratum.taken / stratum.count;
    final[entry.task]! += surprise * (entry.final - stratum.final / stratum.count);
    near[entry.task]! += surprise * (entry.near - stratum.near / stratum.count);
    waste[entry.task]! += taken * entry.waste;
  }
  return { final: effectOf(final), near: effectOf(near), waste: effectOf(waste) };
}
