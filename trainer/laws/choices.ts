// Encodes decisions as bit masks for the search for laws. A test of one fact has a bit for each option, so a conjunction is a bitwise AND.
import { FACTS, type FactName } from "../../agents/facts/facts.js";
import type { Condition } from "../../agents/harness/condition.js";
import { SKILLS } from "../../sim/skills/registry.js";
import type { Trace, TraceStep } from "../analyst/trace.js";
import { skillAt } from "./verdicts.js";

export const WORD = 32;
const QUANTILES = [0, 0.25, 0.5, 0.75];

export interface EncodedChoice {
  /** Indices into the traces, and into that trace's steps. */
  readonly trace: number;
  readonly step: number;
  /** The range of 32-bit words that this decision's options take in a mask. The chosen option is the lowest bit of the first word. */
  readonly from: number;
  readonly to: number;
}

/** A condition, and a mask of the options that satisfy it. */
export interface Rule {
  readonly condition: Condition;
  readonly mask: Int32Array;
}

/** The conjunction of two rules, with any skill named first. */
export function both(left: Rule, right: Rule): Rule {
  const { skill, ...rest } = { ...left.condition, ...right.condition };
  return { condition: skill ? { skill, ...rest } : rest, mask: left.mask.map((word, at) => word & right.mask[at]!) };
}

/** Names the rule's skill if all the options that it matches have the same one, which makes its sentence plainer. */
export function withOnlySkill(rule: Rule, { atoms }: EncodedChoices): Rule {
  const covers = ({ mask }: Rule): boolean => rule.mask.every((word, at) => (word & ~mask[at]!) === 0);
  const skill = atoms.find((atom) => atom.condition.skill && covers(atom));
  return skill ? both(rule, skill) : rule;
}

export interface EncodedChoices {
  readonly choices: readonly EncodedChoice[];
  /** The mask that has every option's bit set. */
  readonly everything: Int32Array;
  /** The rules that test a single fact, from which conjunctions are built. */
  readonly atoms: readonly Rule[];
  /** The rule that a flag is true or a number at least 1, whether or not the team ever chose such an option. */
  presenceOf(fact: string): Rule | undefined;
}

/** Where an option of a choice lies in a mask. */
function placeOf(
  { from }: EncodedChoice,
  { options, chosen }: TraceStep,
  option: number,
): { word: number; bit: number } {
  const place = (option - chosen + options.length) % options.length;
  return { word: from + Math.floor(place / WORD), bit: 1 << (place % WORD) };
}

/** Rounds a threshold to two significant figures, so that a law reads as a person would write it. */
function rounded(value: number, direction: (value: number) => number): number {
  if (value === 0) return 0;
  const unit = 10 ** (Math.floor(Math.log10(Math.abs(value))) - 1);
  return Number((direction(Number((value / unit).toPrecision(6))) * unit).toPrecision(2));
}

/** The thresholds to try for a numeric fact. Most values equal the minimum, so quantiles are taken among the rest. */
function rangesFor(chosen: readonly number[]): { min?: number; max?: number }[] {
  const sorted = Float32Array.from(chosen).sort();
  const raised = sorted.filter((value) => value > sorted[0]!);
  const cuts = raised.length > 0 ? QUANTILES.map((share) => raised[Math.floor(share * raised.length)]!) : [];
  const lows = new Set(cuts.map((cut) => rounded(cut, Math.floor)));
  const highs = new Set([sorted[0] ?? 0, ...cuts.slice(1)].map((cut) => rounded(cut, Math.ceil)));
  return [...[...lows].map((min) => ({ min })), ...[...highs].map((max) => ({ max }))];
}

/** The steps of `seats` at which there was more than one option. Thresholds come from the first `searched` traces. */
export function choicesOf(traces: readonly Trace[], searched: number, seats?: readonly number[]): EncodedChoices {
  const choices: EncodedChoice[] = [];
  const options: { step: TraceStep; option: number; word: number; bit: number }[] = [];
  const chosen: TraceStep[] = [];
  traces.forEach(({ steps }, trace) => {
    steps.forEach((step, index) => {
      const { length } = step.options;
      if (length < 2 || (seats && !seats.includes(step.seat))) return;
      const from = choices.at(-1)?.to ?? 0;
      choices.push({ trace, step: index, from, to: from + Math.ceil(length / WORD) });
      if (trace < searched) chosen.push(step);
      for (let option = 0; option < length; option++) {
        const { word, bit } = placeOf(choices.at(-1)!, step, option);
        options.push({ step, option, word, bit });
      }
    });
  });
  const [words, bits] = [Int32Array.from(options, ({ word }) => word), Int32Array.from(options, ({ bit }) => bit)];
  const maskOf = (values: Float32Array, min = -Infinity, max = Infinity): Int32Array => {
    const mask = new Int32Array(choices.at(-1)?.to ?? 0);
    const [low, high] = [Math.fround(min), Math.fround(max)];
    for (let at = 0; at < values.length; at++)
      if (values[at]! >= low && values[at]! <= high) mask[words[at]!]! |= bits[at]!;
    return mask;
  };
  const skills = [...SKILLS.keys()];
  const values = Float32Array.from(options, ({ step, option }) => skills.indexOf(skillAt(step, option)));
  const everything = maskOf(values);
  const atoms: Rule[] = skills.map((skill, index) => ({ condition: { skill }, mask: maskOf(values, index, index) }));
  const names = traces[0]?.names ?? [];
  const readColumn = (column: number): void =>
    options.forEach(({ step, option }, at) => {
      values[at] = step.features[option * names.length + column]!;
    });
  const presenceOf = (fact: string): Rule | undefined => {
    if (!names.includes(fact)) return undefined;
    readColumn(names.indexOf(fact));
    const test = FACTS[fact as FactName].type === "boolean" ? true : { min: 1 };
    return { condition: { [fact]: test }, mask: maskOf(values, 1) };
  };
  names.forEach((name, column) => {
    if (!Object.hasOwn(FACTS, name)) return;
    readColumn(column);
    if (FACTS[name as FactName].type === "boolean") {
      for (const flag of [1, 0]) atoms.push({ condition: { [name]: flag === 1 }, mask: maskOf(values, flag, flag) });
      return;
    }
    for (const range of rangesFor(chosen.map((step) => step.features[step.chosen * names.length + column]!))) {
      atoms.push({ condition: { [name]: range }, mask: maskOf(values, range.min, range.max) });
    }
  });
  const isTelling = ({ mask }: Rule): boolean =>
    mask.some((word) => word !== 0) && mask.some((word, at) => word !== everything[at]);
  return { choices, everything, atoms: atoms.filter(isTelling), presenceOf };
}
