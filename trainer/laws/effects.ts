// Estimates what it costs to take the options that satisfy a rule, from decisions that also offered other options.
import { CONTINUE } from "../../sim/skills/registry.js";
import type { Trace } from "../analyst/trace.js";
import { type EncodedChoice, type EncodedChoices, WORD } from "./choices.js";
import { propensitiesOf } from "./propensities.js";
import { regretsOf } from "./regret.js";
import { wasteOf } from "./waste.js";

/** Three measures of cost: the episode's final result, the next few decisions, and whether the command itself was wasted. */
export const MEASURES = ["final", "near", "waste"] as const;
export type CostMeasure = (typeof MEASURES)[number];

/** Choices are compared only within the same third of the time, because late choices come mostly from poor episodes. */
const PHASES = 3;

export interface CostedChoice extends EncodedChoice, Readonly<Record<CostMeasure, number>> {
  /** Episodes of one task are not independent, so errors are summed by task. */
  readonly task: number;
  readonly phase: number;
  readonly carriesOn: boolean;
  /** The probability of each option, in the order of the mask's bits. */
  readonly chances: Float32Array;
}

/** A cost in ticks, summed over all episodes, with its standard error. It is positive if taking the options goes with worse play. */
export interface Effect {
  readonly total: number;
  readonly error: number;
}

export interface RuleEffects extends Readonly<Record<CostMeasure, Effect>> {
  /** How often a matching option was started, and how often one was passed over, when other options were on offer. */
  readonly taken: number;
  readonly passed: number;
}

export function entriesOf(traces: readonly Trace[], { choices }: EncodedChoices): CostedChoice[] {
  const { final, near } = regretsOf(traces);
  const waste = traces.map(wasteOf);
  const habits = propensitiesOf(traces, choices);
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

/** The decisions at which at least one option is in the mask. */
export function offering(entries: readonly CostedChoice[], mask: Int32Array): CostedChoice[] {
  return entries.filter(({ from, to }) => {
    for (let at = from; at < to; at++) if (mask[at] !== 0) return true;
    return false;
  });
}

export function effectOf(byTask: Float64Array): Effect {
  let [total, squares] = [0, 0];
  for (const part of byTask) {
    total += part;
    squares += part * part;
  }
  return { total, error: Math.sqrt(squares) };
}

/**
 * The effects of the options in both `left` and `right`. A regret's effect is its covariance with (took such an option −
 * probability of doing so), so it comes from choices that the team makes sometimes one way and sometimes the other.
 */
export function effectsOf(
  entries: readonly CostedChoice[],
  left: Int32Array,
  right: Int32Array,
  all: Int32Array,
): RuleEffects {
  const [contested, surprises]: [CostedChoice[], number[]] = [[], []];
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
