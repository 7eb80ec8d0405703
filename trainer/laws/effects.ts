// How much taking the options of a rule costs, compared only where the choice could have gone either way.
import { CONTINUE } from "../../sim/skills/registry.js";
import type { Trace } from "../analyst/trace.js";
import { type Choice, type Choices, WORD } from "./choices.js";
import { habitsOf } from "./habits.js";
import { regretsOf } from "./regret.js";
import { wasteOf } from "./waste.js";

/** What the episode came to, what came of the next few decisions, and whether the command itself came to nothing. */
export const MEASURES = ["final", "near", "waste"] as const;
export type Measure = (typeof MEASURES)[number];

/** Choices are compared within a third of the run's ticks, since only poor episodes last to the end. */
const PHASES = 3;

export interface Entry extends Choice, Readonly<Record<Measure, number>> {
  /** Episodes of one task are not independent, so errors are summed by task. */
  readonly task: number;
  readonly phase: number;
  readonly carriesOn: boolean;
  /** How likely each option was, in the order of their bits. */
  readonly chances: Float32Array;
}

/** In ticks over all the episodes. It is above 0 if taking the options goes with worse play. */
export interface Effect {
  readonly total: number;
  readonly error: number;
}

export interface Effects extends Readonly<Record<Measure, Effect>> {
  /** How often such an option was begun, and passed over, where there was another. */
  readonly taken: number;
  readonly passed: number;
}

export function entriesOf(traces: readonly Trace[], { choices }: Choices): Entry[] {
  const { final, near } = regretsOf(traces);
  const waste = traces.map(wasteOf);
  const habits = habitsOf(traces, choices);
  const tasks = [...new Set(traces.map(({ replay }) => replay.scenario.id))];
  const ticks = Float64Array.from(choices, ({ trace, step }) => traces[trace]!.steps[step]!.tick).sort();
  const cuts = Array.from({ length: PHASES - 1 }, (_, cut) => ticks[Math.floor(((cut + 1) * ticks.length) / PHASES)]!);
  return choices.map((choice, index) => {
    const { trace, step, from, to } = choice;
    const decided = traces[trace]!.steps[step]!;
    return {
      trace,
      step,
      from,
      to,
      task: tasks.indexOf(traces[trace]!.replay.scenario.id),
      phase: cuts.filter((cut) => decided.tick > cut).length,
      carriesOn: decided.options[decided.chosen] === CONTINUE,
      chances: Float32Array.from(
        decided.options,
        (_, place) => habits[index]![(place + decided.chosen) % decided.options.length]!,
      ),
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

/**
 * Of the conjunction of two masks. For a regret it is the covariance with the surprise of taking such an option, so it
 * rests on the choices that the team makes now one way and now the other.
 */
export function effectsOf(entries: readonly Entry[], left: Int32Array, right: Int32Array, all: Int32Array): Effects {
  const [contested, surprises]: [Entry[], number[]] = [[], []];
  const phases = Array.from({ length: PHASES }, () => ({ weight: Number.EPSILON, final: 0, near: 0 }));
  let [tasks, taken, passed] = [0, 0, 0];
  for (const entry of entries) {
    let inside = 0;
    let outside = 0;
    for (let at = entry.from; at < entry.to; at++) {
      inside |= left[at]! & right[at]!;
      outside |= all[at]! & ~(left[at]! & right[at]!);
    }
    if (inside === 0 || outside === 0) continue;
    let expected = 0;
    for (let at = entry.from; at < entry.to; at++) {
      const last = (at - entry.from + 1) * WORD - 1;
      for (let bits = left[at]! & right[at]!; bits !== 0; bits &= bits - 1)
        expected += entry.chances[last - Math.clz32(bits & -bits)]!;
    }
    const surprise = (left[entry.from]! & right[entry.from]! & 1) - expected;
    contested.push(entry);
    surprises.push(surprise);
    const [phase, weight] = [phases[entry.phase]!, expected * (1 - expected)];
    phase.weight += weight;
    phase.final += weight * entry.final;
    phase.near += weight * entry.near;
    tasks = Math.max(tasks, entry.task + 1);
  }
  const [final, near, waste] = [new Float64Array(tasks), new Float64Array(tasks), new Float64Array(tasks)];
  contested.forEach((entry, index) => {
    const phase = phases[entry.phase]!;
    final[entry.task]! += surprises[index]! * (entry.final - phase.final / phase.weight);
    near[entry.task]! += surprises[index]! * (entry.near - phase.near / phase.weight);
    const isTaken = left[entry.from]! & right[entry.from]! & 1;
    waste[entry.task]! += isTaken * entry.waste;
    if (!isTaken) passed++;
    else if (!entry.carriesOn) taken++;
  });
  return { final: effectOf(final), near: effectOf(near), waste: effectOf(waste), taken, passed };
}
